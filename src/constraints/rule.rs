//! Every rule that a model can hold, as a value.

use std::ops::{Deref, DerefMut};

use super::{
    AbsoluteRule, AccumulationRule, AllDifferentExceptRule, AllDifferentRule, AllDifferentSumRule,
    AlternativeRule, Arguments, ArithmeticRule, BinPackingRule, CardinalityRule, CircuitRule,
    ClosureRule, Condition, CountRule, CumulativeRule, CustomRule, DisjunctiveRule,
    DistinctCountRule, DomainEquationRule, ElementRule, ExactCoverRule, ExtremumRule, Family,
    GuardedRule, InverseRule, LexRule, NoOverlapRule, PrecedenceRule, RegionsRule, RegularRule,
    ReifiedRule, RoutesRule, SpanRule, SubgraphRule, TableRule, TourRule, TravelRule,
};
use crate::var::IntVar;

macro_rules! families {
    ($($variant:ident($family:ty),)*) => {
        /// A rule of any family. It reads as its [`Family`].
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Rule {
            $($variant($family),)*
        }

        $(impl From<$family> for Rule {
            fn from(rule: $family) -> Self {
                Self::$variant(rule)
            }
        })*

        impl Deref for Rule {
            type Target = dyn Family;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant(rule) => rule,)*
                }
            }
        }

        impl DerefMut for Rule {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$variant(rule) => rule,)*
                }
            }
        }
    };
}

families! {
    Absolute(AbsoluteRule),
    Accumulation(AccumulationRule),
    AllDifferent(AllDifferentRule),
    AllDifferentExcept(AllDifferentExceptRule),
    AllDifferentSum(AllDifferentSumRule),
    Alternative(AlternativeRule),
    Arithmetic(ArithmeticRule),
    BinPacking(BinPackingRule),
    Cardinality(CardinalityRule),
    Circuit(CircuitRule),
    Closure(ClosureRule),
    Condition(Condition),
    Count(CountRule),
    Cumulative(CumulativeRule),
    Custom(CustomRule),
    Disjunctive(DisjunctiveRule),
    DistinctCount(DistinctCountRule),
    DomainEquation(DomainEquationRule),
    Element(ElementRule),
    ExactCover(ExactCoverRule),
    Extremum(ExtremumRule),
    Guarded(GuardedRule),
    Inverse(InverseRule),
    Lex(LexRule),
    NoOverlap(NoOverlapRule),
    Precedence(PrecedenceRule),
    Regions(RegionsRule),
    Regular(RegularRule),
    Reified(ReifiedRule<Rule>),
    Routes(RoutesRule),
    Span(SpanRule),
    Subgraph(SubgraphRule),
    Table(TableRule),
    Tour(TourRule),
    Travel(TravelRule),
}

impl Rule {
    /// Visits each view that it mentions, as often as it does, constants included. Of a term of a
    /// sum it visits the variable beneath.
    pub(crate) fn for_each_var(&self, mut visit: impl FnMut(IntVar)) {
        self.describe(&mut Arguments::visiting(&mut visit));
    }

    pub(crate) fn vars(&self) -> Vec<IntVar> {
        let mut vars = Vec::new();
        self.for_each_var(|var| vars.push(var));
        vars
    }

    /// A hash of its arguments, which is the same in every release.
    pub(crate) fn digest(&self) -> u64 {
        let mut arguments = Arguments::new();
        self.describe(&mut arguments);
        arguments.digest
    }
}
