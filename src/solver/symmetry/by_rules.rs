//! Proves a symmetry by extending it to an automorphism of the [drawing](Drawing) of the rules.
//!
//! A variable that is not listed stays in place, unless a rule computes it.

use crate::automorphisms::{Allowance, Finder, Permutation, Spent};
use crate::search::{Drawing, Freedom, Group, Stopped};
use crate::solver::Query;

/// Some tenths of a second.
const MOST_STEPS: u64 = 1 << 27;

pub(super) fn drop_proved(
    query: &Query,
    group: &Group,
    generators: &mut Vec<Permutation>,
) -> Result<(), Stopped> {
    let Some(possible) = super::possible_values(query)? else { return Ok(()) };
    let (statement, shown) = (&*query.statement, query.options.projection.as_deref());
    let mut freedoms = vec![Freedom::Pinned; possible.len()];
    group.vars.iter().for_each(|id| freedoms[id.index()] = Freedom::Listed { is_shown: true });
    let mut follows_from_listed = true;
    for (id, rule) in statement.derivation(&group.vars) {
        follows_from_listed &= rule.is_some();
        let is_shown =
            !follows_from_listed && shown.is_none_or(|shown| shown.binary_search(&id).is_ok());
        freedoms[id.index()] = rule.map_or(Freedom::Pinned, |_| Freedom::Reversible { is_shown });
    }
    let mut prove = |allowance: &mut Allowance| -> Result<(), Spent> {
        let mut drawing = Drawing::new(&statement.domains, &freedoms, allowance)?;
        drawing.require(&mut statement.rules.iter().map(|required| &required.rule), &possible)?;
        let graph = drawing.finish()?;
        let mut finder = Finder::new(&graph, allowance)?;
        for at in (0..generators.len()).rev() {
            if finder.find(&Vec::from_iter((0..).zip(generators[at].iter().copied())))?.is_some() {
                generators.remove(at);
            }
        }
        Ok(())
    };
    let mut allowance = Allowance::new(MOST_STEPS, query.stop());
    let proved = prove(&mut allowance);
    allowance.unless_stopped(proved).map(drop)
}

#[cfg(test)]
mod tests {
    use super::{Group, drop_proved};
    use crate::*;

    fn is_proved(model: &Model) -> bool {
        let query = model.solver().unwrap().query().unwrap();
        let group = Group::new(&query.statement).unwrap().unwrap();
        let mut unproved = group.generators.clone();
        drop_proved(&query, &group, &mut unproved).unwrap();
        unproved.is_empty()
    }

    fn ring(length: usize, values: i64) -> (Model, Vec<IntVar>) {
        let mut model = Model::new();
        let x = model.ints(length, 0..values);
        model.symmetry(&x, move |at, value| ((at + 1) % length, value));
        (model, x)
    }

    #[test]
    fn rules_that_map_to_rules_prove_a_symmetry() {
        type Rules = fn(&mut Model, &[IntVar]);
        let rings: [Rules; 6] = [
            |model, x| model.require(x[0].differs_from(x[1]) | (x[1] + x[2]).at_most(3)),
            |model, x| model.require((x[0] * x[1] - x[2].max(x[0])).at_most(2)),
            |model, x| model.require((x[0] - x[1]).abs().at_most(1) ^ x[2].within([0, 2])),
            |model, x| model.require(ternary(&x[0], &x[1], &x[2], |a, b, c| a + b * c != 4)),
            |model, x| model.require(x[2].is(1).iff(binary(&x[0], &x[1], |a, b| a < b))),
            |model, x| {
                model
                    .require(count_of(x, 0).at_least(1) | all_different([x[0] - x[1], x[2].into()]))
            },
        ];
        for (number, rules) in rings.into_iter().enumerate() {
            let (mut model, x) = ring(6, 4);
            (0..6).for_each(|at| rules(&mut model, &[0, 1, 2].map(|step| x[(at + step) % 6])));
            assert!(is_proved(&model), "ring {number}");
        }

        let (mut model, x) = ring(6, 4);
        model.symmetry(&x, |at, colour| (at, [1, 0, 2, 3][colour as usize]));
        (0..6).for_each(|at| model.require(x[at].differs_from(x[(at + 1) % 6])));
        model.require(sum(x.iter().map(|x| x.is(3))).at_most(2));
        assert!(is_proved(&model), "colours");

        let mut model = Model::new();
        let rows = model.ints(8, 0..8);
        for slope in [0, 1, -1] {
            model.require(all_different(rows.iter().zip(0..).map(|(&q, row)| q + slope * row)));
        }
        let spare = model.ints(40, 0..3);
        model.require(sum(&spare).at_most(50));
        model.symmetry(&rows, |row, column| (column as usize, row as i64));
        model.symmetry(&rows, |row, column| (row, 7 - column));
        assert!(is_proved(&model), "queens");
    }
}
