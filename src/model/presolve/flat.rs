//! The flat model: what every space of a model is built from. It is made once, and shared.
//!
//! A user may later read any variable from a solution, assume a fact about it, project on it, or
//! look at it from a propagator, and stored work names variables by number. So the new rules are
//! over the same variables and have exactly the same solutions, and nothing needs mapping back.

use super::budgets::{self, Budget};
use super::counts::FEWEST_JOINED;
use super::exclusions::Exclusions;
use super::flatten::{flatten, open_terms};
use super::guarded::shorten;
use super::passes::Passes;
use super::problem::{Entry, Problem};
use super::rows;
use crate::constraints::{Comparison, Condition, Form, Rule};
use crate::propagation::{RuleId, Stop};
use crate::random::QuickSet;
use crate::store::Ranges;
use crate::var::IntVar;

/// By default, the model as it was stated.
#[derive(Default)]
pub(crate) struct Flat {
    /// New domains and rules, unless presolve has left the stated ones. The domains start with that
    /// of the constants' variable, and any that a pass adds come last.
    pub(crate) rewritten: Option<(Vec<Ranges>, Vec<Entry>)>,
    pub(crate) budgets: Vec<Budget>,
    pub(crate) exclusions: Exclusions,
}

impl Flat {
    /// `None` if it was stopped.
    pub(crate) fn new<'a>(
        domains: &[Ranges],
        rules: impl Iterator<Item = &'a Rule> + Clone,
        passes: Passes,
        mut stop: Stop,
    ) -> Option<Self> {
        let rewritten = rewrite(domains, rules.clone(), passes, stop.clone());
        let (budgets, exclusions) = match &rewritten {
            _ if !passes.price_choices => Default::default(),
            Some((domains, entries)) => {
                implied_sums(domains, entries.iter().map(Entry::parts), &mut stop)
            }
            None => implied_sums(domains, rules.zip(0..), &mut stop),
        };
        (!stop.is_due()).then_some(Self { rewritten, budgets, exclusions })
    }

    pub(crate) fn is_as_stated(&self) -> bool {
        self.rewritten.is_none() && self.budgets.is_empty() && self.exclusions.is_empty()
    }
}

fn implied_sums<'a>(
    domains: &[Ranges],
    rules: impl Iterator<Item = (&'a Rule, RuleId)> + Clone,
    stop: &mut Stop,
) -> (Vec<Budget>, Exclusions) {
    (budgets::find(domains, rules.clone(), stop), Exclusions::find(domains, rules, stop))
}

fn rewrite<'a>(
    domains: &[Ranges],
    rules: impl Iterator<Item = &'a Rule> + Clone,
    passes: Passes,
    mut stop: Stop,
) -> Option<(Vec<Ranges>, Vec<Entry>)> {
    let rewrites = Passes { price_choices: false, ..passes } != Passes::NONE;
    if !rewrites || !promises_gain(rules.clone(), &mut stop) {
        return None;
    }
    let (mut entries, mut views_fit) = (Vec::new(), true);
    for (rule, origin) in rules.zip(0..) {
        let flat = if let Rule::Condition(condition) = rule { flatten(condition) } else { None };
        let mut rule = flat.map_or_else(|| rule.clone(), Rule::from);
        // A term of a sum may be a view whose values pass 64 bits, which presolve cannot hold.
        rule.for_each_view_mut(&mut |view| {
            views_fit &= view.check(|id| domains[id.index()].bounds()).is_ok();
        });
        (views_fit && !stop.after(64)).then_some(())?;
        entries.push(Entry { rule, origin });
    }
    let mut problem = Problem::new(domains[1..].iter().cloned(), entries, stop);
    let visible: Vec<IntVar> = problem.variables.ids().map(IntVar::from).collect();
    problem.presolve(passes, &visible);
    let Problem { mut variables, mut entries, mut stop } = problem;
    let mut new_domains = vec![domains[0].clone()];
    for id in variables.ids() {
        (!stop.after(16)).then_some(())?;
        let (domain, tie) = rows::restore(id, &mut variables);
        new_domains
            .push(domains.get(id.index()).map_or(domain.clone(), |old| old.intersection(&domain)));
        entries.extend(tie);
    }
    for entry in &mut entries {
        if let Rule::Guarded(rule) = &mut entry.rule {
            shorten(&mut rule.test, &variables);
        }
    }
    (!stop.is_due()).then_some((new_domains, entries))
}

/// Whether presolve may find something that propagation would not: two variables that are one, a
/// comparison that is reified twice, or counts to join. Most models have none, and pay only for this.
fn promises_gain<'a>(rules: impl Iterator<Item = &'a Rule>, stop: &mut Stop) -> bool {
    let (mut counts, mut reified) = (0, QuickSet::<&Form>::default());
    let is_fact = |part: &Condition| matches!(part.form, Form::Fact(_));
    let terms_of = |part: &Condition| match &part.form {
        Form::Linear(sum, _) => open_terms(&sum.terms),
        _ => 0,
    };
    rules.take_while(|_| !stop.after(16)).any(|rule| match rule {
        Rule::Count(_) => {
            counts += 1;
            counts >= FEWEST_JOINED
        }
        Rule::Condition(condition) => match &condition.form {
            Form::Linear(_, Comparison::Equal) => !condition.negated && terms_of(condition) == 2,
            Form::Odd(parts) => match &parts[..] {
                [first, second] if is_fact(first) && is_fact(second) => true,
                [guard, test] => {
                    is_fact(guard) && terms_of(test) > 1 && !reified.insert(&test.form)
                }
                _ => false,
            },
            _ => false,
        },
        _ => false,
    })
}
