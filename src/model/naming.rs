//! The methods that name variables, and that put facts and values into words.

use std::fmt::Debug;
use std::sync::Arc;

use super::names::Name;
use super::{Model, Statement};
use crate::fact::Fact;
use crate::typed::Variable;
use crate::var::{IntVar, VarId};

impl Model {
    /// Names a variable for explanations and traces, which then show its values as `Debug` does.
    ///
    /// It replaces any earlier name of the variable, or of a view of it. A constant takes no name.
    ///
    /// ```
    /// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
    /// enum Engine { Petrol, Diesel }
    ///
    /// let mut model = csp::Model::new();
    /// let engine = model.var([Engine::Petrol, Engine::Diesel]);
    /// model.name("engine", &engine);
    /// assert_eq!(model.describe(engine.is(Engine::Diesel)), "engine = Diesel");
    /// ```
    pub fn name<V>(&mut self, name: impl Into<String>, var: &V)
    where
        V: Variable<Value: Debug> + Clone + Send + Sync + 'static,
    {
        let (view, var, statement) = (var.int(), var.clone(), self.edit());
        statement.admit(view);
        if view.id != VarId::ZERO && statement.check(view).is_ok() {
            let spell = Box::new(move |code| format!("{:?}", var.decode(code)));
            statement.names.insert(Name { text: name.into(), view, spell });
        }
    }

    /// Gives one [name](Self::require_named) to all the unnamed rules that `add` adds, such as those
    /// that come with an [interval](Self::interval).
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// model.name_rules("the talk fits its slot", |model| model.interval(0..=30, 45));
    /// let csp::Verdict::Unsolvable(why) = model.solver()?.explain()? else { unreachable!() };
    /// assert_eq!(why.to_string(), "the talk fits its slot");
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn name_rules<T>(
        &mut self,
        name: impl Into<String>,
        add: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (name, known) = (Arc::<str>::from(name.into()), self.statement.rules.len());
        let made = add(self);
        let Statement { rules, defining_rules, .. } = self.edit();
        for at in (known..rules.len()).filter(|at| defining_rules.binary_search(at).is_err()) {
            rules[at].name.get_or_insert_with(|| name.clone());
        }
        made
    }

    /// The [name](Self::name) of a variable, if it has one.
    pub fn name_of(&self, var: impl Into<IntVar>) -> Option<&str> {
        Some(&self.statement.names.of(var.into())?.text)
    }

    /// The variables that have [names](Self::name), in the order in which they were made.
    pub fn named_variables(&self) -> Vec<IntVar> {
        self.statement.names.views()
    }

    /// A fact in the words of its variable's [name](Self::name), such as `engine = Diesel`.
    /// Without a name it reads as `x1 = 1`.
    pub fn describe(&self, fact: Fact) -> String {
        self.statement.describe(fact)
    }

    /// What an integer of a [named](Self::name) variable stands for, such as `Diesel`. It is the
    /// number itself if the variable has no name, or no such value.
    pub fn describe_value(&self, var: impl Into<IntVar>, value: i64) -> String {
        let view = var.into();
        match self.name_of(view) {
            Some(_) => self.statement.value_text(view, value),
            None => value.to_string(),
        }
    }
}

impl Statement {
    pub(crate) fn describe(&self, fact: Fact) -> String {
        match self.check(fact.var()) {
            Ok(()) => self.names.describe(fact, &self.domains[fact.id.index()]),
            Err(_) => format!("{fact:?}"),
        }
    }
}
