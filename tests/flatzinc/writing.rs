//! Models that are written as FlatZinc, and read again.

use std::collections::BTreeSet;

use csp::flatzinc::{Instance, Refusal, write};
use csp::*;

use crate::common::random::Random;

struct Draw {
    model: Model,
    vars: Vec<IntVar>,
    random: Random,
}

impl Draw {
    fn new(seed: u64) -> Self {
        let mut draw = Self { model: Model::new(), vars: Vec::new(), random: Random(seed) };
        for at in 0..4 {
            let values = Vec::from_iter((-1..4).filter(|&it| it == 1 || draw.random.below(5) > 0));
            draw.vars.push(draw.model.int_from(values));
            draw.model.name(["x", "var", "x2", "a [\"b\"]\n"][at], &draw.vars[at]);
        }
        draw
    }

    fn number(&mut self) -> i64 {
        self.random.below(4) as i64
    }

    fn view(&mut self) -> IntVar {
        let var = self.vars[self.random.below(4)];
        [var, var, var, var, var - 1, 2 - var, 2 * var, self.number().into()][self.random.below(8)]
    }

    fn matrix(&mut self, size: usize) -> Vec<Vec<i64>> {
        (0..size).map(|_| (0..size).map(|_| self.number()).collect()).collect()
    }

    fn task(&mut self) -> Interval {
        match self.random.below(2) {
            0 => self.model.interval(0..=2, 0..=2),
            _ => self.model.optional_interval(0..=3, 2),
        }
    }

    fn rule(&mut self, kind: u64) -> Constraint {
        let [x, y, z, w] = [(); 4].map(|()| self.view());
        let (a, all) = (self.number(), [x, y, z]);
        match kind {
            0 => (x + 2 * y).at_most(z + a).into(),
            1 => (x.equals(y) | z.above(w) & !x.within([0, 2, 3]) ^ y.is(a)).into(),
            2 => ((x * y).max(z) + x / w).differs_from(lookup(all, w) % y).into(),
            3 => (!(x.differs_from(a) ^ y.below(z)) & x.within_ranges([-500..=0, 2..=900])).into(),
            4 => times(x, y, z),
            5 => div(x, y, z),
            6 => modulo(x, y, z),
            7 => pow(x, y, z),
            8 => abs(x, y),
            9 => distance(x, y, z),
            10 => maximum(all, w),
            11 => minimum(all, w),
            12 => equals_domain(x + 2 * y, z),
            13 => element(w, all, a),
            14 => all_different(all),
            15 => all_different_bounds(all),
            16 => all_different_domain(all),
            17 => all_different_except(all, [a, 1]),
            18 => count(all, w, a),
            19 => global_cardinality(all, [a, 1], [w, 1.into()]),
            20 => value_precedence([a, 0], all),
            21 => lex_less([x, y], [z, w]),
            22 => lex_less_equal([x, y], [z]),
            23 => inverse([x, y], [z, w]),
            24 => table(all, &self.matrix(3)[..a as usize]),
            25 => forbidden_table([x, y], self.matrix(2)),
            26 => {
                let arc = |_| (self.random.below(3), self.number(), self.random.below(3));
                regular(all, 0, Vec::from_iter((0..4 * a).map(arc)), [0, 2])
            }
            27 => circuit(all),
            28 => subcircuit(all),
            29 => circuit_with_costs(all, self.matrix(3), w + 3),
            30 => bin_packing([x, y], [(z, a), (w, 1)]),
            31 => cumulative([(x, y, z), (w, 2.into(), 1.into())], a),
            32 => cumulative([(self.task(), x), (self.task(), y)], a),
            33 => disjunctive([(x, y), (z, w)]),
            34 => disjunctive_strict([(x, y), (z, w)]),
            35 => disjunctive([self.task(), self.task()]),
            36 => disjunctive_with_setups([self.task(), self.task()], self.matrix(2)),
            37 => no_overlap_2d([(x, y, z, w), (y, x, w, 1.into())]),
            38 => no_overlap_2d_strict([(x, y, z, w), (y, x, w, 1.into())]),
            39 | 40 => {
                let (p, q) = (self.task(), self.task());
                if kind == 39 {
                    no_overlap_2d([(p, p), (q, q)])
                } else {
                    no_overlap_2d_strict([(p, q), (q, q)])
                }
            }
            41 => span(self.task(), [self.task(), self.task()]),
            42 => {
                let task = self.task();
                self.model.alternatives(task, [a, 2])[0].is_present().into()
            }
            43 => {
                let options = self.model.bools(3).into_iter().zip(self.matrix(3));
                let items = |row: Vec<i64>| row.into_iter().take(2).map(|item| item as usize);
                exact_cover(a as usize, options.map(|(chosen, row)| (chosen, items(row))))
            }
            44 => ternary(&x, &y, &z, move |x, y, z| (x * y + z + a) % 3 == 0),
            45 => all_different_sum(all, w + 3),
            46..=52 => {
                let links =
                    Vec::from_iter((0..4).map(|_| (self.random.below(3), self.random.below(3))));
                let is_directed = a == 0 && kind != 52;
                let graph =
                    if is_directed { Graph::directed(3, links) } else { Graph::new(3, links) };
                let (vertices, edges) = (self.model.bools(3), self.model.bools(4));
                match kind {
                    46 => connected(&graph, vertices),
                    47 => connected_edges(&graph, edges),
                    48 => reachable(&graph, x, vertices, edges),
                    49 => tree(&graph, vertices, edges),
                    50 => path(&graph, x, y, vertices, edges),
                    51 => single_loop(&graph, edges),
                    _ => regions(&graph, vertices, [(0, x), (2, y)]),
                }
            }
            _ => {
                let (steps, costs) = (self.matrix(4), self.matrix(4));
                let routes = match kind {
                    53 => self.model.routes(4, 1..=a),
                    _ => self.model.optional_routes(4, ..=a),
                };
                self.model.accumulate(
                    &routes,
                    |at| at as i64 % 3..=5,
                    |from, to| steps[from][to] - 1,
                );
                self.model.travel(&routes, |from, to| costs[from][to]).at_most(6).into()
            }
        }
    }
}

const KINDS: u64 = 55;

/// The values that are printed first, which are those of the model's own first variables.
fn first_values(output: &str) -> Vec<i64> {
    let values = output.lines().map(|line| line.rsplit(' ').next().unwrap().trim_end_matches(';'));
    values.take(4).map(|value| value.parse().unwrap()).collect()
}

#[test]
fn every_rule_keeps_its_solutions_whether_required_negated_or_conditional() -> Result<(), Refusal> {
    let mut solvable = BTreeSet::new();
    for seed in 0..12 * KINDS {
        let (mut draw, kind) = (Draw::new(seed), seed % KINDS);
        let (rule, given) = (draw.rule(kind), draw.vars[0].is(1));
        match seed / KINDS % 6 {
            0 => draw.model.require(!rule),
            1 => draw.model.require(given.implies(rule)),
            2 => draw.model.require(given.iff(rule)),
            _ => draw.model.require_named("a \"name\"\\\n", rule),
        }
        let text = write(&draw.model)?;
        let context = format!("seed {seed}\n{}\n{text}", draw.model);
        let instance = Instance::read(text).expect(&context);
        let (mut stated, mut read) = (draw.model.solver()?, instance.solver().expect(&context));
        let count = stated.count()?.exact();
        assert_eq!(read.count()?.exact(), count, "{context}");
        if count < Some(700) {
            let expected = BTreeSet::from_iter(stated.solutions().map(|it| it.values(&draw.vars)));
            let found = read.solutions().map(|it| first_values(&instance.output(&it)));
            assert_eq!(BTreeSet::from_iter(found), expected, "{context}");
        }
        solvable.extend((count > Some(0) && seed / KINDS % 6 > 2).then_some(kind));
    }
    assert!(solvable.len() as u64 >= KINDS - 4, "{solvable:?}");
    Ok(())
}

#[test]
fn objectives_soft_rules_and_orders_keep_their_best_solution() -> Result<(), Refusal> {
    for seed in 0..KINDS {
        let mut draw = Draw::new(seed);
        let (rule, objective) = (draw.rule(seed), draw.view() * draw.view() - draw.view());
        let Draw { mut model, vars, .. } = draw;
        if seed % 2 == 0 {
            model.minimize(objective)
        } else {
            model.maximize(objective)
        }
        model.prefer("soft", 3, rule);
        model.then_maximize(weighted_sum([1, -10, 100, -1000].into_iter().zip(&vars)));
        model.branch(Order::new(&vars).variable(VariableOrder::Regret).value(ValueOrder::Split));
        model.hint([(vars[0], 1)]);
        model.relax_and_reconstruct(&vars, 50);
        let output = super::solve(&[], write(&model)?);
        match model.solver()?.optimize()?.solution() {
            None => assert_eq!(output, super::UNSATISFIABLE),
            Some(best) => {
                assert_eq!(first_values(&output), best.values(&vars), "{model}");
                let ending =
                    format!("objective = {};\n----------\n==========\n", best.objectives()[0]);
                assert!(output.ends_with(&ending), "{model}{output}");
            }
        }
    }
    Ok(())
}

#[test]
fn domains_of_any_shape_and_values_of_any_type_are_written() -> Result<(), Error> {
    let mut model = Model::new();
    let (wide, open) = (model.int_from_ranges([-9_000_000..=5, 7..=1 << 50]), model.int(..));
    let (colour, flag) = (model.var(["red", "green"]), model.bool());
    model.name("colour", &colour);
    model.name("is off", &!flag);
    model.require(wide.within([5, 6, 7]) & (open + wide).equals(6) & flag.iff(colour.is("green")));
    let text = write(&model)?;
    assert!(
        text.contains("% 0 is \"red\", 1 is \"green\"\n") && text.contains(": is_off ::"),
        "{text}"
    );
    assert_eq!(super::solve(&["--count"], text), "4\n");
    model.int_from([]);
    assert_eq!(super::solve(&[], write(&model)?), super::UNSATISFIABLE);
    Ok(())
}

#[test]
fn what_cannot_be_written_is_refused_by_name() {
    let mut model = Model::new();
    let digits = model.ints(7, 0..10);
    let mut mistaken = model.clone();
    model.require_named("a check sum", nary(&digits, |digits| digits[0] == digits[6]));
    let refusal = write(&model).unwrap_err().to_string();
    assert!(refusal.starts_with("the rule \"a check sum\", closure([x1, "), "{refusal}");
    mistaken.require(table(&digits, [[1]]));
    assert!(write(&mistaken).unwrap_err().to_string().starts_with("the rule #0, table("));
}
