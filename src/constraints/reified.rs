//! Any rule, tied to a fact that says whether it holds.
//!
//! The rule is posted to a [`Subspace`], which follows the domains of its variables. A conflict
//! there makes the fact false. While the fact is true, what the rule removes there is removed here
//! too, so it is as strong as if it were required. That it holds is only seen once its variables are
//! fixed. A run costs a step for each variable, and the rule's own propagation.

use std::ops::DerefMut;

use super::{Arguments, Family};
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Priority, Propagated, Propagator, Reason, Setup, Subspace,
};
use crate::store::{Conflict, Past, Store};
use crate::var::{IntVar, VarId};

/// The rule holds if the guard is true; and only then, if it `is_exact`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReifiedRule<R> {
    pub(crate) guard: Fact,
    pub(crate) is_exact: bool,
    pub(crate) rule: Box<R>,
}

impl<R: Clone + DerefMut<Target = dyn Family>> Family for ReifiedRule<R> {
    fn kind(&self) -> &'static str {
        "reified"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.fact(self.guard).numbers([self.is_exact.into()]);
        self.rule.describe(arguments.numbers(self.rule.kind().bytes().map(i64::from)));
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        let mut var = self.guard.var();
        visit(&mut var);
        self.guard = self.guard.about(var);
        self.rule.for_each_view_mut(visit);
    }

    fn hides_variables(&self) -> bool {
        self.rule.hides_variables()
    }

    fn post(&self, builder: &mut Builder) {
        if builder.entails(self.guard) {
            return self.rule.post(builder);
        }
        let mut rule = self.rule.clone();
        let ids = renumber(&mut **rule, builder.len());
        match Subspace::new(builder, ids, &|builder| rule.post(builder)) {
            None => builder.clause([!self.guard]),
            Some(subspace) => {
                let (guard, is_exact) = (builder.as_bound(self.guard), self.is_exact);
                builder.propagator(Reified { guard, is_exact, subspace, failed_breaches: 0 });
            }
        }
    }
}

/// Numbers a rule's variables from 1, so that it can be posted to a space that has no others.
/// Returns their old numbers, after [`VarId::ZERO`]. The model has this `count` of them.
pub(crate) fn renumber(rule: &mut dyn Family, count: usize) -> Vec<VarId> {
    if rule.hides_variables() {
        return (0..count as u32).map(VarId).collect();
    }
    let mut ids = vec![VarId::ZERO];
    rule.for_each_view_mut(&mut |view| ids.push(view.id));
    ids.sort_unstable();
    ids.dedup();
    rule.for_each_view_mut(&mut |view| {
        view.id = VarId(ids.partition_point(|&id| id < view.id) as u32);
    });
    ids
}

#[derive(Clone)]
struct Reified {
    guard: Fact,
    is_exact: bool,
    subspace: Subspace,
    /// How often the search has had to break the rule, and has kept it.
    failed_breaches: u32,
}

impl Reified {
    /// The hints of changes that the subspace can explain.
    const NARROWED: u64 = 1;
    const BROKEN: u64 = 2;
    /// Other rules may imply this one, and nothing would show that before the leaves of the search.
    /// A rule that can be broken nearly always is within a few of them.
    const MOST_FAILED_BREACHES: u32 = 16;
}

impl Propagator for Reified {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.guard.var(), Event::Any);
        self.subspace.setup(setup);
        if self.is_exact {
            setup.offer_advice();
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if !self.is_exact && context.refutes(self.guard) {
            return Ok(Propagated::Entailed);
        }
        if self.subspace.follow(context)? {
            if context.entails(self.guard) {
                context.hint(Self::NARROWED);
                self.subspace.narrow(context)?;
                context.hint(0);
            }
            if !self.subspace.is_fixed(context) {
                return Ok(Propagated::Fixpoint);
            } else if self.subspace.has_solution(context)? {
                if self.is_exact {
                    let has_failed = context.refutes(self.guard);
                    self.failed_breaches = self.failed_breaches.saturating_add(has_failed.into());
                    context.enforce(self.guard)?;
                }
                return Ok(Propagated::Entailed);
            }
        }
        context.hint(Self::BROKEN);
        context.enforce(!self.guard)?;
        Ok(Propagated::Entailed)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn advise(&mut self, _store: &Store) -> Option<Fact> {
        (self.failed_breaches > Self::MOST_FAILED_BREACHES).then_some(self.guard)
    }

    fn explain(&self, fact: Option<Fact>, hint: u64, past: &Past, why: &mut Reason) -> bool {
        match (fact, hint) {
            (Some(_), Self::BROKEN) => self.subspace.explain(None, past, why),
            (Some(_), Self::NARROWED) => {
                why.add(self.guard);
                self.subspace.explain(fact, past, why)
            }
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{Assignment, Case, Claim, Rule, check_seeds};
    use crate::*;

    type Meaning = Box<dyn Fn(&Assignment) -> bool>;

    #[derive(Clone)]
    struct Below(IntVar, IntVar);

    impl Propagator for Below {
        fn setup(&mut self, setup: &mut Setup) {
            setup.watch_all(&[self.0, self.1], Event::Bounds);
        }

        fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
            context.set_max(self.0, i128::from(context.max(self.1)) - 1)?;
            context.set_min(self.1, i128::from(context.min(self.0)) + 1)?;
            Ok(Propagated::Partly)
        }
    }

    /// Constraints with disequalities, clauses, cells, variables of their own and users' code.
    fn draw(case: &mut Case) -> (Constraint, Meaning) {
        let kind = case.number_in(0..=9);
        let vars = if kind < 6 { case.ints(3) } else { case.ints_near(3, 0..=2) };
        let ([x, y, z], number) = ([vars[0], vars[1], vars[2]], case.number());
        let (constraint, test): (_, fn([i128; 3], i128) -> bool) = match kind {
            0 => (all_different(vars), |[x, y, z], _| x != y && y != z && x != z),
            1 => (times(x, y, z), |[x, y, z], _| x * y == z),
            2 => (lex_less([x, y], [y, z]), |[x, y, z], _| [x, y] < [y, z]),
            3 => (table([x, y], [[number, 0], [1, number]]), |[x, y, _], number| {
                [[number, 0], [1, number]].contains(&[x, y])
            }),
            4 => (ternary(&x, &y, &z, |x, y, z| x.max(y) > z), |[x, y, z], _| x.max(y) > z),
            5 => (minimum([x, y], z), |[x, y, z], _| x.min(y) == z),
            6 => (circuit(vars), |values, _| values == [1, 2, 0] || values == [2, 0, 1]),
            7 => (distance(x, y, z), |[x, y, z], _| (x - y).abs() == z),
            8 => (Below(x, y).into(), |[x, y, _], _| x < y),
            _ => (cumulative([(x, 2, 1), (y, 1, 2)], z), |[x, y, z], _| {
                z >= if (x..x + 2).contains(&y) { 3 } else { 2 }
            }),
        };
        (constraint, Box::new(move |at| test([x, y, z].map(|var| at.wide(var)), number.into())))
    }

    #[test]
    fn conditional() {
        let rule = |case: &mut Case| {
            let (flag, (constraint, holds)) = (case.bool(), draw(case));
            Rule::new(flag.implies(constraint), Claim::Checking, move |at| {
                !at.bool(flag) || holds(at)
            })
        };
        check_seeds(0..300, rule);
        // A product whose replay would take for ever.
        check_seeds(2957..2958, rule);
    }

    #[test]
    fn reified() {
        check_seeds(0..300, |case| {
            let (flag, (constraint, holds)) = (case.bool(), draw(case));
            Rule::new(flag.iff(constraint), Claim::Checking, move |at| at.bool(flag) == holds(at))
        });
    }

    #[test]
    fn guarded_by_one_of_its_own_variables() {
        check_seeds(0..150, |case| {
            let (vars, number) = (case.ints(3), case.number());
            let rule = Fact::not_equal(vars[0], number).implies(all_different_domain(&vars));
            Rule::new(rule, Claim::Checking, move |at| {
                let [x, y, z] = [0, 1, 2].map(|index| at.int(vars[index]));
                x == number || (x != y && y != z && x != z)
            })
        });
    }

    #[test]
    fn a_conditional_constraint_keeps_its_strength() {
        check_seeds(0..150, |case| {
            let (flag, vars) = (case.bool(), case.ints(3));
            Rule::new(flag.implies(all_different_domain(&vars)), Claim::Domain, move |at| {
                let [x, y, z] = [0, 1, 2].map(|index| at.int(vars[index]));
                !at.bool(flag) || (x != y && y != z && x != z)
            })
        });
    }

    #[test]
    fn a_reason_names_only_the_variables_that_matter() {
        use crate::search::{Answer, Budget, Learner};
        let mut model = Model::new();
        let (flag, vars) = (model.bool(), model.ints(8, 0..20));
        model.require(flag.implies(all_different(&vars)));
        let (mut learner, _) = Learner::of(&model.statement, 0, Default::default()).unwrap();
        let taken = vars.iter().zip([0, 1, 2, 3, 4, 5, 2]).map(|(&var, at)| Fact::equal(var, at));
        learner.restart(taken.chain([flag.into()]));
        let answer = learner.search(Budget { work: u64::MAX, conflicts: u64::MAX });
        assert_eq!(answer, Ok(Answer::Refuted(7)));
        assert_eq!(
            learner.core(7),
            [Fact::equal(vars[2], 2), Fact::equal(vars[6], 2), flag.into()]
        );
    }
}
