//! Regions of given sizes, each around its seed.
//!
//! A region has a Boolean for each vertex that is near enough to belong to it. Those are connected
//! and as many as its size, and clauses keep the regions apart.

use super::connected::Connected;
use super::network::{ALWAYS, Flood, Network, Node, literal};
use super::{Graph, literals};
use crate::constraints::{Arguments, Family, sum};
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{Builder, Lists, Meaning};
use crate::var::IntVar;

/// The most Booleans that the regions may need together, which take some 2 GB.
const MOST_MEMBERS: usize = 1 << 21;
/// The most clauses of two that one edge, or one vertex, gets to keep its regions apart. Without
/// them a vertex between two regions is found out one decision later.
const MOST_PAIRS: usize = 64;

/// Each piece of the chosen vertices holds exactly one of the seeds whose size is not zero, and has
/// that size. All those seeds are chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionsRule {
    pub(crate) graph: Graph,
    pub(crate) chosen: Vec<IntVar>,
    pub(crate) seeds: Vec<usize>,
    pub(crate) sizes: Vec<IntVar>,
}

/// For each vertex, the regions that it may belong to, in order, each with the fact that it does.
type Owners = Vec<Vec<(usize, Fact)>>;

impl Family for RegionsRule {
    fn kind(&self) -> &'static str {
        "regions"
    }

    fn describe(&self, arguments: &mut Arguments) {
        self.graph.describe(arguments);
        let seeds = self.seeds.iter().map(|&seed| seed as i64);
        arguments.vars(&self.chosen).numbers(seeds).vars(&self.sizes);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.chosen.iter_mut().chain(&mut self.sizes).for_each(visit);
    }

    fn fault(&self) -> Option<String> {
        let count = self.graph.vertex_count();
        match self.seeds.iter().find(|&&seed| seed >= count) {
            Some(seed) => Some(format!("the seed {seed} is not one of {count} vertices")),
            None if self.graph.is_directed() => Some("the graph must not be directed".into()),
            None => self.graph.fault(Some(self.chosen.len()), None),
        }
    }

    fn post(&self, builder: &mut Builder) {
        let chosen = literals(builder, &self.chosen);
        let links = Network::new(vec![ALWAYS; chosen.len()], self.graph.edges(), false);
        match self.post_regions(builder, &links.successors) {
            Some(owners) => keep_apart(builder, &links.successors, &chosen, &owners),
            None => builder.fail(),
        }
    }
}

impl RegionsRule {
    /// Gives each region its members. It is `None` after a failure, a stop or a refusal.
    fn post_regions(&self, builder: &mut Builder, links: &Lists<Node>) -> Option<Owners> {
        // The seeds that are sure to have a region, at each vertex and beside it.
        let mut claims = vec![Vec::new(); links.len()];
        for (region, (&seed, &size)) in self.seeds.iter().zip(&self.sizes).enumerate() {
            builder.prepare(|context| {
                context.set_min(size, 0)?;
                context.set_max(size, links.len() as i64)
            })?;
            if builder.min(size) > 0 {
                let around = links[seed].iter().map(|&next| next as usize);
                around.chain([seed]).for_each(|vertex| claims[vertex].push(region));
            }
        }
        let (mut owners, mut total) = (vec![Vec::new(); links.len()], 0);
        let (mut flood, mut places) = (Flood::default(), vec![usize::MAX; links.len()]);
        for (region, (&seed, &size)) in self.seeds.iter().zip(&self.sizes).enumerate() {
            let mut members = Vec::new();
            let is_member = |vertex: Node, _| {
                let is_free = claims[vertex as usize].iter().all(|&other| other == region);
                members.extend(is_free.then_some(vertex as usize));
                is_free
            };
            flood.run(links, &[seed as Node], builder.max(size), |_| 1, is_member);
            total += members.len();
            if total > MOST_MEMBERS {
                let why = format!("regions: they reach over {MOST_MEMBERS} vertices in all");
                builder.refuse(Error::InvalidRule(why + "; bound their sizes"));
                return None;
            }
            builder.prepare(|context| context.check_limits(links.len() + 64 * members.len()))?;
            members.iter().enumerate().for_each(|(place, &vertex)| places[vertex] = place);
            let mut inner = Vec::new();
            for (place, &vertex) in members.iter().enumerate() {
                let around = links[vertex].iter().map(|&next| places[next as usize]);
                inner.extend(around.filter(|&other| other < place).map(|other| (other, place)));
            }
            for (&vertex, fact) in
                members.iter().zip(post_region(builder, members.len(), &inner, size))
            {
                if vertex != seed {
                    let ends = [vertex, seed].map(|end| Fact::at_least(self.chosen[end], 1));
                    builder.note_meaning(fact.id, Meaning::Joined(ends));
                }
                owners[vertex].push((region, fact));
                places[vertex] = usize::MAX;
            }
        }
        Some(owners)
    }
}

/// Makes the Booleans of a region among so many vertices, of which the first is its seed.
fn post_region(
    builder: &mut Builder,
    count: usize,
    links: &[(usize, usize)],
    size: IntVar,
) -> Vec<Fact> {
    let exists = literal(builder, Fact::at_least(size, 1));
    let mut members = Vec::from_iter((count > 0).then_some(exists));
    for _ in 1..count {
        let member = builder.boolean();
        builder.clause([!member, exists]);
        members.push(member);
    }
    sum(members.iter().map(|&member| builder.indicator(member))).equals(size).post(builder);
    if builder.max(size) > 2 {
        builder.propagator(Connected::new(Network::new(members.clone(), links, false), Some(size)));
    }
    members
}

/// A chosen vertex is in one region, and so are its chosen neighbours.
fn keep_apart(builder: &mut Builder, links: &Lists<Node>, chosen: &[Fact], owners: &Owners) {
    let exclude = |builder: &mut Builder, these: &[(usize, Fact)], those: &[(usize, Fact)]| {
        for &(region, one) in these {
            let later = those.iter().filter(|(other, _)| *other > region);
            later.for_each(|&(_, other)| builder.clause([!one, !other]));
        }
    };
    for (vertex, own) in owners.iter().enumerate() {
        if builder.stop.after(64 * own.len()) {
            return builder.fail();
        }
        builder.clause(own.iter().map(|&(_, member)| member).chain([!chosen[vertex]]));
        own.iter().for_each(|&(_, member)| builder.clause([!member, chosen[vertex]]));
        if own.len() * own.len() <= MOST_PAIRS {
            exclude(builder, own, own);
        } else {
            sum(own.iter().map(|&(_, member)| builder.indicator(member))).at_most(1).post(builder);
        }
        for next in links[vertex].iter().map(|&next| next as usize) {
            let theirs = &owners[next];
            for &(region, member) in own {
                let found = theirs.binary_search_by_key(&region, |&(region, _)| region);
                let joins = found.map_or(Fact::FALSE, |at| theirs[at].1);
                builder.clause([!member, !chosen[next], joins]);
            }
            if own.len() * theirs.len() <= MOST_PAIRS {
                exclude(builder, own, theirs);
            }
        }
    }
}
