//! Each rule as a formula of a [`Drawing`].
//!
//! A rule on one or two listed variables is tried on their values, and becomes clashes, however it was
//! written. The other rules show the symmetries that their form does. One without a case here shows
//! only those that take it, argument by argument, to another of its kind.

use super::drawing::{Drawing, Freedom, Tag, Vertex, rises};
use crate::automorphisms::Spent;
use crate::constraints::{Comparison, Condition, Evaluator, Form, Operator, Rule, Sum, TableRule};
use crate::model::LinearForm;
use crate::propagation::Stop;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The most combinations of values on which a rule is tried.
const MOST_TRIED: u64 = 1 << 12;
const STEPS_PER_TRY: usize = 12;
/// Stands for the variables of a rule that is known by its arguments.
const BLANK: VarId = VarId(u32::MAX);

/// Rules.
impl Drawing<'_> {
    /// Adds rules. A user's code is shown only the values that are `possible`, as in a search.
    pub(crate) fn require(
        &mut self,
        rules: &mut dyn Iterator<Item = &Rule>,
        possible: &[Ranges],
    ) -> Result<(), Spent> {
        let mut values: Vec<i64> =
            possible.iter().map(|domain| domain.bounds().unwrap_or_default().0).collect();
        for rule in rules {
            let mut open = Vec::new();
            rule.for_each_var(|var| {
                open.extend((self.domains[var.id.index()].size() > 1).then_some(var.id))
            });
            self.allowance.spend(STEPS_PER_TRY + open.len())?;
            let mentions = open.len();
            open.sort_unstable();
            open.dedup();
            let sizes = open.iter().map(|id| self.domains[id.index()].size());
            let is_listed = open.iter().all(|&id| self.is_listed(id));
            match rule {
                Rule::AllDifferent(rule)
                    if is_listed && open.len() > 2 && open.len() == mentions =>
                {
                    let (fixed, open): (Vec<IntVar>, Vec<_>) =
                        rule.vars.iter().partition(|var| !open.contains(&var.id));
                    let taken = fixed.iter().map(|var| var.apply(values[var.id.index()]));
                    self.require_different(&open, &Ranges::of_values(taken))?;
                }
                Rule::AllDifferent(rule) if self.are_listed(&rule.vars) && open.len() > 2 => {
                    let cliques = self.cliques(&rule.vars, &Ranges::default())?;
                    cliques.into_iter().for_each(|clique| self.assert(clique));
                }
                _ if is_listed
                    && matches!(open.len(), 1 | 2)
                    && sizes.fold(1, u64::saturating_mul) <= MOST_TRIED =>
                {
                    self.require_by_trial(rule, &open, possible, &mut values)?;
                }
                _ => {
                    let vertex = self.rule(rule, possible)?;
                    self.assert(vertex);
                }
            }
        }
        Ok(())
    }

    /// Keeps a sum as it is.
    pub(crate) fn keep(&mut self, cost: &Sum) -> Result<(), Spent> {
        self.sum(Tag::Cost, &LinearForm::of(cost).ok_or(Spent)?).map(drop)
    }

    /// Views of different listed variables differ from each other, and from some values.
    fn require_different(&mut self, views: &[IntVar], taken: &Ranges) -> Result<(), Spent> {
        for (value, facts) in self.facts_by_value(views)? {
            if taken.contains(value) {
                facts.iter().try_for_each(|&fact| self.forbid(fact))?;
            }
            self.add_clique(facts);
        }
        Ok(())
    }

    fn require_by_trial(
        &mut self,
        rule: &Rule,
        open: &[VarId],
        possible: &[Ranges],
        values: &mut [i64],
    ) -> Result<(), Spent> {
        let (mut inner, domains) = (rule, self.domains);
        while let Rule::Reified(reified) = inner {
            inner = &reified.rule;
        }
        let (within, steps) = match inner {
            Rule::Closure(_) => (possible, 0),
            Rule::Custom(_) => (possible, STEPS_PER_TRY * domains.len()),
            Rule::Table(table) => (domains, table.values.len() / 4),
            _ => (domains, 0),
        };
        let (x, y) = (open[0].index(), open[open.len() - 1].index());
        let mut holds = |a: i64, b: i64| {
            (values[x], values[y]) = (a, b);
            within[x].contains(a) && within[y].contains(b) && Evaluator::new(values).holds(rule)
        };
        let [firsts, seconds] = [x, y].map(|at| domains[at].values().zip(self.firsts[at]..));
        if x == y {
            self.allowance.spend((STEPS_PER_TRY + steps) * domains[x].size() as usize)?;
            let (allowed, forbidden): (Vec<_>, Vec<_>) =
                firsts.partition(|&(value, _)| holds(value, value));
            // That it has one value reads the same wherever a symmetry takes that fact.
            match allowed[..] {
                [(_, only)] => self.assert(only),
                _ => forbidden.into_iter().try_for_each(|(_, fact)| self.forbid(fact))?,
            }
            return Ok(());
        }
        for (a, first) in firsts {
            self.allowance.spend((STEPS_PER_TRY + steps) * domains[y].size() as usize)?;
            seconds
                .clone()
                .filter(|&(b, _)| !holds(a, b))
                .for_each(|(_, second)| self.add_clash(first, second));
        }
        Ok(())
    }

    fn forbid(&mut self, fact: Vertex) -> Result<(), Spent> {
        self.set(Tag::Not, vec![fact]).map(|vertex| self.assert(vertex))
    }

    fn rule(&mut self, rule: &Rule, possible: &[Ranges]) -> Result<Vertex, Spent> {
        match rule {
            Rule::Condition(condition) => self.condition(condition),
            Rule::Guarded(rule) => self.condition(&rule.condition()),
            Rule::DomainEquation(rule) => self.equation(&rule.sum),
            Rule::Reified(reified) => {
                let parts = vec![
                    self.condition(&(!reified.guard).into())?,
                    self.rule(&reified.rule, possible)?,
                ];
                self.set(if reified.is_exact { Tag::Odd } else { Tag::Any }, parts)
            }
            Rule::Table(table) => self.table(table),
            Rule::Closure(closure) => {
                match closure.table(possible, MOST_TRIED, &mut Stop::default()) {
                    Ok(Some(table)) => {
                        // The table says what the closure does only within those values.
                        for view in &table.vars {
                            let within = self.member(view.id, &possible[view.id.index()])?;
                            self.assert(within);
                        }
                        self.allowance.spend(MOST_TRIED as usize)?;
                        self.table(&table)
                    }
                    _ => self.by_arguments(rule),
                }
            }
            Rule::AllDifferent(rule) if self.are_listed(&rule.vars) => {
                let cliques = self.cliques(&rule.vars, &Ranges::default())?;
                self.set(Tag::All, cliques)
            }
            Rule::AllDifferentExcept(rule) if self.are_listed(&rule.vars) => {
                let cliques = self.cliques(&rule.vars, &rule.exceptions)?;
                self.set(Tag::All, cliques)
            }
            Rule::AllDifferent(rule) => {
                let views = self.views(&rule.vars)?;
                self.set(Tag::AllDifferent, views)
            }
            Rule::Count(rule) if rule.value.constant().is_some() => {
                self.count(&rule.vars, rule.value.offset, rule.total)
            }
            Rule::Cardinality(rule) => {
                let counts = rule.values.iter().zip(&rule.counts);
                let counts = counts.map(|(&value, &total)| self.count(&rule.vars, value, total));
                let counts = counts.collect::<Result<_, _>>()?;
                self.set(Tag::All, counts)
            }
            Rule::ExactCover(rule) => {
                let (mut parts, mut covered) = (Vec::new(), 0);
                for item in rule.entries.chunk_by(|a, b| a.0 == b.0) {
                    let options: Vec<_> = item.iter().map(|entry| rule.chosen[entry.1]).collect();
                    let options = self.takes(&options, 1)?;
                    if item[0].0 < rule.primary {
                        parts.push(self.set(Tag::Any, options.clone())?);
                        covered += 1;
                    }
                    parts.push(self.set(Tag::AtMostOne, options)?);
                }
                if covered < rule.primary {
                    self.set(Tag::Any, Vec::new())
                } else {
                    self.set(Tag::All, parts)
                }
            }
            _ => self.by_arguments(rule),
        }
    }

    fn by_arguments(&mut self, rule: &Rule) -> Result<Vertex, Spent> {
        let (mut blank, zero) = (rule.clone(), IntVar::from(0));
        let mut parts = match &mut blank {
            Rule::Arithmetic(rule)
                if matches!(rule.operator, Operator::Times | Operator::Distance) =>
            {
                let [x, y] = [0, 1].map(|at| std::mem::replace(&mut rule.vars[at], zero));
                match rule.operator {
                    Operator::Times => self.views(&[x, y])?,
                    _ => vec![self.magnitude(Tag::Magnitude, &(x - y))?],
                }
            }
            Rule::Absolute(rule) => {
                vec![self.magnitude(Tag::Magnitude, &std::mem::replace(&mut rule.x, zero).into())?]
            }
            Rule::Extremum(rule) => self.views(&std::mem::take(&mut rule.vars))?,
            Rule::Count(rule) => self.views(&std::mem::take(&mut rule.vars))?,
            Rule::DistinctCount(rule) => self.views(&std::mem::take(&mut rule.vars))?,
            Rule::AllDifferentExcept(rule) => self.views(&std::mem::take(&mut rule.vars))?,
            _ => Vec::new(),
        };
        let (unordered, mut views) = (parts.len(), Vec::new());
        blank.for_each_view_mut(&mut |view| views.push(std::mem::replace(view, BLANK.into())));
        // The variables of a user's propagator cannot be taken out.
        blank.for_each_var(|view| views.extend((view.id != BLANK).then_some(view)));
        parts.extend(self.views(&views)?);
        let next = self.blanks.len() as i128;
        let kind = *self.blanks.entry(blank).or_insert(next);
        let places = std::iter::repeat_n(0, unordered).chain(1..);
        self.formula(Tag::Rule, vec![kind], parts.into_iter().zip(places).collect())
    }

    fn condition(&mut self, condition: &Condition) -> Result<Vertex, Spent> {
        if let Some((id, values)) = condition.membership() {
            return self.member(id, &values);
        }
        let mut is_negated = condition.negated;
        let formula = match &condition.form {
            Form::Linear(sum, Comparison::AtMost) => {
                let mut form = LinearForm::of(sum).ok_or(Spent)?;
                if std::mem::take(&mut is_negated) {
                    form = form.negated();
                    form.constant += 1;
                }
                self.sum(Tag::AtMostZero, &form)?
            }
            Form::Linear(sum, comparison) => {
                is_negated ^= *comparison == Comparison::NotEqual;
                self.equation(sum)?
            }
            Form::Any(parts) | Form::Odd(parts) => {
                let tag = if matches!(condition.form, Form::Any(_)) { Tag::Any } else { Tag::Odd };
                let parts =
                    parts.iter().map(|part| self.condition(part)).collect::<Result<_, _>>()?;
                self.set(tag, parts)?
            }
            Form::Fact(_) | Form::Within(_) => unreachable!("it is a membership"),
        };
        if is_negated { self.set(Tag::Not, vec![formula]) } else { Ok(formula) }
    }

    /// One of two listed variables is written as its pairs of facts, so that it survives a renaming of values.
    fn equation(&mut self, sum: &Sum) -> Result<Vertex, Spent> {
        let (form, _) = LinearForm::of(sum).ok_or(Spent)?.upright();
        let [(1, x), (-1, y)] = form.terms[..] else { return self.magnitude(Tag::IsZero, sum) };
        if !self.are_listed(&[x, y]) {
            return self.magnitude(Tag::IsZero, sum);
        }
        let other = |value: i64| i64::try_from(form.constant.checked_add(value.into())?).ok();
        let pairs =
            self.domains[x.id.index()].values().filter_map(|value| Some([value, other(value)?]));
        self.table(&TableRule::new(vec![x, y], pairs.flatten().collect(), true))
    }

    fn table(&mut self, table: &TableRule) -> Result<Vertex, Spent> {
        let (domains, mut rows) = (self.domains, Vec::new());
        self.allowance.spend(table.values.len())?;
        for row in table.values.chunks(table.vars.len()) {
            let cell = |(view, &value): (&IntVar, &i64)| {
                let raw = view.invert(value.into())?;
                domains[view.id.index()].contains(raw).then_some((view.id, raw))
            };
            if let Some(cells) = table.vars.iter().zip(row).map(cell).collect::<Option<Vec<_>>>() {
                let facts =
                    cells.into_iter().map(|(id, value)| self.member(id, &Ranges::single(value)));
                let facts = facts.collect::<Result<_, _>>()?;
                rows.push(self.set(Tag::All, facts)?);
            }
        }
        let is_listed = self.set(Tag::Any, rows)?;
        if table.allows { Ok(is_listed) } else { self.set(Tag::Not, vec![is_listed]) }
    }

    fn count(&mut self, views: &[IntVar], value: i64, total: IntVar) -> Result<Vertex, Spent> {
        let takes = self.takes(views, value)?;
        let parts = vec![(self.set(Tag::Bag, takes)?, 0), (self.views(&[total])?[0], 1)];
        self.formula(Tag::Count, Vec::new(), parts)
    }

    /// For each view, that it takes a value.
    fn takes(&mut self, views: &[IntVar], value: i64) -> Result<Vec<Vertex>, Spent> {
        views.iter().map(|&view| self.condition(&view.is(value).into())).collect()
    }

    /// That at most one of the listed views takes it, for each value but the exceptions.
    fn cliques(&mut self, views: &[IntVar], exceptions: &Ranges) -> Result<Vec<Vertex>, Spent> {
        let cliques = self.facts_by_value(views)?.into_iter();
        let cliques =
            cliques.filter(|(value, facts)| facts.len() > 1 && !exceptions.contains(*value));
        cliques.map(|(_, facts)| self.set(Tag::AtMostOne, facts)).collect()
    }

    fn facts_by_value(&mut self, views: &[IntVar]) -> Result<Vec<(i64, Vec<Vertex>)>, Spent> {
        let mut facts = Vec::new();
        for &view in views {
            let domain = &self.domains[view.id.index()];
            self.allowance.spend(STEPS_PER_TRY * domain.size() as usize)?;
            let first = if self.is_listed(view.id) {
                self.vertex(view.id)
            } else {
                self.set(Tag::All, Vec::new())?
            };
            facts.extend(domain.values().map(|value| view.apply(value)).zip(first..));
        }
        facts.arrange_by_key(|fact| fact.0);
        let values = facts.chunk_by(|a, b| a.0 == b.0);
        Ok(values.map(|same| (same[0].0, same.iter().map(|fact| fact.1).collect())).collect())
    }
}

/// Facts and numbers.
impl Drawing<'_> {
    fn is_listed(&self, id: VarId) -> bool {
        matches!(self.freedoms[id.index()], Freedom::Listed { .. })
    }

    fn is_reversible(&self, id: VarId) -> bool {
        matches!(self.freedoms[id.index()], Freedom::Reversible { .. })
    }

    /// Whether each is listed, or else a constant.
    fn are_listed(&self, views: &[IntVar]) -> bool {
        views
            .iter()
            .all(|view| self.is_listed(view.id) || self.domains[view.id.index()].size() == 1)
    }

    /// That a variable has one of some values.
    fn member(&mut self, id: VarId, values: &Ranges) -> Result<Vertex, Spent> {
        let (domain, first) = (&self.domains[id.index()], self.vertex(id));
        let values = domain.intersection(values);
        if values.is_empty() || values == *domain {
            return self.set(if values.is_empty() { Tag::Any } else { Tag::All }, Vec::new());
        } else if self.is_listed(id) {
            self.allowance.spend(domain.size() as usize)?;
            let facts = domain.values().zip(first..).filter(|fact| values.contains(fact.0));
            return self.set(Tag::Any, facts.map(|fact| fact.1).collect());
        }
        let sides = rises(&values, domain)
            .into_iter()
            .zip(first..)
            .take(1 + usize::from(self.is_reversible(id)));
        let sides = sides.map(|(ends, rise)| self.formula(Tag::Member, ends, vec![(rise, 0)]));
        let sides = sides.collect::<Result<_, _>>()?;
        self.set(Tag::All, sides)
    }

    /// Each term is counted from where it is least, if it can be: then a mirror image has the same form.
    fn sum(&mut self, tag: Tag, form: &LinearForm) -> Result<Vertex, Spent> {
        let (mut parts, mut constant) = (Vec::new(), form.constant);
        for &(factor, IntVar { id, .. }) in &form.terms {
            let (domain, first) = (&self.domains[id.index()], self.vertex(id));
            let (min, max) = domain.bounds().unwrap_or_default();
            let falls = factor < 0 && (self.is_listed(id) || self.is_reversible(id));
            let origin = if falls { max } else { min };
            let least = factor.checked_mul(origin.into()).and_then(|it| it.checked_add(constant));
            constant = least.ok_or(Spent)?;
            if self.is_listed(id) {
                for (value, fact) in domain.values().zip(first..).filter(|fact| fact.0 != origin) {
                    parts.push((
                        fact,
                        factor.abs().checked_mul(value.abs_diff(origin).into()).ok_or(Spent)?,
                    ));
                }
            } else if min < max {
                parts.push(if falls { (first + 1, -factor) } else { (first, factor) });
            }
        }
        self.formula(tag, vec![constant], parts)
    }

    /// A formula about a sum whose sign does not matter.
    fn magnitude(&mut self, tag: Tag, sum: &Sum) -> Result<Vertex, Spent> {
        let form = LinearForm::of(sum).ok_or(Spent)?;
        let both = vec![self.sum(Tag::Sum, &form)?, self.sum(Tag::Sum, &form.negated())?];
        self.set(tag, both)
    }

    fn views(&mut self, views: &[IntVar]) -> Result<Vec<Vertex>, Spent> {
        views
            .iter()
            .map(|&view| self.sum(Tag::Sum, &LinearForm::of(&view.into()).ok_or(Spent)?))
            .collect()
    }
}
