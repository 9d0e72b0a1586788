//! Simplifies a test together with its guard.

use super::linear;
use super::rule::{Guard, Linear, Relation, Rule, Test};
use super::variables::{Variables, View};
use crate::flatzinc::program::VariableId;
use crate::flatzinc::set::Set;

/// Moves what it can of the rule into `variables`, and adds what is left of it to `rules`.
pub fn simplify(
    mut guard: Guard,
    mut test: Test,
    variables: &mut Variables,
    rules: &mut Vec<Rule>,
) {
    guard.literal = variables.resolve(guard.literal);
    match guard.literal.value() {
        Some(0) if guard.is_exact => (guard, test) = (Guard::ALWAYS, test.not()),
        Some(0) => return,
        Some(_) => guard = Guard::ALWAYS,
        None => {}
    }
    let Guard { literal, is_exact } = guard;
    let left = match reduce(test, variables) {
        Test::All(literals) if !is_exact => {
            return literals
                .into_iter()
                .for_each(|each| clause(vec![each], literal, variables, rules));
        }
        Test::Any(literals) if !is_exact => return clause(literals, literal, variables, rules),
        Test::All(literals) => {
            return disjunction(literal.not(), Test::All(literals).not(), variables, rules);
        }
        any @ Test::Any(_) => return disjunction(literal, any, variables, rules),
        Test::Odd(literals) if is_exact => {
            let parity = Test::Odd([literals, vec![literal.not()]].concat());
            return simplify(Guard::ALWAYS, parity, variables, rules);
        }
        Test::Odd(literals) if guard.is_always() && literals.len() == 2 => {
            return unify(literals[0], literals[1].not(), variables, rules);
        }
        Test::Member(root, set) if guard.is_always() => {
            return variables.restrict(View::of(root), &set);
        }
        Test::Linear(linear) if guard.is_always() && linear::enforce(&linear, variables) => return,
        test => test,
    };
    rules.push(Rule::Guarded(guard, left));
}

/// The simplest test that means the same, over roots. One of a single literal is [`Test::Any`].
pub fn reduce(test: Test, variables: &mut Variables) -> Test {
    match test {
        Test::Linear(linear) => match linear::reduce(linear, variables) {
            linear @ Test::Linear(_) => linear,
            simpler => reduce(simpler, variables),
        },
        Test::Member(variable, set) => reduce_member(variable, &set, variables),
        Test::Any(literals) => reduce_any(literals, variables),
        all @ Test::All(_) => reduce(all.not(), variables).not(),
        Test::Odd(literals) => reduce_odd(literals, variables),
    }
}

fn reduce_member(variable: VariableId, set: &Set, variables: &mut Variables) -> Test {
    let view = variables.resolve(View::of(variable));
    let Some(root) = view.variable() else { return Test::constant(set.contains(view.offset)) };
    let domain = variables.domain(root);
    let inside = domain.intersection(&set.preimage(view.scale, view.offset));
    match inside.value() {
        _ if inside.is_empty() || inside == *domain => Test::constant(!inside.is_empty()),
        Some(0) if variables.is_boolean(root) => Test::Any(vec![View::of(root).not()]),
        Some(_) if variables.is_boolean(root) => Test::Any(vec![View::of(root)]),
        _ => Test::Member(root, inside),
    }
}

fn reduce_any(mut literals: Vec<View>, variables: &mut Variables) -> Test {
    literals.iter_mut().for_each(|literal| *literal = variables.resolve(*literal));
    literals.retain(|&literal| literal != View::FALSE);
    literals.sort_unstable();
    literals.dedup();
    let has_opposites = literals.windows(2).any(|pair| pair[0] == pair[1].not());
    if has_opposites || literals.contains(&View::TRUE) {
        Test::constant(true)
    } else {
        Test::Any(literals)
    }
}

fn reduce_odd(literals: Vec<View>, variables: &mut Variables) -> Test {
    let mut literals: Vec<_> =
        literals.into_iter().map(|literal| variables.resolve(literal)).collect();
    // A negation, like the constant true, has an offset of 1 and flips the parity.
    let is_flipped = literals.iter().filter(|literal| literal.offset == 1).count() % 2 == 1;
    literals.retain(|literal| literal.value().is_none());
    literals.sort_unstable();
    let runs = literals.chunk_by(|a, b| a.variable == b.variable).filter(|run| run.len() % 2 == 1);
    let mut literals: Vec<_> = runs.map(|run| View::of(run[0].variable)).collect();
    match literals.first_mut() {
        None => return Test::constant(is_flipped),
        Some(first) if is_flipped => *first = first.not(),
        Some(_) => {}
    }
    if literals.len() == 1 { Test::Any(literals) } else { Test::Odd(literals) }
}

/// Requires one of `literals` if `condition` is true.
fn clause(
    mut literals: Vec<View>,
    condition: View,
    variables: &mut Variables,
    rules: &mut Vec<Rule>,
) {
    if condition != View::TRUE {
        literals.push(condition.not());
        return simplify(Guard::ALWAYS, Test::Any(literals), variables, rules);
    }
    match literals[..] {
        [] => variables.contradict(),
        [only] => variables.fix(only, true),
        _ => rules.push(Rule::always(Test::Any(literals))),
    }
}

/// Ties `result` to a disjunction.
fn disjunction(result: View, any: Test, variables: &mut Variables, rules: &mut Vec<Rule>) {
    match &any {
        Test::Any(literals) if literals.is_empty() => variables.fix(result, false),
        Test::Any(literals) if literals.len() == 1 => unify(result, literals[0], variables, rules),
        _ => rules.push(Rule::Guarded(Guard::exactly(result), any)),
    }
}

/// Makes two literals one.
pub fn unify(first: View, second: View, variables: &mut Variables, rules: &mut Vec<Rule>) {
    let (first, second) = (variables.resolve(first), variables.resolve(second));
    let (older, newer) =
        if first.variable < second.variable { (first, second) } else { (second, first) };
    match (older.value(), newer.value()) {
        (Some(value), _) => variables.fix(newer, value == 1),
        (_, Some(value)) => variables.fix(older, value == 1),
        _ if older == newer => {}
        _ if older == newer.not() => variables.contradict(),
        _ => {
            if !variables.define(newer.variable, if newer.scale > 0 { older } else { older.not() })
            {
                let equation = Linear::new([(1, older), (-1, newer)], Relation::Equal, 0);
                rules.extend(equation.map(Test::Linear).map(Rule::always));
            }
        }
    }
}
