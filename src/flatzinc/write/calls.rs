//! Writes each rule that `restate` leaves as a call of a predicate.

use std::collections::{BTreeMap, BTreeSet};

use csp::Error;

use super::file::{File, list, listed, set, string};
use crate::constraints::{
    Comparison, Condition, Consistency, Form, Graph, Operator, RegularRule, Rule, Shape, Sum,
    any_of,
};
use crate::fact::Fact;
use crate::model::LinearForm;
use crate::store::Ranges;
use crate::var::IntVar;

/// The most cells in the table of an automaton, whose states may multiply as it is made deterministic.
const MOST_TRANSITIONS: usize = 1 << 22;

/// A predicate and its arguments.
type Call = (&'static str, Vec<String>);

impl File<'_> {
    pub fn rule(&mut self, rule: &Rule, name: Option<&str>) -> Result<(), Error> {
        let mut notes =
            name.map_or(String::new(), |it| format!(" :: mzn_constraint_name({})", string(it)));
        let (mut suffix, mut guard) = ("", None);
        let (predicate, arguments) = match rule {
            Rule::Condition(condition) => return self.require(condition, false, &notes),
            Rule::Reified(reified) => {
                suffix = if reified.is_exact { "_reif" } else { "_imp" };
                guard = Some(self.literal(reified.guard));
                self.global(&reified.rule)?
            }
            _ => self.global(rule)?,
        };
        notes += match rule {
            Rule::DomainEquation(_) => " :: domain",
            Rule::AllDifferent(rule) if rule.consistency == Consistency::Domain => " :: domain",
            Rule::AllDifferent(rule) if rule.consistency == Consistency::Bounds => " :: bounds",
            _ => "",
        };
        self.call((predicate, arguments), suffix, guard, &notes);
        Ok(())
    }

    fn call(
        &mut self,
        (predicate, mut arguments): Call,
        suffix: &str,
        guard: Option<String>,
        notes: &str,
    ) {
        arguments.extend(guard);
        self.constraint(format!("{predicate}{suffix}({}){notes}", arguments.join(", ")));
    }

    /// Requires a condition, or its negation if `is_flipped`.
    fn require(
        &mut self,
        condition: &Condition,
        is_flipped: bool,
        notes: &str,
    ) -> Result<(), Error> {
        match &condition.form {
            Form::Any(parts) if condition.negated != is_flipped => {
                return parts.iter().try_for_each(|part| self.require(part, true, notes));
            }
            _ => {
                let call = self.test(condition, is_flipped)?;
                self.call(call, "", None, notes);
            }
        }
        Ok(())
    }

    /// A Boolean that is true exactly where the condition is, or is not if `is_flipped`.
    fn truth(&mut self, condition: &Condition, is_flipped: bool) -> Result<String, Error> {
        if let Form::Fact(fact) = condition.form {
            return Ok(self.literal(if condition.negated != is_flipped { !fact } else { fact }));
        }
        let (mut call, truth) = (self.test(condition, is_flipped)?, self.new_bool());
        // These take their result without a suffix.
        let suffix =
            if ["array_bool_and", "array_bool_or"].contains(&call.0) { "" } else { "_reif" };
        call.1.truncate(if suffix.is_empty() { 1 } else { usize::MAX });
        self.call(call, suffix, Some(truth.clone()), "");
        Ok(truth)
    }

    fn truths(&mut self, parts: &[Condition], is_flipped: bool) -> Result<Vec<String>, Error> {
        parts.iter().map(|part| self.truth(part, is_flipped)).collect()
    }

    fn test(&mut self, condition: &Condition, is_flipped: bool) -> Result<Call, Error> {
        let negated = condition.negated != is_flipped;
        Ok(match &condition.form {
            Form::Fact(_) => ("bool_eq", vec![self.truth(condition, is_flipped)?, "true".into()]),
            Form::Linear(sum, comparison) => self.linear(sum, *comparison, negated)?,
            Form::Within(within) => {
                let (view, values) = (within.0, &within.1);
                let values = if negated {
                    values.complement()
                } else {
                    values.intersection(&Ranges::everything())
                };
                match set(&values) {
                    Some(values) => ("set_in", vec![self.int(view), values]),
                    None => {
                        let between = |&(low, high): &(i64, i64)| {
                            Fact::at_least(view, low) & Fact::at_most(view, high)
                        };
                        self.test(&any_of(values.as_slice().iter().map(between)), false)?
                    }
                }
            }
            Form::Any(parts) => {
                let predicate = if negated { "array_bool_and" } else { "array_bool_or" };
                (predicate, vec![list(self.truths(parts, negated)?), "true".into()])
            }
            Form::Odd(parts) => {
                let truths = self.truths(parts, false)?.into_iter();
                ("array_bool_xor", vec![list(truths.chain(negated.then(|| "true".into())))])
            }
        })
    }

    fn linear(&mut self, sum: &Sum, comparison: Comparison, negated: bool) -> Result<Call, Error> {
        let too_large = || Error::Overflow("for FlatZinc's 64 bits, a number in a sum".into());
        let mut form = LinearForm::of(sum).ok_or_else(too_large)?;
        let predicate = match (comparison, negated) {
            (Comparison::Equal, false) | (Comparison::NotEqual, true) => "int_lin_eq",
            (Comparison::Equal, true) | (Comparison::NotEqual, false) => "int_lin_ne",
            (Comparison::AtMost, false) => "int_lin_le",
            (Comparison::AtMost, true) => {
                form = form.negated();
                form.constant += 1;
                "int_lin_le"
            }
        };
        let (factors, vars): (Vec<_>, Vec<_>) = form.terms.into_iter().unzip();
        if factors.iter().chain([&form.constant]).any(|number| number.abs() > i64::MAX.into()) {
            return Err(too_large());
        }
        Ok((predicate, vec![list(factors), self.ints(&vars), (-form.constant).to_string()]))
    }

    fn global(&mut self, rule: &Rule) -> Result<Call, Error> {
        let first = || "0".to_owned();
        Ok(match rule {
            Rule::Absolute(rule) => ("int_abs", vec![self.int(rule.x), self.int(rule.magnitude)]),
            Rule::AllDifferent(rule) => ("csp_all_different", vec![self.ints(&rule.vars)]),
            Rule::AllDifferentExcept(rule) => {
                let exceptions =
                    set(&rule.exceptions).unwrap_or_else(|| listed(rule.exceptions.values()));
                ("csp_all_different_except", vec![self.ints(&rule.vars), exceptions])
            }
            Rule::Alternative(rule) => {
                let [start, length, presence] = rule.task;
                let task = vec![self.int(start), self.int(length), self.presence(presence)];
                ("csp_alternative", [task, self.columns(&rule.options, &[0, 1, 2])].concat())
            }
            Rule::Arithmetic(rule) => {
                let predicate = match rule.operator {
                    Operator::Times => "int_times",
                    Operator::Div => "int_div",
                    Operator::Modulo => "int_mod",
                    Operator::Pow => "int_pow",
                    Operator::Distance => {
                        let [x, y, gap] = rule.vars;
                        let difference = self.difference(x, y, gap);
                        return Ok(("int_abs", vec![difference, self.int(gap)]));
                    }
                };
                (predicate, rule.vars.iter().map(|&var| self.int(var)).collect())
            }
            Rule::BinPacking(rule) => {
                let (loads, bins) = (self.ints(&rule.loads), self.ints(&rule.bins));
                ("csp_bin_packing", vec![loads, first(), bins, list(&rule.weights)])
            }
            Rule::Cardinality(rule) => {
                let (vars, counts) = (self.ints(&rule.vars), self.ints(&rule.counts));
                ("csp_global_cardinality", vec![vars, list(&rule.values), counts])
            }
            Rule::Circuit(rule) => {
                let predicate = if rule.spans { "csp_circuit" } else { "csp_subcircuit" };
                (predicate, vec![self.ints(&rule.successors), first()])
            }
            Rule::Count(rule) => (
                "csp_count",
                vec![self.ints(&rule.vars), self.int(rule.value), self.int(rule.total)],
            ),
            Rule::Cumulative(rule) => {
                let (predicate, columns) = match are_certain(&rule.tasks) {
                    true => ("csp_cumulative", &[0, 1, 3][..]),
                    false => ("csp_cumulative_optional", &[0, 1, 2, 3][..]),
                };
                (
                    predicate,
                    [self.columns(&rule.tasks, columns), vec![self.int(rule.capacity)]].concat(),
                )
            }
            Rule::Disjunctive(rule) => {
                let (predicate, columns) = match (rule.strict, are_certain(&rule.tasks)) {
                    (false, true) => ("csp_disjunctive", &[0, 1][..]),
                    (true, true) => ("csp_disjunctive_strict", &[0, 1][..]),
                    (false, false) => ("csp_disjunctive_optional", &[0, 1, 2][..]),
                    (true, false) => ("csp_disjunctive_strict_optional", &[0, 1, 2][..]),
                };
                (predicate, self.columns(&rule.tasks, columns))
            }
            Rule::DistinctCount(rule) => {
                ("csp_nvalue", vec![self.ints(&rule.vars), self.int(rule.total)])
            }
            Rule::DomainEquation(rule) => self.linear(&rule.sum, Comparison::Equal, false)?,
            Rule::Element(rule) => {
                let index = self.position(rule.index, rule.array.len());
                (
                    "array_var_int_element",
                    vec![index, self.ints(&rule.array), self.int(rule.result)],
                )
            }
            Rule::Extremum(rule) => {
                let predicate =
                    if rule.is_maximum { "array_int_maximum" } else { "array_int_minimum" };
                (predicate, vec![self.int(rule.result), self.ints(&rule.vars)])
            }
            Rule::Inverse(rule) => {
                ("csp_inverse", vec![self.ints(&rule.f), first(), self.ints(&rule.g), first()])
            }
            Rule::Lex(rule) => {
                let predicate = if rule.or_equal { "csp_lex_less_equal" } else { "csp_lex_less" };
                (predicate, vec![self.ints(&rule.xs), self.ints(&rule.ys)])
            }
            Rule::NoOverlap(rule) => {
                let predicate =
                    if rule.strict { "csp_no_overlap_strict" } else { "csp_no_overlap" };
                (predicate, self.columns(&rule.rectangles, &[0, 3, 1, 4]))
            }
            Rule::Precedence(rule) => {
                ("csp_value_precedence", vec![list(&rule.values), self.ints(&rule.vars)])
            }
            Rule::Regular(rule) => {
                ("csp_regular", [vec![self.ints(&rule.vars)], automaton(rule)?].concat())
            }
            Rule::Regions(rule) => {
                let [from, to] = ends(&rule.graph);
                let (chosen, sizes) = (self.flags(&rule.chosen), self.ints(&rule.sizes));
                ("csp_regions", vec![from, to, chosen, list(&rule.seeds), sizes])
            }
            Rule::Subgraph(rule) => {
                let predicate = match rule.shape {
                    Shape::Connected => "csp_connected",
                    Shape::Loop => unreachable!("a loop has been restated"),
                    Shape::Tree => "csp_tree",
                    Shape::Path => "csp_path",
                };
                let ([from, to], is_directed) = (ends(&rule.graph), rule.graph.is_directed());
                let [vertices, edges] = [&rule.vertices, &rule.edges]
                    .map(|flags| self.flags(flags.as_deref().unwrap_or_default()));
                (
                    predicate,
                    vec![
                        is_directed.to_string(),
                        first(),
                        from,
                        to,
                        self.ints(&rule.ends),
                        vertices,
                        edges,
                    ],
                )
            }
            Rule::Table(rule) => {
                ("csp_table", vec![self.ints(&rule.vars), list(rule.values.iter())])
            }
            _ => unreachable!("{} has been restated", rule.kind()),
        })
    }

    /// A new variable that is `x - y`, for a rule that keeps its magnitude within the `gap`.
    fn difference(&mut self, x: IntVar, y: IntVar, gap: IntVar) -> String {
        let most = self.bounds(gap).1.max(0);
        let difference = self.declare("difference", &Ranges::between(-most, most), false);
        let (x, y) = (self.int(x), self.int(y));
        self.constraint(format!("int_plus({y}, {difference}, {x})"));
        difference
    }

    /// A new variable that counts from 1, for a rule that keeps the index within an array.
    fn position(&mut self, index: IntVar, length: usize) -> String {
        let position = self.declare("position", &Ranges::between(1, length as i64), false);
        let index = self.int(index);
        self.constraint(format!("int_plus({index}, 1, {position})"));
        position
    }

    fn presence(&mut self, view: IntVar) -> String {
        self.literal(Fact::at_least(view, 1))
    }

    fn flags(&mut self, views: &[IntVar]) -> String {
        list(views.iter().map(|&view| self.presence(view)))
    }

    /// An array for each of some parts of the tasks. Part 2 is a presence.
    fn columns<const SIZE: usize>(
        &mut self,
        tasks: &[[IntVar; SIZE]],
        parts: &[usize],
    ) -> Vec<String> {
        let column = |&part: &usize| match Vec::from_iter(tasks.iter().map(|task| task[part])) {
            views if part == 2 => self.flags(&views),
            views => self.ints(&views),
        };
        parts.iter().map(column).collect()
    }
}

/// The first vertex of each edge, and the second.
fn ends(graph: &Graph) -> [String; 2] {
    let edges = graph.edges().iter();
    [list(edges.clone().map(|edge| edge.0)), list(edges.map(|edge| edge.1))]
}

/// Whether no task is optional. Every third part of one is a presence.
pub fn are_certain<const SIZE: usize>(tasks: &[[IntVar; SIZE]]) -> bool {
    tasks.iter().flat_map(|task| task.iter().skip(2).step_by(3)).all(|it| it.constant() == Some(1))
}

/// The symbols, the table, the start and the accepting states of a deterministic automaton, by the
/// subset construction. States count from 1, and 0 is no state.
fn automaton(rule: &RegularRule) -> Result<Vec<String>, Error> {
    let mut arcs = BTreeMap::<_, Vec<i64>>::new();
    let transitions = rule.transitions.iter().filter(|arc| arc[1] != i64::MIN);
    transitions.for_each(|&[from, on, to]| arcs.entry((from, on)).or_default().push(to));
    let mut symbols: BTreeSet<i64> = arcs.keys().map(|&(_, on)| on).collect();
    symbols.extend(symbols.is_empty().then_some(0));
    let (mut subsets, mut cells) = (vec![BTreeSet::from([rule.start])], Vec::new());
    let mut numbers = BTreeMap::from([(BTreeSet::new(), 0), (subsets[0].clone(), 1)]);
    while let Some(from) = subsets.get(cells.len() / symbols.len()).cloned() {
        for &on in &symbols {
            let to = from.iter().filter_map(|&state| arcs.get(&(state, on))).flatten();
            cells.push(*numbers.entry(to.copied().collect()).or_insert_with_key(|subset| {
                subsets.push(subset.clone());
                subsets.len()
            }));
        }
        if cells.len() > MOST_TRANSITIONS {
            let why = "an automaton has too many states to be written as FlatZinc, where it is deterministic";
            return Err(Error::InvalidRequest(why.into()));
        }
    }
    let accepts =
        |subset: &BTreeSet<i64>| rule.accepting.iter().any(|state| subset.contains(state));
    let accepting = (1..).zip(&subsets).filter(|it| accepts(it.1)).map(|it| it.0);
    Ok(vec![listed(symbols), list(cells), "1".into(), listed(accepting)])
}
