//! Picks one solution from each class of symmetric ones.
//!
//! A class is first met in the earliest unit that holds any of its solutions, and the one that
//! stands for it is the least of those there. Each solution can be tested for that on its own.
//! Saved work relies on this choice, so it must never change.
//!
//! Put the facts in order, with those of the unit's chain first. A solution passes unless some image of it
//! holds the first fact on which the two differ. As in Linton's search for a smallest image, the images
//! that agree with it so far are kept only up to the symmetries that fix its facts so far.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::Group;
use crate::automorphisms::{Allowance, Chain, Orbit, Spent};
use crate::fact::Relation;
use crate::propagation::Stop;
use crate::random::QuickHash;
use crate::search::{Assignment, Stopped, Unit};
use crate::sorting::Arrange;

/// The memory of stabilisers after which a sieve forgets them, and finds again those that it needs.
const MOST_BYTES: usize = 1 << 26;

pub(crate) struct Sieve {
    group: Arc<Group>,
    /// The number of each fact of the unit's chain, and whether it is chosen or forbidden.
    chain: Vec<(u32, bool)>,
    /// The numbers of each variable's facts.
    numbers: Vec<Range<usize>>,
    /// The whole group first.
    stabilisers: Vec<Stabiliser>,
    /// Each of them is known by its orbits.
    places: HashMap<Arc<[u32]>, usize, QuickHash>,
    bytes: usize,
    allowance: Allowance,
    /// The leaders of the orbits in which the images have facts.
    met: FixedBitSet,
}

/// The symmetries that fix some facts.
struct Stabiliser {
    chain: Chain,
    leaders: Arc<[u32]>,
    moved: FixedBitSet,
    /// For some further facts, the orbit and the place of the stabiliser.
    next: HashMap<u32, (Orbit, usize), QuickHash>,
}

impl Sieve {
    /// A sieve for the whole search, until it [begins](Self::begin) a unit.
    pub(crate) fn new(group: &Arc<Group>, stop: Stop) -> Self {
        let (chain, stabilisers, places, bytes) = Default::default();
        let numbers = group.vars.iter().map(|&id| group.numbers_of(id)).collect();
        let (allowance, met) =
            (Allowance::new(u64::MAX, stop), FixedBitSet::with_capacity(group.facts.len()));
        let mut sieve = Self {
            group: group.clone(),
            chain,
            numbers,
            stabilisers,
            places,
            bytes,
            allowance,
            met,
        };
        sieve.place_of(group.chain.clone());
        sieve
    }

    /// Turns to the solutions of a unit that was made with its group.
    pub(crate) fn begin(&mut self, unit: &Unit) {
        let links = unit.path[..unit.chain].iter().filter_map(|fact| {
            Some((
                self.group.number((fact.id, fact.value))? as u32,
                fact.relation == Relation::Equal,
            ))
        });
        self.chain = links.collect();
    }

    /// Facts such that every solution of the unit that holds none of them passes. `None` if some
    /// symmetry leaves the whole chain in place, so that any solution may fail.
    ///
    /// A symmetry can lead to a rival in this unit or an earlier one only from a solution that
    /// holds the image of the first chosen fact that it moves.
    pub(crate) fn suspects(&mut self) -> Option<Vec<Assignment>> {
        let (mut place, mut facts) = (0, Vec::new());
        for (number, _) in self.chain.clone().into_iter().filter(|link| link.1) {
            if !self.stabilisers[place].moved[number as usize] {
                continue;
            }
            self.fix(place, number).ok()?;
            let (orbit, next) = &self.stabilisers[place].next[&number];
            facts.extend(orbit.points()[1..].iter().map(|&image| self.group.facts[image as usize]));
            place = *next;
        }
        facts.arrange();
        facts.dedup();
        self.stabilisers[place].chain.is_trivial().then_some(facts)
    }

    /// Whether a solution stands for its class.
    pub(crate) fn passes(&mut self, values: &[i64]) -> Result<bool, Stopped> {
        if self.bytes > MOST_BYTES {
            self.stabilisers.truncate(1);
            self.stabilisers[0].next.clear();
            self.places.retain(|_, place| *place == 0);
            self.bytes = 0;
        }
        let held = self.group.vars.iter().zip(&self.numbers).map(|(id, numbers)| {
            let facts = &self.group.facts[numbers.clone()];
            (numbers.start + facts.partition_point(|fact| fact.1 < values[id.index()])) as u32
        });
        self.is_first(&Vec::from_iter(held)).map_err(|Spent| Stopped)
    }

    fn is_first(&mut self, held: &[u32]) -> Result<bool, Spent> {
        let (mut images, mut place, mut has_changed) = (vec![held.to_vec()], 0, true);
        let (mut variable, mut rest) = (0, 0..0);
        for at in 0.. {
            let (number, is_held) = match self.chain.get(at) {
                Some(&link) => link,
                None => {
                    if rest.is_empty() {
                        let Some(numbers) = self.numbers.get(variable) else { break };
                        (variable, rest) = (variable + 1, numbers.start as u32..numbers.end as u32);
                    }
                    rest.start += 1;
                    (rest.start - 1, held[variable - 1] == rest.start - 1)
                }
            };
            let Stabiliser { chain, leaders, moved, .. } = &self.stabilisers[place];
            if chain.is_trivial() && images.len() == 1 {
                break;
            } else if is_held && !moved[number as usize] {
                let before = images.len();
                self.allowance.spend(8 * before)?;
                images.retain(|image| image.binary_search(&number).is_ok());
                has_changed |= images.len() < before;
                continue;
            } else if is_held {
                self.fix(place, number)?;
                let (orbit, next) = &self.stabilisers[place].next[&number];
                images = holding(&images, orbit, &mut self.allowance)?;
                (place, has_changed) = (*next, true);
                continue;
            } else if std::mem::take(&mut has_changed) {
                self.met.clear();
                images
                    .iter()
                    .flatten()
                    .for_each(|&fact| self.met.insert(leaders[fact as usize] as usize));
            }
            if self.met[leaders[number as usize] as usize] {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes known what is left of a stabiliser when a fact that it moves is fixed.
    fn fix(&mut self, place: usize, number: u32) -> Result<(), Spent> {
        if !self.stabilisers[place].next.contains_key(&number) {
            let (orbit, chain) =
                self.stabilisers[place].chain.stabiliser(number, &mut self.allowance)?;
            let next = self.place_of(chain);
            self.bytes += size_of::<u32>() * self.group.facts.len();
            self.stabilisers[place].next.insert(number, (orbit, next));
        }
        Ok(())
    }

    fn place_of(&mut self, chain: Chain) -> usize {
        *self.places.entry(chain.leaders().into()).or_insert_with_key(|leaders| {
            self.bytes += chain.bytes() + size_of_val(&**leaders);
            let led = leaders
                .iter()
                .map(|&leader| leader as usize)
                .enumerate()
                .filter(|(fact, leader)| fact != leader);
            let moved = led.flat_map(|(fact, leader)| [fact, leader]).collect();
            self.stabilisers.push(Stabiliser {
                chain,
                moved,
                leaders: leaders.clone(),
                next: HashMap::default(),
            });
            self.stabilisers.len() - 1
        })
    }
}

/// The images of some sets of facts that hold an orbit's root, up to the symmetries that fix it.
fn holding(
    sets: &[Vec<u32>],
    orbit: &Orbit,
    allowance: &mut Allowance,
) -> Result<Vec<Vec<u32>>, Spent> {
    allowance.spend(sets.iter().map(Vec::len).sum())?;
    let mut images = Vec::new();
    for set in sets {
        for &fact in set.iter().filter(|&&fact| orbit.contains(fact)) {
            let mut image = set.clone();
            orbit.lead_back(fact, &mut image, allowance)?;
            image.sort_unstable();
            images.push(image);
        }
    }
    images.arrange();
    images.dedup();
    Ok(images)
}
