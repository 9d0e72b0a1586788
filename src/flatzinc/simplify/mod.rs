//! Makes a program into the leanest problem with the same solutions, before the engine sees it.
//!
//! Constants, aliases and two-variable equations become views, one-variable rules become domains,
//! and what the compiler introduced only to name a subexpression is folded into its use. No step
//! loses a solution, and none weakens propagation. The work is a bounded number of passes.

mod calls;
mod counts;
mod distances;
mod fold;
mod guarded;
mod linear;
mod lower;
mod rule;
mod tabulate;
mod usage;
mod variables;

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};

pub use rule::{Call, Guard, Linear, Relation, Rule, Test};
pub use usage::{Usage, are_all_determined};
pub use variables::{Variables, View};

use super::error::Result;
use super::program::Program;

/// Bounds can creep for ever, and whatever is left after this many passes the engine does faster.
const MOST_PASSES: usize = 6;

/// Variables and rules. Every view in a rule is resolved; only a sum that would otherwise overflow
/// can name a variable that is not a root.
pub struct Problem {
    pub variables: Variables,
    pub rules: Vec<Rule>,
}

impl Problem {
    /// Takes the domains and the constraints out of `program`.
    pub fn new(program: &mut Program) -> Result<Self> {
        let rules = lower::lower(program)?;
        program.constraints = Vec::new();
        Ok(Self { variables: Variables::new(std::mem::take(&mut program.domains)), rules })
    }

    /// Simplifies the problem. The variables beneath `visible` views remain; others may go.
    pub fn simplify(&mut self, visible: &[View]) {
        self.settle();
        let variables = self.variables.len();
        fold::fold(self, visible);
        // The totals of new counts are mostly other variables, or only bounded.
        if self.variables.len() > variables {
            self.settle();
        }
        counts::join(self);
        distances::fuse(self, visible);
        tabulate::tabulate(self, visible);
        self.rules.retain(|rule| !rule.is_void());
    }

    fn settle(&mut self) {
        for _ in 0..MOST_PASSES {
            let changes = self.variables.changes();
            self.pass();
            self.merge_equal_tests();
            if self.variables.changes() == changes || self.variables.is_contradicted() {
                break;
            }
        }
        self.resolve();
        if self.variables.is_contradicted() {
            self.rules = vec![Rule::always(Test::constant(false))];
        }
    }

    /// Simplifies each rule in its place, since a second list as long would cost as much again.
    fn pass(&mut self) {
        let Self { variables, rules } = self;
        let (mut left, mut more) = (Vec::new(), Vec::new());
        rules.retain_mut(|rule| {
            match rule.take() {
                Rule::Guarded(guard, test) => guarded::simplify(guard, test, variables, &mut left),
                Rule::Call(call) => calls::simplify(call, variables, &mut left),
            }
            let last = left.pop();
            more.append(&mut left);
            last.map(|last| *rule = last).is_some()
        });
        rules.append(&mut more);
    }

    /// Gives tests that are the same, or each other's negation, one Boolean between them.
    fn merge_equal_tests(&mut self) {
        let Self { variables, rules } = self;
        let definitions = rules.iter().enumerate().filter_map(|(position, rule)| match rule {
            Rule::Guarded(Guard { literal, is_exact: true }, test) => {
                Some((position, *literal, test))
            }
            _ => None,
        });
        let mut known =
            FxHashMap::with_capacity_and_hasher(definitions.clone().count(), FxBuildHasher);
        let mut repeats = Vec::new();
        for (position, literal, test) in definitions {
            let (test, literal) = if is_canonical(test, variables) {
                (Cow::Borrowed(test), literal)
            } else {
                (Cow::Owned(opposite(test, variables)), literal.not())
            };
            match known.entry(test) {
                Entry::Vacant(entry) => _ = entry.insert(literal),
                Entry::Occupied(entry) => repeats.push((position, *entry.get(), literal)),
            }
        }
        for (position, first, second) in repeats {
            rules[position].take();
            guarded::unify(first, second, variables, rules);
        }
    }

    /// Brings the rules up to date with the variables, which the last pass may have changed.
    fn resolve(&mut self) {
        let variables = &mut self.variables;
        for rule in &mut self.rules {
            match rule {
                Rule::Call(call) => calls::resolve(call, variables),
                Rule::Guarded(guard, test) => {
                    guard.literal = variables.resolve(guard.literal);
                    *test =
                        guarded::reduce(std::mem::replace(test, Test::constant(true)), variables);
                }
            }
        }
    }
}

/// Picks one of each test and its negation.
fn is_canonical(test: &Test, variables: &Variables) -> bool {
    match test {
        Test::Linear(Linear { relation: Relation::AtMost, terms, .. }) => terms[0].1 > 0,
        Test::Linear(linear) => linear.relation == Relation::Equal,
        Test::Member(root, set) if variables.is_root(*root) => {
            let domain = variables.domain(*root);
            let has_least = domain.bounds().is_some_and(|(least, _)| set.contains(least));
            (set.size(), has_least) < (domain.size().saturating_sub(set.size()), !has_least)
        }
        _ => true,
    }
}

fn opposite(test: &Test, variables: &Variables) -> Test {
    match test.clone().not() {
        Test::Member(root, set) => Test::Member(root, variables.domain(root).intersection(&set)),
        test => test,
    }
}
