//! Logic on one or two small variables, posted as a table. That prunes all that can be pruned, and
//! needs no Boolean for each part, so the model can still go to the packed kernel.

use smallvec::SmallVec;

use super::form::{Condition, Form};
use crate::constraints::Comparison;
use crate::constraints::table::post_table;
use crate::propagation::Builder;
use crate::store::Store;
use crate::var::{IntVar, ModelId, VarId};

/// The most values of a variable, and the most comparisons that making a table may take.
const MOST_VALUES: u64 = 64;
const MOST_STEPS: u64 = 1 << 15;

/// Requires a combination of `parts` to have the given truth, if a table suits it.
pub(super) fn try_table(
    builder: &mut Builder,
    condition: &Condition,
    parts: &[Condition],
    truth: bool,
) -> bool {
    let is_fact = |part: &&Condition| match &part.form {
        Form::Fact(_) => true,
        Form::Linear(sum, _) => {
            sum.terms.iter().filter(|term| term.1.id != VarId::ZERO).count() < 2
        }
        _ => false,
    };
    let is_guarded_leaf = parts.len() == 2
        && parts.iter().all(|part| part.depth == 0)
        && parts.iter().any(|part| is_fact(&part));
    if is_guarded_leaf || parts.iter().all(|part| is_fact(&part)) {
        return false;
    }
    let mut scope = Scope::default();
    if scope.gather(builder, condition).is_none() || scope.open.is_empty() {
        return false;
    }
    let vars: Vec<_> = scope.open.iter().map(|&id| IntVar::new(id, ModelId::ANY)).collect();
    let Some(rows) = scope.rows(builder, &vars, condition, truth) else { return false };
    post_table(builder, &vars, &rows, true);
    true
}

#[derive(Default)]
struct Scope {
    open: SmallVec<[VarId; 2]>,
    mentions: u64,
}

impl Scope {
    /// `None` as soon as there are too many variables or values.
    fn gather(&mut self, store: &Store, condition: &Condition) -> Option<()> {
        match &condition.form {
            Form::Fact(fact) => self.add(store, fact.id),
            Form::Linear(sum, _) => {
                sum.terms.iter().try_for_each(|term| self.add(store, term.1.id))
            }
            Form::Within(within) => self.add(store, within.0.id),
            Form::Any(parts) | Form::Odd(parts) => {
                parts.iter().try_for_each(|part| self.gather(store, part))
            }
        }
    }

    fn add(&mut self, store: &Store, id: VarId) -> Option<()> {
        self.mentions += 1;
        let size = store.domain(id).size();
        if size > 1 && !self.open.contains(&id) {
            (self.open.len() < 2 && size <= MOST_VALUES).then(|| self.open.push(id))?;
        }
        Some(())
    }

    /// The allowed rows, one after another, unless they are too dear or a sum overflows.
    fn rows(
        &self,
        store: &Store,
        vars: &[IntVar],
        condition: &Condition,
        truth: bool,
    ) -> Option<Vec<i64>> {
        let steps = vars.iter().map(|&var| store.size(var)).product::<u64>() * self.mentions;
        (steps <= MOST_STEPS).then_some(())?;
        let mut rows = Vec::new();
        for first in store.values(vars[0]) {
            for second in store.values(vars.get(1).copied().unwrap_or(0.into())) {
                let row = [first, second];
                let value = |id| {
                    self.open
                        .iter()
                        .position(|&open| open == id)
                        .map_or(store.domain(id).min, |at| row[at])
                };
                if holds(condition, &value)? == truth {
                    rows.extend(&row[..vars.len()]);
                }
            }
        }
        Some(rows)
    }
}

fn holds(condition: &Condition, value: &dyn Fn(VarId) -> i64) -> Option<bool> {
    let count = |parts: &[Condition]| {
        parts.iter().map(|part| holds(part, value).map(usize::from)).sum::<Option<usize>>()
    };
    let plain = match &condition.form {
        Form::Fact(fact) => fact.admits(value(fact.id)),
        Form::Linear(sum, comparison) => {
            let total = sum.terms.iter().try_fold(0_i128, |total, &(factor, var)| {
                let factor = i128::from(i64::try_from(factor).ok()?);
                total.checked_add(factor.checked_mul(var.apply_wide(value(var.id)))?)
            })?;
            match comparison {
                Comparison::Equal => total == 0,
                Comparison::NotEqual => total != 0,
                Comparison::AtMost => total <= 0,
            }
        }
        Form::Within(within) => within.1.contains(within.0.apply(value(within.0.id))),
        Form::Any(parts) => count(parts)? > 0,
        Form::Odd(parts) => count(parts)? % 2 == 1,
    };
    Some(plain != condition.negated)
}
