//! A program's constraints, in the few forms that matter for the size of its values.

use csp::IntVar;

use crate::constraints::{Comparison, GuardedRule, Row, Test};
use crate::fact::Fact;
use crate::flatzinc::predicate::{Global, Predicate, Reification};
use crate::flatzinc::program::{Constraint, Domain, LIMIT, Program, Value};
use crate::flatzinc::translate::{guarded, view_of};
use crate::var::VarId;

/// Each of its views is a constant, a variable or a variable's negation.
pub enum Law {
    /// The row holds if the guard, which is 0 or 1, is 1; and only then, if it `is_exact`.
    Row { guard: IntVar, is_exact: bool, row: Row },
    /// A product, a quotient, a remainder or a power, with its result last.
    Function(Global, [IntVar; 3]),
    /// The first view equals one of the others.
    Among(Vec<IntVar>),
    /// The views are only compared with each other and with constants up to `reach`, once `sizes`
    /// have been added to them.
    Compared { views: Vec<IntVar>, sizes: Vec<IntVar>, reach: i128 },
}

impl Law {
    pub fn views(&self) -> Vec<IntVar> {
        match self {
            Self::Row { guard, row, .. } => {
                row.terms.iter().map(|term| term.0.into()).chain([*guard]).collect()
            }
            Self::Function(_, views) => views.into(),
            Self::Among(views) | Self::Compared { views, .. } => views.clone(),
        }
    }
}

/// The largest finite end of the ranges of a set, in magnitude.
pub fn reach(set: &Domain) -> i128 {
    let ends = set.values.as_slice().iter().flat_map(|&range| <[_; 2]>::from(range));
    let finite = ends.filter(|&end| end.abs() < LIMIT || !set.is_open[usize::from(end > 0)]);
    finite.map(i64::abs).max().unwrap_or(0).into()
}

/// A constraint whose arguments do not fit together has none, since it is going to be refused.
pub fn of<'a>(constraints: impl Iterator<Item = &'a Constraint>, program: &Program) -> Vec<Law> {
    let mut laws = Laws { program, laws: Vec::new(), guard: 1.into() };
    for constraint in constraints {
        let arguments = program.slice(constraint.arguments);
        let flag = arguments.last().filter(|_| constraint.reification != Reification::None);
        laws.guard = flag.and_then(|&flag| view_of(flag)).unwrap_or(1.into());
        match constraint.predicate {
            Predicate::Global(global) => laws.global(global, arguments),
            Predicate::Member => laws.member(arguments),
            _ => guarded(constraint, program).into_iter().for_each(|rule| laws.test(rule)),
        }
    }
    laws.laws
}

struct Laws<'a> {
    program: &'a Program<'a>,
    laws: Vec<Law>,
    /// That of the constraint in hand.
    guard: IntVar,
}

impl Laws<'_> {
    fn views(&self, arguments: &[Value]) -> Vec<IntVar> {
        let values = arguments.iter().flat_map(|argument| self.program.elements_of(argument));
        values.filter_map(|&value| view_of(value)).collect()
    }

    fn at_most(&mut self, low: IntVar, high: IntVar) {
        let row = Row::new([(1, low), (-1, high)], Comparison::AtMost, 0);
        self.laws.extend(row.map(|row| Law::Row { guard: self.guard, is_exact: false, row }));
    }

    fn test(&mut self, GuardedRule { is_exact, test, .. }: GuardedRule) {
        let count = |literals: Vec<Fact>, comparison, least: usize| {
            let term = |literal: Fact| match (literal.id, literal.admits(0)) {
                (VarId::ZERO, holds) => (-1, i64::from(holds).into()),
                (id, false) => (-1, id.into()),
                (id, true) => (-1, 1 - IntVar::from(id)),
            };
            Row::new(literals.into_iter().map(term), comparison, -(least as i128))
        };
        let row = match test {
            Test::Linear(row) => Some(row),
            Test::Any(literals) => count(literals, Comparison::AtMost, 1),
            Test::All(literals) => count(literals.clone(), Comparison::AtMost, literals.len()),
            Test::Odd(literals) if literals.len() <= 2 => count(literals, Comparison::Equal, 1),
            Test::Odd(_) | Test::Member(..) => None,
        };
        self.laws.extend(row.map(|row| Law::Row { guard: self.guard, is_exact, row }));
    }

    fn member(&mut self, arguments: &[Value]) {
        let (views, set) = (self.views(&arguments[..1]), self.program.set(arguments[1]));
        let (low, high) = set.values.bounds().unwrap_or((1, 0));
        if !set.is_open[0] {
            self.at_most(low.into(), views[0]);
        }
        if !set.is_open[1] {
            self.at_most(views[0], high.into());
        }
        self.laws.push(Law::Compared { views, sizes: Vec::new(), reach: reach(set) });
    }

    fn global(&mut self, global: Global, arguments: &[Value]) {
        let views = self.views(arguments);
        match (global, &views[..]) {
            (Global::Times | Global::Div | Global::Mod | Global::Pow, &[x, y, z]) => {
                self.laws.push(Law::Function(global, [x, y, z]));
            }
            (Global::Abs, &[x, magnitude]) => {
                self.at_most(0.into(), magnitude);
                self.extremum(1, vec![magnitude, x, -x]);
            }
            (Global::Min, &[x, y, z]) => self.extremum(-1, vec![z, x, y]),
            (Global::Max, &[x, y, z]) => self.extremum(1, vec![z, x, y]),
            (Global::ArrayMin, _) => self.extremum(-1, views),
            (Global::ArrayMax, _) => self.extremum(1, views),
            (Global::Element, &[index, ref array @ .., result]) => {
                self.at_most(1.into(), index);
                self.at_most(index, (array.len() as i64).into());
                self.laws.push(Law::Among([&[result], array].concat()));
            }
            _ => self.compared(global, arguments, views),
        }
    }

    /// The first view is the largest of the others, once all are multiplied by `sign`.
    fn extremum(&mut self, sign: i64, views: Vec<IntVar>) {
        views[1..].iter().for_each(|&view| self.at_most(view * sign, views[0] * sign));
        self.laws.push(Law::Among(views));
    }

    fn compared(&mut self, global: Global, arguments: &[Value], views: Vec<IntVar>) {
        // The arguments that are added to others, and those that are counts, positions or listed.
        let (sizes, limited): (&[usize], &[usize]) = match global {
            Global::Cumulative => (&[1, 2], &[]),
            Global::OptionalCumulative => (&[1, 3], &[]),
            Global::Disjunctive
            | Global::StrictDisjunctive
            | Global::OptionalDisjunctive
            | Global::OptionalStrictDisjunctive => (&[1], &[]),
            Global::NoOverlap | Global::StrictNoOverlap => (&[2, 3], &[]),
            Global::BinPacking | Global::Inverse => (&[], &[0, 2]),
            Global::Circuit | Global::Subcircuit | Global::Regular | Global::Table => (&[], &[0]),
            Global::Count | Global::Cardinality => (&[], &[2]),
            Global::DistinctCount => (&[], &[1]),
            _ => (&[], &[]),
        };
        let [sizes, limited] = [sizes, limited]
            .map(|positions| positions.iter().map(|&at| arguments[at]).collect::<Vec<_>>())
            .map(|arguments| self.views(&arguments));
        let sets = arguments.iter().filter(|value| matches!(value, Value::Set(_)));
        let constants = views.iter().filter_map(|view| Some(view.constant()?.abs().into()));
        let constants = constants.chain(sets.map(|&set| reach(self.program.set(set))));
        let reach = if global == Global::BinPacking {
            constants.sum()
        } else {
            constants.fold(0, i128::max)
        };
        let reach = reach + views.len() as i128;
        if let Ok(most) = i64::try_from(reach) {
            for view in limited {
                [view, -view].into_iter().for_each(|view| self.at_most(view, most.into()));
            }
        }
        let views = views.into_iter().filter(|view| view.constant().is_none()).collect();
        self.laws.push(Law::Compared { views, sizes, reach });
    }
}
