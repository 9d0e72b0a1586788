//! The fingerprint of each kind of rule, which stored work holds. Never change these numbers: if
//! this test fails, so do the files that people have stored.

use csp::*;

/// In the order of [`rules`].
const STORED: &str = "
    9270ed22cfb73016 4aa5cbefb09c668b bfed1d3dfe603d8f 5ea09b7766d404be 77cc4a46cf23f77d
    77cc4a46cf23f77d 77cc4a46cf23f77d f00dc0b031c116a4 7837193b81ce0a92 f0681312695d8e89
    f3d6ab0c595b93e2 300e83d92fe12763 059b8600747dfd2c 71f366e221df2e2e d6632d022f541bd8
    4b7aead883c59086 f2356186e1721c73 d0801b2a6c1b7f3b 68dffd05f5ce0169 8a9294d213630218
    6f936c7536eba81b 8e60505465ebcaa3 0ba8268b227d81ba 6c4bbec0fc6e72b0 1f73531f0fb43a4c
    41700760bd338af9 66e0bd3e13272f7a 0e82a31ace41c010 dc5ba018a1da8949 e8b71791041709d5
    e90523516d941691 a9b4b821ed1b73f3 92cf10a1db71857f 134904f8fedfab9b f4c6dd06b4e2ace7
    2ffc57d4a9ce35dc 8f35d226cce1d93f e4cf6c6506585c02 633375ff0e128fa0 e4d5eb93770495b4
    3a89525f511bb0e3 758cf8a68d42fabd e32c724aba46bf33 cea1b217f5ed2154 a765f31d68528ab1
";

/// Those of expressions, conditional constraints, intervals and routes.
const STORED_STATEMENTS: &str = "
    665ca77bac7c7b58 9c2697dec4483d16 09487b4ca1e0f822 aa6ed38ae5f1f4b2 1dd1b92047527920
    370c36a2c7782150
";

fn rules(x: &[IntVar], b: &[BoolVar]) -> Vec<Constraint> {
    let (view, pairs, boxes) = (
        2 * x[0] - 1,
        [(x[0], x[1]), (x[2], x[1])],
        [(x[0], x[1], x[2], 2), (x[1], x[2], x[0], 1)],
    );
    let (graph, arrows) = (Graph::new(2, [(0, 1), (1, 1)]), Graph::directed(2, [(0, 1), (1, 0)]));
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
        all_different_sum(x, view),
        connected(&graph, b),
        connected_edges(&arrows, b),
        reachable(&arrows, view, b, b),
        tree(&graph, b, b),
        path(&graph, x[0], x[1], b, b),
        single_loop(&graph, b),
        regions(&graph, b, [(1, view)]),
    ]
}

#[test]
fn every_kind_of_rule_keeps_its_fingerprint() {
    let mut model = Model::new();
    let (x, b) = (model.ints(3, 0..3), model.bools(2));
    model.maximize(x[0] - b[1]);
    let with = |rule: Constraint| {
        let mut model = model.clone();
        model.require(rule);
        fingerprint(&model)
    };
    let fingerprints: Vec<_> = rules(&x, &b).into_iter().map(with).collect();
    assert_eq!(fingerprints, STORED.split_whitespace().collect::<Vec<_>>());
}

#[test]
fn what_makes_variables_of_its_own_keeps_its_fingerprint() {
    let statements: [fn(&mut Model, &[IntVar]); 6] = [
        |model, x| {
            model.require((x[0] * x[1] + lookup(x, x[2]) / 2).at_most(x[0].abs().max(x[1] % 2)))
        },
        |model, x| model.require(x[0].equals(1).implies(all_different(x))),
        |model, _| {
            let (task, other) = (model.interval(0..=9, 0..), model.optional_interval(0..=9, 2));
            let options = model.alternatives(task, [1, 3]);
            model.require(disjunctive_with_setups([options[0], other], [[0, 1], [2, 0]]));
        },
        |model, _| {
            let tasks = [(); 3].map(|()| model.optional_interval(0..=9, 1..=4));
            model.require(span(tasks[0], [tasks[1], tasks[2]]));
            model.require(disjunctive([tasks[1], tasks[2]]));
        },
        |model, _| {
            let [a, b] = [(); 2].map(|()| model.optional_interval(0..=9, 2));
            model.require(cumulative([(a, 2), (b, 1)], 2));
            model.require(no_overlap_2d([(a, b), (b, a)]));
        },
        |model, _| {
            let routes = model.routes(4, ..=2);
            model.accumulate(&routes, |_| 0..=5, |_, to| to as i64);
            model.travel(&routes, |from, to| (2 * from + to) as i64);
        },
    ];
    let fingerprints = statements.map(|state| {
        let mut model = Model::new();
        let x = model.ints(3, 0..3);
        state(&mut model, &x);
        model.minimize(x[0]);
        fingerprint(&model)
    });
    assert_eq!(fingerprints[..], STORED_STATEMENTS.split_whitespace().collect::<Vec<_>>());
}

fn fingerprint(model: &Model) -> String {
    let work = model.solver().unwrap().split(Goal::Optimize, 1).unwrap().unwrap()[0].to_string();
    work.lines().find_map(|line| line.strip_prefix("optimize ")).unwrap().to_owned()
}
