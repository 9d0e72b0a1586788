//! A declared symmetry never changes a count, whether it is true, false or beyond proof.

use std::collections::BTreeSet;

use csp::*;

use super::Dice;

fn count(model: &Model) -> Result<u128, Error> {
    Ok(model.solver()?.count()?.exact().unwrap())
}

fn plain_count(model: &Model) -> u128 {
    model.solver().unwrap().symmetry(false).count().unwrap().exact().unwrap()
}

fn ring(length: usize, values: i64) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let x = model.ints(length, 0..values);
    model.symmetry(&x, move |at, value| ((at + 1) % length, value));
    (model, x)
}

#[test]
fn a_rule_that_the_first_solutions_hide_refutes_a_symmetry() {
    let (mut model, x) = ring(8, 4);
    model.require(sum(&x).at_most(12));
    assert_eq!(count(&model), Ok(plain_count(&model)));
    model.require(sum(&x[..3]).at_most(5));
    let error = count(&model).unwrap_err().to_string();
    assert!(
        error.starts_with("invalid symmetry: symmetry 1 maps a solution with x1 = "),
        "{error}"
    );
}

#[test]
fn a_variable_that_is_left_out_refutes_a_symmetry() {
    let (mut model, x) = ring(5, 3);
    let slack = model.int(0..3);
    model.require(sum(&x).at_most(6) & slack.at_most(x[0]));
    let error = count(&model).unwrap_err().to_string();
    assert!(error.ends_with("list those that it affects"), "{error}");
}

#[test]
fn a_symmetry_that_few_solutions_break_is_not_used() {
    let (mut model, x) = ring(12, 4);
    model.require(sum(&x).at_most(34));
    model.require(forbidden_table(&x, [[3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 1, 2]]));
    assert_eq!(count(&model), Ok(4_u128.pow(12) - 14));
}

/// Rules around a ring, of which one may differ, against a listing.
#[test]
fn near_symmetries_keep_counts_and_classes_or_are_refuted() {
    let (mut refuted, mut used) = (0, 0);
    for seed in 0..200 {
        let (mut dice, (mut model, x)) = (Dice(seed), ring(4, 3));
        let (shared, helpers) =
            (model.int(0..2), model.ints(if seed % 5 == 0 { 4 } else { 0 }, 0..2));
        for _ in 0..=dice.below(2) {
            let (kind, number, odd_one) = (dice.below(9), dice.below(3), dice.below(12) as usize);
            for at in 0..4 {
                let [a, b, c] = [0, 1, 2].map(|step| x[(at + step) % 4]);
                let n = number + i64::from(at == odd_one);
                let helper = helpers.get(at).copied().unwrap_or(shared);
                model.require(match kind {
                    0 => (a + 2 * b - c).at_most(n + 2),
                    1 => (a * b).differs_from(c + n),
                    2 => (a - b).abs().at_most(n) | c.is(n),
                    3 => ternary(&a, &b, &c, move |a, b, c| (a + b * c) % 4 != n).into(),
                    4 => (a + b).differs_from(n + helper),
                    5 => a.is(n).iff(binary(&b, &c, |b, c| b < c)),
                    6 => count_of([a, b, c], n).at_most(1 + helper),
                    7 => !all_different([a, b, c + n]),
                    _ => lookup([a, b, c], helper + 1).differs_from(n),
                });
            }
        }
        let all: Vec<_> =
            model.solver().unwrap().solutions().map(|found| found.values(&x)).collect();
        let turned = |values: &Vec<i64>, by: usize| [&values[by..], &values[..by]].concat();
        let weight = |values: &Vec<i64>| all.iter().filter(|&other| other == values).count();
        let kinds: BTreeSet<_> = all.iter().cloned().collect();
        let is_symmetry = kinds.iter().all(|values| weight(values) == weight(&turned(values, 1)));
        match count(&model) {
            Ok(count) => assert_eq!(count, all.len() as u128, "seed {seed}"),
            Err(error) => assert!(!is_symmetry, "seed {seed}: {error}"),
        }
        let mut solver = model.solver().unwrap();
        let classes = solver.project(&x).unwrap().up_to_symmetry(true).unwrap().count();
        let least = |values| (0..4).map(|by| turned(values, by)).min();
        if kinds.iter().all(|values| kinds.contains(&turned(values, 1))) {
            let expected = kinds.iter().map(least).collect::<BTreeSet<_>>().len();
            assert_eq!(classes.unwrap().exact(), Some(expected as u128), "seed {seed}");
            used += 1;
        } else {
            assert!(matches!(classes, Err(Error::InvalidSymmetry(_))), "seed {seed}");
            refuted += 1;
        }
    }
    assert!(refuted > 30 && used > 30, "{refuted} refuted, {used} used");
}
