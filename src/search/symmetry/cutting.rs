//! Cuts a search into units that leave out most symmetric solutions.
//!
//! Take a fact `f`, whose images under the group are its orbit. Every fact of the orbit is in equally
//! many solutions, and there are two ways to gain from that.
//!
//! - *By values*: of a variable's facts that are in one orbit, search one, and multiply by their number.
//! - *By orbits*: search only with `f`, and let each solution count for the size of the orbit divided
//!   by the number of its facts that the solution holds. Then forbid the whole orbit and go on. This also
//!   gains from symmetries that move the variable, but few orbits can be tallied at once.
//!
//! Under `f`, do the same with the symmetries that are left.

use std::cmp::Reverse;

use super::Group;
use crate::automorphisms::{Allowance, Chain, Finder, Spent};
use crate::count::Count;
use crate::fact::{Fact, Relation};
use crate::search::{Assignment, Stopped, Tree, Unit};
use crate::sorting::Arrange;
use crate::var::VarId;

/// The most orbits that a unit lies under, which is as many as the packed kernel can tally.
const MOST_ORBITS: usize = 4;
/// A larger group is cut by values first, if what is left of it can be found afresh: that keeps the
/// symmetries which exchange the chosen facts, where scattered facts and their orbits soon leave none.
const LARGEST_FOR_ORBITS: u128 = 64;
/// With this many units made, no further symmetry is broken.
const MOST_UNITS: usize = 4096;
/// The most facts that are propagated, to choose among variables with equally large orbits, and the
/// most work that those may take.
const MOST_PROBES: (usize, u64) = (1024, 1 << 19);
/// The steps of an [`Allowance`] in a unit of a tree's work.
const STEPS_PER_WORK: u64 = 16;

/// What the units are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cutting {
    /// Their weighted counts add up to that of the whole tree.
    Weighted,
    /// The same with just one unit and no orbits, which leaves components and the cache as they were.
    Single,
    /// Each class of solutions has a member in them, which a [`Sieve`](super::Sieve) can pick.
    Classes,
}

impl Cutting {
    /// The allowance before any search. A count can come back for more, and gets some 10 ms; classes get half a second.
    pub(crate) fn first_steps(self) -> u64 {
        if self == Self::Classes { 1 << 27 } else { 1 << 22 }
    }
}

/// Units for a tree that the group preserves. Those with the most symmetry left are cut first, for as
/// long as the allowance lasts.
pub(crate) fn orbit_units(
    tree: &mut Tree,
    group: &Group,
    cutting: Cutting,
    allowance: &mut Allowance,
) -> Result<Vec<Unit>, Stopped> {
    let whole = Piece {
        unit: Unit::whole(),
        chain: group.chain.clone(),
        fixed: None,
        order: Count::ONE,
        place: Vec::new(),
    };
    let (mut cutter, mut waiting, mut done) =
        (Cutter { tree, group, cutting, allowance }, vec![whole], Vec::new());
    while let Some(piece) = waiting.pop() {
        let work = cutter.tree.work();
        cutter.tree.begin_unit(&piece.unit);
        if !cutter.tree.visit(&mut ())? {
            continue;
        }
        let pieces =
            if waiting.len() + done.len() < MOST_UNITS { cutter.cut(&piece)? } else { Vec::new() };
        _ = cutter.allowance.spend((STEPS_PER_WORK * (cutter.tree.work() - work)) as usize);
        done.extend(pieces.is_empty().then_some((piece.place, piece.unit)));
        for piece in pieces {
            waiting.insert(waiting.partition_point(|other| other.order < piece.order), piece);
        }
    }
    // A cut that was stopped must not pass for the one that every machine makes.
    let ended = cutter.allowance.spend(0);
    cutter.allowance.unless_stopped(ended)?;
    done.arrange_by(|a, b| a.0.cmp(&b.0));
    let share = 1.0 / done.len() as f64;
    Ok(done.into_iter().map(|(_, unit)| Unit { share, chain: unit.path.len(), ..unit }).collect())
}

/// A unit that may be cut further.
struct Piece {
    unit: Unit,
    /// Those of these symmetries that keep the `fixed` fact preserve it.
    chain: Chain,
    fixed: Option<u32>,
    /// How many they are.
    order: Count,
    /// Which branch it is of each cut so far.
    place: Vec<usize>,
}

/// The symmetries of a piece that is being cut, and the least fact in the orbit of each.
struct Remaining<'a> {
    piece: &'a Piece,
    chain: Chain,
    leaders: Vec<u32>,
    /// For each leader.
    sizes: Vec<usize>,
}

impl<'a> Remaining<'a> {
    fn new(piece: &'a Piece, chain: Chain) -> Self {
        let leaders = chain.leaders();
        let mut sizes = vec![0; leaders.len()];
        leaders.iter().for_each(|&leader| sizes[leader as usize] += 1);
        Self { piece, chain, leaders, sizes }
    }

    fn size(&self, number: usize) -> usize {
        self.sizes[self.leaders[number] as usize]
    }

    fn orbit(&self, number: usize) -> Vec<usize> {
        (0..self.leaders.len())
            .filter(|&other| self.leaders[other] == self.leaders[number])
            .collect()
    }

    fn branch(&self, at: usize, unit: Unit, fixed: Option<usize>) -> Piece {
        let (order, _) = self.chain.order().div_rem(fixed.map_or(1, |it| self.size(it)) as u64);
        let (chain, place) = (self.chain.clone(), [&self.piece.place[..], &[at]].concat());
        Piece { unit, chain, fixed: fixed.map(|number| number as u32), order, place }
    }
}

struct Cutter<'a> {
    tree: &'a mut Tree,
    group: &'a Group,
    cutting: Cutting,
    allowance: &'a mut Allowance,
}

impl Cutter<'_> {
    /// The pieces of the one at whose node the tree is, or none if it is to stay whole.
    fn cut(&mut self, piece: &Piece) -> Result<Vec<Piece>, Stopped> {
        let chain = self.symmetries_of(piece);
        let Some(chain) = self.allowance.unless_stopped(chain)?.filter(|it| !it.is_trivial())
        else {
            return Ok(Vec::new());
        };
        let left = Remaining::new(piece, chain);
        let may_tally = self.cutting == Cutting::Weighted && piece.unit.orbits.len() < MOST_ORBITS;
        let is_small = match self.group.graph {
            Some(_) => left.chain.order() <= LARGEST_FOR_ORBITS,
            None => Group::is_small(&left.chain, self.group.facts.len()),
        };
        if self.cutting == Cutting::Classes || may_tally && is_small {
            return self.by_orbits(&left);
        }
        let pieces = self.by_values(&left);
        if pieces.is_empty() && may_tally { self.by_orbits(&left) } else { Ok(pieces) }
    }

    /// Classes need the symmetries that fix each chosen fact. A count can also use those that exchange
    /// them, which are often far more, if it has the graph to find them in.
    fn symmetries_of(&mut self, piece: &Piece) -> Result<Chain, Spent> {
        let Group { facts, graph, .. } = self.group;
        self.allowance.spend(facts.len() * (1 + piece.chain.generators().count()))?;
        let Some(number) = piece.fixed else { return Ok(piece.chain.clone()) };
        let Some(graph) = graph.as_ref().filter(|_| self.cutting != Cutting::Classes) else {
            return match piece.order == 1 {
                true => Ok(Chain::trivial(facts.len())),
                false => Ok(piece.chain.stabiliser(number, self.allowance)?.1),
            };
        };
        // Each set that must be kept has a bit of the colours.
        let mut colours: Vec<u32> =
            graph.colours.iter().map(|colour| colour << (MOST_ORBITS + 2)).collect();
        let mut mark = |fact, bit: usize| {
            self.group.number(fact).into_iter().for_each(|it| colours[it] |= 1 << bit)
        };
        let store = &self.tree.space.store;
        let fixed = self.group.vars.iter().filter_map(|&id| Some((id, store.value(id.into())?)));
        fixed.for_each(|fact| mark(fact, 0));
        let forbidden = piece.unit.path.iter().filter(|fact| fact.relation == Relation::NotEqual);
        forbidden.for_each(|fact| mark((fact.id, fact.value), 1));
        for (orbit, bit) in piece.unit.orbits.iter().zip(2..) {
            orbit.iter().for_each(|&fact| mark(fact, bit));
        }
        Finder::recoloured(graph, &colours, self.allowance)?.group(facts.len())
    }

    /// Branches on a variable that has two values in one orbit. The fewest branches keep the most symmetry
    /// for later; of equals it takes the one with the most values.
    fn by_values(&self, left: &Remaining) -> Vec<Piece> {
        let most_branches = if self.cutting == Cutting::Single { 1 } else { usize::MAX };
        let (mut best, mut least): (Vec<Vec<usize>>, _) = (Vec::new(), (most_branches, Reverse(0)));
        for &id in &self.group.vars {
            let mut facts = self.open_facts(id);
            facts.arrange_by_key(|&number| left.leaders[number]);
            let classes = facts.chunk_by(|&a, &b| left.leaders[a] == left.leaders[b]);
            let rank = (classes.clone().count(), Reverse(facts.len()));
            if rank.0 < facts.len() && rank < least {
                (best, least) = (classes.map(<[_]>::to_vec).collect(), rank);
            }
        }
        let branch = |(at, class): (usize, &Vec<usize>)| {
            left.branch(at, self.with_fact(&left.piece.unit, class[0], class.len()), Some(class[0]))
        };
        best.iter().enumerate().map(branch).collect()
    }

    fn by_orbits(&mut self, left: &Remaining) -> Result<Vec<Piece>, Stopped> {
        let (mut unit, mut pieces) = (left.piece.unit.clone(), Vec::new());
        let mut facts = self.choose_facts(left)?;
        // The milder of two facts is most of the search, so it is left to further cuts.
        let is_two_valued = facts.len() == 2;
        facts.drain(..usize::from(is_two_valued));
        for number in facts {
            let fact = self.group.fact(number);
            if unit.path.contains(&!fact) {
                continue;
            }
            let orbit = left.orbit(number);
            let mut with_fact = self.with_fact(&unit, number, orbit.len());
            let facts: Vec<Assignment> =
                orbit.iter().map(|&image| self.group.facts[image]).collect();
            // Of one variable's facts a solution holds just one. With no orbit to tally, a count
            // can still be split into independent components.
            if self.cutting == Cutting::Weighted && facts.iter().any(|&(id, _)| id != fact.id) {
                with_fact.orbits = unit.orbits.iter().cloned().chain([facts]).collect();
            }
            pieces.push(left.branch(pieces.len(), with_fact, Some(number)));
            unit.path.extend(orbit.into_iter().map(|image| !self.group.fact(image)));
        }
        pieces.extend(is_two_valued.then(|| left.branch(1, unit, None)));
        Ok(pieces)
    }

    /// The part of a unit that holds a fact, which stands for so many.
    fn with_fact(&self, unit: &Unit, number: usize, times: usize) -> Unit {
        let times = if self.cutting == Cutting::Classes { 1 } else { times as u64 };
        let path = unit.path.iter().copied().chain([self.group.fact(number)]);
        Unit { factor: &unit.factor * &times.into(), ..unit.piece(path, 0.0) }
    }

    /// The open facts of the best variable to break symmetry on, in the order to take them.
    ///
    /// Large orbits save the most. Among equals, a variable that rules out much makes for small
    /// subtrees; its mildest facts go first, because forbidding them then helps all the others.
    /// A variable of two values says too little for that, so there the search's own choice is followed.
    fn choose_facts(&mut self, left: &Remaining) -> Result<Vec<usize>, Stopped> {
        let mut candidates: Vec<(usize, Vec<usize>)> = Vec::new();
        for &id in &self.group.vars {
            let facts = self.open_facts(id);
            let mean_size = facts.iter().map(|&it| left.size(it)).sum::<usize>() * 2 / facts.len();
            candidates.extend((facts.len() > 1 && mean_size > 2).then_some((mean_size, facts)));
        }
        let own = match candidates.iter().all(|candidate| candidate.1.len() == 2) {
            true => self.tree.choose().map(|decision| decision.fact.id),
            false => None,
        };
        let rank = |(size, facts): &(usize, Vec<usize>)| {
            (Some(self.group.facts[facts[0]].0) == own, *size)
        };
        let largest = candidates.iter().map(rank).max();
        candidates.retain(|candidate| Some(rank(candidate)) == largest);
        let mut best: Option<(f32, Vec<usize>)> = None;
        let (mut probes, limit) = (0, self.tree.work() + MOST_PROBES.1);
        for (_, facts) in candidates {
            probes += facts.len();
            if probes > MOST_PROBES.0 || self.tree.work() > limit {
                return Ok(best.map_or(facts, |best| best.1));
            }
            let mut left = facts
                .iter()
                .map(|&number| Ok((self.bits_after(self.group.fact(number))?, number)))
                .collect::<Result<Vec<_>, _>>()?;
            left.arrange_by_key(|&(bits, number)| (Reverse(bits.to_bits()), number));
            let mean = left.iter().map(|entry| entry.0).sum::<f32>() / left.len() as f32;
            if best.as_ref().is_none_or(|best| mean < best.0) {
                best = Some((mean, left.into_iter().map(|entry| entry.1).collect()));
            }
        }
        Ok(best.map(|best| best.1).unwrap_or_default())
    }

    fn open_facts(&self, id: VarId) -> Vec<usize> {
        let is_open = |&number: &usize| !self.tree.space.store.refutes(self.group.fact(number));
        self.group.numbers_of(id).filter(is_open).collect()
    }

    /// How much is left to search once a fact holds.
    fn bits_after(&mut self, fact: Fact) -> Result<f32, Stopped> {
        let (_, mark) = self.tree.nest([fact]);
        let bits = if self.tree.visit(&mut ())? { self.tree.bits() } else { 0.0 };
        self.tree.unnest(mark);
        Ok(bits)
    }
}
