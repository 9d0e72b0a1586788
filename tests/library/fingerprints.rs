//! The fingerprint of each kind of rule, which stored work holds. Never change these numbers: if
//! this test fails, so do the files that people have stored.

use csp::*;

fn rules(x: &[IntVar], b: &[BoolVar]) -> Vec<Constraint> {
    let (view, pairs, boxes) = (2 * x[0] - 1, [(x[0], x[1]), (x[2], x[1])], [(x[0], x[1], x[2], 2), (x[1], x[2], x[0], 1)]);
    vec![
        (view + x[1] - 3 * (x[2] + b[0])).at_most(4).into(),
        b[0].iff(x[0].equals(x[1]) | !view.within([1, 5]) & Fact::at_least(x[2], 1)).into(),
        (b[0] ^ !b[1]).into(),
        equals_domain(view + x[1], x[2]),
        all_different([view, x[1]]),
        all_different_bounds([view, x[1]]),
        all_different_domain([view, x[1]]),
        all_different_except(x, [0, 2]),
        times(view, x[1], x[2]),
        div(view, x[1], x[2]),
        modulo(view, x[1], x[2]),
        pow(view, x[1], x[2]),
        distance(view, x[1], x[2]),
        abs(view, x[1]),
        maximum(x, view),
        minimum(x, view),
        bin_packing(x, [(b[0], 2), (b[1], 1)]),
        circuit(x),
        subcircuit(x),
        circuit_with_costs(x, [[0, 1, 2], [3, 0, 4], [5, 6, 0]], 10),
        binary(&x[1], &view, |a, b| a < b),
        count(x, view, b[0]),
        global_cardinality(x, [2, 0], b),
        cumulative([(x[0], 2, b[0]), (x[1], 1, b[1])], x[2]),
        disjunctive(pairs),
        disjunctive_strict(pairs),
        no_overlap_2d(boxes),
        no_overlap_2d_strict(boxes),
        element(b[0], x, view),
        exact_cover(2, [(b[0], [2, 0]), (b[1], [1, 1])]),
        inverse(&x[..2], b),
        lex_less(x, b),
        lex_less_equal(x, b),
        value_precedence([2, 0], x),
        regular(x, 1, [(1, 2, 0), (0, 1, 1)], [1, 0]),
        table(b, [[1, 0], [0, 1]]),
        forbidden_table(b, [[1, 0], [0, 1], [1, 0]]),
    ]
}

fn fingerprints() -> Vec<String> {
    let mut model = Model::new();
    let (x, b) = (model.ints(3, 0..3), model.bools(2));
    let mut questions = Vec::new();
    for at in 0..rules(&x, &b).len() {
        let mut model = Model::new();
        let (x, b) = (model.ints(3, 0..3), model.bools(2));
        model.require(rules(&x, &b).swap_remove(at));
        model.maximize(x[0] - b[1]);
        let work = model.solver().unwrap().split(Goal::Optimize, 1).unwrap().unwrap()[0].to_string();
        questions.extend(work.lines().filter(|line| line.starts_with("question")).map(String::from));
    }
    questions
}
