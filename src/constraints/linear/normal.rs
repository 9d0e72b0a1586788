//! The normal form of a comparison, and the choice of its propagator.

use smallvec::SmallVec;

use super::equal::Equal;
use super::index::post_numbering;
use super::long::Long;
use super::mirror::Mirror;
use super::not_equal::NotEqual;
use super::short::Short;
use super::term::{Number, Term};
use super::{Guard, Sum};
use crate::constraints::post_distinct;
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Store;
use crate::var::{IntVar, ModelId, VarId};

/// Sums with more terms than this follow changes instead of adding up afresh.
const LONGEST_SHORT: usize = 8;

/// How a sum relates to its bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Equal,
    NotEqual,
    AtMost,
}

/// `terms ~ bound`, over distinct open variables whose coefficients have no common factor.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub(crate) terms: SmallVec<[(i128, VarId); 4]>,
    pub(crate) bound: i128,
    comparison: Comparison,
    /// No partial sum is larger than this, with or without the bound.
    magnitude: u128,
}

impl Linear {
    /// The most that the terms and the bound may come to, in magnitude.
    pub(crate) const LARGEST: u128 = 1 << 125;

    /// The normal form of `sum ~ 0`.
    pub(crate) fn new(store: &Store, sum: &Sum, comparison: Comparison) -> Result<Self, Error> {
        assert!(sum.nested.is_empty(), "a model lowers every expression that it is given");
        let mut linear = Self::gather(store, sum, comparison)
            .filter(|linear| linear.magnitude <= Self::LARGEST)
            .ok_or_else(|| Error::Overflow(format!("a sum of {} terms", sum.terms.len())))?;
        linear.reduce();
        Ok(linear)
    }

    fn gather(store: &Store, sum: &Sum, comparison: Comparison) -> Option<Self> {
        let mut linear = Self { terms: SmallVec::new(), bound: 0, comparison, magnitude: 0 };
        for &(factor, var) in &sum.terms {
            let constant = var.apply_wide(store.value(var.plain()).unwrap_or(0));
            (factor != i128::MAX).then_some(())?;
            linear.bound = linear.bound.checked_sub(factor.checked_mul(constant)?)?;
            if !store.is_fixed(var) {
                let coefficient = factor.checked_mul(var.scale.into())?;
                let domain = store.domain(var.id);
                let largest = domain.min.unsigned_abs().max(domain.max.unsigned_abs());
                let term = coefficient.unsigned_abs().checked_mul(largest.into())?;
                linear.magnitude = linear.magnitude.checked_add(term)?;
                linear.terms.push((coefficient, var.id));
            }
        }
        linear.magnitude = linear.magnitude.checked_add(linear.bound.unsigned_abs())?;
        Some(linear)
    }

    fn reduce(&mut self) {
        self.terms.sort_unstable_by_key(|term| term.1);
        self.terms.dedup_by(|next, kept| {
            kept.0 += if next.1 == kept.1 { next.0 } else { 0 };
            next.1 == kept.1
        });
        self.terms.retain(|term| term.0 != 0);
        let common = self.terms.iter().fold(0, |common, term| gcd(common, term.0.abs()));
        if common <= 1 {
            return;
        }
        if self.comparison != Comparison::AtMost && self.bound % common != 0 {
            (self.terms, self.bound) = (SmallVec::new(), 1);
        } else {
            self.terms.iter_mut().for_each(|term| term.0 /= common);
            self.bound = self.bound.div_euclid(common);
        }
    }

    pub(crate) fn negated(mut self) -> Self {
        match self.comparison {
            Comparison::Equal => self.comparison = Comparison::NotEqual,
            Comparison::NotEqual => self.comparison = Comparison::Equal,
            Comparison::AtMost => {
                self.terms.iter_mut().for_each(|term| term.0 = -term.0);
                self.bound = -self.bound - 1;
            }
        }
        self
    }

    /// The smallest and largest values of the terms' sum.
    fn range(&self, store: &Store) -> (i128, i128) {
        let ranges = self.terms.iter().map(|&(factor, id)| Term { factor, id }.range(store));
        ranges.fold((0, 0), |sum, term| (sum.0 + term.0, sum.1 + term.1))
    }

    /// The comparison as one fact, if the bounds decide it or it has one variable.
    pub(crate) fn as_fact(&self, store: &Store) -> Option<Fact> {
        let (low, high) = self.range(store);
        let at_most = self.comparison == Comparison::AtMost;
        let fact = match self.terms[..] {
            _ if at_most && high <= self.bound => Fact::TRUE,
            _ if self.bound < low || self.bound > high => Fact::FALSE,
            [] => Fact::TRUE,
            [(sign, id)] => {
                let (var, bound) = (IntVar::new(id, ModelId::ANY) * sign as i64, self.bound as i64);
                if at_most { Fact::at_most(var, bound) } else { Fact::equal(var, bound) }
            }
            _ => return None,
        };
        Some(if self.comparison == Comparison::NotEqual { !fact } else { fact })
    }

    /// Requires the comparison wherever the guard is true.
    pub(crate) fn post(&self, builder: &mut Builder, guard: Fact) {
        if builder.refutes(guard) {
            return;
        }
        if let Some(fact) = self.as_fact(builder) {
            return builder.clause([!guard, fact]);
        }
        if let Some(facts) = self.as_clause(builder) {
            return builder.clause(facts.into_iter().chain([!guard]));
        }
        let always = builder.entails(guard);
        if self.comparison != Comparison::NotEqual {
            builder.implies_at_most(&self.terms, self.bound, guard);
        }
        if self.comparison == Comparison::Equal {
            let negated: SmallVec<[_; 4]> =
                self.terms.iter().map(|&(factor, id)| (-factor, id)).collect();
            builder.implies_at_most(&negated, -self.bound, guard);
            if always && builder.learns() && self.is_narrow() {
                post_numbering(builder, &self.terms, self.bound);
            }
        }
        let guard = Guard::new(builder, guard);
        match (self.comparison, self.sides()) {
            (Comparison::Equal, Some(sides)) if builder.learns() => {
                builder.propagator(Mirror { sides, guard })
            }
            (Comparison::Equal, Some([x, y])) => builder.propagator(Equal { x, y, guard }),
            (Comparison::NotEqual, Some(sides)) if always => post_distinct(builder, &sides),
            (Comparison::NotEqual, _) if self.is_narrow() => {
                self.post_not_equal::<i64>(builder, guard)
            }
            (Comparison::NotEqual, _) => self.post_not_equal::<i128>(builder, guard),
            (Comparison::Equal, _) => self.post_bounds::<true>(builder, guard),
            (Comparison::AtMost, _) => self.post_bounds::<false>(builder, guard),
        }
    }

    /// Whether 64 bits hold every sum, and the difference of any two.
    pub(super) fn is_narrow(&self) -> bool {
        self.magnitude < 1 << 61
    }

    /// A comparison of two variables, as two views.
    fn sides(&self) -> Option<[IntVar; 2]> {
        let [(a, x), (b, y)] = self.terms[..] else { return None };
        let view = |id, factor: i128| IntVar::new(id, ModelId::ANY) * factor as i64;
        let fits = self.is_narrow() || (self.bound == 0 && a.abs() == 1 && b.abs() == 1);
        fits.then(|| {
            let (x, y) = (view(x, a), view(y, -b) + self.bound as i64);
            if a > 0 { [x, y] } else { [-x, -y] }
        })
    }

    /// An inequality that fails only if every term is at its largest says that one of them is not.
    fn as_clause(&self, store: &Store) -> Option<Vec<Fact>> {
        let excess = self.range(store).1 - self.bound;
        let steps_back = |&(factor, id): &(i128, VarId)| {
            let var = IntVar::new(id, ModelId::ANY) * factor.signum() as i64;
            Fact::at_most(var, store.max(var) - 1)
        };
        (self.comparison == Comparison::AtMost
            && self.terms.iter().all(|term| term.0.abs() >= excess))
        .then(|| self.terms.iter().map(steps_back).collect())
    }

    fn terms_as<N: Number>(&self) -> Vec<Term<N>> {
        self.terms.iter().map(|&(factor, id)| Term { factor: N::narrowed(factor), id }).collect()
    }

    fn post_not_equal<N: Number>(&self, builder: &mut Builder, guard: Guard) {
        builder.propagator(NotEqual {
            sweep: Default::default(),
            terms: self.terms_as(),
            bound: N::narrowed(self.bound),
            guard,
        });
    }

    fn post_bounds<const EQUAL: bool>(&self, builder: &mut Builder, guard: Guard) {
        if !self.is_narrow() {
            return builder.propagator(Short::<i128, _, EQUAL>::new(
                self.terms_as(),
                self.bound,
                guard,
            ));
        }
        let (terms, bound) = (self.terms_as::<i64>(), self.bound as i64);
        // Arrays let the compiler unroll the commonest lengths.
        match terms[..] {
            [a, b] => builder.propagator(Short::<_, _, EQUAL>::new([a, b], bound, guard)),
            [a, b, c] => builder.propagator(Short::<_, _, EQUAL>::new([a, b, c], bound, guard)),
            _ if terms.len() <= LONGEST_SHORT => {
                builder.propagator(Short::<_, _, EQUAL>::new(terms, bound, guard));
            }
            _ => builder.propagator(Long::<EQUAL>::new(builder, terms, bound, guard)),
        }
    }
}

pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    if a == 1 || b == 0 { a } else { gcd(b, a % b) }
}
