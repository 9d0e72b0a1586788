//! *Tabu search* on the critical path, where no two tasks fit on a resource together.
//!
//! A *block* is a run of the critical path on one resource. Only a move to or from an end of a block
//! can shorten the path (the neighbourhood N7), and heads and tails tell nearly by how much. Each step
//! makes the best move that does not undo a recent one.

use super::graph::{End, Graph, NONE};
use super::network::Network;
use crate::random::{Random, mix};

/// A task of the critical path. Its times are those of its own start.
#[derive(Clone, Copy)]
struct Critical {
    task: u32,
    duration: i64,
    /// Its head and its tail, by its neighbour on the resource and by its other arcs.
    heads: [i64; 2],
    tails: [i64; 2],
}

/// Of a stretch of a block, the first task goes to the end, or else the last to the front.
#[derive(Clone, Copy)]
struct Move {
    first: usize,
    last: usize,
    moves_first: bool,
}

pub(super) struct Tabu {
    pub(super) graph: Graph,
    /// The critical path's blocks, each from its first task to its last, and where each ends.
    path: Vec<Critical>,
    blocks: Vec<usize>,
    /// By a hash of two tasks, the move until which the first may not go before the second.
    barred_until: Vec<u64>,
    pub(super) moves: u64,
}

impl Tabu {
    /// No task passes more than this many in one move, so that a long block is not quadratic.
    const REACH: usize = 24;
    /// An order that was given up is barred for some moves of this range. Fewer let the search go round in
    /// circles, and more keep it from good schedules.
    const TENURE: (i64, i64) = (3, 8);
    const BARS: usize = 1 << 13;

    pub(super) fn new(network: &Network, goal: usize) -> Self {
        let (graph, barred_until) = (Graph::new(network, goal), vec![0; Self::BARS]);
        Self { graph, path: Vec::new(), blocks: Vec::new(), barred_until, moves: 0 }
    }

    /// Makes one move, unless there is none. One that promises to beat the `record` is never barred.
    pub(super) fn step(&mut self, record: i64, random: &mut Random) -> bool {
        self.find_blocks(random);
        // The best move that is allowed, or else any; of equals, each is as likely.
        let (mut chosen, mut least, mut equals, mut start) = (None, i64::MAX, 0, 0);
        let mut steps = 0;
        for &end in &self.blocks {
            self.for_each_move(start, end, |candidate| {
                let promise = self.promise(candidate);
                steps += 4 + (candidate.last - candidate.first) as u64;
                if promise > least {
                    return;
                }
                let is_barred = promise >= record
                    && self
                        .passed(candidate)
                        .any(|[a, b]| self.barred_until[bar(b, a)] > self.moves);
                let promise = if is_barred { i64::MAX } else { promise };
                if promise <= least {
                    equals = if promise < least { 1 } else { equals + 1 };
                    least = promise;
                    chosen = if random.one_in(equals) { Some(candidate) } else { chosen };
                }
            });
            start = end;
        }
        self.graph.steps += steps + 12 * self.path.len() as u64;
        let Some(chosen) = chosen else { return false };
        let [first, last] = [chosen.first, chosen.last].map(|at| self.path[at].task);
        self.moves += 1;
        let until = self.moves + random.between(Self::TENURE.0, Self::TENURE.1) as u64;
        if self.graph.shift(first, last, chosen.moves_first) {
            let mut barred_until = std::mem::take(&mut self.barred_until);
            self.passed(chosen).for_each(|[a, b]| barred_until[bar(a, b)] = until);
            self.barred_until = barred_until;
        } else {
            self.barred_until[bar(last, first)] = until;
        }
        true
    }

    /// Follows one of the longest paths back from the goal.
    fn find_blocks(&mut self, random: &mut Random) {
        let Self { graph, path, blocks, .. } = self;
        path.clear();
        blocks.clear();
        let critical = |task: u32| {
            let own = &graph.tasks[task as usize];
            let [heads, tails] = [(&graph.heads, own.on.offset), (&graph.tails, -own.on.offset)]
                .map(|(side, offset)| {
                    [side.through(side.neighbour(own)) + offset, side.elsewhere(own) + offset]
                });
            Critical { task, duration: own.on.duration, heads, tails }
        };
        let (mut event, mut start) = (graph.goal, 0);
        loop {
            let head = graph.heads.lengths[event as usize];
            let (mut tight, mut count): (Option<&End>, _) = (None, 0);
            for end in graph.heads.of(event).iter().filter(|end| graph.heads.through(end) == head) {
                count += 1;
                tight = if count == 1 || random.one_in(count) { Some(end) } else { tight };
            }
            let earlier = tight.map_or(NONE, |end| end.task);
            let later = graph.tasks.get(earlier as usize).map(|it| graph.tails.neighbour(it).task);
            if path.len() > start && later != path.last().map(|last| last.task) {
                path[start..].reverse();
                start = path.len();
                blocks.push(start);
            }
            if let Some(later) = later {
                path.extend((path.len() == start).then(|| critical(later)));
                path.push(critical(earlier));
            }
            let Some(end) = tight else { return };
            event = end.event;
        }
    }

    /// The moves in a block that could shorten the path, and that seem to make no cycle.
    fn for_each_move(&self, start: usize, end: usize, mut visit: impl FnMut(Move)) {
        // The blocks are from the goal backwards.
        let (may_end_sooner, may_start_sooner, back) = (start > 0, end < self.path.len(), end - 1);
        let (block, rest) =
            (&self.path[start..end], |task: &Critical| task.tails[1] - task.duration);
        let may_start_sooner =
            may_start_sooner || block.iter().any(|it| it.heads[1] < block[0].heads[1]);
        let may_end_sooner =
            may_end_sooner || block.iter().any(|it| rest(it) < rest(&self.path[back]));
        let mut both_ways = |first: usize, last: usize| {
            let (a, b) = (&self.path[first], &self.path[last]);
            if last == first + 1 || b.tails[0].max(b.tails[1]) >= rest(a) {
                visit(Move { first, last, moves_first: true });
            }
            if last > first + 1 && a.heads[0].max(a.heads[1]) + a.duration >= b.heads[1] {
                visit(Move { first, last, moves_first: false });
            }
        };
        if may_start_sooner {
            (start + 1..end).take(Self::REACH).for_each(|last| both_ways(start, last));
        }
        if may_end_sooner {
            let firsts = (start + usize::from(may_start_sooner)..back).rev().take(Self::REACH);
            firsts.for_each(|first| both_ways(first, back));
        }
    }

    /// The longest path through the tasks that a move reorders, if other heads and tails stay.
    #[inline]
    fn promise(&self, Move { first, last, moves_first }: Move) -> i64 {
        let (mut time, mut longest) = (self.path[first].heads[0], i64::MIN);
        let mut run = |task: &Critical| {
            time = time.max(task.heads[1]);
            longest = longest.max(time + task.tails[1]);
            time += task.duration;
        };
        if moves_first {
            self.path[first + 1..=last].iter().for_each(&mut run);
            run(&self.path[first]);
        } else {
            run(&self.path[last]);
            self.path[first..last].iter().for_each(&mut run);
        }
        longest.max(time + self.path[last].tails[0] - self.path[last].duration)
    }

    /// The pairs of tasks whose order a move reverses, each as it is now.
    fn passed(&self, Move { first, last, moves_first }: Move) -> impl Iterator<Item = [u32; 2]> {
        let pair = move |at: usize| if moves_first { [first, at + 1] } else { [at, last] };
        (first..last).map(move |at| pair(at).map(|at| self.path[at].task))
    }
}

fn bar(first: u32, second: u32) -> usize {
    mix(u64::from(first) << 32 | u64::from(second)) as usize % Tabu::BARS
}
