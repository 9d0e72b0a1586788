//! A group of permutations as a stabiliser chain, by the Schreier-Sims algorithm.
//!
//! Each level has a point, and its orbit under the members that fix the points of the levels before.
//! A member is led back along each orbit in turn until it is the identity, which is called sifting,
//! and the group's order is the product of the orbits' sizes.

use std::sync::Arc;

use super::orbit::{Generator, generator, inverse};
use super::{Allowance, Orbit, Orbits, Permutation, Spent};
use crate::count::Count;
use crate::random::Random;

/// The most that the generators times the points may be, which keeps a chain to some 200 MB.
const MOST_IMAGES: usize = 1 << 24;

/// After an error it holds a part of the group: all its members belong, but its order is too low.
#[derive(Clone)]
pub(crate) struct Chain {
    degree: usize,
    levels: Vec<Arc<Level>>,
}

struct Level {
    /// Of the members that fix the points of the levels before.
    generators: Vec<Generator>,
    orbit: Orbit,
}

impl Chain {
    /// The identity alone, on so many points.
    pub(crate) fn trivial(degree: usize) -> Self {
        Self { degree, levels: Vec::new() }
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.levels.is_empty()
    }

    pub(crate) fn order(&self) -> Count {
        self.levels.iter().map(|level| level.orbit.points.len() as u64).product()
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<u32>() * self.degree * (self.levels.len() + 2 * self.strong_generators(0).len())
    }

    pub(crate) fn generators(&self) -> impl Iterator<Item = &Permutation> {
        self.strong_generators(0).iter().map(|[images, _]| images)
    }

    fn strong_generators(&self, level: usize) -> &[Generator] {
        self.levels.get(level).map_or(&[], |level| &level.generators)
    }

    /// Every member, the identity first. The order must be small.
    pub(crate) fn members(&self) -> Vec<Permutation> {
        let mut members: Vec<Permutation> = vec![self.identity().into()];
        for Level { orbit, .. } in self.levels.iter().map(Arc::as_ref) {
            let led_back = |member: &Permutation, point| -> Permutation {
                let image = |&at: &u32| orbit.path(point).fold(at, |at, step| step[at as usize]);
                member.iter().map(image).collect()
            };
            let cosets =
                members.iter().flat_map(|it| orbit.points.iter().map(|&point| led_back(it, point)));
            members = cosets.collect();
        }
        members
    }

    /// For each point, the least of its orbit.
    pub(crate) fn leaders(&self) -> Vec<u32> {
        let mut orbits = Orbits::new(self.degree);
        for images in self.generators() {
            images.iter().zip(0..).for_each(|(&image, point)| orbits.join(point, image));
        }
        (0..self.degree as u32).map(|point| orbits.leader(point)).collect()
    }

    /// Becomes the group that its members and these generate.
    pub(crate) fn generate(
        &mut self,
        generators: &[Permutation],
        allowance: &mut Allowance,
    ) -> Result<(), Spent> {
        for images in generators {
            self.make_room(self.strong_generators(0).len(), allowance)?;
            self.absorb(images.to_vec(), 0, allowance)?;
        }
        // A level is complete once those after it are, and its Schreier generators all sift through them.
        let mut unchecked = self.levels.len();
        'levels: while let Some(at) = unchecked.checked_sub(1) {
            self.make_room(self.levels.len(), allowance)?;
            let level = self.levels[at].clone();
            for &point in &level.orbit.points {
                let mut back = self.identity();
                level.orbit.lead_back(point, &mut back, allowance)?;
                let onwards = inverse(&back);
                for [step, _] in &level.generators {
                    let mut member: Vec<u32> =
                        onwards.iter().map(|&it| step[it as usize]).collect();
                    level.orbit.lead_back(step[point as usize], &mut member, allowance)?;
                    if let Some(grown) = self.absorb(member, at + 1, allowance)? {
                        unchecked = grown + 1;
                        continue 'levels;
                    }
                }
            }
            unchecked = at;
        }
        Ok(())
    }

    /// A point's orbit, and the members that fix it.
    ///
    /// Their number is known, so random members are sifted into a new chain until it is that large.
    pub(crate) fn stabiliser(
        &self,
        point: u32,
        allowance: &mut Allowance,
    ) -> Result<(Orbit, Self), Spent> {
        let level = self.level(point, self.strong_generators(0).to_vec(), allowance)?;
        let orbit = level.orbit.clone();
        if orbit.points.len() == 1 {
            return Ok((orbit, self.clone()));
        } else if self.levels[0].orbit.root() == point {
            return Ok((orbit, Self { levels: self.levels[1..].to_vec(), ..*self }));
        }
        let (order, _) = self.order().div_rem(orbit.points.len() as u64);
        let (mut fixing, mut random) = (Self::trivial(self.degree), Random::new(point.into()));
        while fixing.order() < order {
            let mut member = self.identity();
            for Level { orbit, .. } in self.levels.iter().map(Arc::as_ref) {
                orbit.lead_back(
                    orbit.points[random.index(orbit.points.len())],
                    &mut member,
                    allowance,
                )?;
            }
            orbit.lead_back(member[point as usize], &mut member, allowance)?;
            fixing.absorb(member, 0, allowance)?;
        }
        Ok((orbit, fixing))
    }

    /// Puts a level before the others. With the new generators, the group so far must be the point's stabiliser.
    pub(super) fn extend_upwards(
        &mut self,
        point: u32,
        more: &mut dyn Iterator<Item = Permutation>,
        allowance: &mut Allowance,
    ) -> Result<(), Spent> {
        let mut generators = self.strong_generators(0).to_vec();
        for images in more {
            self.make_room(generators.len(), allowance)?;
            generators.push(generator(images));
        }
        self.levels.insert(0, self.level(point, generators, allowance)?);
        Ok(())
    }

    /// Sifts a member that fixes the points before the `first` level. What is left of it, if anything,
    /// becomes a generator from there on; this returns the level whose orbit that enlarges.
    fn absorb(
        &mut self,
        mut member: Vec<u32>,
        first: usize,
        allowance: &mut Allowance,
    ) -> Result<Option<usize>, Spent> {
        let mut last = first;
        while let Some(Level { orbit, .. }) = self.levels.get(last).map(Arc::as_ref)
            && orbit.contains(member[orbit.root() as usize])
        {
            orbit.lead_back(member[orbit.root() as usize], &mut member, allowance)?;
            last += 1;
        }
        allowance.spend(self.degree / 2)?;
        let Some(moved) = (0..self.degree as u32).find(|&point| member[point as usize] != point)
        else {
            return Ok(None);
        };
        let added = [generator(member.into())];
        for at in first..=last {
            let point = self.levels.get(at).map_or(moved, |level| level.orbit.root());
            let level =
                self.level(point, [self.strong_generators(at), &added].concat(), allowance)?;
            self.levels.splice(at..self.levels.len().min(at + 1), [level]);
        }
        Ok(Some(last))
    }

    fn make_room(&self, generators: usize, allowance: &mut Allowance) -> Result<(), Spent> {
        if generators * self.degree > MOST_IMAGES {
            Err(Spent)
        } else {
            allowance.spend(self.degree)
        }
    }

    fn level(
        &self,
        point: u32,
        generators: Vec<Generator>,
        allowance: &mut Allowance,
    ) -> Result<Arc<Level>, Spent> {
        let orbit = Orbit::new(point, self.degree, &generators, allowance)?;
        Ok(Level { generators, orbit }.into())
    }

    fn identity(&self) -> Vec<u32> {
        (0..self.degree as u32).collect()
    }
}
