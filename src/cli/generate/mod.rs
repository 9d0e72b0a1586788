//! Makes puzzles that have one solution and no clue to spare, and grades them.
//!
//! A random solution of a [draft](crate::puzzle::Draft) gives every clue a value. It is [redrawn](drawing) until the
//! clues allow no other, and then clues are [left out](thinning) for as long as that stays so. Where
//! a grade is asked for, a clue also stays if the puzzle would be too hard without it. A puzzle that
//! has kept one only for that reason is passed over, unless no better turns up.

mod drawing;
mod setter;
mod thinning;

use std::sync::Arc;

use clap::ValueEnum;

use super::failure::Failure;
use super::pipeline;
use super::record::Record;
use super::session::Session;
use super::sink::Sink;
use crate::puzzle::{Commission, Dice, Difficulty, scrambled};
use setter::{Candidate, Setter};

/// The [effort](Setter::effort) after which a puzzle of the right grade will do though it has spare
/// clues, which is a second or two; and how many times that is spent before giving up on the grade.
const PATIENCE: u64 = 1 << 22;
const LAST_RESORT: u64 = 8;
/// The drafts that are tried in any case, and at most. Half of the first are left to chance, before
/// a puzzle is made hard on purpose.
const ATTEMPTS: (u64, u64) = (16, 10_000);

/// Prints new puzzles.
pub fn generate(
    session: &Arc<Session>,
    commission: Commission,
    sink: &mut Sink,
) -> Result<(), Failure> {
    if !session.flags.job.is_default() || session.flags.sample.is_some() {
        return Err(Failure::Usage(
            "generating puzzles takes no flag that chooses another job".to_owned(),
        ));
    }
    let mut indices = 0..commission.count;
    let produce = move || Ok(indices.next().map(|index| (index, false)));
    pipeline::in_order(session, sink, produce, move |session, cache, index, sink| {
        let seed = scrambled(scrambled(session.flags.seed).wrapping_add(index));
        let puzzle = make(session, &commission, cache, seed, sink)?;
        sink.totals.puzzles += 1;
        puzzle.print(index, session.flags.json, sink);
        Ok(())
    })
}

/// A finished puzzle.
struct Made {
    text: String,
    values: Vec<Option<i64>>,
    /// `None` if nobody would see it.
    difficulty: Option<Difficulty>,
    is_minimal: bool,
}

fn make(
    session: &Session,
    commission: &Commission,
    cache: &mut Option<Setter>,
    mut seed: u64,
    sink: &mut Sink,
) -> Result<Made, Failure> {
    let (wanted, mut second_best, mut effort) = (commission.difficulty, None, 0);
    for attempt in 1..=ATTEMPTS.1 {
        let setter = Setter::cached(cache, commission, &mut Dice::new(!seed), session)?;
        let hardens = wanted == Some(Difficulty::Hard) && attempt > ATTEMPTS.0 / 2;
        let made = attempt_one(setter, seed, wanted, hardens, session.flags.json);
        effort += setter.effort(&mut sink.totals);
        match made?.filter(|made| wanted.is_none() || made.difficulty == wanted) {
            Some(made) if made.is_minimal => return Ok(made),
            made => second_best = second_best.or(made),
        }
        let is_hopeless = attempt >= ATTEMPTS.0 && effort > LAST_RESORT * PATIENCE;
        if is_hopeless || (second_best.is_some() && effort > PATIENCE) {
            break;
        }
        seed = scrambled(seed);
    }
    second_best.ok_or_else(|| {
        Failure::Other(match wanted {
            Some(grade) => format!("found no {} puzzle of this size; try another", name(grade)),
            None => "found no puzzle of this size that has one solution; try another".to_owned(),
        })
    })
}

fn attempt_one(
    setter: &mut Setter,
    seed: u64,
    wanted: Option<Difficulty>,
    hardens: bool,
    is_json: bool,
) -> Result<Option<Made>, Failure> {
    let hardest = wanted.unwrap_or(Difficulty::Hard);
    let Some(mut candidate) = setter.draw_unique(seed, hardest)? else { return Ok(None) };
    if hardens {
        setter.harden(&mut candidate, seed)?;
    }
    let is_minimal = setter.thin(&mut candidate, seed, hardest)?;
    let (Candidate { clues, .. }, draft) = (&candidate, &setter.draft);
    let (text, values) =
        ((draft.write)(clues), clues.iter().map(|it| it.or(draft.blank)).collect());
    let is_graded = is_json || wanted.is_some() || text.contains('\n');
    let difficulty = is_graded.then(|| setter.grade(clues)).transpose()?;
    Ok(Some(Made { text, values, difficulty, is_minimal }))
}

fn name(grade: Difficulty) -> String {
    grade.to_possible_value().map_or(String::new(), |value| value.get_name().to_owned())
}

impl Made {
    /// A grid has its grade beside it, on standard error. Puzzles of one line are for other programs.
    fn print(&self, index: u64, is_json: bool, sink: &mut Sink) {
        let Self { text, values, difficulty, is_minimal } = self;
        if is_json {
            let (difficulty, minimal) = (*difficulty, *is_minimal);
            return sink.print(&Record::Puzzle { values, text, difficulty, minimal }.line());
        }
        let is_grid = text.contains('\n');
        if is_grid && index > 0 {
            sink.print("\n");
        }
        sink.print_line(text);
        if let Some(grade) = difficulty.filter(|_| is_grid || !is_minimal) {
            let spare = if *is_minimal { "" } else { ", with clues that only keep it so" };
            sink.note(format!("puzzle {} is {}{spare}", index + 1, name(grade)));
        }
    }
}
