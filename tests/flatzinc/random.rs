//! Seeded random programs against brute force: no simplification may lose or invent a solution.

use super::generator::{Operand, Program};
use super::predicates::{OTHERS, Predicate, TESTS};

fn named(name: &str) -> &'static Predicate {
    TESTS.iter().chain(OTHERS).find(|predicate| predicate.name == name).unwrap()
}

/// The seeds to try. `CSP_TEST_ROUNDS` multiplies their number.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CSP_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

/// Each seed starts with another predicate and form, so that all are met.
fn flat(seed: u64, is_wide: bool) -> Program {
    let globals = OTHERS.iter().filter(|other| other.name.starts_with("csp_"));
    let conditional = globals.flat_map(|global| [(global, "_reif"), (global, "_imp")]);
    let reified = TESTS.iter().flat_map(|test| ["", "_reif", "_imp"].map(|suffix| (test, suffix)));
    let forms: Vec<_> =
        OTHERS.iter().map(|other| (other, "")).chain(conditional).chain(reified).collect();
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
fn globals_under_hidden_booleans() {
    for seed in seeds(30) {
        let mut program = Program::new(seed, false);
        let mut clause = program.call(named("bool_clause"), "");
        let flags = [0, 1].map(|_| program.variable(None, false));
        for flag in flags {
            let name = program.pick(&["csp_all_different", "csp_lex_less", "csp_count"]);
            let suffix = program.pick(&["_imp", "_imp", "_reif"]);
            let mut global = program.call(named(name), suffix);
            global.arguments.last_mut().unwrap().1 = vec![flag];
            program.constraints.push(global);
        }
        let other = program.pick(&[flags[1], Operand::Variable(4)]);
        let mut sides = [Vec::new(), Vec::new()];
        [flags[0], other].into_iter().for_each(|flag| sides[program.below(3) / 2].push(flag));
        [clause.arguments[0].1, clause.arguments[1].1] = sides;
        program.constraints.push(clause);
        program.check();
    }
}

#[test]
fn equations_with_a_factor_in_all_terms_but_one() {
    for seed in seeds(30) {
        let mut program = Program::new(seed, false);
        let total = program.variable(Some((-40..40).collect()), true);
        let mut equation = program.call(named("int_lin_eq"), "");
        let weights =
            [program.pick(&[6, -12]), program.pick(&[18, 9]), program.pick(&[-1, 1, 2, -5])];
        equation.arguments[0].1 = weights.map(Operand::Int).into();
        equation.arguments[1].1 = vec![Operand::Variable(0), Operand::Variable(1), total];
        program.define_last(equation);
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
fn counts_of_several_values_over_much_the_same_variables() {
    for seed in seeds(40) {
        let mut program = Program::new(seed, false);
        for _ in 0..5 {
            program.add(|program| {
                let mut count = program.call(named("csp_count"), "");
                let odd_one = program.below(12);
                let ids = (0..4).filter(|&id| id != odd_one).chain((odd_one == 4).then_some(0));
                count.arguments[0].1 = ids.map(Operand::Variable).collect();
                count.arguments[1].1 = vec![program.operand('i')];
                count
            });
        }
        program.check();
    }
}

#[test]
fn absolute_values_of_differences() {
    for seed in seeds(60) {
        let mut program = Program::new(seed, false);
        let least = program.pick(&[-12, -12, -12, 0]);
        let difference = program.variable(Some((least..=12).collect()), false);
        let mut equation = program.call(named("int_lin_eq"), "");
        equation.wants_domain = false;
        equation.arguments[0].1 = (0..3).map(|_| Operand::Int(program.pick(&[-1, 1]))).collect();
        equation.arguments[1].1 = vec![Operand::Variable(0), Operand::Variable(1), difference];
        program.define_last(equation);
        let mut absolute = program.call(named("int_abs"), "");
        absolute.arguments[0].1 = vec![difference];
        program.constraints.push(absolute);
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
