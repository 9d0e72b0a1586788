//! What every family of rules provides.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::fact::Fact;
use crate::propagation::Builder;
use crate::random::mix;
use crate::store::Ranges;
use crate::var::IntVar;

/// A rule's arguments, as a plain struct that can be read, compared, rewritten and posted.
pub(crate) trait Family {
    /// Its name in statistics, traces and fingerprints.
    fn kind(&self) -> &'static str;

    /// Lists its arguments. They go into the fingerprint of stored work, so the list that a rule
    /// gives must never change.
    fn describe(&self, arguments: &mut Arguments);

    /// Visits each of its views, which the visitor may replace with others of the same value.
    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar));

    /// Whether it is a user's propagator, whose variables cannot be replaced.
    fn hides_variables(&self) -> bool {
        false
    }

    /// Why its arguments make no sense, if they do not. Such a rule is never posted.
    fn fault(&self) -> Option<String> {
        None
    }

    /// Adds it to a space. The model has checked its variables.
    fn post(&self, builder: &mut Builder);
}

/// Takes the list of a rule's arguments, and either hashes them or shows its variables to a visitor.
#[derive(Default)]
pub(crate) struct Arguments<'a> {
    pub(crate) digest: u64,
    visit: Option<&'a mut dyn FnMut(IntVar)>,
}

impl<'a> Arguments<'a> {
    /// One that hashes.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// One that visits the variables, and skips the constant data.
    pub(crate) fn visiting(visit: &'a mut dyn FnMut(IntVar)) -> Self {
        Self { digest: 0, visit: Some(visit) }
    }

    pub(crate) fn vars(&mut self, vars: &[IntVar]) -> &mut Self {
        if let Some(visit) = &mut self.visit {
            vars.iter().copied().for_each(visit);
        }
        self.numbers(vars.iter().flat_map(|var| [var.id.0.into(), var.scale, var.offset]))
    }

    /// Variables that are left out of the hash.
    pub(crate) fn unhashed(&mut self, vars: &[IntVar]) {
        if self.visit.is_some() {
            self.vars(vars);
        }
    }

    /// Tasks, each with a presence after the start and the length of each axis. The presences are
    /// listed last, and only if some task is optional.
    pub(crate) fn tasks<const SIZE: usize>(&mut self, tasks: &[[IntVar; SIZE]]) -> &mut Self {
        let listed = |presences: bool| -> Vec<IntVar> {
            let numbered = tasks.iter().flat_map(|task| task.iter().enumerate());
            numbered.filter(|(at, _)| (at % 3 == 2) == presences).map(|(_, &var)| var).collect()
        };
        let presences = listed(true);
        self.vars(&listed(false));
        if presences.iter().any(|presence| presence.constant() != Some(1)) {
            self.vars(&presences);
        }
        self
    }

    /// A term of a sum. Sums are worked out in 128 bits, so the view's own values need not fit.
    pub(crate) fn term(&mut self, factor: i128, var: IntVar) {
        match &mut self.visit {
            Some(visit) => visit(var.plain()),
            None => _ = self.vars(&[var]).numbers([factor as i64, (factor >> 64) as i64]),
        }
    }

    pub(crate) fn fact(&mut self, fact: Fact) -> &mut Self {
        self.vars(&[fact.var()]).numbers([fact.relation as i64, fact.value])
    }

    pub(crate) fn ranges(&mut self, values: &Ranges) -> &mut Self {
        self.numbers(values.as_slice().iter().flat_map(|&(low, high)| [low, high]))
    }

    pub(crate) fn numbers(&mut self, numbers: impl IntoIterator<Item = i64>) -> &mut Self {
        if self.visit.is_none() {
            let absorb = |digest: u64, number: i64| mix(digest.wrapping_add(1) ^ number as u64);
            // The final scramble marks the end of the list.
            self.digest = mix(!numbers.into_iter().fold(self.digest, absorb));
        }
        self
    }
}

/// A user's code, which cannot be read. It equals only its own clones.
pub(crate) struct Opaque<T: ?Sized>(pub(crate) Arc<T>);

impl<T: ?Sized> Clone for Opaque<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: ?Sized> PartialEq for Opaque<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: ?Sized> Eq for Opaque<T> {}

impl<T: ?Sized> Hash for Opaque<T> {
    /// An address differs from run to run, so nothing is hashed.
    fn hash<H: Hasher>(&self, _state: &mut H) {}
}

impl<T: ?Sized> fmt::Debug for Opaque<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
