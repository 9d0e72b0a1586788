//! Samples a search with the workers that would really do it.
//!
//! Each sample is Knuth's estimate: a random path, on which every cost is divided by the chance of
//! having come that way. The path ends at a subtree of a few milliseconds, which a worker searches
//! whole, so the packed kernel is timed at its real work. If the subtree proves too large, the path
//! goes on into one of the branches that the worker has left. No subtree is cut off, so the mean
//! of the samples is the size of the whole search.
//!
//! Only nodes are weighed. Their time is the mean over all that were visited, or one interruption
//! by another program, on an unlikely path, would stand for hours.

use std::time::{Duration, Instant};

use crate::random::{Random, mix};
use crate::search::{Pending, Stopped, Tree, Unit, weigh};
use crate::solver::Query;
use crate::solver::pool::{Stretch, Worker, on_threads};

/// How long a subtree should take: enough to make up for loading it.
const TARGET: Duration = Duration::from_millis(2);
/// A subtree is left unfinished after this many times the target.
const OVERRUN: u32 = 8;
/// The dives that size up the units, so that the larger are drawn more often.
const DIVES: usize = 512;
/// The [bits](crate::search::Tree::bits) of the first subtree: few enough for any model.
const FIRST_BITS: f32 = 16.0;
/// How the bits follow a subtree's time: a small step near the target, and a large one far from it.
const SMALL_STEP: f32 = 0.02;
const LARGE_STEP: f32 = 0.1;

/// Nodes and their time on one thread. As a sample, it is one guess at the whole search.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    pub(super) nodes: f64,
    pub(super) seconds: f64,
}

/// Samples on all the query's threads at once, since they slow each other down. A sample that is
/// under way at `until` is finished, unless the query is stopped first.
pub(super) fn sample<W: Worker<Place = Tree>>(
    query: &Query,
    mut units: Vec<Unit>,
    until: Instant,
    make_worker: impl Fn() -> W + Sync,
) -> Result<Vec<Sample>, Stopped> {
    if units.is_empty() {
        return Ok(vec![Sample::default()]);
    }
    if units.len() > 1 {
        weigh(make_worker().tree(), &mut units, DIVES)?;
        // The dives are few, and can take a large unit for a tiny one.
        let mean = units.iter().map(|unit| unit.share).sum::<f64>() / units.len() as f64;
        units.iter_mut().for_each(|unit| unit.share += mean);
    }
    let work = |thread: usize, between: &mut dyn FnMut()| {
        let random = Random::new(query.options.seed ^ mix(thread as u64));
        let mut sampler =
            Sampler { worker: make_worker(), random, bits: FIRST_BITS, spent: Default::default() };
        let mut paths = Vec::new();
        between();
        while let Ok(path) = sampler.sample(&units) {
            paths.push(path);
            if Instant::now() >= until {
                break;
            }
            between();
        }
        paths.iter().map(|path| sampler.timed(path)).collect::<Vec<_>>()
    };
    Ok(on_threads(query, query.options.threads, || {}, work).concat())
}

struct Sampler<W> {
    worker: W,
    random: Random,
    /// A subtree with no more [bits](crate::search::Tree::bits) than this goes to the worker.
    bits: f32,
    /// What each [`NodeKind`] has really taken.
    spent: [Sample; 2],
}

/// The two kinds of node, of which the kernel's can be a hundred times the cheaper.
#[derive(Clone, Copy)]
enum NodeKind {
    Dive,
    Subtree,
}

/// A random path so far.
struct Path {
    /// One over the chance of having taken it.
    weight: f64,
    /// Its guess at the nodes of each [`NodeKind`].
    nodes: [f64; 2],
}

impl<W: Worker<Place = Tree>> Sampler<W> {
    /// Records that nodes have been visited since some time, and returns how many to count.
    fn spend(&mut self, kind: NodeKind, nodes: u64, since: Instant) -> f64 {
        let (spent, nodes) = (&mut self.spent[kind as usize], nodes.max(1) as f64);
        spent.nodes += nodes;
        spent.seconds += since.elapsed().as_secs_f64().max(1e-9);
        nodes
    }

    fn timed(&self, path: &Path) -> Sample {
        let kinds = path.nodes.iter().zip(self.spent);
        let times = kinds.map(|(nodes, spent)| nodes * (spent.seconds / spent.nodes.max(1.0)));
        Sample { nodes: path.nodes.iter().sum(), seconds: times.sum() }
    }

    fn sample(&mut self, units: &[Unit]) -> Result<Path, Stopped> {
        let mut path = Path { weight: 1.0, nodes: [0.0; 2] };
        let mut unit = self.draw(units, &mut path);
        while let Some(subtree) = self.dive(&unit, &mut path)? {
            let rest = self.search(subtree, &mut path)?;
            if rest.is_empty() {
                break;
            }
            unit = self.draw(&rest, &mut path);
        }
        Ok(path)
    }

    /// One of the units, the larger ones more often.
    fn draw(&mut self, units: &[Unit], path: &mut Path) -> Unit {
        let share = |unit: &Unit| unit.share.max(f64::MIN_POSITIVE);
        let total: f64 = units.iter().map(share).sum();
        let mut left = self.random.next() as f64 / u64::MAX as f64 * total;
        let drawn = units.iter().find(|unit| {
            left -= share(unit);
            left < 0.0
        });
        let drawn = drawn.unwrap_or(&units[0]);
        path.weight *= total / share(drawn);
        drawn.clone()
    }

    /// Goes down to a small subtree, unless it comes to a failure first.
    fn dive(&mut self, unit: &Unit, path: &mut Path) -> Result<Option<Unit>, Stopped> {
        let (started, most_bits, tree) = (Instant::now(), self.bits, self.worker.tree());
        let before = tree.nodes;
        tree.chooser.random = Random::new(self.random.next());
        let dive = tree.dive(unit, |tree, _| {
            let decision = if tree.bits() > most_bits { tree.choose() } else { None };
            Some(tree.draw_branch(decision.filter(|decision| !decision.is_auxiliary)?.fact))
        })?;
        let subtree = unit.piece(tree.path.iter().map(|step| step.fact), 1.0);
        let visited = tree.nodes - before;
        self.spend(NodeKind::Dive, visited, started);
        let last = if dive.has_failed { dive.weight } else { 0.0 };
        path.nodes[NodeKind::Dive as usize] += path.weight * (dive.inner_nodes + last);
        path.weight *= dive.weight;
        if dive.has_failed {
            // Subtrees must begin above the depth at which most paths end.
            self.bits *= 1.0 + SMALL_STEP;
        }
        Ok((!dive.has_failed).then_some(subtree))
    }

    /// Has the worker search a subtree, and returns what it has left undone.
    fn search(&mut self, subtree: Unit, path: &mut Path) -> Result<Vec<Unit>, Stopped> {
        let (started, nodes) = (Instant::now(), self.worker.nodes());
        self.worker.begin(&subtree)?;
        let mut rest = Vec::new();
        while rest.is_empty() && self.worker.advance()? == Stretch::Unfinished {
            if self.worker.tree().is_savable() && started.elapsed() > OVERRUN * TARGET {
                rest = self.branches_left(&subtree);
            }
        }
        let nodes = self.spend(NodeKind::Subtree, self.worker.nodes() - nodes, started);
        path.nodes[NodeKind::Subtree as usize] += path.weight * nodes;
        self.bits *= match started.elapsed().div_duration_f32(TARGET) {
            ..0.05 => 1.0 + LARGE_STEP,
            ..1.0 => 1.0 + SMALL_STEP,
            _ if rest.is_empty() => 1.0 - SMALL_STEP,
            _ => 1.0 - LARGE_STEP,
        };
        Ok(rest)
    }

    /// Takes from the worker all that is left of a subtree, unless it is inside an independent
    /// component.
    fn branches_left(&mut self, subtree: &Unit) -> Vec<Unit> {
        let mut bookmarks = self.worker.rest(subtree).into_iter().flat_map(|rest| rest.bookmarks);
        if bookmarks.any(|bookmark| matches!(bookmark.pending, Pending::Multiply { .. })) {
            return Vec::new();
        }
        let mut branches: Vec<_> = std::iter::from_fn(|| self.worker.donate(subtree)).collect();
        branches.extend(self.worker.rest(subtree));
        branches
    }
}
