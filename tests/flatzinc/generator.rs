//! Makes random programs, and checks the solver's answers to them against brute force.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::predicates::{Predicate, TESTS};
use super::{COMPLETE, UNSATISFIABLE, run, solve, split};

#[derive(Clone, Copy)]
pub enum Operand {
    Int(i64),
    Bool(bool),
    Variable(usize),
}

pub struct Variable {
    pub values: Vec<i64>,
    is_boolean: bool,
    is_output: bool,
}

pub struct Constraint {
    predicate: &'static Predicate,
    suffix: &'static str,
    /// Each with its letter from the predicate's types.
    pub arguments: Vec<(char, Vec<Operand>)>,
    pub wants_domain: bool,
}

impl Constraint {
    /// `None` while some argument is beyond `values`.
    fn holds(&self, values: &[i64]) -> Option<bool> {
        let value = |operand: &Operand| match *operand {
            Operand::Int(constant) => Some(constant.into()),
            Operand::Bool(constant) => Some(constant.into()),
            Operand::Variable(id) => values.get(id).map(|&value| value.into()),
        };
        let arguments =
            self.arguments.iter().map(|(_, operands)| operands.iter().map(value).collect());
        let arguments: Vec<Vec<i128>> = arguments.collect::<Option<_>>()?;
        let (holds, guard) = ((self.predicate.holds)(&arguments), arguments.last()? == &[1]);
        Some(match self.suffix {
            "_reif" => holds == guard,
            "_imp" => holds || !guard,
            _ => holds,
        })
    }
}

#[derive(Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    /// A solution that most constraints are made to keep, or few programs would have any.
    planted: Vec<i64>,
    state: u64,
    /// Whether some numbers are near 2^31 or 2^63.
    is_wide: bool,
}

impl Program {
    pub fn new(seed: u64, is_wide: bool) -> Self {
        let mut program = Self { state: seed, is_wide, ..Self::default() };
        for id in 0..6 {
            let values = (0..2 + program.below(4)).map(|_| program.number()).collect();
            let is_output = id == 0 || program.below(4) > 0;
            program.variable((id < 4).then_some(values), is_output);
        }
        program
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn number(&mut self) -> i64 {
        let small = self.pick(&[-3, -2, -1, -1, 0, 0, 1, 1, 1, 2, 2, 3, 4]);
        if !self.is_wide || self.below(3) > 0 {
            return small;
        }
        self.pick(&[1 << 31, 1 << 32, 1 << 61, i64::MAX - 4]) * self.pick(&[-1, 1]) + small
    }

    /// A new variable; without `values`, a Boolean.
    pub fn variable(&mut self, values: Option<BTreeSet<i64>>, is_output: bool) -> Operand {
        let is_boolean = values.is_none();
        let values = values.map_or(vec![0, 1], Vec::from_iter);
        let planted = self.pick(&values);
        self.planted.push(planted);
        self.variables.push(Variable { values, is_boolean, is_output });
        Operand::Variable(self.variables.len() - 1)
    }

    pub fn operand(&mut self, letter: char) -> Operand {
        match (letter, self.below(8)) {
            ('i' | 's', _) | ('v', 0) => Operand::Int(self.number()),
            ('n', _) => Operand::Int(self.pick(&[0, 1, 2])),
            ('t', _) | ('b', 0) => Operand::Bool(self.pick(&[false, true])),
            ('b', _) => Operand::Variable(self.pick(&[4, 5])),
            _ => Operand::Variable(self.below(4)),
        }
    }

    pub fn call(&mut self, predicate: &'static Predicate, suffix: &'static str) -> Constraint {
        let length = self.pick(&[0, 1, 2, 2, 2, 3, 3, 4]);
        let letters = predicate.types.chars().chain((!suffix.is_empty()).then_some('b'));
        let mut argument = |letter: char| {
            let length = if letter.is_uppercase() || letter == 's' { length } else { 1 };
            (letter, (0..length).map(|_| self.operand(letter.to_ascii_lowercase())).collect())
        };
        let arguments = letters.map(&mut argument).collect();
        Constraint { predicate, suffix, arguments, wants_domain: self.below(3) == 0 }
    }

    /// Adds the first of `make`'s constraints that keeps the planted solution, or else the last.
    pub fn add(&mut self, make: impl Fn(&mut Self) -> Constraint) {
        let mut constraint = make(self);
        for _ in 0..30 {
            if constraint.holds(&self.planted) == Some(false) {
                constraint = make(self);
            }
        }
        self.constraints.push(constraint);
    }

    /// Makes the last variable whatever `constraint` says that it is.
    pub fn define_last(&mut self, constraint: Constraint) {
        let last = self.variables.len() - 1;
        for value in self.variables[last].values.clone() {
            if constraint.holds(&self.planted) == Some(false) {
                self.planted[last] = value;
            }
        }
        self.constraints.push(constraint);
    }

    /// Replaces some of a constraint's Booleans with hidden ones, each named after a further test.
    pub fn nest(&mut self, constraint: &mut Constraint, depth: usize) {
        for (_, operands) in
            constraint.arguments.iter_mut().filter(|(letter, _)| "bB".contains(*letter))
        {
            for operand in operands {
                if depth > 0 && self.variables.len() < 14 && self.below(4) > 0 {
                    let test = &TESTS[self.below(TESTS.len())];
                    let mut test = self.call(test, "");
                    self.nest(&mut test, depth - 1);
                    *operand = self.name(test);
                }
            }
        }
    }

    pub fn name(&mut self, mut test: Constraint) -> Operand {
        let name = self.variable(None, false);
        test.suffix = "_reif";
        test.arguments.push(('b', vec![name]));
        self.define_last(test);
        name
    }

    fn enumerate(&self, values: &mut Vec<i64>, found: &mut Vec<Vec<i64>>) {
        if self.constraints.iter().any(|constraint| constraint.holds(values) == Some(false)) {
            return;
        }
        let Some(variable) = self.variables.get(values.len()) else {
            return found.push(values.clone());
        };
        for &value in &variable.values {
            values.push(value);
            self.enumerate(values, found);
            values.pop();
        }
    }

    fn spell(&self, operand: Operand) -> Value {
        match operand {
            Operand::Int(constant) => json!(constant),
            Operand::Bool(constant) => json!(constant),
            Operand::Variable(id) => json!(format!("x{id}")),
        }
    }

    fn outputs(&self) -> impl Iterator<Item = (usize, &Variable)> {
        self.variables.iter().enumerate().filter(|(_, variable)| variable.is_output)
    }

    fn as_text(&self, goal: &str) -> String {
        let mut text = String::new();
        for (id, variable) in self.variables.iter().enumerate() {
            let set = json!(variable.values).to_string().replace('[', "{").replace(']', "}");
            let kind = if variable.is_boolean { "bool" } else { &set };
            let note = if variable.is_output { " :: output_var" } else { "" };
            text += &format!("var {kind}: x{id}{note};\n");
        }
        for Constraint { predicate, suffix, arguments, wants_domain } in &self.constraints {
            let spell = |(letter, operands): &(char, Vec<Operand>)| {
                let items: Vec<_> =
                    operands.iter().map(|&operand| self.spell(operand).to_string()).collect();
                let items = items.join(",").replace('"', "");
                match letter {
                    's' => format!("{{{items}}}"),
                    'A'..='Z' => format!("[{items}]"),
                    _ => items,
                }
            };
            let arguments = arguments.iter().map(spell).collect::<Vec<_>>().join(", ");
            let note = if *wants_domain { " :: domain" } else { "" };
            text += &format!("constraint {}{suffix}({arguments}){note};\n", predicate.name);
        }
        text + &format!("solve {goal};\n")
    }

    /// With its members in alphabetical order, which is not the order of their use.
    fn as_json(&self) -> String {
        let variable = |(id, variable): (usize, &Variable)| {
            let domain: Vec<_> = variable.values.iter().map(|&value| [value, value]).collect();
            let kind = if variable.is_boolean { "bool" } else { "int" };
            (format!("x{id}"), json!({ "type": kind, "domain": domain }))
        };
        let argument = |(letter, operands): &(char, Vec<Operand>)| {
            let mut items = operands.iter().map(|&operand| self.spell(operand));
            match letter {
                's' => json!({ "set": items.map(|item| json!([item, item])).collect::<Value>() }),
                'A'..='Z' => items.collect(),
                _ => items.next().unwrap(),
            }
        };
        let constraint = |constraint: &Constraint| {
            let name = format!("{}{}", constraint.predicate.name, constraint.suffix);
            json!({ "id": name, "args": constraint.arguments.iter().map(argument).collect::<Value>() })
        };
        let program = json!({
            "variables": self.variables.iter().enumerate().map(variable).collect::<Value>(),
            "constraints": self.constraints.iter().map(constraint).collect::<Value>(),
            "output": self.outputs().map(|(id, _)| format!("x{id}")).collect::<Value>(),
            "solve": { "method": "satisfy" },
        });
        program.to_string()
    }

    fn printed(&self, values: &[i64]) -> String {
        let line = |(id, variable): (usize, &Variable)| match variable.is_boolean {
            true => format!("x{id} = {};\n", values[id] == 1),
            false => format!("x{id} = {};\n", values[id]),
        };
        self.outputs().map(line).collect()
    }

    /// Lists the solutions, and then reads JSON, counts or optimises, by turns.
    pub fn check(mut self) {
        let mut solutions = Vec::new();
        self.enumerate(&mut Vec::new(), &mut solutions);
        let expected: BTreeSet<_> = solutions.iter().map(|values| self.printed(values)).collect();
        let ending = if expected.is_empty() { UNSATISFIABLE } else { COMPLETE };
        let text = self.as_text("satisfy");
        let check_listing = |output: &str| {
            let (mut found, found_ending) = split(output);
            found.sort_unstable();
            assert_eq!(
                (found, found_ending),
                (expected.iter().map(|s| &**s).collect(), ending),
                "{text}"
            );
        };
        let listing = run(&["-a", "-t", "20000"], &text);
        if self.is_wide && listing.code == Some(2) && listing.err.contains("too large") {
            return;
        }
        assert_eq!(listing.err, "", "{text}");
        check_listing(&listing.out);
        match self.below(4) {
            0 => check_listing(&solve(&["-a"], self.as_json())),
            1 => assert_eq!(solve(&["--count"], &text), format!("{}\n", expected.len()), "{text}"),
            2 => {
                let search =
                    ":: int_search([x3, x2, x1], first_fail, indomain_split, complete) satisfy";
                check_listing(&solve(&["-n", "100000"], self.as_text(search)));
            }
            _ => {
                let output = solve(&[], self.as_text("maximize x1"));
                let best = solutions.iter().map(|values| values[1]).max();
                let optima = solutions.iter().filter(|values| Some(values[1]) == best);
                let optima: Vec<_> = optima.map(|values| self.printed(values)).collect();
                let (found, found_ending) = split(&output);
                assert_eq!((found.len(), found_ending), (optima.len().min(1), ending), "{text}");
                assert!(found.iter().all(|&found| optima.contains(&found.into())), "{text}");
            }
        }
    }
}
