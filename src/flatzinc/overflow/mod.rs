//! Tells whether a search of the 64-bit integers has missed anything.
//!
//! A `var int` is any integer, but the engine's end at ±(2^63 - 1). That is harmless in two cases.
//!
//! - The constraints keep every variable within 64 bits. `intervals` tries to show that, with
//!   arithmetic that knows infinity.
//! - Those that it cannot bound are only in linear constraints, with small numbers. Then there is a
//!   small solution if there is any (`small`).
//!
//! In any other case a complete search proves nothing.

mod intervals;
mod laws;
mod small;

use csp::IntVar;

use super::program::{Domain, Program, Value};
use intervals::{BEYOND, Interval, Propagation};
use laws::Law;

/// What is known of a program in which some variable may need more than 64 bits.
pub struct Overflow {
    laws: Vec<Law>,
    /// By the variables' numbers in the lowered problem.
    intervals: Vec<Interval>,
    /// The largest finite end of a range in each one's declared domain, in magnitude.
    declared: Vec<i128>,
}

impl Overflow {
    /// `None` if all the variables are soon seen to be bounded, as they nearly always are.
    pub fn of(program: &Program) -> Option<Self> {
        let is_open = |domain: &Domain| domain.is_open.contains(&true);
        program.domains.iter().any(is_open).then_some(())?;
        let constraints = program.constraints.iter();
        let nearby = constraints.clone().filter(|constraint| {
            let arguments = program.slice(constraint.arguments).iter();
            arguments.flat_map(|argument| program.elements_of(argument)).any(|&value| {
                matches!(value, Value::IntVariable(id) if is_open(&program.domains[id as usize]))
            })
        });
        let declared = [Interval::ZERO].into_iter().chain(program.domains.iter().map(Interval::of));
        let laws = laws::of(nearby, program);
        let mut propagation = Propagation::new(&laws, declared.collect());
        propagation.run().ok()?;
        let intervals = propagation.intervals;
        intervals.iter().any(|interval| interval.is_open()).then(|| Self {
            laws: laws::of(constraints, program),
            intervals,
            declared: [0].into_iter().chain(program.domains.iter().map(laws::reach)).collect(),
        })
    }

    /// How far a complete search can be trusted, among the solutions in which `goal` is at most a
    /// value. It has missed none of them if all that it has shown are below this in magnitude.
    pub fn margin(&self, goal: Option<(IntVar, i128)>) -> u64 {
        let mut propagation = Propagation::new(&self.laws, self.intervals.clone());
        let result = goal
            .map_or(Ok(()), |(goal, most)| propagation.narrow(goal, -BEYOND, most))
            .and_then(|()| propagation.run())
            .and_then(|()| propagation.probe());
        let intervals = propagation.intervals;
        let open = intervals.iter().zip(&self.declared).filter(|(interval, _)| interval.is_open());
        match open.map(|(_, &declared)| declared).max() {
            Some(declared) if result.is_ok() => {
                small::margin(&self.laws, &intervals, declared.max(goal.map_or(0, |it| it.1.abs())))
            }
            _ => u64::MAX,
        }
    }
}
