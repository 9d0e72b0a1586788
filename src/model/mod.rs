//! What the user has stated, kept as data: variables, rules, an objective, orders and symmetries.
//!
//! Stating never fails on the spot. The first mistake is remembered, and building a solver
//! reports it.

mod addition;
mod brancher;
mod codes;
mod dependence;
mod intervals;
mod linear_form;
mod lowering;
mod misuse;
mod names;
mod naming;
mod objectives;
mod order;
mod parts;
mod posting;
mod presolve;
mod ranking;
mod routes;
mod solution;
mod statement;
mod text;

use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::sync::Arc;

pub(crate) use brancher::AnyBrancher;
pub use brancher::{Brancher, Node};
pub(crate) use codes::Meaning;
pub use intervals::Length;
pub(crate) use linear_form::LinearForm;
pub use order::{Order, ValueOrder, VariableOrder};
pub(crate) use posting::Posted;
#[cfg(feature = "flatzinc")]
pub(crate) use presolve::{Entry, Passes, Problem, Renaming};
pub use routes::Routes;
pub use solution::Solution;
pub(crate) use statement::{Statement, Symmetry};

use crate::constraints::{Condition, Constraint, Sum};
use crate::fact::Fact;
use crate::propagation::Setup;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::typed::Var;
use crate::var::{BoolVar, IntVar, ModelId, int_vars};
use statement::Preference;

/// A problem: variables, and the rules that their values must keep.
///
/// A model is `Send + Sync`, and solving never changes it. A [`Solver`](crate::Solver) answers for
/// the model as it stood when the solver was built.
///
/// A clone can be changed apart from its original. Variables made before the cloning suit both, and
/// a later one is an [`ForeignVariable`](crate::Error::ForeignVariable) to the model that did not make it.
#[derive(Clone)]
pub struct Model {
    pub(crate) statement: Arc<Statement>,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (variables, rules) = (self.statement.domains.len() - 1, self.statement.rules.len());
        write!(f, "Model of {variables} variables and {rules} rules")
    }
}

impl Model {
    /// A model with no variables and no rules.
    pub fn new() -> Self {
        Self { statement: Arc::new(Statement::new(ModelId::fresh())) }
    }

    /// A variable over a range, such as `0..8` or `1..=9`. An open end is `-i64::MAX` or `i64::MAX`.
    ///
    /// Give bounds where you know them. Rules that chase each other, as `x < y` and `y < x` do,
    /// take a step for each value, and over an open range only a limit ends that.
    pub fn int(&mut self, range: impl RangeBounds<i64>) -> IntVar {
        let min = match range.start_bound() {
            Bound::Included(&min) => Some(min),
            Bound::Excluded(below) => below.checked_add(1),
            Bound::Unbounded => Some(-i64::MAX),
        };
        let max = match range.end_bound() {
            Bound::Included(&max) => Some(max),
            Bound::Excluded(above) => above.checked_sub(1),
            Bound::Unbounded => Some(i64::MAX),
        };
        self.add_var(Ranges::new(min.zip(max)))
    }

    /// `count` variables over one range.
    pub fn ints(&mut self, count: usize, range: impl RangeBounds<i64>) -> Vec<IntVar> {
        (0..count).map(|_| self.int((range.start_bound(), range.end_bound()))).collect()
    }

    /// A variable over the listed values.
    pub fn int_from(&mut self, values: impl IntoIterator<Item = i64>) -> IntVar {
        self.add_var(Ranges::of_values(values))
    }

    /// A variable over the union of some ranges.
    pub fn int_from_ranges(
        &mut self,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) -> IntVar {
        self.add_var(Ranges::new(ranges.into_iter().map(RangeInclusive::into_inner)))
    }

    /// A Boolean variable.
    pub fn bool(&mut self) -> BoolVar {
        let var = self.int(0..=1);
        BoolVar::new(var.id, var.model)
    }

    /// `count` Boolean variables.
    pub fn bools(&mut self, count: usize) -> Vec<BoolVar> {
        (0..count).map(|_| self.bool()).collect()
    }

    /// A variable over values of any ordered type, such as an enum or strings.
    ///
    /// One over integers means its values in sums, comparisons and objectives too; see [`Var`].
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let wall = model.var(["red", "green"]);
    /// let door = model.var(["blue", "red"]);
    /// model.require(csp::all_different([&wall, &door]));
    /// model.require(door.is("red"));
    /// let outcome = model.solver()?.first()?;
    /// assert_eq!(outcome.solution().map(|colours| colours.value(wall)), Some("green"));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn var<T>(&mut self, values: impl IntoIterator<Item = T>) -> Var<T>
    where
        T: Clone + Ord + Send + Sync + 'static,
    {
        self.vars(1, values).remove(0)
    }

    /// `count` variables over one list of values.
    pub fn vars<T>(&mut self, count: usize, values: impl IntoIterator<Item = T>) -> Vec<Var<T>>
    where
        T: Clone + Ord + Send + Sync + 'static,
    {
        let Some(values) = (count > 0).then(|| Vec::from_iter(values)) else { return Vec::new() };
        let Statement { codes, domains, .. } = self.edit();
        let codes = codes.declare(domains.len()..domains.len() + count, &values);
        let mut coded: Vec<_> = codes.iter().copied().zip(values).collect();
        coded.arrange_by(|a, b| a.1.cmp(&b.1));
        coded.dedup_by_key(|&mut (code, _)| code);
        let (domain, list) = (Ranges::of_values(codes.iter().copied()), Var::new(0.into(), coded));
        (0..count).map(|_| Var { int: self.add_var(domain.clone()), ..list.clone() }).collect()
    }

    /// The smallest and largest values that a variable was declared with. They are `(0, 0)` where
    /// there are none to give: its domain is empty, or it is one that a solver would refuse.
    pub fn bounds(&self, var: impl Into<IntVar>) -> (i64, i64) {
        let var = var.into();
        let declared =
            self.statement.check(var).ok().map(|()| &self.statement.domains[var.id.index()]);
        let ends =
            declared.and_then(Ranges::bounds).map(|(min, max)| (var.apply(min), var.apply(max)));
        ends.map_or((0, 0), |(a, b)| (a.min(b), a.max(b)))
    }

    /// Adds a rule: a constraint, a [`Condition`], a Boolean, a fact or a propagator.
    pub fn require(&mut self, rule: impl Into<Constraint>) {
        self.edit().require(None, rule.into());
    }

    /// Adds a rule that [`explain`](crate::Solver::explain) may name. Rules that share a name are
    /// explained as one.
    pub fn require_named(&mut self, name: impl Into<String>, rule: impl Into<Constraint>) {
        self.edit().require(Some(name.into().into()), rule.into());
    }

    /// A variable that equals an expression, to be read from solutions, named, assumed or branched on.
    /// Equal expressions get the same one, and values for which it is
    /// [undefined](Sum#undefined-values) are ruled out.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (width, height) = (model.int(1..10), model.int(1..10));
    /// model.require((width + height).equals(10));
    /// let area = model.define(width * height);
    /// model.maximize(area);
    /// assert_eq!(model.solver()?.optimize()?.solution().map(|best| best.value(area)), Some(25));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn define(&mut self, expression: impl Into<Sum>) -> IntVar {
        self.edit().view(expression.into())
    }

    /// A Boolean that is true exactly where the condition or the constraint is.
    pub fn reify(&mut self, condition: impl Into<Condition>) -> BoolVar {
        let var = self.bool();
        self.require(var.iff(condition));
        var
    }

    /// Adds a soft rule: a condition or a constraint that a solution may break at the cost of its weight.
    ///
    /// [`optimize`](crate::Solver::optimize) minimises the total cost. If the model has an
    /// objective too, the cost counts against it. [`broken`](Self::broken) names what was broken.
    pub fn prefer(
        &mut self,
        name: impl Into<String>,
        weight: u32,
        condition: impl Into<Condition>,
    ) {
        let broken = !self.reify(condition);
        self.edit().preferences.push(Preference { name: name.into(), weight, broken });
    }

    /// The names and weights of the soft rules that a solution breaks.
    ///
    /// # Panics
    /// As [`Solution::value`] does, if the solution is of another model.
    pub fn broken<'a>(&'a self, solution: &'a Solution) -> impl Iterator<Item = (&'a str, u32)> {
        let broken = self.statement.preferences.iter().filter(|rule| solution.value(rule.broken));
        broken.map(|rule| (rule.name.as_str(), rule.weight))
    }

    /// Sets the objective: [`optimize`](crate::Solver::optimize) makes this as small as it can be.
    ///
    /// It replaces any earlier first objective. By its variables' bounds it must fit an `i64`. Values
    /// for which it is [undefined](Sum#undefined-values) are ruled out until it is replaced.
    pub fn minimize(&mut self, objective: impl Into<Sum>) {
        self.set_objective(objective.into(), 1);
    }

    /// As [`minimize`](Self::minimize), but to be made as large as it can be.
    pub fn maximize(&mut self, objective: impl Into<Sum>) {
        self.set_objective(objective.into(), -1);
    }

    /// Adds an [`Order`] or another [`Brancher`], to be used when the earlier ones have nothing
    /// left to decide. Whatever they all leave open is searched in the engine's own order.
    pub fn branch(&mut self, brancher: impl Brancher) {
        let statement = self.edit();
        let watched = Setup::watched(|setup| brancher.clone().setup(setup));
        watched.into_iter().for_each(|var| statement.admit(var));
        statement.branchers.push(Box::new(brancher));
    }

    /// Suggests values, such as those of yesterday's solution, for the search to try all at once
    /// before any brancher's decision. It replaces any earlier hint.
    ///
    /// A hint may leave variables out, and changes no answer. If the rules refuse it,
    /// [`first`](crate::Solver::first) and [`optimize`](crate::Solver::optimize) look for a solution that keeps most of it.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let (x, y) = (model.int(0..100), model.int(0..100));
    /// model.require(x.below(y));
    /// model.hint([(x, 40), (y, 70)]);
    /// assert_eq!(model.solver()?.first()?.solution().map(|first| first.value(y)), Some(70));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn hint(&mut self, values: impl IntoIterator<Item = (impl Into<IntVar>, i64)>) {
        let (vars, values): (Vec<IntVar>, Vec<i64>) =
            values.into_iter().map(|(var, value)| (var.into(), value)).unzip();
        let statement = self.edit();
        vars.iter().for_each(|&var| statement.admit(var));
        statement.hint =
            vars.into_iter().zip(values).map(|(var, value)| Fact::equal(var, value)).collect();
    }

    /// Adds a neighbourhood for an optimisation to search again and again: each of these variables
    /// keeps its value in the best solution with this chance, and all else is chosen afresh. The
    /// chance adapts from there. It changes no answer.
    pub fn relax_and_reconstruct(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        percent_kept: u8,
    ) {
        let (vars, statement) = (int_vars(vars), self.edit());
        vars.iter().for_each(|&var| statement.admit(var));
        statement
            .neighbourhoods
            .push((vars.iter().map(|var| var.id).collect(), percent_kept.min(100)));
    }

    /// Declares a symmetry: wherever a solution has `vars[index] = value`, another has what
    /// `map(index, value)` says. Declare a few that generate the rest.
    ///
    /// Counting then searches only a part of each class of solutions, and
    /// [`up_to_symmetry`](crate::Solver::up_to_symmetry) gives one solution from each. It need not
    /// list a variable that it leaves alone, or one that follows from the listed ones.
    ///
    /// The map must be a bijection on those facts. A symmetry is used only once it is proved, and one
    /// that is shown to be none is an [`InvalidSymmetry`](crate::Error::InvalidSymmetry). The proof is quick where the
    /// symmetry takes each rule to a rule, or the model is small and all its rules are binary. Failing
    /// that, a count does without it, and classes wait until it has been tried on every solution.
    ///
    /// ```
    /// let mut model = csp::Model::new();
    /// let beads = model.ints(4, 0..2);
    /// model.symmetry(&beads, |bead, colour| ((bead + 1) % 4, colour));
    /// let necklaces = model.solver()?.up_to_symmetry(true)?.count()?;
    /// assert_eq!(necklaces.exact(), Some(6));
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn symmetry(
        &mut self,
        vars: impl IntoIterator<Item = impl Into<IntVar>>,
        map: impl Fn(usize, i64) -> (usize, i64) + Send + Sync + 'static,
    ) {
        let vars = int_vars(vars);
        vars.iter().for_each(|&var| self.edit().admit(var));
        self.edit().symmetries.push(Symmetry { vars: vars.into(), map: Arc::new(map) });
    }

    /// The model that is left of a presolved problem, and where its `visible` views have gone.
    #[cfg(any(test, feature = "flatzinc"))]
    pub(crate) fn from_presolved(
        problem: presolve::Problem,
        passes: presolve::Passes,
        visible: &[IntVar],
    ) -> (Self, presolve::Renaming) {
        let mut model = Self::new();
        let statement = model.edit();
        let presolve::Compacted { domains, entries, renaming } =
            problem.compact(statement.id, visible, passes.inline_facts);
        statement.domains = domains;
        statement.rules = entries
            .into_iter()
            .map(|entry| statement::Required { name: None, rule: entry.rule })
            .collect();
        statement.rules.shrink_to_fit();
        statement.passes = presolve::Passes::AFTER_COMPACTING;
        (model, renaming)
    }

    fn edit(&mut self) -> &mut Statement {
        let statement = Arc::make_mut(&mut self.statement);
        statement.forget_flat();
        statement
    }

    fn add_var(&mut self, values: Ranges) -> IntVar {
        self.edit().add_var(values)
    }
}
