//! Leaves out clues, in random order, for as long as the puzzle keeps one solution.
//!
//! A clue that had to stay must stay when there are fewer others too, so one pass is enough. That is
//! not so where a clue's absence says something, and passes then go on until one removes nothing.

use csp::Fact;

use super::setter::{Candidate, Setter};
use crate::cli::failure::Failure;
use crate::puzzle::{Dice, Difficulty};
use crate::sorting::Arrange;

impl Setter {
    /// Returns whether no clue is left that the puzzle could do without, at any grade.
    pub fn thin(
        &mut self,
        candidate: &mut Candidate,
        seed: u64,
        hardest: Difficulty,
    ) -> Result<bool, Failure> {
        let mut dice = Dice::new(seed);
        let mut order: Vec<_> = (0..candidate.clues.len()).map(|at| (!dice.roll(), at)).collect();
        order.arrange();
        let mut pending: Vec<_> = order.iter().map(|&(_, at)| at).collect();
        loop {
            let (mut spare, mut has_thinned) = (Vec::new(), false);
            for &at in &pending {
                let Some(value) = candidate.clues[at].take() else { continue };
                if let Some(solution) = self.only_solution(candidate, at, value)? {
                    if self.unsolved(&candidate.clues, hardest)?.is_empty() {
                        (candidate.solution, has_thinned) = (solution, true);
                        continue;
                    }
                    spare.push(at);
                }
                candidate.clues[at] = Some(value);
            }
            if !has_thinned {
                return Ok(spare.is_empty());
            } else if self.draft.absent.is_none() {
                pending = spare;
            }
        }
    }

    /// The solution of a puzzle that has just lost a clue, if it still has exactly one.
    fn only_solution(
        &mut self,
        Candidate { clues, solution }: &Candidate,
        lost: usize,
        value: i64,
    ) -> Result<Option<Vec<i64>>, Failure> {
        if self.draft.absent.is_none() {
            // A second solution would have to give that clue another value.
            match self.solve(clues, Fact::not_equal(self.draft.clues[lost], value))? {
                None => return Ok(Some(solution.clone())),
                Some(other) if other != *solution => return Ok(None),
                Some(_) => {}
            }
        }
        let mut solutions = self.two_solutions(clues)?;
        Ok(solutions.pop().filter(|_| solutions.is_empty()))
    }
}
