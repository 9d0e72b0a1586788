//! A model as a graph, each of whose automorphisms takes solutions to solutions.
//!
//! The leaves are the facts `x = v` of the *listed* variables, and the other variables as wholes. Above
//! them, each rule is a [formula](super::formulas) in which nothing has an order that does not
//! matter. Equal formulas are one vertex, so the leaves decide where all the others go.
//!
//! Facts that never hold together are said to clash, and so do those of one variable. A solution is as
//! many facts as there are listed variables, with no clash, so its image also gives each variable one value.
//! That holds even where a variable's facts go to several variables, as when a board is transposed.

use std::collections::HashMap;

use crate::automorphisms::{Allowance, Graph, Spent};
use crate::constraints::Rule;
use crate::propagation::Lists;
use crate::random::QuickHash;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::VarId;

/// The most pairs that cliques of clashes are taken apart into.
const MOST_PAIRS: usize = 1 << 20;
/// The steps that making a vertex takes, and each of its edges.
const STEPS_PER_VERTEX: usize = 48;
const STEPS_PER_EDGE: usize = 8;

/// What a symmetry may do to a variable. It never takes one that is shown to one that is not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freedom {
    /// Take each of its facts to any other.
    Listed {
        is_shown: bool,
    },
    /// Take it to another, whose values may be shifted or reversed.
    Reversible {
        is_shown: bool,
    },
    /// Take it to another with the same values.
    Upright,
    Pinned,
}

pub(super) type Vertex = u32;

/// What a vertex is. Its colour is this and some numbers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tag {
    Fact,
    /// How far a variable is above its least value, or below its greatest.
    Rise,
    Fixed,
    /// That a rise is within some ranges.
    Member,
    /// A constant and its parts, each times its label.
    Sum,
    /// A sum and its negation.
    Magnitude,
    AtMostZero,
    IsZero,
    Not,
    Any,
    All,
    Odd,
    AtMostOne,
    AllDifferent,
    /// A collection that is an argument.
    Bag,
    /// That so many of a bag are true.
    Count,
    /// The number of a rule without its variables. The labels number its arguments.
    Rule,
    Cost,
}

pub(crate) struct Drawing<'a> {
    pub(super) domains: &'a [Ranges],
    pub(super) freedoms: &'a [Freedom],
    pub(super) allowance: &'a mut Allowance,
    /// Each variable's first vertex. The next are its other facts, or its fall if it is reversible.
    pub(super) firsts: Vec<Vertex>,
    /// Twice the colour of each vertex, and one more if it has to hold.
    colours: Vec<u32>,
    edges: Vec<[u32; 3]>,
    palette: HashMap<(Tag, Vec<i128>), u32, QuickHash>,
    /// The labels of all but a single small weight.
    labels: HashMap<Vec<i128>, u32, QuickHash>,
    /// The vertex of each colour followed by parts and their labels.
    formulas: HashMap<Vec<u32>, Vertex, QuickHash>,
    pub(super) blanks: HashMap<Rule, i128, QuickHash>,
    cliques: Lists<Vertex>,
    clashes: Vec<[Vertex; 2]>,
}

impl<'a> Drawing<'a> {
    /// The variables alone, none of which is without values. The facts of those that are listed and
    /// shown are the first vertices, in order.
    pub(crate) fn new(
        domains: &'a [Ranges],
        freedoms: &'a [Freedom],
        allowance: &'a mut Allowance,
    ) -> Result<Self, Spent> {
        let (colours, edges, palette, labels, formulas, blanks, clashes) = Default::default();
        let (firsts, cliques) = (vec![0; domains.len()], Lists::new());
        let mut drawing = Self {
            domains,
            freedoms,
            allowance,
            firsts,
            colours,
            edges,
            palette,
            labels,
            formulas,
            blanks,
            cliques,
            clashes,
        };
        let is_first = |&at: &usize| freedoms[at] == Freedom::Listed { is_shown: true };
        let (first, later): (Vec<_>, Vec<_>) = (0..domains.len()).partition(is_first);
        first.into_iter().chain(later).try_for_each(|at| drawing.add_variable(at))?;
        Ok(drawing)
    }

    /// The vertex of a variable, or of its least fact.
    pub(crate) fn vertex(&self, id: VarId) -> u32 {
        self.firsts[id.index()]
    }

    fn add_variable(&mut self, at: usize) -> Result<(), Spent> {
        let (domain, first) = (&self.domains[at], self.colours.len() as Vertex);
        self.allowance.spend(STEPS_PER_VERTEX)?;
        self.firsts[at] = first;
        match self.freedoms[at] {
            Freedom::Listed { is_shown } => {
                self.allowance.spend(STEPS_PER_EDGE * domain.size() as usize)?;
                let colour = self.colour(Tag::Fact, vec![is_shown.into()]);
                self.colours.extend(domain.values().map(|_| colour));
                self.cliques.push(first..self.colours.len() as Vertex);
            }
            Freedom::Reversible { is_shown } if domain.size() > 1 => {
                for rises in rises(domain, domain) {
                    let colour = self.colour(Tag::Rise, [vec![is_shown.into()], rises].concat());
                    self.colours.push(colour);
                }
                self.edges.push([first, first + 1, Graph::PLAIN]);
            }
            Freedom::Upright if domain.size() > 1 => {
                let ends =
                    domain.as_slice().iter().flat_map(|&(low, high)| [low.into(), high.into()]);
                let colour = self.colour(Tag::Rise, ends.collect());
                self.colours.push(colour);
            }
            _ => {
                let colour = self.colour(Tag::Fixed, vec![at as i128]);
                self.colours.push(colour);
            }
        }
        Ok(())
    }

    fn colour(&mut self, tag: Tag, numbers: Vec<i128>) -> u32 {
        let next = 2 * self.palette.len() as u32;
        *self.palette.entry((tag, numbers)).or_insert(next)
    }

    /// The label of a part that a formula has with each of these weights.
    fn label(&mut self, weights: &[(Vertex, i128)]) -> u32 {
        const SMALL: i128 = 1 << 20;
        if let [(_, weight)] = *weights
            && weight.abs() < SMALL
        {
            return (weight + SMALL) as u32;
        }
        let next = 2 * SMALL as u32 + self.labels.len() as u32;
        *self.labels.entry(weights.iter().map(|part| part.1).collect()).or_insert(next)
    }

    /// The vertex of a formula, whose parts have weights.
    pub(super) fn formula(
        &mut self,
        tag: Tag,
        numbers: Vec<i128>,
        mut parts: Vec<(Vertex, i128)>,
    ) -> Result<Vertex, Spent> {
        self.allowance.spend(STEPS_PER_VERTEX + STEPS_PER_EDGE * parts.len())?;
        parts.arrange();
        let mut key = Vec::with_capacity(1 + 2 * parts.len());
        key.push(self.colour(tag, numbers));
        parts
            .chunk_by(|a, b| a.0 == b.0)
            .for_each(|same| key.extend([same[0].0, self.label(same)]));
        let next = self.colours.len() as Vertex;
        Ok(*self.formulas.entry(key).or_insert_with_key(|key| {
            self.colours.push(key[0]);
            self.edges.extend(key[1..].chunks(2).map(|part| [next, part[0], part[1]]));
            next
        }))
    }

    /// The vertex of a formula whose parts are all alike.
    pub(super) fn set(&mut self, tag: Tag, parts: Vec<Vertex>) -> Result<Vertex, Spent> {
        match (tag, &parts[..]) {
            (Tag::Any | Tag::All, &[only]) => Ok(only),
            _ => self.formula(tag, Vec::new(), parts.into_iter().map(|part| (part, 0)).collect()),
        }
    }

    /// Marks a formula as one that holds in every solution.
    pub(super) fn assert(&mut self, vertex: Vertex) {
        self.colours[vertex as usize] |= 1;
    }

    /// States that some different facts all clash.
    pub(super) fn add_clique(&mut self, facts: Vec<Vertex>) {
        self.cliques.push(facts);
    }

    /// States that the facts of two different variables clash.
    pub(super) fn add_clash(&mut self, a: Vertex, b: Vertex) {
        self.clashes.push([a.min(b), a.max(b)]);
    }

    /// A clique is one vertex. But where some clashes were stated in pairs, they may be the image of a
    /// clique, so that all are drawn as pairs.
    pub(crate) fn finish(mut self) -> Result<Graph, Spent> {
        let (cliques, mut clashes) =
            (std::mem::replace(&mut self.cliques, Lists::new()), std::mem::take(&mut self.clashes));
        let pairs: usize = cliques.iter().map(|clique| clique.len().pow(2) / 2).sum();
        let in_pairs = !clashes.is_empty() && pairs <= MOST_PAIRS;
        self.allowance
            .spend(2 * STEPS_PER_EDGE * (clashes.len() + if in_pairs { pairs } else { 0 }))?;
        for clique in cliques.iter().filter(|clique| clique.len() > 1) {
            if in_pairs {
                let pairs =
                    (0..clique.len()).flat_map(|b| (0..b).map(move |a| (clique[a], clique[b])));
                clashes.extend(pairs.map(|(a, b)| [a.min(b), a.max(b)]));
            } else {
                let vertex = self.set(Tag::AtMostOne, clique.to_vec())?;
                self.assert(vertex);
            }
        }
        let mut clashes: Vec<_> =
            clashes.into_iter().map(|[a, b]| u64::from(a) << 32 | u64::from(b)).collect();
        clashes.sort_unstable();
        clashes.dedup();
        self.edges.extend(
            clashes.into_iter().map(|pair| [(pair >> 32) as u32, pair as u32, Graph::PLAIN]),
        );
        Ok(Graph::new(self.colours, &self.edges))
    }
}

/// The ends of the ranges of some values of a domain: as distances from its least, and from its greatest.
pub(super) fn rises(values: &Ranges, domain: &Ranges) -> [Vec<i128>; 2] {
    let (min, max) = domain.bounds().unwrap_or_default();
    let ends = values.as_slice().iter().flat_map(|&(low, high)| [low, high]);
    let from = |end: i64| move |value: i64| i128::from(value.abs_diff(end));
    [ends.clone().map(from(min)).collect(), ends.rev().map(from(max)).collect()]
}
