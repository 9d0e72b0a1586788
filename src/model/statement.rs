//! A model's contents.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::brancher::AnyBrancher;
use super::codes::Codes;
use super::names::Names;
use super::presolve::{Flat, Passes, push_flattened};
use crate::constraints::{Rule, Sum, weighted_sum};
use crate::error::Error;
use crate::fact::Fact;
use crate::store::Ranges;
use crate::var::{BoolVar, IntVar, ModelId, Owners, VarId};

/// A rule, and the name that the user gave it.
#[derive(Clone)]
pub(crate) struct Required {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) rule: Rule,
}

/// A soft rule.
#[derive(Clone)]
pub(crate) struct Preference {
    pub(super) name: String,
    pub(super) weight: u32,
    pub(super) broken: BoolVar,
}

/// A map on the facts `vars[index] = value`.
#[derive(Clone)]
pub(crate) struct Symmetry {
    pub(crate) vars: Arc<[IntVar]>,
    pub(crate) map: Arc<dyn Fn(usize, i64) -> (usize, i64) + Send + Sync>,
}

/// True in a clone until it makes a variable, since its original may give the same number to another.
struct IsCopy(bool);

impl Clone for IsCopy {
    fn clone(&self) -> Self {
        Self(true)
    }
}

/// Empty in a clone, which is made in order to be changed.
#[derive(Default)]
pub(super) struct LazyFlat(pub(super) OnceLock<Flat>);

impl Clone for LazyFlat {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Everything in a model. Solvers share it; the model copies it if it changes after that.
#[derive(Clone)]
pub(crate) struct Statement {
    pub(crate) id: ModelId,
    pub(crate) owners: Owners,
    is_copy: IsCopy,
    /// Indexed by [`VarId`].
    pub(crate) domains: Vec<Ranges>,
    pub(crate) rules: Vec<Required>,
    pub(super) preferences: Vec<Preference>,
    /// The sum, and the sign that turns it into a cost.
    pub(super) objective: Option<(Sum, i64)>,
    /// The positions of the rules under which it is defined.
    pub(super) objective_needs: Range<usize>,
    /// Those that decide between solutions of equal cost, in order.
    pub(super) later_objectives: Vec<(Sum, i64)>,
    pub(crate) branchers: Vec<Box<dyn AnyBrancher>>,
    /// What the search tries first, all at once.
    pub(crate) hint: Vec<Fact>,
    /// Variables to relax, and how many in a hundred of them to keep.
    pub(crate) neighbourhoods: Vec<(Vec<VarId>, u8)>,
    pub(crate) symmetries: Vec<Symmetry>,
    pub(super) names: Names,
    pub(crate) codes: Codes,
    /// The variable that each rule defines, with a zero in that variable's place.
    pub(super) definitions: Arc<HashMap<Rule, IntVar>>,
    /// Their positions among the rules, in order. Later rules share them, so they take no name.
    pub(super) defining_rules: Vec<usize>,
    pub(crate) error: Option<Error>,
    /// How it is presolved, when it is first posted.
    pub(crate) passes: Passes,
    pub(super) flat: LazyFlat,
}

impl Statement {
    pub(crate) fn new(id: ModelId) -> Self {
        Self {
            id,
            owners: Owners::new(id),
            is_copy: IsCopy(false),
            domains: vec![Ranges::of_values([0])],
            rules: Vec::new(),
            preferences: Vec::new(),
            objective: None,
            objective_needs: 0..0,
            later_objectives: Vec::new(),
            branchers: Vec::new(),
            hint: Vec::new(),
            neighbourhoods: Vec::new(),
            symmetries: Vec::new(),
            names: Names::default(),
            codes: Codes::default(),
            definitions: Arc::default(),
            defining_rules: Vec::new(),
            error: None,
            passes: Passes::KEEPING_VARIABLES,
            flat: LazyFlat::default(),
        }
    }

    /// To be called before it changes.
    pub(super) fn forget_flat(&mut self) {
        self.flat.0.take();
    }

    pub(super) fn add_var(&mut self, values: Ranges) -> IntVar {
        if values.contains(i64::MIN) {
            let what = format!("a domain that holds {}, whose negation", i64::MIN);
            self.error.get_or_insert(Error::Overflow(what));
        }
        let id = VarId(self.domains.len() as u32);
        self.domains.push(values);
        if std::mem::take(&mut self.is_copy.0) {
            self.owners.fork(id);
        }
        self.owners.handle(id)
    }

    /// Checks a view that comes from the user.
    #[inline]
    pub(crate) fn check(&self, var: IntVar) -> Result<(), Error> {
        self.owners.check(var, |id| Some(self.domains.get(id.index())?.bounds().unwrap_or((0, 0))))
    }

    /// Remembers the first variable that cannot be used.
    pub(super) fn admit(&mut self, var: IntVar) {
        if self.error.is_none() {
            self.error = self.check(var).err();
        }
    }

    /// What optimising minimises: the objective, negated if it is maximised, and the soft rules.
    pub(crate) fn cost(&self) -> Option<Sum> {
        let penalty =
            weighted_sum(self.preferences.iter().map(|rule| (rule.weight.into(), rule.broken)));
        match &self.objective {
            Some((objective, sign)) => Some(objective.clone() * *sign + penalty),
            None => (!self.preferences.is_empty()).then_some(penalty),
        }
    }

    /// The unnamed rules and some of the named ones, with no cost: the others may have bounded it.
    pub(crate) fn keeping(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let mut part = Self { objective: None, preferences: Vec::new(), ..self.clone() };
        part.rules.retain(|rule| rule.name.as_deref().is_none_or(&is_kept));
        part
    }

    /// The rules, with conditions as flat tests where they can be.
    pub(crate) fn flat_rules(&self) -> Vec<Cow<'_, Rule>> {
        let mut rules = Vec::with_capacity(self.rules.len());
        self.rules.iter().for_each(|required| push_flattened(&required.rule, &mut rules));
        rules
    }

    pub(crate) fn has_cost(&self) -> bool {
        self.objective.is_some() || !self.preferences.is_empty()
    }

    /// Refuses a model that has nothing to optimise.
    pub(crate) fn require_cost(&self) -> Result<(), Error> {
        if !self.has_cost() {
            let why = "the model has no objective and no soft rule to optimise";
            return Err(Error::InvalidRequest(why.into()));
        }
        Ok(())
    }

    /// The objective's value for a cost.
    pub(crate) fn objective_for(&self, cost: i64) -> i64 {
        cost * self.objective.as_ref().map_or(1, |&(_, sign)| sign)
    }
}
