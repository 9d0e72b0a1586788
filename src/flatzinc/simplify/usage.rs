//! How a problem uses its variables: how often, in what role, and which ones settle which.

use super::Problem;
use super::rule::{Call, Guard, Linear, Relation, Rule, Test};
use super::variables::View;
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::VariableId;

/// Definitions mostly stand in order, or against it. A longer tangle is taken not to settle.
const MOST_SWEEPS: usize = 8;

/// How one root is used.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// How often rules mention it.
    pub mentions: u32,
    /// Whether it is printed, searched on or optimised.
    pub is_visible: bool,
    /// Whether a rule uses it as a number, and not only as a literal.
    pub is_number: bool,
    /// A rule of which it is the exact guard, by position. A membership test is preferred.
    pub definition: Option<u32>,
}

impl Usage {
    /// The usage of each variable of `problem`.
    pub fn of(problem: &mut Problem, visible: &[View]) -> Vec<Self> {
        let Problem { variables, rules } = problem;
        let mut usage = vec![Self::default(); variables.len()];
        for root in visible.iter().filter_map(|&view| variables.resolve(view).variable()) {
            usage[root as usize].is_visible = true;
        }
        for (position, rule) in (0..).zip(&*rules) {
            let mut mention = |variable: VariableId, is_number: bool| {
                if let Some(root) = variables.resolve(View::of(variable)).variable() {
                    usage[root as usize].mentions += 1;
                    usage[root as usize].is_number |= is_number;
                }
            };
            let Rule::Guarded(guard, test) = rule else {
                rule.for_each_variable(|variable| mention(variable, true));
                continue;
            };
            let is_arithmetic = matches!(test, Test::Linear(_) | Test::Member(..));
            test.for_each_variable(|variable| mention(variable, is_arithmetic));
            let Some(root) = guard.literal.variable() else { continue };
            mention(root, false);
            let definition = &mut usage[root as usize].definition;
            if guard.is_exact && (definition.is_none() || matches!(test, Test::Member(..))) {
                *definition = Some(position);
            }
        }
        usage
    }

    pub fn is_needed(self) -> bool {
        self.is_visible || self.mentions > 0
    }

    /// Whether it only carries a value from one rule to another.
    pub fn is_go_between(self) -> bool {
        !self.is_visible && self.mentions == 2
    }
}

/// Whether fixing `given` surely leaves at most one value to every needed variable.
pub fn are_all_determined(problem: &mut Problem, usage: &[Usage], given: &[View]) -> bool {
    let mut is_known: Vec<bool> = usage.iter().map(|usage| !usage.is_needed()).collect();
    for root in given.iter().filter_map(|&view| problem.variables.resolve(view).variable()) {
        is_known[root as usize] = true;
    }
    let mut pending: Vec<&Rule> = problem.rules.iter().collect();
    for _ in 0..MOST_SWEEPS {
        pending.retain(|rule| {
            let mut unknown = Vec::new();
            rule.for_each_variable(|variable| {
                let is_open = !is_known[variable as usize] || !problem.variables.is_root(variable);
                unknown.extend(is_open.then_some(variable));
            });
            let is_settled = unknown.is_empty() || determines(rule, &unknown);
            unknown.iter().for_each(|&variable| is_known[variable as usize] |= is_settled);
            !is_settled
        });
        pending.reverse();
    }
    is_known.into_iter().all(|is_known| is_known)
}

/// Whether the rest of a rule's variables settle `unknown`, which has an entry for each mention.
fn determines(rule: &Rule, unknown: &[VariableId]) -> bool {
    let are_among = |results: &[View]| {
        let mut results = results.iter().filter_map(|view| view.variable());
        unknown.iter().all(|&variable| results.any(|result| result == variable))
    };
    match rule {
        Rule::Guarded(Guard { literal, is_exact: true }, _) => are_among(&[*literal]),
        Rule::Guarded(
            guard,
            Test::Linear(Linear { relation: Relation::Equal, .. }) | Test::Odd(_),
        ) => guard.is_always() && unknown.len() == 1,
        Rule::Guarded(..) => false,
        Rule::Call(call) => results(call).iter().any(|results| are_among(results)),
    }
}

/// The groups of a call's arguments that are functions of all its others.
fn results(call: &Call) -> Vec<&[View]> {
    use Global::*;
    let Call { scalars, arrays, .. } = call;
    match call.global {
        Abs | Distance | Times | Div | Mod | Pow | Min | Max | ArrayMin | ArrayMax | Element
        | Count => {
            vec![&scalars[scalars.len() - 1..]]
        }
        FunctionTable => vec![&arrays[0][arrays[0].len() - 1..]],
        BinPacking => vec![&arrays[0]],
        Cardinality => vec![&arrays[2]],
        Inverse => vec![&arrays[0], &arrays[1]],
        _ => Vec::new(),
    }
}
