//! Proves a symmetry by showing that it takes every rule to a rule.
//!
//! Each rule is written as a *formula* about the facts `x = v` of the listed variables, in which
//! nothing has an order that does not matter. Formulas are numbered, so equal ones have equal
//! numbers. If the map takes each formula of the model to one of them, it permutes them, and the
//! image of a solution keeps them all.
//!
//! A variable that is not listed stays in place, unless a rule computes it. Then it goes to the
//! variable that the image of that rule computes. That is only a guess, and the formulas check it.

use std::collections::{HashMap, HashSet};

use crate::constraints::{Comparison, Condition, Form, Operator, Rule, TableRule};
use crate::model::{LinearForm, Statement};
use crate::propagation::Stop;
use crate::random::QuickHash;
use crate::search::{Group, Permutation, Stopped};
use crate::solver::Query;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The most words of formulas for one map, which take some tenths of a second.
const MOST_WORDS: usize = 1 << 21;
/// The most combinations of values on which a closure is tried.
const MOST_TRIED: u64 = 1 << 12;
/// Stands for the variable that a rule computes, and for those of a rule that is known by its arguments.
const BLANK: VarId = VarId(u32::MAX);

pub(super) fn drop_proved(
    query: &Query,
    group: &Group,
    generators: &mut Vec<Permutation>,
) -> Result<(), Stopped> {
    let Some(space) = query.posted()?.space.as_ref().filter(|_| !generators.is_empty()) else {
        return Ok(());
    };
    let (statement, mut stop) = (&*query.statement, query.stop());
    // Closures are shown only the values that the search could show them.
    let ids = space.store.ids().take(statement.domains.len());
    let left: Vec<_> = ids.map(|id| Ranges::new(space.store.runs(id))).collect();
    let rules = statement.rules.iter().map(|required| tabulated(&required.rule, &left, &mut stop));
    let mut rules: Vec<Rule> = rules.collect::<Result<_, _>>()?;
    // A table that may have to be broken says what its closure does only within those values.
    for required in &statement.rules {
        if let Rule::Reified(reified) = &required.rule
            && let (Rule::Closure(closure), true) = (&*reified.rule, reified.is_exact)
        {
            let within =
                |view: &IntVar| view.plain().within_set(left[view.id.index()].clone()).into();
            rules.extend(closure.views.iter().map(within));
        }
    }
    let mut writer = Writer::new(statement, group, stop);
    let derivation = statement.derivation(&group.vars);
    if let Some(model) = writer.read(&rules, &derivation) {
        let shown = query.options.projection.as_deref();
        generators.retain(|generator| writer.keeps(generator, &model, shown) != Some(true));
    }
    if writer.stop.is_due() { Err(Stopped) } else { Ok(()) }
}

/// The rule, with a table in place of a small closure.
fn tabulated(rule: &Rule, domains: &[Ranges], stop: &mut Stop) -> Result<Rule, Stopped> {
    let mut rule = rule.clone();
    match &mut rule {
        Rule::Reified(reified) => *reified.rule = tabulated(&reified.rule, domains, stop)?,
        Rule::Closure(closure) => {
            if let Some(table) = closure.table(domains, MOST_TRIED, stop)? {
                return Ok(table.into());
            }
        }
        _ => {}
    }
    Ok(rule)
}

/// A formula's number, or any other number within a formula.
type Word = i128;

/// What a formula says of its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tag {
    /// A variable and a value.
    Fact,
    /// A variable and the ends of ranges of values.
    Member,
    /// A fact or a variable, and what it is multiplied by.
    Term,
    Variable,
    /// Terms, and then a constant.
    Sum,
    /// A sum and its negation.
    Magnitude,
    AtMostZero,
    IsZero,
    Not,
    Any,
    All,
    Odd,
    AtMostOne,
    AllDifferent,
    /// A collection that is an argument.
    Bag,
    /// The number of a rule without its variables, and then its arguments.
    Rule,
}

/// A model as formulas.
struct Formulas<'a> {
    rules: &'a [Rule],
    derivation: &'a [(VarId, Option<usize>)],
    all: HashSet<Word, QuickHash>,
    /// The variables that each formula computes, in the place of its [`BLANK`].
    results: HashMap<Word, Vec<VarId>, QuickHash>,
}

/// Writes what a rule says of a solution as a formula about the solution's image. Its methods give
/// `None` where it gives up.
struct Writer<'a> {
    statement: &'a Statement,
    group: &'a Group,
    map: Permutation,
    /// The view that has, in the image, the value of a variable that is not listed and moves.
    moved: HashMap<VarId, IntVar, QuickHash>,
    numbers: HashMap<(Tag, Vec<Word>), Word, QuickHash>,
    blanks: HashMap<Rule, Word, QuickHash>,
    room: usize,
    stop: Stop,
}

/// The proof.
impl<'a> Writer<'a> {
    fn new(statement: &'a Statement, group: &'a Group, stop: Stop) -> Self {
        let (map, (moved, numbers, blanks)) = (group.members[0].clone(), Default::default());
        Self { statement, group, map, moved, numbers, blanks, room: MOST_WORDS, stop }
    }

    fn read<'b>(
        &mut self,
        rules: &'b [Rule],
        derivation: &'b [(VarId, Option<usize>)],
    ) -> Option<Formulas<'b>> {
        let mut results = HashMap::<_, Vec<_>, _>::default();
        for (id, rule) in derivation.iter().filter_map(|&(id, rule)| Some((id, rule?))) {
            results.entry(self.computing(&rules[rule], id, 1)?).or_default().push(id);
        }
        Some(Formulas { rules, derivation, all: self.all(rules)?.into_iter().collect(), results })
    }

    fn keeps(
        &mut self,
        map: &Permutation,
        model: &Formulas,
        shown: Option<&[VarId]>,
    ) -> Option<bool> {
        (self.map, self.room) = (map.clone(), MOST_WORDS);
        self.moved.clear();
        let is_shown = |id| shown.is_none_or(|shown| shown.binary_search(&id).is_ok());
        let (mut taken, mut follows_from_listed) = (HashSet::new(), true);
        for &(id, rule) in model.derivation {
            follows_from_listed &= rule.is_some();
            let mut image = IntVar::from(id);
            for (rule, sign) in rule.into_iter().flat_map(|rule| [(rule, -1), (rule, 1)]) {
                let results = model.results.get(&self.computing(&model.rules[rule], id, sign)?);
                let found = results.into_iter().flatten().find(|&result| !taken.contains(result));
                image = found.map_or(image, |&result| IntVar::from(result) * sign);
            }
            let domains = &self.statement.domains;
            if !taken.insert(image.id)
                || domains[id.index()].preimage(image.scale, 0) != domains[image.id.index()]
                || !(follows_from_listed || is_shown(id) == is_shown(image.id))
            {
                return Some(false);
            }
            self.moved.insert(id, image);
        }
        Some(self.all(model.rules)?.iter().all(|formula| model.all.contains(formula)))
    }

    /// The formula of a rule, with a blank or its negation for one of its variables.
    fn computing(&mut self, rule: &Rule, id: VarId, sign: i64) -> Option<Word> {
        self.moved.insert(id, IntVar::from(BLANK) * sign);
        let formula = self.rule(rule);
        self.moved.remove(&id);
        formula
    }

    /// Every formula of the model. Those of the domains show that an image gives each variable one value.
    fn all(&mut self, rules: &[Rule]) -> Option<Vec<Word>> {
        let mut formulas = Vec::new();
        for &id in &self.group.vars {
            formulas.extend(self.cliques(&[id.into()], |_, _| 0)?);
        }
        for rule in rules {
            match rule {
                Rule::AllDifferent(rule) if self.are_listed(&rule.vars) => {
                    formulas.extend(self.cliques(&rule.vars, IntVar::apply)?);
                }
                _ => formulas.push(self.rule(rule)?),
            }
        }
        Some(formulas)
    }
}

/// Rules.
impl Writer<'_> {
    fn rule(&mut self, rule: &Rule) -> Option<Word> {
        let mut blank = rule.clone();
        let unordered = match &mut blank {
            Rule::Condition(condition) => return self.condition(condition),
            Rule::Reified(reified) => {
                let (guard, holds) = (reified.guard, self.rule(&reified.rule)?);
                let is_off = self.condition(&(!guard).into())?;
                return self
                    .set(if reified.is_exact { Tag::Odd } else { Tag::Any }, vec![is_off, holds]);
            }
            Rule::Table(table) => return self.table(table),
            Rule::AllDifferent(rule) if self.are_listed(&rule.vars) => {
                let cliques = self.cliques(&rule.vars, IntVar::apply)?;
                return self.set(Tag::All, cliques);
            }
            Rule::AllDifferent(rule) => {
                let vars = self.bag(&rule.vars)?;
                return self.list(Tag::AllDifferent, vec![vars]);
            }
            Rule::Count(rule) if rule.value.constant().is_some() => {
                return self.count(&rule.vars, rule.value.offset, rule.total);
            }
            Rule::Cardinality(rule) => {
                let counts = rule.values.iter().zip(&rule.counts);
                let counts = counts.map(|(&value, &total)| self.count(&rule.vars, value, total));
                let counts = counts.collect::<Option<_>>()?;
                return self.set(Tag::All, counts);
            }
            Rule::Arithmetic(rule)
                if matches!(rule.operator, Operator::Times | Operator::Distance) =>
            {
                let [x, y] = [0, 1].map(|at| std::mem::replace(&mut rule.vars[at], 0.into()));
                match rule.operator {
                    Operator::Times => Some(self.bag(&[x, y])?),
                    _ => Some(self.magnitude(LinearForm::of(&(x - y))?)?),
                }
            }
            Rule::Absolute(rule) => {
                let x = std::mem::replace(&mut rule.x, 0.into());
                Some(self.magnitude(LinearForm::of(&x.into())?)?)
            }
            Rule::Extremum(rule) => Some(self.bag(&std::mem::take(&mut rule.vars))?),
            Rule::DistinctCount(rule) => Some(self.bag(&std::mem::take(&mut rule.vars))?),
            _ => None,
        };
        let mut views = Vec::new();
        blank.for_each_view_mut(&mut |view| views.push(std::mem::replace(view, BLANK.into())));
        // The variables of a user's propagator cannot be taken out.
        blank.for_each_var(|view| views.extend((view.id != BLANK).then_some(view)));
        let next = self.blanks.len() as Word;
        let mut parts = vec![*self.blanks.entry(blank).or_insert(next)];
        parts.extend(unordered);
        parts.extend(self.views(&views)?);
        self.list(Tag::Rule, parts)
    }

    fn condition(&mut self, condition: &Condition) -> Option<Word> {
        if let Some((id, values)) = condition.membership() {
            return self.member(id, &values);
        }
        let mut is_negated = condition.negated;
        let formula = match &condition.form {
            Form::Linear(sum, Comparison::AtMost) => {
                let mut form = LinearForm::of(sum)?;
                if std::mem::take(&mut is_negated) {
                    form = form.negated();
                    form.constant += 1;
                }
                let sum = self.sum(&form)?;
                self.list(Tag::AtMostZero, vec![sum])?
            }
            Form::Linear(sum, comparison) => {
                is_negated ^= *comparison == Comparison::NotEqual;
                self.equation(LinearForm::of(sum)?.upright().0)?
            }
            Form::Any(parts) | Form::Odd(parts) => {
                let tag = if matches!(condition.form, Form::Any(_)) { Tag::Any } else { Tag::Odd };
                let parts = parts.iter().map(|part| self.condition(part)).collect::<Option<_>>()?;
                self.set(tag, parts)?
            }
            Form::Fact(_) | Form::Within(_) => unreachable!("it is a membership"),
        };
        if is_negated { self.list(Tag::Not, vec![formula]) } else { Some(formula) }
    }

    /// One of two listed variables is written as its pairs of facts, so that it survives a renaming of values.
    fn equation(&mut self, form: LinearForm) -> Option<Word> {
        if let [(1, x), (-1, y)] = form.terms[..]
            && self.are_listed(&[x, y])
        {
            let y = y - i64::try_from(form.constant).ok()?;
            let pairs = self.statement.domains[x.id.index()].values().flat_map(|value| [value; 2]);
            self.statement.check(y).ok()?;
            return self.table(&TableRule::new(vec![x, y], pairs.collect(), true));
        }
        let magnitude = self.magnitude(form)?;
        self.list(Tag::IsZero, vec![magnitude])
    }

    fn table(&mut self, table: &TableRule) -> Option<Word> {
        let mut rows = Vec::new();
        for row in table.values.chunks(table.vars.len()) {
            let cell = |(view, &value): (&IntVar, &i64)| {
                let raw = view.invert(value.into())?;
                self.statement.domains[view.id.index()].contains(raw).then_some((view.id, raw))
            };
            if let Some(cells) = table.vars.iter().zip(row).map(cell).collect::<Option<Vec<_>>>() {
                let facts = cells
                    .into_iter()
                    .map(|(id, value)| self.fact(id, value))
                    .collect::<Option<_>>()?;
                rows.push(self.set(Tag::All, facts)?);
            }
        }
        let is_listed = self.set(Tag::Any, rows)?;
        if table.allows { Some(is_listed) } else { self.list(Tag::Not, vec![is_listed]) }
    }

    fn count(&mut self, vars: &[IntVar], value: i64, total: IntVar) -> Option<Word> {
        let takes =
            vars.iter().map(|&var| self.condition(&var.is(value).into())).collect::<Option<_>>()?;
        let parts = vec![self.set(Tag::Bag, takes)?, self.views(&[total])?[0]];
        self.list(Tag::IsZero, parts)
    }

    /// That at most one holds, for each set of the listed views' facts that have one key.
    fn cliques(&mut self, views: &[IntVar], key: fn(IntVar, i64) -> i64) -> Option<Vec<Word>> {
        let mut keyed = Vec::new();
        for &view in views {
            for value in self.statement.domains[view.id.index()].values() {
                keyed.push((key(view, value), self.fact(view.id, value)?));
            }
        }
        keyed.arrange();
        let cliques = keyed.chunk_by(|a, b| a.0 == b.0).filter(|clique| clique.len() > 1);
        cliques
            .map(|clique| self.set(Tag::AtMostOne, clique.iter().map(|entry| entry.1).collect()))
            .collect()
    }
}

/// Facts and numbers.
impl Writer<'_> {
    fn are_listed(&self, views: &[IntVar]) -> bool {
        views
            .iter()
            .all(|view| view.id == VarId::ZERO || self.group.vars.binary_search(&view.id).is_ok())
    }

    fn image(&self, id: VarId) -> IntVar {
        self.moved.get(&id).copied().unwrap_or(id.into())
    }

    fn fact(&mut self, id: VarId, value: i64) -> Option<Word> {
        let (id, value) = match self.group.number((id, value)) {
            Some(number) => self.group.facts[self.map[number] as usize],
            None => (self.image(id).id, self.image(id).scale * value),
        };
        self.list(Tag::Fact, vec![id.0.into(), value.into()])
    }

    fn member(&mut self, id: VarId, values: &Ranges) -> Option<Word> {
        let values = self.statement.domains[id.index()].intersection(values);
        if self.are_listed(&[id.into()]) {
            let facts = values.values().map(|value| self.fact(id, value)).collect::<Option<_>>()?;
            return self.set(Tag::Any, facts);
        }
        let image = self.image(id);
        let values = values.preimage(image.scale, 0);
        let ends = values.as_slice().iter().flat_map(|&(low, high)| [low.into(), high.into()]);
        self.list(Tag::Member, [image.id.0.into()].into_iter().chain(ends).collect())
    }

    /// A listed variable's term is a weight on each of its facts, of which the least is zero.
    fn sum(&mut self, form: &LinearForm) -> Option<Word> {
        let (mut terms, mut constant) = (Vec::new(), form.constant);
        for &(factor, var) in &form.terms {
            if !self.are_listed(&[var]) {
                let image = self.image(var.id);
                let variable = self.list(Tag::Variable, vec![image.id.0.into()])?;
                terms.push(self.list(Tag::Term, vec![variable, factor * Word::from(image.scale)])?);
                continue;
            }
            let domain = &self.statement.domains[var.id.index()];
            let (min, max) = domain.bounds()?;
            let lightest = if factor > 0 { min } else { max };
            constant = constant.checked_add(factor.checked_mul(lightest.into())?)?;
            for value in domain.values().filter(|&value| value != lightest) {
                let weight = factor.checked_mul(Word::from(value) - Word::from(lightest))?;
                let fact = self.fact(var.id, value)?;
                terms.push(self.list(Tag::Term, vec![fact, weight])?);
            }
        }
        terms.arrange();
        terms.push(constant);
        self.list(Tag::Sum, terms)
    }

    fn magnitude(&mut self, form: LinearForm) -> Option<Word> {
        let both = vec![self.sum(&form)?, self.sum(&form.negated())?];
        self.set(Tag::Magnitude, both)
    }

    fn views(&mut self, views: &[IntVar]) -> Option<Vec<Word>> {
        views.iter().map(|&view| self.sum(&LinearForm::of(&view.into())?)).collect()
    }

    fn bag(&mut self, views: &[IntVar]) -> Option<Word> {
        let views = self.views(views)?;
        self.set(Tag::Bag, views)
    }

    /// The number of a formula whose parts may stand in any order.
    fn set(&mut self, tag: Tag, mut parts: Vec<Word>) -> Option<Word> {
        parts.arrange();
        self.list(tag, parts)
    }

    fn list(&mut self, tag: Tag, parts: Vec<Word>) -> Option<Word> {
        self.room =
            self.room.checked_sub(parts.len()).filter(|_| !self.stop.after(32 + parts.len()))?;
        let next = self.numbers.len() as Word;
        Some(*self.numbers.entry((tag, parts)).or_insert(next))
    }
}

#[cfg(test)]
mod tests {
    use super::{Group, drop_proved};
    use crate::*;

    fn is_proved(model: &Model) -> bool {
        let query = model.solver().unwrap().query().unwrap();
        let mut group = Group::new(&query.statement).unwrap().unwrap();
        group.close(&mut query.stop()).unwrap();
        let mut unproved = group.generators.clone();
        drop_proved(&query, &group, &mut unproved).unwrap();
        unproved.is_empty()
    }

    fn ring(length: usize, values: i64) -> (Model, Vec<IntVar>) {
        let mut model = Model::new();
        let x = model.ints(length, 0..values);
        model.symmetry(&x, move |at, value| ((at + 1) % length, value));
        (model, x)
    }

    #[test]
    fn rules_that_map_to_rules_prove_a_symmetry() {
        type Rules = fn(&mut Model, &[IntVar]);
        let rings: [Rules; 6] = [
            |model, x| model.require(x[0].differs_from(x[1]) | (x[1] + x[2]).at_most(3)),
            |model, x| model.require((x[0] * x[1] - x[2].max(x[0])).at_most(2)),
            |model, x| model.require((x[0] - x[1]).abs().at_most(1) ^ x[2].within([0, 2])),
            |model, x| model.require(ternary(&x[0], &x[1], &x[2], |a, b, c| a + b * c != 4)),
            |model, x| model.require(x[2].is(1).iff(binary(&x[0], &x[1], |a, b| a < b))),
            |model, x| {
                model
                    .require(count_of(x, 0).at_least(1) | all_different([x[0] - x[1], x[2].into()]))
            },
        ];
        for (number, rules) in rings.into_iter().enumerate() {
            let (mut model, x) = ring(6, 4);
            (0..6).for_each(|at| rules(&mut model, &[0, 1, 2].map(|step| x[(at + step) % 6])));
            assert!(is_proved(&model), "ring {number}");
        }

        let (mut model, x) = ring(6, 4);
        model.symmetry(&x, |at, colour| (at, [1, 0, 2, 3][colour as usize]));
        (0..6).for_each(|at| model.require(x[at].differs_from(x[(at + 1) % 6])));
        model.require(sum(x.iter().map(|x| x.is(3))).at_most(2));
        assert!(is_proved(&model), "colours");

        let mut model = Model::new();
        let rows = model.ints(8, 0..8);
        for slope in [0, 1, -1] {
            model.require(all_different(rows.iter().zip(0..).map(|(&q, row)| q + slope * row)));
        }
        let spare = model.ints(40, 0..3);
        model.require(sum(&spare).at_most(50));
        model.symmetry(&rows, |row, column| (column as usize, row as i64));
        model.symmetry(&rows, |row, column| (row, 7 - column));
        assert!(is_proved(&model), "queens");
    }
}
