//! Prints each rule as a formula, or as the call that would state it.

use super::joined;
use crate::constraints::{Comparison, Graph, Operator, Rule};
use crate::model::Statement;
use crate::var::IntVar;

impl Statement {
    pub(crate) fn rule_text(&self, rule: &Rule) -> String {
        let var = |view: IntVar| self.view_text(view);
        let factor = |view: IntVar| match view == view.plain() || view.constant().is_some() {
            true => var(view),
            false => format!("({})", var(view)),
        };
        let vars = |views: &[IntVar]| list(views.iter().map(|&view| var(view)));
        match rule {
            Rule::Condition(condition) => self.condition_text(condition, false),
            Rule::Guarded(rule) => self.condition_text(&rule.condition(), false),
            Rule::DomainEquation(rule) => self.comparison_text(&rule.sum, Comparison::Equal, false),
            Rule::Reified(reified) => {
                let link = if reified.is_exact { "iff" } else { "implies" };
                format!(
                    "{} {link} {}",
                    self.fact_text(reified.guard),
                    self.rule_text(&reified.rule)
                )
            }
            Rule::Absolute(rule) => format!("{} = abs({})", var(rule.magnitude), var(rule.x)),
            Rule::Arithmetic(rule) => {
                let (result, [x, y, _]) = (var(rule.vars[2]), rule.vars.map(factor));
                match rule.operator {
                    Operator::Times => format!("{result} = {x} * {y}"),
                    Operator::Div => format!("{result} = {x} / {y}"),
                    Operator::Modulo => format!("{result} = {x} % {y}"),
                    Operator::Pow => format!("{result} = pow({x}, {y})"),
                    Operator::Distance => format!("{result} = abs({x} - {y})"),
                }
            }
            Rule::Element(rule) => {
                format!("{} = {}[{}]", var(rule.result), vars(&rule.array), var(rule.index))
            }
            Rule::Extremum(rule) => {
                let name = if rule.is_maximum { "max_of" } else { "min_of" };
                format!("{} = {name}({})", var(rule.result), vars(&rule.vars))
            }
            _ => format!("{}({})", rule.kind(), self.arguments(rule).join(", ")),
        }
    }

    /// Of a rule that is not listed here, and of the user's code, only the variables are shown.
    fn arguments(&self, rule: &Rule) -> Vec<String> {
        let var = |view: IntVar| self.view_text(view);
        let vars = |views: &[IntVar]| list(views.iter().map(|&view| var(view)));
        // A constant that stands for a value of these variables.
        let value = |views: &[IntVar], value: i64| {
            let mut texts = views.iter().map(|&view| self.value_text(view, value));
            let number = value.to_string();
            texts.find(|text| *text != number).unwrap_or(number)
        };
        let values =
            |views: &[IntVar], values: &[i64]| list(values.iter().map(|&it| value(views, it)));
        let numbers = |numbers: &[i64]| format!("{numbers:?}");
        let matrix = |rows: &[Vec<i64>]| format!("{rows:?}");
        match rule {
            Rule::Accumulation(rule) => {
                let limits = list(rule.limits.iter().map(|(low, high)| format!("{low}..={high}")));
                vec![vars(&rule.previous), vars(&rule.levels), limits, matrix(&rule.steps)]
            }
            Rule::AllDifferentExcept(rule) => {
                let first = rule.vars.first().copied().unwrap_or(0.into());
                vec![vars(&rule.vars), self.set_text(first, &rule.exceptions)]
            }
            Rule::AllDifferentSum(rule) => vec![vars(&rule.vars), var(rule.total)],
            Rule::Alternative(rule) => vec![self.task(&rule.task), self.tasks(&rule.options)],
            Rule::BinPacking(rule) => {
                vec![vars(&rule.loads), vars(&rule.bins), numbers(&rule.weights)]
            }
            Rule::Cardinality(rule) => {
                vec![vars(&rule.vars), values(&rule.vars, &rule.values), vars(&rule.counts)]
            }
            Rule::Count(rule) => {
                let constant = rule.value.constant().map(|it| value(&rule.vars, it));
                vec![vars(&rule.vars), constant.unwrap_or_else(|| var(rule.value)), var(rule.total)]
            }
            Rule::Cumulative(rule) => vec![self.tasks(&rule.tasks), var(rule.capacity)],
            Rule::Disjunctive(rule) => {
                let setups = rule.setups.iter().map(|setups| matrix(setups));
                [self.tasks(&rule.tasks)].into_iter().chain(setups).collect()
            }
            Rule::DistinctCount(rule) => vec![vars(&rule.vars), var(rule.total)],
            Rule::ExactCover(rule) => {
                let mut items = vec![Vec::new(); rule.chosen.len()];
                rule.entries.iter().for_each(|&(item, option)| items[option].push(item));
                let options = rule.chosen.iter().zip(items);
                let options =
                    options.map(|(&chosen, items)| format!("({}, {items:?})", var(chosen)));
                vec![rule.primary.to_string(), list(options)]
            }
            Rule::Inverse(rule) => vec![vars(&rule.f), vars(&rule.g)],
            Rule::Lex(rule) => vec![vars(&rule.xs), vars(&rule.ys)],
            Rule::NoOverlap(rule) => vec![self.tasks(&rule.rectangles)],
            Rule::Precedence(rule) => vec![values(&rule.vars, &rule.values), vars(&rule.vars)],
            Rule::Regions(rule) => {
                let seeds = rule.seeds.iter().zip(&rule.sizes);
                let seeds = seeds.map(|(vertex, &size)| format!("({vertex}, {})", var(size)));
                vec![graph(&rule.graph), vars(&rule.chosen), list(seeds)]
            }
            Rule::Subgraph(rule) => {
                let flags = rule.vertices.iter().chain(&rule.edges).map(|flags| vars(flags));
                [graph(&rule.graph)]
                    .into_iter()
                    .chain(rule.ends.iter().map(|&end| var(end)))
                    .chain(flags)
                    .collect()
            }
            Rule::Regular(rule) => {
                let arc = |&[from, on, to]: &[i64; 3]| {
                    format!("({from}, {}, {to})", value(&rule.vars, on))
                };
                let arcs = list(rule.transitions.iter().map(arc));
                vec![vars(&rule.vars), rule.start.to_string(), arcs, numbers(&rule.accepting)]
            }
            Rule::Routes(rule) if !rule.visited.is_empty() => {
                vec![
                    vars(&rule.next),
                    vars(&rule.previous),
                    var(rule.vehicles),
                    vars(&rule.visited),
                ]
            }
            Rule::Routes(rule) => vec![vars(&rule.next), vars(&rule.previous), var(rule.vehicles)],
            Rule::Span(rule) => vec![self.task(&rule.whole), self.tasks(&rule.parts)],
            Rule::Table(rule) => {
                let row = |row: &[i64]| {
                    list(rule.vars.iter().zip(row).map(|(&view, &it)| self.value_text(view, it)))
                };
                vec![vars(&rule.vars), list(rule.values.chunks(rule.vars.len()).map(row))]
            }
            Rule::Tour(rule) => vec![vars(&rule.successors), matrix(&rule.costs), var(rule.total)],
            Rule::Travel(rule) => vec![vars(&rule.next), matrix(&rule.costs), var(rule.total)],
            _ => vec![vars(&rule.vars())],
        }
    }

    fn tasks<const SIZE: usize>(&self, tasks: &[[IntVar; SIZE]]) -> String {
        list(tasks.iter().map(|task| self.task(task)))
    }

    /// Every third part is a presence, which is shown after the others unless it is certain.
    fn task(&self, parts: &[IntVar]) -> String {
        let (mut numbers, mut presences) = (Vec::new(), String::new());
        for (at, &part) in parts.iter().enumerate() {
            match (at % 3, part.constant()) {
                (2, Some(1)) => {}
                (2, _) => presences += &format!(" if {}", self.view_text(part)),
                _ => numbers.push(self.view_text(part)),
            }
        }
        format!("({}){presences}", numbers.join(", "))
    }
}

fn graph(graph: &Graph) -> String {
    let kind = if graph.is_directed() { "directed" } else { "graph" };
    format!("{kind}({}, {:?})", graph.vertex_count(), graph.edges())
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", joined(items, ", "))
}
