//! The cost as a sum of its smallest parts, found by following the equations that define it.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::constraints::{Row, Rule, Sum};
use crate::propagation::Lists;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// Equals the cost in every solution.
#[derive(Clone, Debug)]
pub(crate) struct Objective {
    /// Open variables, each once.
    pub(crate) terms: Vec<(VarId, i128)>,
    pub(crate) constant: i128,
    /// The variables that their parts have replaced.
    pub(crate) expanded: FixedBitSet,
}

impl Objective {
    /// Larger weights and constants are not multiplied out, so that nothing can overflow.
    const LARGEST: i128 = 1 << 62;

    /// `None` if its numbers are too large.
    pub(crate) fn new<'a>(
        cost: &Sum,
        rules: impl Iterator<Item = &'a Rule>,
        store: &Store,
    ) -> Option<Self> {
        let equation =
            |rule: &'a Rule| if let Rule::Guarded(rule) = rule { rule.equation() } else { None };
        let equations: Vec<&Row> = rules.filter_map(equation).collect();
        let defined = |(row, at): (&&Row, u32)| Some((result_of(row, store)?.index(), at));
        let defined: Vec<_> = equations.iter().zip(0..).filter_map(defined).collect();
        let definitions = Lists::grouped(store.len(), defined.iter().copied());
        let (mut weights, mut constant) = (BTreeMap::<VarId, i128>::new(), 0_i128);
        let (mut expanded, mut waiting) = (FixedBitSet::with_capacity(store.len()), Vec::new());
        for &(factor, view) in &cost.terms {
            constant = constant.checked_add(factor.checked_mul(view.offset.into())?)?;
            add(&mut weights, view.id, factor.checked_mul(view.scale.into())?)?;
            waiting.push(view.id);
        }
        while let Some(id) = waiting.pop() {
            let is_new = |row: &&Row| row.terms.iter().all(|term| !expanded[term.0.index()]);
            let rows = definitions[id.index()].iter().map(|&at| equations[at as usize]);
            let Some(row) = rows.filter(is_new).max_by_key(|row| row.terms.len()) else { continue };
            // Adding a multiple of the equation cancels the variable that it defines.
            let times = -weights[&id] * i128::from(row.terms.iter().find(|term| term.0 == id)?.1);
            constant = constant.checked_sub(times.checked_mul(row.constant)?)?;
            for &(part, factor) in &row.terms {
                add(&mut weights, part, times.checked_mul(factor.into())?)?;
                waiting.push(part);
            }
            expanded.insert(id.index());
        }
        let mut terms = Vec::new();
        for (id, weight) in weights.into_iter().filter(|term| term.1 != 0) {
            match store.value(id.into()) {
                Some(value) => constant = constant.checked_add(weight * i128::from(value))?,
                None => terms.push((id, weight)),
            }
        }
        (constant.abs() <= Self::LARGEST).then_some(Self { terms, constant, expanded })
    }

    /// Measures it in steps of the view that it equals, if it can, which keeps its weights small.
    /// Returns the view that it equals from then on.
    pub(crate) fn count_in_steps(&mut self, cost: IntVar) -> IntVar {
        let (step, constant) =
            (i128::from(cost.scale.abs()), self.constant - i128::from(cost.offset));
        if step == 1 || constant % step != 0 || self.terms.iter().any(|term| term.1 % step != 0) {
            return cost;
        }
        self.terms.iter_mut().for_each(|term| term.1 /= step);
        self.constant = constant / step;
        cost.plain() * cost.scale.signum()
    }
}

fn add(weights: &mut BTreeMap<VarId, i128>, id: VarId, more: i128) -> Option<()> {
    let weight = weights.entry(id).or_default();
    *weight = weight
        .checked_add(more)
        .filter(|weight| weight.unsigned_abs() <= Objective::LARGEST as u128)?;
    Some(())
}

/// The variable that an equation defines, by the look of it: it has no factor, is no Boolean, and
/// ranges about as widely as any other term.
fn result_of(row: &Row, store: &Store) -> Option<VarId> {
    let width = |&(id, factor): &(VarId, i64)| {
        u128::from(store.domain(id).max.abs_diff(store.domain(id).min))
            * u128::from(factor.unsigned_abs())
    };
    let widest = row.terms.iter().map(width).max().filter(|&widest| widest > 1)?;
    let results = row.terms.iter().filter(|term| term.1.abs() == 1 && 2 * width(term) > widest);
    results.max_by_key(|term| (width(term), term.0)).map(|term| term.0)
}
