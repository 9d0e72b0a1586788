//! States a space's rules as conflicts between facts.
//!
//! No constraint needs masks of its own: a propagator on two open variables is simply run on each
//! pair of values.

use smallvec::SmallVec;

use super::cliques::Links;
use super::numbering::{Numbering, Position};
use crate::packed::network::Network;
use crate::propagation::{ClauseId, Propagated, Space, Stopped};
use crate::sorting::Arrange;
use crate::store::{Store, ones};
use crate::var::{IntVar, VarId};

/// The first and last of at most two different open variables, or `None` if there are more.
fn open_pair(store: &Store, vars: impl Iterator<Item = VarId>) -> Option<Option<[VarId; 2]>> {
    let mut open = SmallVec::<[VarId; 3]>::new();
    for id in vars.filter(|&id| !store.domain(id).is_fixed()) {
        open.extend((!open.contains(&id)).then_some(id));
        if open.len() > 2 {
            return None;
        }
    }
    Some(open.first().zip(open.last()).map(|(&x, &y)| [x, y]))
}

/// The propagators that the kernel must know of.
fn live_propagators(space: &Space) -> impl Iterator<Item = usize> {
    (0..space.wiring.about.len())
        .filter(|&at| !space.wiring.about[at].implied && !space.is_entailed(at))
}

fn live_clauses(space: &Space) -> impl Iterator<Item = ClauseId> {
    space.clauses.ids().filter(|&clause| !space.satisfies(clause))
}

fn clause_pair(space: &Space, clause: ClauseId) -> Option<Option<[VarId; 2]>> {
    let open = space.clause(clause).filter(|&fact| !space.store.refutes(fact));
    open_pair(&space.store, open.map(|fact| fact.id))
}

pub(super) fn are_binary(space: &Space) -> bool {
    live_propagators(space)
        .all(|at| open_pair(&space.store, space.wiring.scopes[at].iter().copied()).is_some())
        && live_clauses(space).all(|at| clause_pair(space, at).is_some())
}

pub(super) struct Stated {
    pub(super) network: Network,
    /// The pairs of variables that share a rule.
    pub(super) linked_pairs: usize,
    /// Whether there is any rule but all-different by value.
    pub(super) has_tables: bool,
}

/// Fills an empty network from a space whose rules [are binary](are_binary).
pub(super) fn state(
    space: &mut Space,
    numbering: &Numbering,
    network: Network,
) -> Result<Stated, Stopped> {
    let mut writer = Writer { numbering, network, links: Links::new(numbering.vars.len()) };
    let (propagators, clauses): (Vec<_>, Vec<_>) =
        (live_propagators(space).collect(), live_clauses(space).collect());
    let wiring = space.wiring.clone();
    for group in wiring.distinct.iter() {
        writer.distinct(space, group)?;
    }
    for &at in &propagators {
        if let Some(Some(pair)) = open_pair(&space.store, wiring.scopes[at].iter().copied()) {
            writer.propagator(space, at, pair);
        }
        stop_after(space, 4096)?;
    }
    for &at in &clauses {
        if let Some(Some(pair)) = clause_pair(space, at) {
            writer.clause(space, at, pair);
        }
        stop_after(space, 256)?;
    }
    let has_tables = propagators.len() + clauses.len() > 0;
    let Writer { mut network, links, .. } = writer;
    let linked_pairs = links.count();
    links.cover_cliques(numbering, &mut network, &mut space.stop)?;
    Ok(Stated { network, linked_pairs, has_tables })
}

fn stop_after(space: &mut Space, work: usize) -> Result<(), Stopped> {
    if space.stop.after(work) { Err(Stopped) } else { Ok(()) }
}

struct Writer<'a> {
    numbering: &'a Numbering,
    network: Network,
    links: Links,
}

impl Writer<'_> {
    fn forbid(&mut self, a: Position, b: Position) {
        self.network.forbid(a, b);
        self.links.join(a.0, b.0);
    }

    fn variables(&self, pair: [VarId; 2]) -> [usize; 2] {
        pair.map(|id| self.numbering.variable(id).expect("an open variable is numbered"))
    }

    /// The values of the group's fixed members are already gone from the others.
    fn distinct(&mut self, space: &mut Space, group: &[IntVar]) -> Result<(), Stopped> {
        let numbering = self.numbering;
        let open = || group.iter().filter_map(|var| Some((var, numbering.variable(var.id)?)));
        let mut facts: Vec<(i64, Position)> = Vec::new();
        for (var, variable) in open() {
            let values = numbering.values[variable].iter().enumerate();
            facts.extend(values.map(|(value, &raw)| (var.apply(raw), (variable, value))));
        }
        facts.arrange();
        let by_value = || facts.chunk_by(|a, b| a.0 == b.0);
        let uses_every_value = by_value().count() == open().count() && open().count() > 2;
        let members: Vec<_> = open().map(|member| member.1).collect();
        match members[..] {
            [x, y] => self.links.join(x, y),
            _ if uses_every_value => self.links.note_covered(&members),
            _ => {}
        }
        for rivals in by_value() {
            for (at, &(_, fact)) in rivals.iter().enumerate() {
                rivals[..at].iter().for_each(|&(_, other)| self.forbid(fact, other));
            }
            if uses_every_value {
                self.network.cover(&rivals.iter().map(|rival| rival.1).collect::<Vec<_>>());
            }
            stop_after(space, rivals.len().pow(2))?;
        }
        Ok(())
    }

    fn clause(&mut self, space: &Space, clause: ClauseId, pair: [VarId; 2]) {
        let [x, y] = self.variables(pair);
        let [breaks_x, breaks_y] = [x, y].map(|variable| {
            let own =
                || space.clause(clause).filter(|fact| fact.id == self.numbering.vars[variable]);
            self.numbering.mask(variable, |value| !own().any(|fact| fact.admits(value)))
        });
        for a in ones(breaks_x) {
            ones(breaks_y).for_each(|b| self.forbid((x, a), (y, b)));
        }
    }

    fn propagator(&mut self, space: &mut Space, propagator: usize, pair: [VarId; 2]) {
        let (numbering, [x, y]) = (self.numbering, self.variables(pair));
        let run_with = |space: &mut Space, id, value| {
            space.store.push_level();
            space.store.assign(id, value).and_then(|()| space.run_alone(propagator))
        };
        for (a, &value) in numbering.values[x].iter().enumerate() {
            let first = run_with(space, pair[0], value);
            // A claim of entailment is trusted only where a variable cannot be in the scope twice.
            let is_settled = matches!(first, Ok(Propagated::Entailed))
                && !space.wiring.about[propagator].aliased;
            for (b, &other) in numbering.values[y].iter().enumerate() {
                let is_allowed = first.is_ok()
                    && space.store.has(pair[1], other)
                    && (is_settled || run_with(space, pair[1], other).is_ok());
                space.undo_to(1);
                if !is_allowed {
                    self.forbid((x, a), (y, b));
                }
            }
            space.undo_to(0);
        }
    }
}
