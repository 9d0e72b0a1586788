//! Rules and orders over very many variables, which work otherwise than short ones do.

use std::cmp::Reverse;

use csp::*;

use super::Dice;

/// An order as its definition has it: every variable is compared at every node.
#[derive(Clone)]
struct Scan(Vec<IntVar>, VariableOrder);

impl Brancher for Scan {
    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let open = self.0.iter().copied().filter(|&var| !node.is_fixed(var));
        let gap = |var| node.values(var).nth(1).map(|second| second - node.min(var));
        let var = match self.1 {
            VariableOrder::FirstFail => open.min_by_key(|&var| node.size(var)),
            VariableOrder::AntiFirstFail => open.min_by_key(|&var| Reverse(node.size(var))),
            VariableOrder::Smallest => open.min_by_key(|&var| node.min(var)),
            VariableOrder::Largest => open.min_by_key(|&var| Reverse(node.max(var))),
            _ => open.min_by_key(|&var| Reverse(gap(var))),
        }?;
        Some(Fact::at_most(var, node.min(var)))
    }
}

#[test]
fn a_long_order_is_followed_exactly() -> Result<(), Error> {
    use VariableOrder::*;
    for order in [FirstFail, AntiFirstFail, Smallest, Largest, Regret] {
        let [ranked, scanned] = [true, false].map(|is_ranked| {
            let (mut model, mut dice) = (Model::new(), Dice(7));
            let mut var = || model.int(-dice.below(3)..=2 + dice.below(3));
            let vars: Vec<IntVar> = (0..1100).map(|_| var()).collect();
            // Each variable has three values and two neighbours, so that no order comes to a dead end.
            for pair in vars.windows(2) {
                model.require(pair[0].differs_from(pair[1] + dice.below(2)));
            }
            if is_ranked {
                model.branch(Order::new(&vars).variable(order));
            } else {
                model.branch(Scan(vars.clone(), order));
            }
            let mut solver = model.solver().unwrap();
            let solutions = solver.threads(1).solutions().take(60);
            solutions.map(|solution| solution.values(&vars)).collect::<Vec<_>>()
        });
        assert!(ranked.len() == 60 && ranked == scanned, "{order:?}");
    }
    Ok(())
}

/// The solutions of a rule over `length` variables in `0..=2`, of which at most one is not 0.
fn count_sparse(length: usize, rule: fn(&mut Model, &[IntVar]) -> Constraint) -> Option<u128> {
    let mut model = Model::new();
    let vars = model.ints(length, 0..=2);
    model.require(count(&vars, 0, length as i64 - 1));
    let rule = rule(&mut model, &vars);
    model.require(rule);
    model.solver().unwrap().count().unwrap().exact()
}

#[test]
fn long_rules_allow_what_they_should() {
    assert_eq!(count_sparse(300, |_, vars| maximum(vars, 2)), Some(300));
    assert_eq!(count_sparse(300, |model, vars| minimum(vars, model.int(..))), Some(600));
    assert_eq!(count_sparse(300, |_, vars| sum(vars).equals(2).into()), Some(300));
    assert_eq!(count_sparse(300, |_, vars| value_precedence(0..=2, vars)), Some(299));
    assert_eq!(count_sparse(300, |model, vars| element(model.int(..), vars, 1)), Some(300));
    assert_eq!(count_sparse(40, |_, vars| sum(vars).differs_from(1).into()), Some(40));
    assert_eq!(count_sparse(40, |_, vars| all_different_except(vars, [0])), Some(80));
    assert_eq!(count_sparse(20, |_, vars| nary(vars, |values| values[3] != 1)), Some(39));
}

#[test]
fn a_large_exact_cover_is_searched_by_its_scarcest_items() -> Result<(), Error> {
    // Dominoes on a strip of two rows, and beside it three items that no pairs can cover.
    for (has_triangle, status) in [(false, Status::Satisfiable), (true, Status::Unsatisfiable)] {
        let cells = 4000;
        let mut options: Vec<[usize; 2]> = (0..cells - 2).map(|at| [at, at + 2]).collect();
        options.extend((0..cells).step_by(2).map(|at| [at, at + 1]));
        if has_triangle {
            options.extend([[cells, cells + 1], [cells + 1, cells + 2], [cells, cells + 2]]);
            // With every option of the strip twice over, the triangle's items are the scarcest.
            options.extend_from_within(..options.len() - 3);
        }
        let mut model = Model::new();
        let chosen = model.bools(options.len());
        let items = cells + 3 * usize::from(has_triangle);
        model.require(exact_cover(items, chosen.into_iter().zip(options)));
        let outcome = model.solver()?.threads(1).first()?;
        assert_eq!(outcome.status(), status);
        assert!(outcome.statistics().failures <= 2);
    }
    Ok(())
}

#[test]
fn a_hint_is_one_decision_and_changes_no_answer() -> Result<(), Error> {
    let mut model = Model::new();
    let starts = model.ints(2000, 0..10_000);
    model.require(disjunctive(starts.iter().map(|&start| (start, 3))));
    model.hint(starts.iter().zip((0..).step_by(4)));
    let outcome = model.solver()?.threads(1).first()?;
    assert_eq!(outcome.solution().map(|first| first.value(starts[10])), Some(40));
    assert!(outcome.statistics().nodes <= 3);

    for hinted in [[0, 1], [1, 1], [0, 9]] {
        let (mut model, queens) = super::queens(6);
        model.hint(queens.iter().zip(hinted.map(|column| 2 * column + 1)));
        assert_eq!(model.solver()?.count()?.exact(), Some(4));
        assert_eq!(model.solver()?.solutions().count(), 4);
    }
    Ok(())
}

#[test]
fn a_vast_permutation_takes_a_few_changes_for_each_variable() -> Result<(), Error> {
    let rules: [fn(Vec<IntVar>) -> Constraint; 3] =
        [all_different, all_different_domain, |vars| all_different_except(vars, [-1])];
    for rule in rules {
        let mut model = Model::new();
        let places = model.ints(4200, 0..4200);
        model.require(places[77].equals(5));
        model.require(rule(places.clone()));
        model.branch(Order::new(&places));
        let outcome = model.solver()?.threads(1).learning(false).first()?;
        let mut values = outcome.solution().unwrap().values(&places);
        values.sort_unstable();
        assert!(values.into_iter().eq(0..4200));
        assert!(outcome.statistics().rules.iter().all(|rule| rule.prunings < 3 * 4200));
    }
    let mut model = Model::new();
    let pigeons = model.ints(4200, 1..4200);
    model.require(all_different(pigeons));
    assert_eq!(model.solver()?.first()?.status(), Status::Unsatisfiable);
    Ok(())
}

#[test]
fn a_vast_inverse_holds() -> Result<(), Error> {
    let mut model = Model::new();
    let (forth, back) = (model.ints(4200, 0..4200), model.ints(4200, 0..4200));
    model.require(inverse(&forth, &back) & back[7].equals(30) & forth[0].above(0));
    model.branch(Order::new(&forth));
    let outcome = model.solver()?.threads(1).learning(false).first()?;
    let [forth, back] = [forth, back].map(|vars| outcome.solution().unwrap().values(&vars));
    assert!(forth[30] == 7 && forth.iter().map(|&to| back[to as usize]).eq(0..4200));
    Ok(())
}

#[test]
fn a_rule_that_a_solver_refuses_leaves_it_as_it_was() -> Result<(), Error> {
    let mut model = Model::new();
    let (vars, huge) = (model.ints(300, 0..2), model.ints(8, ..));
    let mut solver = model.solver()?;
    solver.project(&vars)?;
    let overflowing =
        || weighted_sum(huge.iter().map(|&var| (i64::MAX, var))).at_least(vars[0] * vars[1]);
    assert!(matches!(solver.require(overflowing()), Err(Error::Overflow(_))));
    for pair in vars.windows(2) {
        solver.require((pair[0] * pair[1]).equals(pair[0]))?;
    }
    // Narrower domains make the same rule fit.
    solver.require(all_of(huge.iter().map(|var| var.within([1]))))?.require(overflowing())?;
    assert_eq!(solver.count()?.exact(), Some(301));
    Ok(())
}

#[test]
fn expressions_built_from_the_left_are_those_built_from_the_right() -> Result<(), Error> {
    let [left, right] = [true, false].map(|is_from_left| {
        let mut model = Model::new();
        let vars = model.ints(1100, 0..3);
        let (mut total, mut most, mut any) = (Sum::default(), Sum::from(0), any_of(None::<Fact>));
        if is_from_left {
            for &var in vars.iter().rev() {
                (total, most, any) = (var - total, var.abs().max(most), var.equals(2) | any);
            }
        } else {
            for (&var, sign) in vars.iter().zip([1, -1].into_iter().cycle()) {
                (total, most, any) =
                    (total + Sum::from(var) * sign, most.max(var.abs()), any | var.equals(2));
            }
        }
        model.require(total.equals(1) & most.equals(2) & any);
        model.solver().unwrap().split(Goal::Count, 1).unwrap().unwrap()[0].to_string()
    });
    assert_eq!(left, right);
    Ok(())
}
