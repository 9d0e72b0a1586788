//! Dual fixing: a variable that nothing holds back from one of its bounds may as well take it.

use fixedbitset::FixedBitSet;

use crate::constraints::{Comparison, GuardedRule, Row, Rule, Sum, Test};
use crate::fact::{Fact, Relation};
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// The variables that some rule, or the cost, may keep from falling, and from rising.
struct Locks<'a> {
    store: &'a Store,
    down: FixedBitSet,
    up: FixedBitSet,
}

/// Rules that fix variables, and leave a solution that costs no more than any that they remove.
pub(crate) fn dominated_values(
    rules: &[&Rule],
    cost: &Sum,
    variables: usize,
    store: &Store,
) -> Vec<Rule> {
    let (down, up) =
        (FixedBitSet::with_capacity(store.len()), FixedBitSet::with_capacity(store.len()));
    let mut locks = Locks { store, down, up };
    let terms = || {
        cost.terms
            .iter()
            .map(|&(factor, view)| (view.id, factor.signum() as i64 * view.scale.signum()))
    };
    let total = total_of(rules, &terms().collect::<Vec<_>>(), store);
    terms().for_each(|(id, sign)| locks.keep_low(id, sign));
    for (at, rule) in rules.iter().enumerate() {
        match (rule, total) {
            (
                Rule::Guarded(GuardedRule { test: Test::Linear(row), .. }),
                Some((place, id, sign)),
            ) if at == place => {
                row.terms
                    .iter()
                    .for_each(|&(part, factor)| locks.keep_low(part, factor.signum() * sign));
                locks.hold(id);
            }
            (Rule::Guarded(rule), _) if !rule.is_exact => locks.add(rule),
            _ => rule.for_each_var(|view| locks.hold(view.id)),
        }
    }
    let fixing = |id: VarId| {
        let domain = store.domain(id);
        let value = match (locks.down[id.index()], locks.up[id.index()]) {
            (false, true) => domain.min,
            (true, false) => domain.max,
            _ => return None,
        };
        // The end of an open range makes a poor solution to show.
        (!domain.is_fixed() && value.unsigned_abs() < 1 << 40)
            .then(|| Fact::raw(id, Relation::Equal, value))
    };
    let facts: Vec<Fact> = store.ids().take(variables).filter_map(fixing).collect();
    (!facts.is_empty()).then(|| GuardedRule::always(Test::All(facts)).into()).into_iter().collect()
}

/// If the cost is one variable that only names a sum, and can follow that down: the position of its
/// equation, the variable, and the sign with which the other terms cost.
fn total_of(rules: &[&Rule], cost: &[(VarId, i64)], store: &Store) -> Option<(usize, VarId, i64)> {
    let &[(id, sign @ (1 | -1))] = cost else { return None };
    let mentions = |rule: &Rule| rule.vars().iter().filter(|view| view.id == id).count();
    let mut users =
        rules.iter().enumerate().flat_map(|(at, rule)| std::iter::repeat_n(at, mentions(rule)));
    let (Some(at), None) = (users.next(), users.next()) else { return None };
    let Rule::Guarded(rule) = rules[at] else { return None };
    let Row { terms, constant, .. } = rule.equation()?;
    let own = terms.iter().find(|term| term.0 == id && term.1.abs() == 1)?.1;
    let direction = -own * sign;
    let least = |&(part, factor): &(VarId, i64)| {
        let (domain, factor) = (store.domain(part), i128::from(factor * direction));
        factor * i128::from(if factor > 0 { domain.min } else { domain.max })
    };
    let mut parts = terms.iter().filter(|term| term.0 != id).map(least);
    let floor = parts.try_fold(-constant * i128::from(direction), i128::checked_add)?;
    let is_whole = store.runs(id).nth(1).is_none();
    (is_whole && floor >= store.min(IntVar::from(id) * sign).into()).then_some((at, id, direction))
}

impl Locks<'_> {
    fn hold(&mut self, id: VarId) {
        self.down.insert(id.index());
        self.up.insert(id.index());
    }

    /// Something may fail as the variable, times a sign, rises.
    fn keep_low(&mut self, id: VarId, sign: i64) {
        if sign > 0 { &mut self.up } else { &mut self.down }.insert(id.index());
    }

    fn keep_true(&mut self, fact: Fact) {
        if self.store.is_undecided(fact) {
            match self.store.as_bound(fact).relation {
                Relation::AtMost => self.keep_low(fact.id, 1),
                Relation::AtLeast => self.keep_low(fact.id, -1),
                Relation::Equal | Relation::NotEqual => self.hold(fact.id),
            }
        }
    }

    fn add(&mut self, GuardedRule { guard, test, .. }: &GuardedRule) {
        let is_met = matches!(test, Test::Any(literals) if literals.iter().any(|&literal| self.store.entails(literal)));
        if is_met || self.store.refutes(*guard) {
            return;
        }
        self.keep_true(!*guard);
        match test {
            Test::Linear(row) if row.comparison == Comparison::AtMost => {
                row.terms.iter().for_each(|&(id, factor)| self.keep_low(id, factor))
            }
            Test::Any(literals) | Test::All(literals) => {
                literals.iter().for_each(|&literal| self.keep_true(literal))
            }
            _ => test.for_each_variable(|id| self.hold(id)),
        }
    }
}
