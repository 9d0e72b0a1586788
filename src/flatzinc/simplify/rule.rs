//! The few forms of rule to which all of FlatZinc's predicates come down.

use std::rc::Rc;

use super::variables::View;
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::{Strength, VariableId};
use crate::flatzinc::set::Set;

#[derive(Debug)]
pub enum Rule {
    Guarded(Guard, Test),
    Call(Call),
}

impl Rule {
    pub fn always(test: Test) -> Self {
        Self::Guarded(Guard::ALWAYS, test)
    }

    /// Takes the rule out, and leaves a void one, so that other rules keep their positions.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::always(Test::constant(true)))
    }

    pub fn is_void(&self) -> bool {
        matches!(self, Self::Guarded(guard, Test::All(literals)) if guard.is_always() && literals.is_empty())
    }

    /// Visits each variable that the rule mentions, as often as it does.
    pub fn for_each_variable(&self, mut visit: impl FnMut(VariableId)) {
        let mut view = |view: &View| view.variable().into_iter().for_each(&mut visit);
        match self {
            Self::Guarded(guard, test) => {
                view(&guard.literal);
                test.for_each_variable(visit);
            }
            Self::Call(call) => {
                call.scalars
                    .iter()
                    .chain(call.arrays.iter().flat_map(|array| &**array))
                    .for_each(view);
            }
        }
    }
}

/// A test holds if `literal` is true; and only then, if the guard `is_exact`.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub literal: View,
    pub is_exact: bool,
}

impl Guard {
    pub const ALWAYS: Self = Self { literal: View::TRUE, is_exact: false };

    pub fn exactly(literal: View) -> Self {
        Self { literal, is_exact: true }
    }

    pub fn is_always(self) -> bool {
        self.literal == View::TRUE
    }
}

/// Something that is true or false. A literal is a view whose values are 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Linear(Linear),
    /// The variable has one of these values.
    Member(VariableId, Set),
    /// Some literal is true.
    Any(Vec<View>),
    /// Every literal is true.
    All(Vec<View>),
    /// An odd number of the literals are true.
    Odd(Vec<View>),
}

impl Test {
    pub fn constant(holds: bool) -> Self {
        if holds { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    pub fn not(self) -> Self {
        let negated = |literals: Vec<View>| literals.into_iter().map(View::not).collect();
        match self {
            Self::Linear(linear) => Self::Linear(linear.not()),
            Self::Member(variable, set) => Self::Member(variable, set.complement()),
            Self::Any(literals) => Self::All(negated(literals)),
            Self::All(literals) => Self::Any(negated(literals)),
            Self::Odd(literals) => Self::Odd([literals, vec![View::TRUE]].concat()),
        }
    }

    pub fn for_each_variable(&self, mut visit: impl FnMut(VariableId)) {
        match self {
            Self::Linear(linear) => linear.terms.iter().for_each(|&(variable, _)| visit(variable)),
            Self::Member(variable, _) => visit(*variable),
            Self::Any(literals) | Self::All(literals) | Self::Odd(literals) => {
                literals.iter().filter_map(|literal| literal.variable()).for_each(visit);
            }
        }
    }
}

/// A sum of variables with coefficients, related to a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    pub terms: Vec<(VariableId, i64)>,
    pub relation: Relation,
    /// Never above [`Linear::LARGEST_CONSTANT`] by more than 1, in magnitude.
    pub constant: i128,
    /// Whether the model asks for domain consistency.
    pub wants_domain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    AtMost,
}

impl Linear {
    /// The largest product of two values.
    pub const LARGEST_CONSTANT: i128 = i64::MAX as i128 * i64::MAX as i128;

    /// Relates a weighted sum of views to `constant`, unless its numbers grow too large.
    pub fn new(
        terms: impl IntoIterator<Item = (i64, View)>,
        relation: Relation,
        constant: i128,
    ) -> Option<Self> {
        let mut linear = Self { terms: Vec::new(), relation, constant, wants_domain: false };
        let terms = terms.into_iter();
        linear.terms.reserve_exact(terms.size_hint().0);
        terms.into_iter().all(|(weight, view)| linear.add(weight, view)).then_some(linear)
    }

    /// Adds `weight * view` to the sum, or returns false if its numbers would grow too large.
    pub fn add(&mut self, weight: i64, view: View) -> bool {
        let coefficient = weight.checked_mul(view.scale).filter(|&product| product != i64::MIN);
        let constant = self.constant - i128::from(weight) * i128::from(view.offset);
        let Some(coefficient) = coefficient.filter(|_| constant.abs() <= Self::LARGEST_CONSTANT)
        else {
            return false;
        };
        self.constant = constant;
        if coefficient != 0 {
            self.terms.push((view.variable, coefficient));
        }
        true
    }

    /// Multiplies both sides by -1, and leaves the relation as it is.
    pub fn negate_sides(&mut self) {
        self.terms.iter_mut().for_each(|(_, coefficient)| *coefficient = -*coefficient);
        self.constant = -self.constant;
    }

    pub fn not(mut self) -> Self {
        match self.relation {
            Relation::Equal => self.relation = Relation::NotEqual,
            Relation::NotEqual => self.relation = Relation::Equal,
            Relation::AtMost => {
                self.negate_sides();
                self.constant -= 1;
            }
        }
        self
    }
}

/// A global constraint. Its arguments are sorted by kind, and within a kind keep their order.
#[derive(Debug)]
pub struct Call {
    pub global: Global,
    pub strength: Option<Strength>,
    pub scalars: Vec<View>,
    pub arrays: Vec<Rc<[View]>>,
    pub sets: Vec<Set>,
}

impl Call {
    pub fn new(global: Global, scalars: Vec<View>, arrays: Vec<Rc<[View]>>) -> Self {
        Self { global, strength: None, scalars, arrays, sets: Vec::new() }
    }
}
