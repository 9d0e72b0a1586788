//! Seeded random programs against brute force: no simplification may lose or invent a solution.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::predicates::{OTHERS, Predicate, TESTS};
use crate::{COMPLETE, UNSATISFIABLE, run, solve, split};

#[derive(Clone, Copy)]
enum Operand {
    Int(i64),
    Bool(bool),
    Variable(usize),
}

struct Variable {
    values: Vec<i64>,
    is_boolean: bool,
    is_output: bool,
}

struct Constraint {
    predicate: &'static Predicate,
    suffix: &'static str,
    /// Each with its letter from the predicate's types.
    arguments: Vec<(char, Vec<Operand>)>,
    wants_domain: bool,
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
struct Program {
    variables: Vec<Variable>,
    constraints: Vec<Constraint>,
    /// A solution that most constraints are made to keep, or few programs would have any.
    planted: Vec<i64>,
    state: u64,
    /// Whether some numbers are near 2^31 or 2^63.
    is_wide: bool,
}

impl Program {
    fn new(seed: u64, is_wide: bool) -> Self {
        let mut program = Self { state: seed, is_wide, ..Self::default() };
        for id in 0..6 {
            let values = (0..2 + program.below(4)).map(|_| program.number()).collect();
            let is_output = id == 0 || program.below(4) > 0;
            program.variable((id < 4).then_some(values), is_output);
        }
        program
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.state >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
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
    fn variable(&mut self, values: Option<BTreeSet<i64>>, is_output: bool) -> Operand {
        let is_boolean = values.is_none();
        let values = values.map_or(vec![0, 1], Vec::from_iter);
        let planted = self.pick(&values);
        self.planted.push(planted);
        self.variables.push(Variable { values, is_boolean, is_output });
        Operand::Variable(self.variables.len() - 1)
    }

    fn operand(&mut self, letter: char) -> Operand {
        match (letter, self.below(8)) {
            ('i' | 's', _) | ('v', 0) => Operand::Int(self.number()),
            ('n', _) => Operand::Int(self.pick(&[0, 1, 2])),
            ('t', _) | ('b', 0) => Operand::Bool(self.pick(&[false, true])),
            ('b', _) => Operand::Variable(self.pick(&[4, 5])),
            _ => Operand::Variable(self.below(4)),
        }
    }

    fn call(&mut self, predicate: &'static Predicate, suffix: &'static str) -> Constraint {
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
    fn add(&mut self, make: impl Fn(&mut Self) -> Constraint) {
        let mut constraint = make(self);
        for _ in 0..30 {
            if constraint.holds(&self.planted) == Some(false) {
                constraint = make(self);
            }
        }
        self.constraints.push(constraint);
    }

    /// Makes the last variable whatever `constraint` says that it is.
    fn define_last(&mut self, constraint: Constraint) {
        let last = self.variables.len() - 1;
        for value in self.variables[last].values.clone() {
            if constraint.holds(&self.planted) == Some(false) {
                self.planted[last] = value;
            }
        }
        self.constraints.push(constraint);
    }

    /// Replaces some of a constraint's Booleans with hidden ones, each named after a further test.
    fn nest(&mut self, constraint: &mut Constraint, depth: usize) {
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

    fn name(&mut self, mut test: Constraint) -> Operand {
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
    fn check(mut self) {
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

fn named(name: &str) -> &'static Predicate {
    TESTS.iter().chain(OTHERS).find(|predicate| predicate.name == name).unwrap()
}

/// The seeds to try. `CSP_TEST_ROUNDS` multiplies their number.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CSP_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Each seed starts with another predicate and form, so that all are met.
fn flat(seed: u64, is_wide: bool) -> Program {
    let reified = TESTS.iter().flat_map(|test| ["", "_reif", "_imp"].map(|suffix| (test, suffix)));
    let forms: Vec<_> = reified.chain(OTHERS.iter().map(|other| (other, ""))).collect();
    let mut program = Program::new(seed, is_wide);
    let mut form = forms[seed as usize % forms.len()];
    for _ in 0..1 + program.below(4) {
        program.add(|program| program.call(form.0, form.1));
        form = program.pick(&forms);
    }
    program
}

#[test]
fn every_predicate_in_every_form() {
    seeds(200).for_each(|seed| flat(seed, false).check());
}

#[test]
fn values_near_the_limits_are_exact_or_refused() {
    seeds(100).for_each(|seed| flat(seed, true).check());
}

#[test]
fn nested_tests_named_by_hidden_booleans() {
    for seed in seeds(100) {
        let mut program = Program::new(seed, false);
        for _ in 0..2 {
            let name =
                program.pick(&["bool_or", "bool_le", "bool_clause", "bool_eq", "bool_lin_le"]);
            let mut constraint = program.call(named(name), "");
            program.nest(&mut constraint, 2);
            program.constraints.push(constraint);
        }
        program.check();
    }
}

#[test]
fn sums_of_tests_for_one_value() {
    for seed in seeds(40) {
        let mut program = Program::new(seed, false);
        let (value, weight) = (Operand::Int(program.pick(&[0, 1])), program.pick(&[-2, 1]));
        let (mut weights, mut tests) = (Vec::new(), Vec::new());
        for id in 0..4 {
            program.variables[id].values.extend([0, 1, 5]);
            program.variables[id].values.sort_unstable();
            program.variables[id].values.dedup();
            let (name, sign) = program.pick(&[("int_eq", 1), ("int_ne", -1)]);
            let mut test = program.call(named(name), "");
            test.arguments = vec![('v', vec![Operand::Variable(id)]), ('v', vec![value])];
            tests.push(program.name(test));
            weights.push(Operand::Int(sign * weight));
        }
        program.add(|program| {
            let name = program.pick(&["bool_lin_eq", "bool_lin_le", "bool_lin_ne"]);
            let mut sum = program.call(named(name), "");
            (sum.arguments[0].1, sum.arguments[1].1) = (weights.clone(), tests.clone());
            sum
        });
        program.check();
    }
}

#[test]
fn lookups_in_a_matrix() {
    for seed in seeds(30) {
        let mut program = Program::new(seed, false);
        let index = program.variable(Some((-2..9).collect()), seed % 3 == 0);
        let mut flatten = program.call(named("int_lin_eq"), "");
        flatten.wants_domain = true;
        flatten.arguments[0].1 = [2, 1, -1].map(Operand::Int).into();
        flatten.arguments[1].1 = vec![Operand::Variable(0), Operand::Variable(1), index];
        program.define_last(flatten);
        program.add(|program| {
            let mut lookup = program.call(named("array_int_element"), "");
            lookup.arguments[0].1 = vec![index];
            lookup.arguments[1].1 = (0..8).map(|_| program.operand('i')).collect();
            lookup
        });
        program.check();
    }
}
