//! Simplifies a test together with its guard.

use super::rows;
use super::variables::Variables;
use crate::constraints::{GuardedRule, Rule, Test};
use crate::fact::{Fact, Relation};
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// Moves what it can of the rule into `variables`, and adds what is left of it to `rules`.
pub(super) fn simplify(rule: GuardedRule, variables: &mut Variables, rules: &mut Vec<Rule>) {
    let GuardedRule { guard, is_exact, test } = match variables.literal(rule.guard) {
        Fact::FALSE if rule.is_exact => GuardedRule::always(!rule.test),
        Fact::FALSE => return,
        Fact::TRUE => GuardedRule::always(rule.test),
        guard => GuardedRule { guard, ..rule },
    };
    let is_always = guard == Fact::TRUE;
    match reduce(test, variables) {
        Test::All(literals) if !is_exact => {
            literals.into_iter().for_each(|each| clause(vec![each], guard, variables, rules));
        }
        Test::Any(literals) if !is_exact => clause(literals, guard, variables, rules),
        all @ Test::All(_) => disjunction(!guard, !all, variables, rules),
        any @ Test::Any(_) => disjunction(guard, any, variables, rules),
        Test::Odd(mut literals) if is_exact => {
            literals.push(!guard);
            simplify(GuardedRule::always(Test::Odd(literals)), variables, rules);
        }
        Test::Odd(literals) if is_always && literals.len() == 2 => {
            unify(literals[0], !literals[1], variables, rules);
        }
        Test::Member(root, set) if is_always => variables.restrict(root, &set),
        Test::Linear(row) if is_always && rows::enforce(&row, variables) => {}
        test => rules.push(GuardedRule { guard, is_exact, test }.into()),
    }
}

/// The simplest test that means the same, over roots. One of a single literal is [`Test::Any`].
pub(super) fn reduce(test: Test, variables: &mut Variables) -> Test {
    match test {
        Test::Linear(row) => match rows::reduce(row, variables) {
            linear @ Test::Linear(_) => linear,
            simpler => reduce(simpler, variables),
        },
        Test::Member(id, set) => reduce_member(id, &set, variables),
        Test::Any(literals) => reduce_any(literals, variables),
        all @ Test::All(_) => !reduce(!all, variables),
        Test::Odd(literals) => reduce_odd(literals, variables),
    }
}

/// Turns a test for membership into a single literal, if one can say the same. That is cheaper to
/// post, but the passes expect the other form.
pub(super) fn shorten(test: &mut Test, variables: &Variables) {
    if let Test::Member(root, set) = test
        && let Some(fact) = variables.membership(*root, set)
    {
        *test = Test::Any(vec![fact]);
    }
}

/// Of a fact and its opposite, exactly one is positive. For a Boolean, it says that that is true.
pub(super) fn is_positive(literal: Fact) -> bool {
    matches!(literal.relation, Relation::Equal | Relation::AtLeast)
}

/// A key that sorts each literal next to its opposite.
fn order(&literal: &Fact) -> (VarId, Relation, i64, bool) {
    let positive = if is_positive(literal) { literal } else { !literal };
    (literal.id, positive.relation, positive.value, is_positive(literal))
}

fn reduce_member(id: VarId, set: &Ranges, variables: &mut Variables) -> Test {
    let view = variables.resolve(id.into());
    let domain = variables.domain(view.id);
    let inside = domain.intersection(&set.preimage(view.scale, view.offset));
    match inside.value() {
        _ if inside.is_empty() || inside == *domain => Test::constant(!inside.is_empty()),
        Some(value) if variables.is_boolean(view.id) => {
            Test::Any(vec![variables.literal(Fact::equal(view.id, value))])
        }
        _ => Test::Member(view.id, inside),
    }
}

fn reduce_any(mut literals: Vec<Fact>, variables: &mut Variables) -> Test {
    literals.iter_mut().for_each(|literal| *literal = variables.literal(*literal));
    literals.retain(|&literal| literal != Fact::FALSE);
    literals.sort_unstable_by_key(order);
    literals.dedup();
    let has_opposites = literals.windows(2).any(|pair| pair[0] == !pair[1]);
    if has_opposites || literals.first() == Some(&Fact::TRUE) {
        Test::constant(true)
    } else {
        Test::Any(literals)
    }
}

fn reduce_odd(mut literals: Vec<Fact>, variables: &mut Variables) -> Test {
    // A negation flips the parity, as does a literal that is true.
    let mut is_flipped = false;
    literals.retain_mut(|literal| {
        *literal = variables.literal(*literal);
        if !is_positive(*literal) {
            (*literal, is_flipped) = (!*literal, !is_flipped);
        }
        is_flipped ^= *literal == Fact::TRUE;
        *literal != Fact::TRUE
    });
    literals.sort_unstable_by_key(order);
    let runs = literals.chunk_by(Fact::eq).filter(|run| run.len() % 2 == 1);
    let mut literals: Vec<_> = runs.map(|run| run[0]).collect();
    match literals.first_mut() {
        None => return Test::constant(is_flipped),
        Some(first) if is_flipped => *first = !*first,
        Some(_) => {}
    }
    if literals.len() == 1 { Test::Any(literals) } else { Test::Odd(literals) }
}

/// Requires one of `literals` if the guard is true.
fn clause(mut literals: Vec<Fact>, guard: Fact, variables: &mut Variables, rules: &mut Vec<Rule>) {
    if guard != Fact::TRUE {
        literals.push(!guard);
        return simplify(GuardedRule::always(Test::Any(literals)), variables, rules);
    }
    match literals[..] {
        [] => variables.contradict(),
        [only] => variables.enforce(only),
        _ => rules.push(GuardedRule::always(Test::Any(literals)).into()),
    }
}

/// Ties `result` to a disjunction.
fn disjunction(result: Fact, any: Test, variables: &mut Variables, rules: &mut Vec<Rule>) {
    match &any {
        Test::Any(literals) if literals.is_empty() => variables.enforce(!result),
        Test::Any(literals) if literals.len() == 1 => unify(result, literals[0], variables, rules),
        _ => rules.push(GuardedRule::exactly(result, any).into()),
    }
}

/// Makes two literals one. If they cannot share a variable, it adds a rule that they agree.
pub(super) fn unify(first: Fact, second: Fact, variables: &mut Variables, rules: &mut Vec<Rule>) {
    let (first, second) = (variables.literal(first), variables.literal(second));
    let (older, newer) = if first.id < second.id { (first, second) } else { (second, first) };
    match older {
        Fact::TRUE => variables.enforce(newer),
        Fact::FALSE => variables.enforce(!newer),
        _ if older == newer => {}
        _ if older == !newer => variables.contradict(),
        _ => {
            let view = IntVar::from(older.id);
            let view = if is_positive(older) == is_positive(newer) { view } else { 1 - view };
            let are_booleans = variables.is_boolean(older.id) && variables.is_boolean(newer.id);
            if !(are_booleans && variables.define(newer.id, view)) {
                rules.push(GuardedRule::always(Test::Odd(vec![older, !newer])).into());
            }
        }
    }
}
