//! States each global constraint as the library's constraint of that meaning.
//!
//! The simplifier has checked the arguments' shapes and kept every position within its array.

use csp::{Constraint, IntVar, all_of};

use super::rules::Poster;
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::Strength;
use crate::flatzinc::set::Set;
use crate::flatzinc::simplify::Call;

/// The library takes exceptions one by one, so a larger set of them is stated pair by pair.
const MOST_EXCEPTIONS: u64 = 1 << 20;

impl Poster {
    pub fn global(&mut self, call: &Call) -> Constraint {
        let scalars = self.ints(&call.scalars);
        let constants = |at: usize| call.arrays[at].iter().map(|view| view.offset);
        let mut vars = |at: usize| self.ints(&call.arrays[at]).into_iter();
        // The first position of an array is named by a scalar.
        let from_zero = |at: usize| move |var: IntVar| var - call.scalars[at].offset;
        match call.global {
            Global::Abs => csp::abs(scalars[0], scalars[1]),
            Global::Distance => csp::distance(scalars[0], scalars[1], scalars[2]),
            Global::Times => csp::times(scalars[0], scalars[1], scalars[2]),
            Global::Div => csp::div(scalars[0], scalars[1], scalars[2]),
            Global::Mod => csp::modulo(scalars[0], scalars[1], scalars[2]),
            Global::Pow => csp::pow(scalars[0], scalars[1], scalars[2]),
            Global::Min => csp::minimum(&scalars[..2], scalars[2]),
            Global::Max => csp::maximum(&scalars[..2], scalars[2]),
            Global::ArrayMin => csp::minimum(vars(0), scalars[0]),
            Global::ArrayMax => csp::maximum(vars(0), scalars[0]),
            Global::Element => csp::element(scalars[0] - 1, vars(0), scalars[1]),
            Global::AllDifferent => match call.strength {
                Some(Strength::Domain) => csp::all_different_domain(vars(0)),
                Some(Strength::Bounds) => csp::all_different_bounds(vars(0)),
                Some(Strength::Value) | None => csp::all_different(vars(0)),
            },
            Global::AllDifferentExcept => all_different_except(vars(0).as_slice(), &call.sets[0]),
            Global::BinPacking => {
                csp::bin_packing(vars(0), vars(1).map(from_zero(0)).zip(constants(2)))
            }
            Global::Circuit => csp::circuit(vars(0).map(from_zero(0))),
            Global::Subcircuit => csp::subcircuit(vars(0).map(from_zero(0))),
            Global::Count => csp::count(vars(0), scalars[0], scalars[1]),
            Global::Cardinality => csp::global_cardinality(vars(0), constants(1), vars(2)),
            Global::Cumulative => {
                let tasks = vars(0).zip(vars(1)).zip(vars(2));
                csp::cumulative(
                    tasks.map(|((start, length), demand)| (start, length, demand)),
                    scalars[0],
                )
            }
            Global::Disjunctive => csp::disjunctive(vars(0).zip(vars(1))),
            Global::StrictDisjunctive => csp::disjunctive_strict(vars(0).zip(vars(1))),
            Global::NoOverlap => csp::no_overlap_2d(rectangles([0, 1, 2, 3].map(vars))),
            Global::StrictNoOverlap => {
                csp::no_overlap_2d_strict(rectangles([0, 1, 2, 3].map(vars)))
            }
            Global::Inverse => csp::inverse(vars(0).map(from_zero(1)), vars(1).map(from_zero(0))),
            Global::LexLess => csp::lex_less(vars(0), vars(1)),
            Global::LexLessEqual => csp::lex_less_equal(vars(0), vars(1)),
            Global::ValuePrecedence => csp::value_precedence(constants(0), vars(1)),
            Global::Regular => regular(vars(0), call),
            Global::Table | Global::FunctionTable => {
                csp::table(vars(0), Vec::from_iter(constants(1)).chunks(call.arrays[0].len()))
            }
        }
    }
}

fn all_different_except(vars: &[IntVar], exceptions: &Set) -> Constraint {
    if exceptions.size() <= MOST_EXCEPTIONS {
        return csp::all_different_except(vars, exceptions.values());
    }
    let is_apart = |(at, &var): (usize, &IntVar)| {
        var.within_ranges(exceptions.ranges())
            | all_of(vars[..at].iter().map(|other| var.differs_from(other)))
    };
    all_of(vars.iter().enumerate().map(is_apart)).into()
}

fn rectangles(
    [xs, ys, widths, heights]: [impl Iterator<Item = IntVar>; 4],
) -> impl Iterator<Item = (IntVar, IntVar, IntVar, IntVar)> {
    xs.zip(ys).zip(widths.zip(heights)).map(|((x, y), (width, height))| (x, y, width, height))
}

/// States count from 1, and a transition to 0 is none.
fn regular(vars: impl Iterator<Item = IntVar>, call: &Call) -> Constraint {
    let (symbols, rows) = (&call.sets[0], call.arrays[1].chunks(call.sets[0].size() as usize));
    let accepting = call.sets[1].intersection(&Set::between(1, rows.len() as i64));
    let transitions = rows.zip(1..).flat_map(|(row, from)| {
        symbols.values().zip(row).map(move |(symbol, to)| (from, symbol, to.offset as usize))
    });
    let (start, accepting) =
        (call.scalars[0].offset as usize, accepting.values().map(|state| state as usize));
    csp::regular(vars, start, transitions.filter(|&(_, _, to)| to != 0), accepting)
}
