//! Tests that a rule which an observer is told to blame is enough, by itself, for what happened.

use std::ops::ControlFlow;

use super::{Action, Observation, RuleLabel};
use crate::fact::Fact;
use crate::model::{Model, Statement};
use crate::solver::{Solver, Status};
use crate::store::Ranges;

/// Each check is a search of its own, so of the prunings only one in this many gets one.
const STRIDE: usize = 7;
const MOST_OBSERVATIONS: usize = 300;

/// Whether one rule has no solution within some domains under some facts.
fn refutes(statement: &Statement, at: usize, domains: &[Ranges], facts: &[Fact]) -> bool {
    let mut alone = Statement::new(statement.id);
    (alone.domains, alone.rules) = (domains.to_vec(), vec![statement.rules[at].clone()]);
    let mut model = Model { statement: alone.into() };
    model.branch(crate::Order::new(statement.rules[at].rule.vars()));
    let mut solver = model.solver().unwrap();
    let outcome = solver.threads(1).assume(facts.iter().copied()).unwrap().first();
    outcome.unwrap().status() == Status::Unsatisfiable
}

pub(crate) fn check_blame(solver: &mut Solver, is_learning: bool, context: &str) {
    let statement = &*solver.statement.clone();
    let (mut domains, mut root) = (statement.domains.clone(), statement.domains.clone());
    let (mut observations, mut has_solution, mut own_decision) = (0, false, None);
    let observer = |seen: &Observation| {
        observations += 1;
        // What the search has decided of a rule's own variable is not in the domains.
        own_decision.take_if(|depth| *depth > seen.depth);
        let is_own = |fact: Fact| seen.auxiliary(fact.var()).is_some();
        let is_checked = own_decision.is_none();
        let check = |rule: Option<RuleLabel>, domains: &[Ranges], facts: &[Fact]| {
            let Some(rule) = rule else { return };
            assert!(has_solution || !is_learning || rule.kind != "nogood", "{context}");
            let at = rule.position.filter(|_| is_checked && !facts.iter().copied().any(is_own));
            let is_so = at.is_none_or(|at| refutes(statement, at, domains, facts));
            assert!(is_so, "{context}: {rule} is not to blame for {:?}", seen.action);
        };
        let lost = match seen.action {
            Action::Failure { rule, emptied: [], causes } => {
                check(rule, &domains, &[]);
                check(rule.filter(|_| !causes.is_empty()), &root, causes);
                &[]
            }
            Action::Failure { emptied, .. } => emptied,
            _ if observations % STRIDE == 0 => &seen.removed[..seen.removed.len().min(2)],
            _ => &[],
        };
        for lost in lost {
            let within =
                [Fact::at_least(lost.var, lost.run.0), Fact::at_most(lost.var, lost.run.1)];
            check(lost.rule, &domains, &within);
        }
        match seen.action {
            Action::Solution(_) | Action::Duplicate => has_solution = true,
            Action::Decision(fact) | Action::Refutation(fact) if is_own(fact) => {
                own_decision.get_or_insert(seen.depth);
            }
            Action::Lesson { facts: [fact, ..], backjump, .. } if is_own(*fact) => {
                own_decision = Some(own_decision.map_or(backjump, |depth| backjump.min(depth)));
            }
            _ => {}
        }
        let ids = seen.domains.ids().take(domains.len());
        domains = ids.map(|id| Ranges::new(seen.domains.runs(id))).collect();
        if seen.depth == 0 {
            root.clone_from(&domains);
        }
        if observations < MOST_OBSERVATIONS {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let _ = match is_learning {
        true => solver.observe_learning(observer).unwrap(),
        false => solver.observe(observer).unwrap(),
    };
}
