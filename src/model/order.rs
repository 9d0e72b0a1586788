//! The standard orders of variables and values.

use std::sync::Arc;

use super::ranking::Ranking;
use super::{Brancher, Node};
use crate::fact::Fact;
use crate::propagation::{Event, Setup};
use crate::store::{Cell, Store};
use crate::var::{IntVar, int_vars};

/// Which open variable to branch on. A tie goes to the one listed first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VariableOrder {
    /// The first in the list.
    #[default]
    Input,
    /// The one with the fewest values.
    FirstFail,
    /// The one with the most values.
    AntiFirstFail,
    /// The one with the smallest value.
    Smallest,
    /// The one with the largest value.
    Largest,
    /// The one whose two smallest values are furthest apart.
    Regret,
    /// The one with the fewest values for its [failure weight](Node::failure_weight).
    FailureWeighted,
    /// Any, drawn from the solver's seed.
    Random,
}

/// What to try first for the chosen variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueOrder {
    /// Its smallest value.
    #[default]
    Min,
    /// Its largest value.
    Max,
    /// Its median value; the lower, if there are two.
    Median,
    /// The value nearest to the mean of its bounds; the lower, if there are two.
    Middle,
    /// The lower half of its range.
    Split,
    /// The upper half of its range.
    ReverseSplit,
    /// Its first run of consecutive values, or the lower half if there is only one run.
    Interval,
    /// Any value but its smallest.
    ExcludeMin,
    /// Any value but its largest.
    ExcludeMax,
    /// A value drawn from the solver's seed.
    Random,
}

/// A [`Brancher`] over a list of variables. By default it takes them in order, smallest value first.
///
/// ```
/// use csp::{Model, Order, ValueOrder, VariableOrder};
///
/// let mut model = Model::new();
/// let starts = model.ints(5, 0..100);
/// model.branch(Order::new(&starts).variable(VariableOrder::Smallest).value(ValueOrder::Split));
/// ```
#[derive(Clone, Debug)]
#[must_use = "an order does nothing until it is given to `Model::branch`"]
pub struct Order {
    pub(crate) vars: Arc<[IntVar]>,
    pub(crate) variable: VariableOrder,
    pub(crate) value: ValueOrder,
    /// Every variable before this position is fixed.
    first_open: Cell,
    /// For a long list, in an order that depends on the domains alone.
    ranking: Option<Ranking>,
}

impl Order {
    /// An order over these variables.
    pub fn new(vars: impl IntoIterator<Item = impl Into<IntVar>>) -> Self {
        let (variable, value, first_open) = Default::default();
        Self { vars: int_vars(vars).into(), variable, value, first_open, ranking: None }
    }

    /// Sets how the variable is chosen.
    pub fn variable(self, variable: VariableOrder) -> Self {
        Self { variable, ..self }
    }

    /// Sets what is tried first for it.
    pub fn value(self, value: ValueOrder) -> Self {
        Self { value, ..self }
    }

    /// Whether it reaches the solutions in one order, however much propagation removes.
    pub(super) fn is_static(&self) -> bool {
        use ValueOrder::{Median, Middle, Random};
        self.variable == VariableOrder::Input && !matches!(self.value, Median | Middle | Random)
    }
}

impl Brancher for Order {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Fixed);
        self.first_open = setup.cell(0);
        use VariableOrder::{FailureWeighted, Input, Random};
        let is_ranked = self.vars.len() > Ranking::LONGEST_SCANNED
            && !matches!(self.variable, Input | FailureWeighted | Random);
        self.ranking = is_ranked.then(|| Ranking::new(setup, &self.vars));
    }

    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let start = node.get(self.first_open) as usize;
        let fixed = self.vars[start..].iter().take_while(|&&var| node.is_fixed(var)).count();
        if fixed > 0 {
            node.set(self.first_open, (start + fixed) as u64);
        }
        let var = match &mut self.ranking {
            Some(ranking) => {
                ranking.first(node.store, &self.vars, |store, var| self.variable.key(store, var))
            }
            None => self.variable.choose(&self.vars[start + fixed..], node),
        }?;
        Some(self.value.choose(var, node))
    }
}

impl VariableOrder {
    /// What an order that depends on the domains alone minimises, for an open variable.
    #[inline]
    fn key(self, store: &Store, var: IntVar) -> u64 {
        match self {
            Self::FirstFail => store.size(var) - 2,
            Self::AntiFirstFail => !store.size(var),
            Self::Smallest => store.min(var).abs_diff(i64::MIN),
            Self::Largest => store.max(var).abs_diff(i64::MAX),
            Self::Regret => {
                !store.values(var).nth(1).map_or(1, |second| second.abs_diff(store.min(var)))
            }
            Self::Input | Self::FailureWeighted | Self::Random => 0,
        }
    }

    #[inline]
    fn choose(self, vars: &[IntVar], node: &mut Node) -> Option<IntVar> {
        let store = &*node.store;
        let mut open = vars.iter().copied().filter(|&var| !store.is_fixed(var));
        match self {
            Self::Input => open.next(),
            Self::FirstFail => {
                let mut best = open.next().map(|var| (store.size(var), var))?;
                // Nothing beats two values, which also keeps a long list of Booleans cheap.
                while let Some(var) = (best.0 > 2).then(|| open.next()).flatten() {
                    best = std::cmp::min_by_key(best, (store.size(var), var), |entry| entry.0);
                }
                Some(best.1)
            }
            Self::AntiFirstFail => open.min_by_key(|&var| Self::AntiFirstFail.key(store, var)),
            Self::Smallest => open.min_by_key(|&var| Self::Smallest.key(store, var)),
            Self::Largest => open.min_by_key(|&var| Self::Largest.key(store, var)),
            Self::Regret => open.min_by_key(|&var| Self::Regret.key(store, var)),
            // The bits of positive floats sort as the floats do.
            Self::FailureWeighted => open
                .min_by_key(|&var| (store.size(var) as f32 / node.failure_weight(var)).to_bits()),
            // The first is open, so drawing until one is ends, and soon unless few are left.
            Self::Random if vars.len() > Ranking::LONGEST_SCANNED => {
                std::iter::repeat_with(|| vars[node.random.index(vars.len())])
                    .find(|&var| !store.is_fixed(var))
            }
            Self::Random => open.nth(node.random.index(open.clone().count())),
        }
    }
}

impl ValueOrder {
    #[inline]
    fn choose(self, var: IntVar, node: &mut Node) -> Fact {
        let (min, max) = node.bounds(var);
        let middle = min.wrapping_add_unsigned(max.abs_diff(min) / 2);
        let nth = |node: &Node, rank: u64| {
            let rank = if var.scale > 0 { rank } else { node.size(var) - 1 - rank };
            Fact::equal(var, var.apply(node.nth_value(var.id, rank)))
        };
        match self {
            Self::Min => Fact::at_most(var, min),
            Self::Max => Fact::at_least(var, max),
            Self::ExcludeMin => !Fact::at_most(var, min),
            Self::ExcludeMax => !Fact::at_least(var, max),
            Self::Split => Fact::at_most(var, middle),
            Self::ReverseSplit => !Fact::at_most(var, middle),
            Self::Median => nth(node, (node.size(var) - 1) / 2),
            Self::Random => {
                let rank = node.random_below(node.size(var));
                nth(node, rank)
            }
            Self::Middle => {
                let below = node.next_value(-var, -middle).map_or(min, |negated| -negated);
                let above = node.next_value(var, middle + 1).unwrap_or(max);
                let is_lower_nearer = below.abs_diff(min) >= max.abs_diff(above);
                Fact::equal(var, if is_lower_nearer { below } else { above })
            }
            Self::Interval => {
                let end = match var.scale {
                    1 => node.runs(var.id).next().map_or(min, |run| var.apply(run.1)),
                    -1 => node.runs(var.id).last().map_or(min, |run| var.apply(run.0)),
                    _ => min,
                };
                Fact::at_most(var, if end < max { end } else { middle })
            }
        }
    }
}
