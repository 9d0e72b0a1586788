//! States each global constraint as the library's rule of that meaning, and checks that its arrays
//! fit together.

use std::sync::Arc;

use super::values::{Fault, UNEQUAL_LENGTHS, number, scalar};
use crate::constraints::{
    self as library, AllDifferentExceptRule, AllDifferentRule, AlternativeRule, Consistency,
    CumulativeRule, DisjunctiveRule, DistinctCountRule, ElementRule, Graph, RegionsRule,
    ReifiedRule, Rule, Shape, SubgraphRule, TableRule,
};
use crate::fact::Fact;
use crate::flatzinc::predicate::{Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, LIMIT, Program, Span, Strength, Value};
use crate::random::QuickMap;
use crate::store::Ranges;
use crate::var::IntVar;

pub struct Globals<'a> {
    program: &'a Program<'a>,
    /// The program's domains, narrowed to the positions and symbols that its constraints allow.
    pub domains: Vec<Ranges>,
    /// Lookups in one array share a copy of it, as do tables with the same rows.
    arrays: QuickMap<Span, Arc<[IntVar]>>,
    tables: QuickMap<Span, Arc<Vec<i64>>>,
    /// For the start and the presence of each option of an alternative, the start of its task.
    task_starts: QuickMap<(IntVar, IntVar), IntVar>,
    /// Whether the constraint in hand must hold, so that it may narrow domains.
    is_required: bool,
    /// Whether none may, since any constraint may be left out.
    are_apart: bool,
    has_overflowed: bool,
}

impl<'a> Globals<'a> {
    pub fn new(program: &'a Program<'a>, domains: Vec<Ranges>, constraints: &[Constraint]) -> Self {
        let (arrays, tables, mut task_starts): (_, _, QuickMap<_, _>) = Default::default();
        for constraint in constraints {
            if constraint.predicate == Predicate::Global(Global::Alternative)
                && constraint.reification == Reification::None
            {
                let arguments = program.slice(constraint.arguments);
                let vars = |at| program.elements_of(&arguments[at]).iter().map(|&it| scalar(it));
                task_starts.extend(vars(3).zip(vars(5)).map(|key| (key, scalar(arguments[0]))));
            }
        }
        Self {
            program,
            domains,
            arrays,
            tables,
            task_starts,
            is_required: true,
            are_apart: false,
            has_overflowed: false,
        }
    }

    /// For rules of which each means the same without the others.
    pub fn apart(program: &'a Program<'a>, domains: Vec<Ranges>) -> Self {
        Self { are_apart: true, ..Self::new(program, domains, &[]) }
    }

    pub fn rule(&mut self, global: Global, constraint: &Constraint) -> Result<Rule, Fault> {
        self.is_required = constraint.reification == Reification::None;
        let rule = self.plain_rule(global, constraint)?;
        match self.program.slice(constraint.arguments).last() {
            _ if self.has_overflowed => {
                Err("these positions are too large for 64 bits: give them bounds")
            }
            Some(&flag) if !self.is_required => {
                let guard = Fact::at_least(scalar(flag), 1);
                let is_exact = constraint.reification == Reification::Full;
                Ok(ReifiedRule { guard, is_exact, rule: Box::new(rule) }.into())
            }
            _ => Ok(rule),
        }
    }

    /// The arguments are in the order of the predicate's signature.
    fn plain_rule(&mut self, global: Global, constraint: &Constraint) -> Result<Rule, Fault> {
        let program = self.program;
        let arguments = program.slice(constraint.arguments);
        let array = |at: usize| program.elements_of(&arguments[at]);
        let var = |at: usize| scalar(arguments[at]);
        let vars = |at: usize| array(at).iter().map(|&value| scalar(value));
        let numbers = |at: usize| array(at).iter().map(|&value| number(value));
        let equally_long = |arrays: &[usize]| {
            let are_equal = arrays.iter().all(|&at| array(at).len() == array(arrays[0]).len());
            if are_equal { Ok(()) } else { Err(UNEQUAL_LENGTHS) }
        };
        let tasks = |first: usize| {
            equally_long(&[first, first + 1, first + 2])?;
            let tasks = vars(first).zip(vars(first + 1)).zip(vars(first + 2));
            Ok::<_, Fault>(tasks.map(|((start, length), presence)| [start, length, presence]))
        };
        // An option's own start says nothing until it is chosen, so a resource is given its task's.
        let with_shared_start = |[start, length, presence]: [IntVar; 3]| {
            [*self.task_starts.get(&(start, presence)).unwrap_or(&start), length, presence]
        };
        let constraint = match global {
            Global::Abs => library::abs(var(0), var(1)),
            Global::Times => library::times(var(0), var(1), var(2)),
            Global::Div => library::div(var(0), var(1), var(2)),
            Global::Mod => library::modulo(var(0), var(1), var(2)),
            Global::Pow => library::pow(var(0), var(1), var(2)),
            Global::Min => library::minimum([var(0), var(1)], var(2)),
            Global::Max => library::maximum([var(0), var(1)], var(2)),
            Global::ArrayMin => library::minimum(vars(1), var(0)),
            Global::ArrayMax => library::maximum(vars(1), var(0)),
            Global::Element => {
                let index = self.positions(array(0), 1, array(1).len())[0];
                let shared = self.arrays.entry(span(arguments[1]));
                let array = shared.or_insert_with(|| vars(1).collect()).clone();
                return Ok(ElementRule { index, array, result: var(2) }.into());
            }
            Global::AllDifferent => match constraint.strength {
                Some(Strength::Domain) => library::all_different_domain(vars(0)),
                Some(Strength::Bounds) => library::all_different_bounds(vars(0)),
                Some(Strength::Value) | None => library::all_different(vars(0)),
            },
            Global::AllDifferentExcept => {
                let exceptions = self.set(arguments[1]).clone();
                return Ok(AllDifferentExceptRule { vars: vars(0).collect(), exceptions }.into());
            }
            Global::BinPacking if numbers(3).any(|weight| weight < 0) => {
                return Err("the weights must not be negative");
            }
            Global::BinPacking => {
                equally_long(&[2, 3])?;
                let bins = self.positions(array(2), number(arguments[1]), array(0).len());
                library::bin_packing(vars(0), bins.into_iter().zip(numbers(3)))
            }
            Global::Circuit | Global::Subcircuit => {
                let successors = self.positions(array(0), number(arguments[1]), array(0).len());
                let spans = global == Global::Circuit;
                if spans { library::circuit(successors) } else { library::subcircuit(successors) }
            }
            Global::Connected => return self.subgraph(Shape::Connected, arguments),
            Global::Tree => return self.subgraph(Shape::Tree, arguments),
            Global::Path => return self.subgraph(Shape::Path, arguments),
            Global::Count => library::count(vars(0), var(1), var(2)),
            Global::DistinctCount => {
                return Ok(DistinctCountRule { vars: vars(0).collect(), total: var(1) }.into());
            }
            Global::Cardinality => {
                equally_long(&[1, 2])?;
                library::global_cardinality(vars(0), numbers(1), vars(2))
            }
            Global::Cumulative => {
                equally_long(&[0, 1, 2])?;
                let tasks = vars(0).zip(vars(1)).zip(vars(2));
                library::cumulative(
                    tasks.map(|((start, length), demand)| (start, length, demand)),
                    var(3),
                )
            }
            Global::Disjunctive | Global::StrictDisjunctive => {
                equally_long(&[0, 1])?;
                let (tasks, is_strict) =
                    (vars(0).zip(vars(1)), global == Global::StrictDisjunctive);
                if is_strict {
                    library::disjunctive_strict(tasks)
                } else {
                    library::disjunctive(tasks)
                }
            }
            Global::Alternative => {
                let (task, options) = ([var(0), var(1), var(2)], tasks(3)?.collect());
                return Ok(AlternativeRule { task, options }.into());
            }
            Global::OptionalCumulative => {
                equally_long(&[0, 3])?;
                let tasks = tasks(0)?.map(with_shared_start).zip(vars(3));
                let tasks = tasks
                    .map(|([start, length, presence], demand)| [start, length, presence, demand]);
                return Ok(CumulativeRule { tasks: tasks.collect(), capacity: var(4) }.into());
            }
            Global::OptionalDisjunctive | Global::OptionalStrictDisjunctive => {
                let tasks = tasks(0)?.map(with_shared_start).collect();
                let strict = global == Global::OptionalStrictDisjunctive;
                return Ok(DisjunctiveRule { tasks, strict, setups: None }.into());
            }
            Global::NoOverlap | Global::StrictNoOverlap => {
                equally_long(&[0, 1, 2, 3])?;
                let (corners, sizes) = (vars(0).zip(vars(1)), vars(2).zip(vars(3)));
                let boxes =
                    corners.zip(sizes).map(|((x, y), (width, height))| (x, y, width, height));
                let is_strict = global == Global::StrictNoOverlap;
                if is_strict {
                    library::no_overlap_2d_strict(boxes)
                } else {
                    library::no_overlap_2d(boxes)
                }
            }
            Global::Inverse => {
                let f = self.positions(array(0), number(arguments[3]), array(2).len());
                let g = self.positions(array(2), number(arguments[1]), array(0).len());
                library::inverse(f, g)
            }
            Global::LexLess => library::lex_less(vars(0), vars(1)),
            Global::LexLessEqual => library::lex_less_equal(vars(0), vars(1)),
            Global::ValuePrecedence => library::value_precedence(numbers(0), vars(1)),
            Global::Regions => {
                equally_long(&[0, 1])?;
                equally_long(&[3, 4])?;
                let count = array(2).len();
                if [0, 1, 3]
                    .into_iter()
                    .flat_map(numbers)
                    .any(|it| !(0..count as i64).contains(&it))
                {
                    return Err("the edges' ends and the seeds must be nodes, counted from 0");
                }
                let nodes = |at| numbers(at).map(|node| node as usize);
                let (graph, seeds) =
                    (Graph::new(count, nodes(0).zip(nodes(1))), nodes(3).collect());
                let (chosen, sizes) = (vars(2).collect(), vars(4).collect());
                return Ok(RegionsRule { graph, chosen, seeds, sizes }.into());
            }
            Global::Regular => self.regular(arguments)?,
            Global::Table if array(1).len().checked_rem(array(0).len()) != Some(0) => {
                return Err("the rows must have a cell for each variable");
            }
            Global::Table => {
                let shared = self.tables.entry(span(arguments[1]));
                let values = shared.or_insert_with(|| Arc::new(numbers(1).collect())).clone();
                let vars = vars(0).collect();
                return Ok(TableRule { vars, values, allows: true, is_function: false }.into());
            }
        };
        Ok(constraint.rule)
    }

    /// The all-different that gives a permutation the domain consistency for which it asks.
    pub fn implied_matching(rule: &Rule, strength: Option<Strength>) -> Option<Rule> {
        let vars = match (rule, strength?) {
            (Rule::Inverse(rule), Strength::Domain) => rule.f.clone(),
            (Rule::Circuit(rule), Strength::Domain) => rule.successors.clone(),
            _ => return None,
        };
        Some(AllDifferentRule { vars, consistency: Consistency::Domain }.into())
    }

    fn set(&self, value: Value) -> &'a Ranges {
        &self.program.set(value).values
    }

    fn narrow(&mut self, value: Value, allowed: &Ranges) {
        if let (Value::BoolVariable(id) | Value::IntVariable(id), true) = (value, self.is_required)
            && !self.are_apart
        {
            self.domains[id as usize] = self.domains[id as usize].intersection(allowed);
        }
    }

    /// Positions in an array whose first is `first`, counted from 0. Keeping them within the array
    /// first means that the shift cannot overflow. A constant outside it becomes -1.
    fn positions(&mut self, values: &[Value], first: i64, length: usize) -> Vec<IntVar> {
        let allowed = Ranges::between(first, i128::from(first) + length as i128 - 1);
        let shifted = |&value: &Value| {
            self.narrow(value, &allowed);
            if let Value::IntVariable(id) = value {
                let ends = self.domains[id as usize].bounds().map_or([first; 2], <[_; 2]>::from);
                self.has_overflowed |= ends.iter().any(|end| end.abs_diff(first) > LIMIT as u64);
            }
            let is_outside = scalar(value).constant().is_some_and(|at| !allowed.contains(at));
            if is_outside { IntVar::from(-1) } else { scalar(value) - first }
        };
        values.iter().map(shifted).collect()
    }

    fn subgraph(&mut self, shape: Shape, arguments: &'a [Value]) -> Result<Rule, Fault> {
        let [from, to, ends, vertices, edges] =
            [2, 3, 4, 5, 6].map(|at| self.program.elements_of(&arguments[at]));
        let (is_directed, first) =
            (scalar(arguments[0]).constant() == Some(1), number(arguments[1]));
        if from.len() != edges.len() || to.len() != edges.len() {
            return Err(UNEQUAL_LENGTHS);
        } else if if shape == Shape::Path { ends.len() != 2 } else { ends.len() > 1 } {
            return Err("a path must have two ends, and any other graph one root or none");
        }
        let vertex = |&value: &Value| {
            usize::try_from(number(value).checked_sub(first)?)
                .ok()
                .filter(|&at| at < vertices.len())
        };
        let links = from.iter().zip(to).map(|(from, to)| vertex(from).zip(vertex(to)));
        let links: Vec<_> = links.collect::<Option<_>>().ok_or("each edge must join two nodes")?;
        let new = if is_directed { Graph::directed } else { Graph::new };
        let (graph, ends) =
            (new(vertices.len(), links), self.positions(ends, first, vertices.len()));
        let [vertices, edges] =
            [vertices, edges].map(|flags| Some(flags.iter().map(|&flag| scalar(flag)).collect()));
        Ok(SubgraphRule { graph, shape, vertices, edges, ends }.into())
    }

    /// States count from 1, and a transition to 0 is none.
    fn regular(&mut self, arguments: &'a [Value]) -> Result<library::Constraint, Fault> {
        let [word, cells] = [0, 2].map(|at| self.program.elements_of(&arguments[at]));
        let (symbols, start) = (self.set(arguments[1]), number(arguments[3]));
        let states = (cells.len() as u64).checked_div(symbols.size()).unwrap_or(0) as i64;
        if (cells.len() as u64).checked_rem(symbols.size()) != Some(0)
            || !(1..=states).contains(&start)
            || !cells.iter().all(|&target| (0..=states).contains(&number(target)))
        {
            return Err("the transitions must lead from each state and symbol to a state or to 0");
        }
        word.iter().for_each(|&value| self.narrow(value, symbols));
        let transitions = cells.chunks(symbols.size() as usize).zip(1..).flat_map(|(row, from)| {
            symbols.values().zip(row).map(move |(symbol, &to)| (from, symbol, number(to) as usize))
        });
        let accepting = self.set(arguments[4]).intersection(&Ranges::between(1, states));
        Ok(library::regular(
            word.iter().map(|&value| scalar(value)),
            start as usize,
            transitions.filter(|&(_, _, to)| to != 0),
            accepting.values().map(|state| state as usize),
        ))
    }
}

fn span(value: Value) -> Span {
    let Value::Array(span) = value else { unreachable!("the reader checks types") };
    span
}
