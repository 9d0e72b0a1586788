//! What every constraint is: a description of its arguments, and a way to post itself.

use std::fmt;
use std::sync::Arc;

use crate::error::Error;
use crate::propagation::{Builder, Propagator};
use crate::random::mix;
use crate::var::IntVar;

/// A rule that can be [required](crate::Model::require) of a model.
///
/// [`Condition`](crate::Condition)s and [`Propagator`]s convert into it. Unlike a condition, it
/// cannot be negated or put under an "or".
#[must_use = "a constraint does nothing until it is given to `Model::require`"]
pub struct Constraint {
    pub(crate) kind: &'static str,
    pub(crate) arguments: Arguments,
    pub(crate) post: Post,
}

/// Adds a constraint to a space.
pub(crate) type Post = Arc<dyn Fn(&mut Builder) + Send + Sync>;

impl Constraint {
    /// `post` runs when a solver is built, after the arguments have been checked.
    pub(crate) fn new(
        kind: &'static str,
        arguments: Arguments,
        post: impl Fn(&mut Builder) + Send + Sync + 'static,
    ) -> Self {
        Self { kind, arguments, post: Arc::new(post) }
    }

    /// A constraint whose arguments make no sense; building a solver reports why.
    pub(crate) fn invalid(kind: &'static str, why: impl fmt::Display) -> Self {
        let error = Error::InvalidRule(format!("{kind}: {why}"));
        Self::new(kind, Arguments::new(), move |builder| builder.refuse(error.clone()))
    }
}

impl<P: Propagator> From<P> for Constraint {
    fn from(propagator: P) -> Self {
        let path = std::any::type_name::<P>().split('<').next().unwrap_or_default();
        let kind = path.rsplit("::").next().unwrap_or(path);
        Self::new(kind, Arguments::new(), move |builder| builder.propagator(propagator.clone()))
    }
}

impl fmt::Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.kind, self.arguments.vars)
    }
}

/// Everything that a constraint was given. The model checks the variables, and the digest goes
/// into the fingerprint of stored work, so what a constraint lists here must never change.
#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) vars: Vec<IntVar>,
    pub(crate) digest: u64,
}

impl Arguments {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    pub(crate) fn vars(mut self, vars: &[IntVar]) -> Self {
        self.vars.extend(vars);
        self.numbers(vars.iter().flat_map(|var| [var.id.0.into(), var.scale, var.offset]))
    }

    /// A term of a sum. Sums are worked out in 128 bits, so the view's own values need not fit.
    pub(crate) fn term(self, factor: i128, var: IntVar) -> Self {
        let mut arguments = self.vars(&[var]);
        arguments.vars.pop();
        arguments.vars.push(var.plain());
        arguments.numbers([factor as i64, (factor >> 64) as i64])
    }

    pub(crate) fn numbers(mut self, numbers: impl IntoIterator<Item = i64>) -> Self {
        let absorb = |digest: u64, number: i64| mix(digest.wrapping_add(1) ^ number as u64);
        // The final scramble marks the end of the list.
        self.digest = mix(!numbers.into_iter().fold(self.digest, absorb));
        self
    }
}
