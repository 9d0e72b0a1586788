//! The search for automorphisms, on two partitions of one graph.
//!
//! To take one vertex to another, pin the first in one partition and the second in the other. While
//! some cell has different vertices in the two, pin one of those against each candidate in turn. Once
//! only cells of one vertex differ, they spell a permutation that moves nothing else.

use super::partition::Partition;
use super::{Allowance, Chain, Graph, Permutation, Spent};

/// The vertices that a permutation moves, each with its image.
pub(crate) type Moves = Vec<(u32, u32)>;

/// After an error it is of no further use.
pub(crate) struct Finder<'a> {
    graph: &'a Graph,
    pub(crate) allowance: &'a mut Allowance,
    /// Between two calls they have the same cells.
    from: Partition,
    to: Partition,
    /// Scratch for each vertex: itself, and `None`.
    images: Vec<u32>,
    labels: Vec<Option<u32>>,
}

/// A vertex that is pinned in the first partition, and the images that it has yet to try.
struct Choice {
    /// The splits before it was pinned, and after.
    before: usize,
    after: usize,
    course: u64,
    candidates: Vec<u32>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(graph: &'a Graph, allowance: &'a mut Allowance) -> Result<Self, Spent> {
        Self::recoloured(graph, &graph.colours, allowance)
    }

    /// A finder for the graph with other colours.
    pub(crate) fn recoloured(
        graph: &'a Graph,
        colours: &[u32],
        allowance: &'a mut Allowance,
    ) -> Result<Self, Spent> {
        let from = Partition::new(graph, colours, allowance)?;
        let (images, labels) = ((0..colours.len() as u32).collect(), vec![None; colours.len()]);
        Ok(Self { graph, allowance, to: from.clone(), from, images, labels })
    }

    /// A number for the vertex's cell. No automorphism takes a vertex out of its cell.
    pub(crate) fn cell(&self, vertex: u32) -> u32 {
        self.from.cell(vertex)
    }

    pub(crate) fn is_alone(&self, vertex: u32) -> bool {
        self.from.is_alone(vertex)
    }

    /// From now on, finds only what leaves in place a vertex that is not alone.
    pub(crate) fn pin(&mut self, vertex: u32) -> Result<(), Spent> {
        self.from.pin(self.graph, vertex, self.allowance)?;
        self.to.pin(self.graph, vertex, self.allowance).map(drop)
    }

    /// An automorphism that takes the first of each pair to the second, if there is one.
    pub(crate) fn find(&mut self, pairs: &[(u32, u32)]) -> Result<Option<Moves>, Spent> {
        let start = self.from.splits.len();
        let found = self.search(start, pairs)?;
        self.undo_to(start);
        Ok(found)
    }

    /// Looks for an automorphism from a vertex to each other of its cell that is not yet in its orbit.
    /// It joins the orbits by each, and gives it to `found`.
    pub(crate) fn complete_orbit(
        &mut self,
        vertex: u32,
        orbits: &mut Orbits,
        found: &mut dyn FnMut(Moves, &mut Allowance),
    ) -> Result<(), Spent> {
        let (mut others, mut refuted) = (self.from.members(self.cell(vertex)).to_vec(), Vec::new());
        others.sort_unstable();
        for other in others {
            self.allowance.spend(4 + refuted.len())?;
            let leader = orbits.leader(other);
            if refuted.iter().chain([&vertex]).any(|&known| orbits.leader(known) == leader) {
                continue;
            }
            let Some(moves) = self.find(&[(vertex, other)])? else {
                refuted.push(other);
                continue;
            };
            moves.iter().for_each(|&(from, to)| orbits.join(from, to));
            found(moves, self.allowance);
        }
        Ok(())
    }

    /// What all the automorphisms do to the first so many vertices, whose colours no other has.
    pub(crate) fn group(mut self, points: usize) -> Result<Chain, Spent> {
        let mut base = Vec::new();
        for point in 0..points as u32 {
            if !self.is_alone(point) {
                base.push((point, self.from.splits.len()));
                self.pin(point)?;
            }
        }
        // From the end of the base, so that what fixes more points is known when it is needed.
        let (mut orbits, mut levels) = (Orbits::new(self.images.len()), Vec::new());
        for &(point, splits) in base.iter().rev() {
            self.undo_to(splits);
            let mut generators = Vec::new();
            self.complete_orbit(point, &mut orbits, &mut |moves, _| generators.push(moves))?;
            levels.extend((!generators.is_empty()).then_some((point, generators)));
        }
        let mut chain = Chain::trivial(points);
        for (point, generators) in levels {
            let table = |mut moves: Moves| -> Permutation {
                let mut images: Vec<u32> = (0..points as u32).collect();
                moves.retain(|&(from, _)| (from as usize) < points);
                moves.into_iter().for_each(|(from, to)| images[from as usize] = to);
                images.into()
            };
            chain.extend_upwards(point, &mut generators.into_iter().map(table), self.allowance)?;
        }
        Ok(chain)
    }

    fn undo_to(&mut self, splits: usize) {
        self.from.undo_to(splits);
        self.to.undo_to(splits);
    }

    fn search(&mut self, start: usize, pairs: &[(u32, u32)]) -> Result<Option<Moves>, Spent> {
        for &(vertex, image) in pairs {
            let is_possible = self.from.cell(vertex) == self.to.cell(image)
                && (self.is_alone(vertex) || {
                    let course = self.from.pin(self.graph, vertex, self.allowance)?;
                    self.follows(image, course)?
                });
            if !is_possible {
                return Ok(None);
            }
        }
        let mut choices = Vec::new();
        loop {
            let mut moves = Vec::new();
            match self.undecided(start, &mut moves)? {
                Some(vertex) => choices.push(self.choose(vertex)?),
                None if self.is_automorphism(&moves)? => return Ok(Some(moves)),
                None => {}
            }
            loop {
                let Some(choice) = choices.last_mut() else { return Ok(None) };
                self.from.undo_to(choice.after);
                self.to.undo_to(choice.before);
                match choice.candidates.pop() {
                    Some(image) if self.follows(image, choice.course)? => break,
                    Some(_) => {}
                    None => _ = choices.pop(),
                }
            }
        }
    }

    /// Pins a vertex in the second partition, and says whether that has gone as it did in the first.
    fn follows(&mut self, image: u32, course: u64) -> Result<bool, Spent> {
        let before = self.to.splits.len();
        Ok(self.to.pin(self.graph, image, self.allowance)? == course
            && self.from.splits[before..] == self.to.splits[before..])
    }

    /// A vertex that has to move and has more than one place to go. If there is none, it has listed the moves.
    fn undecided(&mut self, start: usize, moves: &mut Moves) -> Result<Option<u32>, Spent> {
        let (from, to) = (&self.from, &self.to);
        for &piece in &from.splits[start..] {
            self.allowance.spend(4 + from.members(piece).len())?;
            for &vertex in from.members(piece).iter().chain(to.members(piece)) {
                match *to.members(from.cell(vertex)) {
                    _ if from.cell(vertex) == to.cell(vertex) => {}
                    [image] => moves.push((vertex, image)),
                    _ => return Ok(Some(vertex)),
                }
            }
        }
        Ok(None)
    }

    fn choose(&mut self, vertex: u32) -> Result<Choice, Spent> {
        let (cell, before) = (self.cell(vertex), self.from.splits.len());
        self.allowance.spend(self.to.members(cell).len())?;
        // Those that have to move too are tried first, which keeps the permutation short.
        let (mut candidates, moving): (Vec<u32>, Vec<_>) =
            self.to.members(cell).iter().partition(|&&other| self.cell(other) == cell);
        candidates.extend(moving);
        let course = self.from.pin(self.graph, vertex, self.allowance)?;
        Ok(Choice { before, after: self.from.splits.len(), course, candidates })
    }

    fn is_automorphism(&mut self, moves: &Moves) -> Result<bool, Spent> {
        let Self { graph, images, labels, .. } = self;
        self.allowance.spend(moves.iter().map(|it| 2 * graph.links[it.0 as usize].len()).sum())?;
        moves.iter().for_each(|&(from, to)| images[from as usize] = to);
        let keeps = moves.iter().all(|&(from, _)| graph.keeps_edges(from, images, labels));
        moves.iter().for_each(|&(from, _)| images[from as usize] = from);
        Ok(keeps)
    }
}

/// The orbits that are known so far, as a union-find.
pub(crate) struct Orbits(Vec<u32>);

impl Orbits {
    pub(crate) fn new(points: usize) -> Self {
        Self((0..points as u32).collect())
    }

    /// The least point of its orbit.
    #[inline]
    pub(crate) fn leader(&mut self, mut point: u32) -> u32 {
        while self.0[point as usize] != point {
            self.0[point as usize] = self.0[self.0[point as usize] as usize];
            point = self.0[point as usize];
        }
        point
    }

    #[inline]
    pub(super) fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|point| self.leader(point));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
