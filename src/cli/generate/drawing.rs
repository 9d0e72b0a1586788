//! Finds a solution whose clues allow no other.
//!
//! A random one seldom is that where clues say as little as Kakuro's sums. So the cells around one
//! that is in doubt are drawn again, and the change is kept unless propagation then leaves more open.

use csp::{Fact, Reasoning};

use super::setter::{Candidate, Setter};
use crate::cli::failure::Failure;
use crate::puzzle::{Dice, Difficulty, Grid};

/// The changes that are tried for each cell before a draft is given up.
const CHANGES_PER_CELL: usize = 40;
/// How far a change reaches at most. With less, a Nurikabe often has no other way to lie.
const LONGEST_REACH: usize = 4;
/// After this many changes in a row are turned down, one is kept whatever it does. Fewer suit
/// Nurikabe, and undo too much of a large Kakuro.
const MOST_REFUSALS: usize = 32;

impl Setter {
    /// A puzzle with every clue that has one solution and is no harder than a grade, if one is found.
    pub fn draw_unique(
        &mut self,
        seed: u64,
        hardest: Difficulty,
    ) -> Result<Option<Candidate>, Failure> {
        let Some(mut candidate) = self.draw(Vec::new(), seed)? else { return Ok(None) };
        let mut doubts = self.doubts(&candidate, hardest)?;
        let Some(grid) = self.draft.grid.filter(|_| !doubts.is_empty()) else {
            return Ok(doubts.is_empty().then_some(candidate));
        };
        let (mut dice, mut refusals) = (Dice::new(seed.rotate_left(32)), 0);
        let mut openness = self.openness(&candidate)?;
        for _ in 0..CHANGES_PER_CELL * grid.cells().len() {
            doubts.retain(|at| grid.cells().contains(at));
            let Some(&centre) = doubts.get(dice.below(doubts.len())) else { break };
            let changed = self.redraw(&candidate, grid, centre, &mut dice)?;
            let Some(changed) = changed.filter(|it| it.clues != candidate.clues) else { continue };
            let left = self.openness(&changed)?;
            refusals += 1;
            if left <= openness || refusals > MOST_REFUSALS {
                (candidate, openness, refusals) = (changed, left, 0);
                doubts = self.doubts(&candidate, hardest)?;
                if doubts.is_empty() {
                    return Ok(Some(candidate));
                }
            }
        }
        Ok(None)
    }

    /// Changes a puzzle that has one solution so that propagation leaves more open, and it still has one.
    pub fn harden(&mut self, candidate: &mut Candidate, seed: u64) -> Result<(), Failure> {
        let Some(grid) = self.draft.grid else { return Ok(()) };
        let (mut dice, mut openness) = (Dice::new(seed.rotate_left(16)), self.openness(candidate)?);
        for _ in 0..CHANGES_PER_CELL * grid.cells().len() {
            let centre = dice.below(grid.cells().len());
            let Some(changed) = self.redraw(candidate, grid, centre, &mut dice)? else { continue };
            let left = self.openness(&changed)?;
            if left >= openness && self.two_solutions(&changed.clues)?.len() == 1 {
                (*candidate, openness) = (changed, left);
                if self.grade(&candidate.clues)? == Difficulty::Hard {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Where two solutions differ, or else what a grade's reasoning does not settle.
    fn doubts(
        &mut self,
        candidate: &Candidate,
        hardest: Difficulty,
    ) -> Result<Vec<usize>, Failure> {
        match &self.two_solutions(&candidate.clues)?[..] {
            [one, other] => Ok((0..one.len()).filter(|&at| one[at] != other[at]).collect()),
            _ => self.unsolved(&candidate.clues, hardest),
        }
    }

    /// The values that propagation leaves beyond one for each variable.
    fn openness(&mut self, candidate: &Candidate) -> Result<u64, Failure> {
        let left = self.values_left(&candidate.clues, Reasoning::Propagation)?;
        Ok(left.into_iter().fold(0, |sum, size| size.saturating_sub(1).saturating_add(sum)))
    }

    /// Another solution, which differs at one cell and nowhere far from it.
    fn redraw(
        &mut self,
        Candidate { solution, .. }: &Candidate,
        grid: Grid,
        centre: usize,
        dice: &mut Dice,
    ) -> Result<Option<Candidate>, Failure> {
        let (reach, (row, column)) = (dice.below(LONGEST_REACH + 1), grid.place(centre));
        let is_far = |&cell: &usize| {
            let (other_row, other_column) = grid.place(cell);
            row.abs_diff(other_row) + column.abs_diff(other_column) > reach
        };
        let as_it_is = |cell: usize| Fact::equal(self.draft.solution[cell], solution[cell]);
        let facts = grid.cells().filter(is_far).map(as_it_is).chain([!as_it_is(centre)]).collect();
        self.draw(facts, dice.roll())
    }
}
