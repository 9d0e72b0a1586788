use std::collections::VecDeque;

use super::*;
use crate::search::State;
use crate::solver::tuning::Tuning;

/// A walk from node 0 of a graph. The second cell is written again and again, and must be undone.
struct Graph {
    arcs: Vec<Vec<usize>>,
    is_goal: Vec<bool>,
    has_keys: bool,
    bounds: Vec<usize>,
}

impl Game for &Graph {
    type Cell = usize;
    type Move = usize;

    fn start(&self) -> Vec<usize> {
        vec![0, 0]
    }

    fn moves(&self, state: &State<usize>) -> impl Iterator<Item = usize> {
        assert_eq!(state[1], 3 * state[0]);
        self.arcs[state[0]].iter().copied()
    }

    fn play(&self, state: &mut State<usize>, to: usize) {
        for _ in 0..3 {
            state[1] = state[1] + to - state[0];
        }
        state[0] = to;
    }

    fn is_goal(&self, state: &State<usize>) -> bool {
        self.is_goal[state[0]]
    }

    fn least_moves(&self, state: &State<usize>) -> usize {
        self.bounds[state[0]]
    }

    fn key(&self, state: &State<usize>) -> Option<u128> {
        self.has_keys.then_some((state[0] as u128) << 62)
    }
}

impl Graph {
    fn new(seed: u64, nodes: usize, has_cycles: bool) -> Self {
        let mut random = Random::new(seed);
        let mut arcs_of = |from: usize| {
            let targets = (0..1 + random.index(4)).map(|_| match has_cycles {
                true => random.index(nodes),
                false => from + 1 + random.index(4),
            });
            Vec::from_iter(targets.filter(|&to| to < nodes))
        };
        let arcs = (0..nodes).map(&mut arcs_of).collect();
        let is_goal = (0..nodes).map(|_| random.one_in(8)).collect();
        let mut graph =
            Self { arcs, is_goal, has_keys: !seed.is_multiple_of(3), bounds: Vec::new() };
        // These are lower bounds, but need not be consistent.
        graph.bounds =
            (0..nodes).map(|node| random.index(1 + graph.distance(node).unwrap_or(5))).collect();
        graph
    }

    fn distance(&self, from: usize) -> Option<usize> {
        let (mut queue, mut is_seen) = (VecDeque::from([(from, 0)]), vec![false; self.arcs.len()]);
        loop {
            let (node, distance) = queue.pop_front()?;
            if self.is_goal[node] {
                return Some(distance);
            } else if !std::mem::replace(&mut is_seen[node], true) {
                queue.extend(self.arcs[node].iter().map(|&to| (to, distance + 1)));
            }
        }
    }

    fn solutions(&self, path: &mut Vec<usize>, most: usize, all: &mut Vec<Vec<usize>>) {
        let node = path.last().copied().unwrap_or(0);
        all.extend(self.is_goal[node].then(|| path.clone()));
        for &to in if path.len() < most { &self.arcs[node][..] } else { &[] } {
            path.push(to);
            self.solutions(path, most, all);
            path.pop();
        }
    }

    fn is_solution(&self, moves: &[usize]) -> bool {
        let end = moves.iter().try_fold(0, |from, to| self.arcs[from].contains(to).then_some(*to));
        end.is_some_and(|end| self.is_goal[end])
    }
}

fn search(graph: &Graph, seed: u64) -> Search<&Graph> {
    static EAGER: Tuning = Tuning { thread_delay: Duration::ZERO, ..Tuning::DEFAULT };
    let mut search = Search::new(graph);
    search.options.tuning = &EAGER;
    search.threads(1 + seed as usize % 4).cache_size([600, 1 << 20][seed as usize / 4 % 2]);
    search
}

#[test]
fn every_question_agrees_with_plain_recursion() {
    for seed in 0..200 {
        let has_cycles = seed % 5 < 2;
        let (graph, most) =
            (Graph::new(seed, 16, has_cycles), (has_cycles || seed % 5 == 2).then_some(6));
        let (mut search, mut expected, mut listed) = (search(&graph, seed), Vec::new(), Vec::new());
        graph.solutions(&mut Vec::new(), most.unwrap_or(usize::MAX), &mut expected);
        search.most_moves(most);
        assert_eq!(search.count().unwrap().exact(), Some(expected.len() as u128), "seed {seed}");
        let outcome = search.all(|moves| listed.push(moves.to_vec())).unwrap();
        assert_eq!(
            (outcome.exact(), &listed),
            (Some(expected.len() as u128), &expected),
            "seed {seed}"
        );
        let (first, shortest) = (search.first().unwrap(), search.shortest().unwrap());
        assert_eq!(
            shortest.moves().map(<[_]>::len),
            expected.iter().map(Vec::len).min(),
            "seed {seed}"
        );
        for (found, status) in [(first, Status::Satisfiable), (shortest, Status::Optimal)] {
            assert_eq!(
                found.status(),
                if expected.is_empty() { Status::Unsatisfiable } else { status }
            );
            assert!(found.moves().is_none_or(|moves| expected.iter().any(|it| it == moves)));
        }
        assert_eq!(search.limit(2).all(|_| {}).unwrap().count(), expected.len().min(2) as u128);
    }
}

#[test]
fn keys_end_a_search_that_goes_round_in_circles() {
    for seed in (0..100).filter(|seed| seed % 3 != 0) {
        let graph = Graph::new(seed, 12, true);
        let mut search = search(&graph, seed);
        let (first, shortest) =
            (search.cache_size(1 << 20).first().unwrap(), search.shortest().unwrap());
        assert_eq!(shortest.moves().map(<[_]>::len), graph.distance(0), "seed {seed}");
        assert_eq!(
            first.moves().map(|moves| graph.is_solution(moves)),
            graph.distance(0).map(|_| true)
        );
    }
}

/// Each node leads to the next two, so that the paths to the last are a Fibonacci number.
fn ladder(nodes: usize, has_keys: bool) -> Graph {
    let arcs = (0..nodes).map(|from| (from + 1..nodes).take(2).collect()).collect();
    Graph {
        arcs,
        is_goal: (1..=nodes).map(|it| it == nodes).collect(),
        has_keys,
        bounds: vec![0; nodes],
    }
}

#[test]
fn threads_share_a_long_count_and_keys_a_huge_one() {
    for seed in 0..8 {
        assert_eq!(
            search(&ladder(26, seed >= 2), seed).cache_size(100).count().unwrap().exact(),
            Some(121_393)
        );
    }
    let count = search(&ladder(300, true), 7).count().unwrap();
    let expected = "222232244629420445529739893461909967206666939096499764990979600";
    assert_eq!(count.exact_total().unwrap().to_string(), expected);
}

#[test]
fn depth_takes_no_stack_and_limits_and_estimates_hold() {
    assert_eq!(
        Search::new(&ladder(200_000, false)).first().unwrap().moves().unwrap().len(),
        199_999
    );
    let endless = ladder(60, false);
    let mut search = Search::new(&endless);
    let nodes = search.estimate(Duration::from_millis(100)).unwrap().unwrap().nodes;
    assert!((1e12..1e13).contains(&nodes.likely), "{nodes:?}");
    assert_eq!(
        search.time_limit(Duration::from_millis(1)).count().unwrap().status(),
        Status::Stopped
    );
}

#[test]
fn a_bound_that_a_solution_refutes_and_an_endless_circle_are_errors() {
    let graph =
        Graph { bounds: vec![0, 3, 0], arcs: vec![vec![1], vec![2], vec![]], ..ladder(3, false) };
    assert!(matches!(Search::new(&graph).shortest(), Err(Error::InvalidRule(_))));
    let circle = Graph { arcs: vec![vec![0], vec![]], ..ladder(2, false) };
    assert!(matches!(Search::new(&circle).first(), Err(Error::InvalidRequest(_))));
}
