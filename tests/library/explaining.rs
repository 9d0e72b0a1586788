//! Why there is no solution.

use std::time::Duration;

use csp::*;

use super::Dice;

/// Rule `i` is named `i`, and says that `vars[a] + gap <= vars[b]`.
fn precedences(rules: &[(usize, i64, usize)], keep: impl Fn(&str) -> bool) -> (Model, Vec<IntVar>) {
    let mut model = Model::new();
    let vars = model.ints(6, 0..6);
    for (number, &(a, gap, b)) in rules.iter().enumerate().filter(|(at, _)| keep(&at.to_string())) {
        model.require_named(number.to_string(), (vars[a] + gap).at_most(vars[b]));
    }
    (model, vars)
}

#[test]
fn an_explanation_conflicts_and_nothing_in_it_can_be_spared() -> Result<(), Error> {
    let (mut dice, mut explained) = (Dice(2), 0);
    for round in 0..60 {
        let mut rule = |_| (dice.below(6) as usize, dice.below(4) - 1, dice.below(6) as usize);
        let rules: Vec<_> = (0..6).map(&mut rule).collect();
        let values = [dice.below(6), dice.below(6)];
        let (mut model, vars) = precedences(&rules, |_| true);
        if round % 2 == 0 {
            model.minimize(sum(&vars));
        }
        let givens = [0, 1].map(|at| Fact::equal(vars[at], values[at]));
        let mut solver = model.solver()?;
        let Verdict::Unsolvable(why) = solver.assume(givens)?.explain()? else {
            assert!(solver.first()?.solution().is_some());
            continue;
        };
        let is_solvable = |spared_rule: &str, spared_given: Option<Fact>| {
            let is_kept =
                |name: &str| name != spared_rule && why.rules().iter().any(|rule| rule == name);
            let (model, vars) = precedences(&rules, is_kept);
            let kept = (0..2).filter(|&at| {
                why.givens().contains(&givens[at]) && Some(givens[at]) != spared_given
            });
            let mut solver = model.solver().unwrap();
            solver.assume(kept.map(|at| Fact::equal(vars[at], values[at]))).unwrap();
            solver.first().unwrap().solution().is_some()
        };
        assert!(why.is_minimal() && !is_solvable("", None));
        assert!(why.rules().iter().all(|rule| is_solvable(rule, None)));
        assert!(why.givens().iter().all(|&given| is_solvable("", Some(given))));
        explained += 1;
    }
    assert!(explained > 20);
    Ok(())
}

#[test]
fn an_explanation_says_when_time_ran_out_before_it_was_proved_minimal() -> Result<(), Error> {
    let mut model = Model::new();
    let (pigeons, x) = (model.ints(30, 0..29), model.int(0..2));
    // Without either of the named rules, what is left takes for ever to refute.
    for (at, &pigeon) in pigeons.iter().enumerate() {
        pigeons[..at].iter().for_each(|&other| model.require(pigeon.differs_from(other)));
    }
    model.require_named("off", x.equals(0));
    model.require_named("on", x.equals(1));
    let verdict = model.solver()?.time_limit(Duration::from_millis(300)).explain()?;
    let Verdict::Unsolvable(why) = verdict else { panic!("the conflict is plain: {verdict:?}") };
    assert_eq!(why.rules(), ["off", "on"]);
    assert!(!why.is_minimal());
    Ok(())
}

#[test]
fn an_objective_may_be_bounded_by_the_rules_that_are_left_out() -> Result<(), Error> {
    let mut model = Model::new();
    let (x, y) = (model.int(0..), model.int(0..));
    model.require_named("x is small", x.at_most(9));
    model.require_named("y is small", y.at_most(9));
    model.require_named("x is large", x.at_least(20));
    model.minimize(x + y);
    let Verdict::Unsolvable(why) = model.solver()?.explain()? else { panic!("it is solvable") };
    assert_eq!(why.rules(), ["x is small", "x is large"]);
    Ok(())
}

#[test]
fn a_few_of_thousands_of_named_rules_are_found_from_the_final_conflict() -> Result<(), Error> {
    let (mut model, mut dice) = (Model::new(), Dice(5));
    let times = model.ints(500, 0..1000);
    let cycle = Vec::from_iter((0..20).map(|at| format!("cycle {at}")));
    for rule in 0..2000 {
        let (at, other) = (20 + dice.below(470) as usize, 1 + dice.below(9) as usize);
        model.require_named(rule.to_string(), times[at].below(times[at + other]));
        if let (0, at) = (rule % 100, rule / 100) {
            model.require_named(&cycle[at], times[at].below(times[(at + 1) % 20]));
        }
    }
    let Verdict::Unsolvable(why) = model.solver()?.explain()? else { panic!("it is solvable") };
    assert_eq!((why.rules(), why.is_minimal()), (&cycle[..], true));
    Ok(())
}

#[test]
fn unnamed_rules_that_conflict_by_themselves_are_described() -> Result<(), Error> {
    let mut model = Model::new();
    let (width, height, depth) = (model.int(1..=9), model.int(1..=9), model.int(1..=9));
    model.name("width", &width);
    model.name("height", &height);
    model.require_named("beside the point", width.differs_from(depth));
    model.require((width * depth).at_least(4));
    model.require((width * height).at_least(30));
    model.require((width + height).at_most(10));
    let text = |model: &Model| match model.solver()?.explain()? {
        Verdict::Unsolvable(why) if why.rules().is_empty() => Ok::<_, Error>(why.to_string()),
        other => panic!("{other:?}"),
    };
    assert_eq!(text(&model)?, "x5 = width * height\nx5 >= 30\nwidth + height <= 10");
    model.int_from([]);
    assert_eq!(text(&model)?, "x6 in {}");
    Ok(())
}
