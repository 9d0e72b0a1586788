//! The propagator that bounds a tour's cost by 1-trees, and removes the edges that cost too much.
//!
//! Where costs are symmetric, each pair of cities is one edge with a hidden Boolean, so that the
//! search can decide on a road without its direction. Otherwise each city becomes two nodes, one to
//! leave and one to arrive at, with a required edge between them, and each arc is an edge.

use std::sync::Arc;

use super::ascent::{Ascent, Goal, Schedule};
use super::filter::Filter;
use super::guide::{self, Costs, Guide};
use super::one_tree::{COST_LIMIT, Edge, OneTree};
use crate::constraints::circuit::Members;
use crate::constraints::toolkit::Workspace;
use crate::fact::Fact;
use crate::propagation::{
    Builder, Context, Event, Meaning, Priority, Propagated, Propagator, Setup,
};
use crate::store::{Cell, Cells, Conflict, Store};
use crate::var::IntVar;

/// Costs are multiplied by up to this, so that penalties can be fractions of a unit.
const FINEST_UNIT: i64 = 1 << 12;
/// Beyond this many cities, a Boolean for each pair costs more than it could save.
const MOST_UNDIRECTED: usize = 1000;

/// Posts nothing if there is only one tour, or if costs are too large to leave room for penalties.
pub(super) fn post(builder: &mut Builder, successors: &[IntVar], costs: &Costs, total: IntVar) {
    let cities = successors.len();
    if cities < 3 || builder.has_failed() || builder.stop.is_due() {
        return;
    }
    let store: &Store = builder;
    let has_arc = |from: usize, to: usize| store.contains(successors[from], to as i64);
    let arcs_from = |from: usize| store.values(successors[from]).map(move |to| (from, to as usize));
    let arcs = || (0..cities).flat_map(arcs_from);
    let dearest = arcs().map(|(from, to)| costs[from][to].unsigned_abs()).max().unwrap_or(0);
    let room = COST_LIMIT as u64 / (2 * cities as u64) / dearest.max(1);
    let unit = FINEST_UNIT.min(room as i64);
    if unit == 0 {
        return;
    }
    let undirected = cities <= MOST_UNDIRECTED
        && arcs().all(|(from, to)| !has_arc(to, from) || costs[from][to] == costs[to][from]);
    let roads: Vec<_> = arcs()
        .filter(|&(from, to)| !undirected || from < to || !has_arc(to, from))
        .map(|(from, to)| Road { from: from as u32, to: to as u32, cost: unit * costs[from][to] })
        .collect();
    let either_way = |&Road { from, to, .. }: &Road| {
        let arc = |from: u32, to: u32| Fact::equal(successors[from as usize], to.into());
        let taken = builder.int(0, 1);
        builder.note_meaning(taken.id, Meaning::Either([arc(from, to), arc(to, from)]));
        taken
    };
    let taken = if undirected { roads.iter().map(either_way).collect() } else { Vec::new() };
    let guide = guide::post(builder, successors, costs, 2 * cities as i64 * dearest as i64 + 1);
    let nodes = if undirected { cities } else { 2 * cities };
    let scratch = Scratch { tree: OneTree::new(nodes), ..Scratch::default() };
    let tours = Tours {
        map: Arc::new(Map { successors: successors.to_vec(), roads, taken, undirected }),
        guide,
        total,
        unit,
        nodes,
        live: Members::default(),
        penalties: Cells::default(),
        last_run: [Cell::default(); 2],
        advice: Cell::default(),
    };
    builder.propagator(HeldKarp { tours, scratch: Workspace::new(scratch, builder, successors) });
}

#[derive(Clone, Copy)]
struct Road {
    from: u32,
    to: u32,
    cost: i64,
}

struct Map {
    successors: Vec<IntVar>,
    roads: Vec<Road>,
    undirected: bool,
    /// If roads are undirected, whether the tour takes each.
    taken: Vec<IntVar>,
}

impl Map {
    fn arc(&self, from: u32, to: u32) -> Fact {
        Fact::equal(self.successors[from as usize], to.into())
    }

    fn takes(&self, road: usize) -> Fact {
        let Road { from, to, .. } = self.roads[road];
        if self.undirected { Fact::equal(self.taken[road], 1) } else { self.arc(from, to) }
    }

    /// The road as an edge, unless it is ruled out.
    fn edge(&self, context: &mut Context, road: usize) -> Result<Option<Edge>, Conflict> {
        let (Road { from, to, cost }, takes) = (self.roads[road], self.takes(road));
        if self.undirected {
            either(context, takes, [self.arc(from, to), self.arc(to, from)])?;
        }
        let to = if self.undirected { to } else { to + self.successors.len() as u32 };
        let edge = Edge { ends: [from, to], cost, required: context.entails(takes) };
        Ok((!context.refutes(takes)).then_some(edge))
    }
}

/// Makes `whole` true exactly when one of the `parts` is.
fn either(context: &mut Context, whole: Fact, parts: [Fact; 2]) -> Result<(), Conflict> {
    if context.refutes(whole) {
        return parts.iter().try_for_each(|&part| context.enforce(!part));
    }
    match parts.map(|part| context.refutes(part)) {
        [true, true] => context.enforce(!whole),
        _ if parts.iter().any(|&part| context.entails(part)) => context.enforce(whole),
        [true, false] if context.entails(whole) => context.enforce(parts[1]),
        [false, true] if context.entails(whole) => context.enforce(parts[0]),
        _ => Ok(()),
    }
}

#[derive(Clone)]
struct HeldKarp {
    tours: Tours,
    scratch: Workspace<Scratch>,
}

/// The tours that are left, as the search has narrowed them.
#[derive(Clone)]
struct Tours {
    map: Arc<Map>,
    guide: Guide,
    total: IntVar,
    /// What a cost of 1 is in the tree.
    unit: i64,
    nodes: usize,
    /// The roads that are not known to be ruled out.
    live: Members,
    /// They are reversible so that a node's bound depends only on the path to it.
    penalties: Cells,
    /// How many edges the last ascent left undecided, and the ceiling that it had.
    last_run: [Cell; 2],
    /// The road to decide on next, doubled, and plus one if it is to be taken first.
    advice: Cell,
}

/// What one run works in.
#[derive(Clone, Default)]
struct Scratch {
    tree: OneTree,
    ascent: Ascent,
    filter: Filter,
    /// The road of each of the tree's edges.
    roads: Vec<u32>,
    /// For each node, how many required edges meet there.
    required: Vec<u32>,
}

const NONE: u64 = u64::MAX;

impl Propagator for HeldKarp {
    fn setup(&mut self, setup: &mut Setup) {
        let tours = &mut self.tours;
        setup.watch_all(&tours.map.successors, Event::Any);
        setup.watch_all(&tours.map.taken, Event::Fixed);
        setup.watch(tours.total, Event::Max);
        tours.live = Members::all(setup, tours.map.roads.len());
        tours.penalties = setup.cells(std::iter::repeat_n(0, tours.nodes));
        tours.last_run = [setup.cell(NONE), setup.cell(0)];
        tours.advice = setup.cell(NONE);
        setup.offer_advice();
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let tours = &self.tours;
        self.scratch.lend(context, &tours.map.successors, |context, scratch| {
            tours.narrow(context, scratch)
        })?;
        Ok(Propagated::Partly)
    }

    fn priority(&self) -> Priority {
        Priority::Slow
    }

    fn advise(&mut self, store: &Store) -> Option<Fact> {
        let tours = &self.tours;
        if store.is_undecided(tours.guide.followed) {
            return Some(tours.guide.followed);
        }
        let advice = Some(store.get(tours.advice)).filter(|&advice| advice != NONE)?;
        let takes = tours.map.takes(advice as usize / 2);
        Some(if advice % 2 == 1 { takes } else { !takes })
    }
}

impl Tours {
    fn narrow(&self, context: &mut Context, scratch: &mut Scratch) -> Result<(), Conflict> {
        let before = context.prunings();
        self.read_edges(context, scratch)?;
        self.keep_degrees(context, scratch)?;
        let open = scratch.tree.edges.iter().filter(|edge| !edge.required).count() as u64;
        let state = [open, context.max(self.total) as u64];
        if context.prunings() == before && state != self.last_run.map(|cell| context.get(cell)) {
            let removed = self.bound(context, scratch)?;
            context.set(self.last_run[0], open - removed);
            context.set(self.last_run[1], state[1]);
        }
        Ok(())
    }

    fn read_edges(&self, context: &mut Context, scratch: &mut Scratch) -> Result<(), Conflict> {
        scratch.tree.edges.clear();
        scratch.roads.clear();
        self.live.try_for_each(context, |context, road| {
            match self.map.edge(context, road)? {
                Some(edge) => {
                    scratch.tree.edges.push(edge);
                    scratch.roads.push(road as u32);
                }
                None => self.live.remove(context, road),
            }
            context.check_limits(4)
        })?;
        if !self.map.undirected {
            let cities = self.map.successors.len() as u32;
            let inner = |city| Edge { ends: [city, city + cities], cost: 0, required: true };
            scratch.tree.edges.extend((0..cities).map(inner));
        }
        scratch.tree.index_edges(context)
    }

    /// A tour takes exactly two edges at each node.
    fn keep_degrees(&self, context: &mut Context, scratch: &mut Scratch) -> Result<(), Conflict> {
        let tree = &scratch.tree;
        scratch.required.clear();
        scratch.required.resize(tree.penalties.len(), 0);
        for end in tree.edges.iter().filter(|edge| edge.required).flat_map(|edge| edge.ends) {
            scratch.required[end as usize] += 1;
        }
        if scratch
            .required
            .iter()
            .enumerate()
            .any(|(node, &count)| count > 2 || tree.choices(node) < 2)
        {
            return context.fail();
        }
        for (edge, &road) in
            tree.edges.iter().zip(&scratch.roads).filter(|(edge, _)| !edge.required)
        {
            for end in edge.ends.map(|end| end as usize) {
                if scratch.required[end] == 2 {
                    context.enforce(!self.map.takes(road as usize))?;
                } else if tree.choices(end) == 2 {
                    context.enforce(self.map.takes(road as usize))?;
                }
            }
        }
        Ok(())
    }

    /// Raises the least total and removes edges. Returns how many.
    fn bound(&self, context: &mut Context, scratch: &mut Scratch) -> Result<u64, Conflict> {
        let (nodes, edges) = (scratch.tree.penalties.len(), scratch.tree.edges.len());
        let schedule = match context.get(self.last_run[0]) {
            NONE => Schedule::thorough(nodes, edges),
            _ => Schedule::brief(edges),
        };
        for (node, penalty) in scratch.tree.penalties.iter_mut().enumerate() {
            *penalty = context.get(self.penalties.at(node)) as i64;
        }
        let ceiling =
            context.max(self.total).saturating_mul(self.unit).clamp(-2 * COST_LIMIT, COST_LIMIT);
        let hope = self.guide.length.map_or(i64::MIN, |length| length * self.unit);
        let goal = Goal { ceiling, hope, unit: self.unit };
        let bound = scratch.ascent.climb(context, &mut scratch.tree, schedule, goal)?;
        for (node, &penalty) in scratch.tree.penalties.iter().enumerate() {
            context.set(self.penalties.at(node), penalty as u64);
        }
        context.set_min(self.total, (bound + self.unit - 1).div_euclid(self.unit))?;
        let takes = |edge: u32| self.map.takes(scratch.roads[edge as usize] as usize);
        scratch.filter.sort_edges(context, &scratch.tree, ceiling - bound)?;
        for &edge in &scratch.filter.dear {
            context.check_limits(8)?;
            context.enforce(!takes(edge))?;
        }
        scratch.filter.needed.iter().try_for_each(|&edge| context.enforce(takes(edge)))?;
        let advice = scratch.tree.doubtful_edge().map_or(NONE, |(edge, take)| {
            2 * u64::from(scratch.roads[edge as usize]) + u64::from(take)
        });
        context.set(self.advice, advice);
        Ok(scratch.filter.dear.len() as u64)
    }
}
