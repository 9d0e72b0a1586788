//! A condition as a tree.

use crate::constraints::{Comparison, Sequence, Sum};
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::IntVar;

/// Conditions and expressions are posted and dropped by recursion, so their depth is limited.
pub(crate) const DEEPEST: u16 = 200;

/// A statement that is true or false once its variables have values.
///
/// Conditions combine with `&`, `|`, `^`, `!`, [`implies`](Self::implies) and [`iff`](Self::iff),
/// up to 200 deep; a run of one operator counts as one level. Booleans, [`Fact`]s and
/// [`Constraint`](crate::Constraint)s convert into them, so `b.iff(c)` reifies `c`, and
/// `b.implies(c)` half-reifies it. In a [`Sum`] a condition is 0 or 1.
///
/// ```
/// let mut model = csp::Model::new();
/// let (x, y) = (model.int(0..5), model.int(0..5));
/// model.require((x + 3).at_most(y) | (x + y).equals(1) & !x.within([0, 4]));
/// assert_eq!(model.solver()?.count()?.exact(), Some(4));
/// # Ok::<(), csp::Error>(())
/// ```
///
/// # Propagation
///
/// | condition | consistency | one run |
/// |---|---|---|
/// | an inequality | domain | `n`; above 8 terms, those that changed or can be cut |
/// | an equation | of two variables, domain; of more, as interval arithmetic | the same |
/// | `differs_from` | domain | `n`, when a variable is fixed |
/// | `within` | domain | the set's ranges |
/// | "or" over Booleans and facts | domain | two watched literals |
/// | `^` and `iff` over Booleans and facts | domain | `n` |
///
/// Logic on one or two variables of at most 64 values becomes a table, which is domain consistent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use = "a condition does nothing until it is given to `Model::require`"]
pub struct Condition {
    pub(crate) form: Form,
    pub(crate) negated: bool,
    pub(super) depth: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Fact(Fact),
    /// The sum, compared with zero.
    Linear(Box<Sum>, Comparison),
    Within(Box<(IntVar, Ranges)>),
    Any(Sequence<Condition>),
    /// An odd number of them are true.
    Odd(Sequence<Condition>),
}

impl Condition {
    pub(crate) fn new(form: Form) -> Self {
        Self { form, negated: false, depth: 0 }
    }

    /// Joins two conditions under "or", or else "xor", merging those that are already so joined.
    pub(super) fn join(self, other: Self, is_or: bool) -> Self {
        let operands = |condition: Self| match condition.form {
            Form::Any(parts) if is_or && !condition.negated => (parts, condition.depth),
            Form::Odd(parts) if !is_or && !condition.negated => (parts, condition.depth),
            _ => {
                let depth = condition.depth.saturating_add(1);
                (vec![condition].into(), depth)
            }
        };
        let ((mut parts, left), (more, right)) = (operands(self), operands(other));
        let depth = left.max(right);
        parts.append(more);
        if depth > DEEPEST {
            parts.clear();
        }
        Self { depth, ..Self::new(if is_or { Form::Any(parts) } else { Form::Odd(parts) }) }
    }
}

/// The fact if `truth`, and otherwise its opposite.
pub(super) fn signed(fact: Fact, truth: bool) -> Fact {
    if truth { fact } else { !fact }
}
