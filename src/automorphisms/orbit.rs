//! The orbit of a point as a Schreier tree, which leads from each of its points back to that one.

use std::sync::Arc;

use super::{Allowance, Spent};

/// For each point, its image.
pub(crate) type Permutation = Arc<[u32]>;

const OUTSIDE: u32 = u32::MAX;

/// A permutation and its inverse.
pub(super) type Generator = [Permutation; 2];

pub(super) fn generator(images: Permutation) -> Generator {
    let back = inverse(&images).into();
    [images, back]
}

pub(super) fn inverse(images: &[u32]) -> Vec<u32> {
    let mut back = vec![0; images.len()];
    images.iter().zip(0..).for_each(|(&image, point)| back[image as usize] = point);
    back
}

#[derive(Clone)]
pub(crate) struct Orbit {
    /// The root first, and then by their distance from it.
    pub(super) points: Vec<u32>,
    /// For each point, the step that takes it nearer to the root.
    edges: Vec<u32>,
    /// Each beside its inverse.
    steps: Vec<Permutation>,
}

impl Orbit {
    pub(super) fn new(
        root: u32,
        degree: usize,
        generators: &[Generator],
        allowance: &mut Allowance,
    ) -> Result<Self, Spent> {
        allowance.spend(degree)?;
        let mut orbit =
            Self { points: vec![root], edges: vec![OUTSIDE; degree], steps: generators.concat() };
        orbit.grow(allowance)?;
        // A long cycle makes a deep tree. A step to the farthest point about halves the depth.
        let doublings = orbit.points.len().ilog2() as usize;
        for _ in 0..doublings {
            let farthest = orbit.points[orbit.points.len() - 1];
            if orbit.path(farthest).nth(doublings + 1).is_none() {
                break;
            }
            let mut shortcut: Vec<u32> = (0..degree as u32).collect();
            orbit.lead_back(farthest, &mut shortcut, allowance)?;
            orbit.steps.extend(generator(shortcut.into()));
            orbit.grow(allowance)?;
        }
        Ok(orbit)
    }

    fn grow(&mut self, allowance: &mut Allowance) -> Result<(), Spent> {
        self.points.drain(1..).for_each(|point| self.edges[point as usize] = OUTSIDE);
        self.edges[self.points[0] as usize] = 0;
        let mut next = 0;
        while let Some(&point) = self.points.get(next) {
            for (step, at) in self.steps.iter().zip(0..) {
                let image = step[point as usize];
                if self.edges[image as usize] == OUTSIDE {
                    self.edges[image as usize] = at ^ 1;
                    self.points.push(image);
                }
            }
            next += 1;
        }
        allowance.spend(self.points.len() * self.steps.len())
    }

    pub(super) fn root(&self) -> u32 {
        self.points[0]
    }

    pub(crate) fn points(&self) -> &[u32] {
        &self.points
    }

    #[inline]
    pub(crate) fn contains(&self, point: u32) -> bool {
        self.edges[point as usize] != OUTSIDE
    }

    /// The steps from one of its points to the root.
    #[inline]
    pub(super) fn path(&self, mut point: u32) -> impl Iterator<Item = &Permutation> {
        std::iter::from_fn(move || {
            let step =
                (point != self.root()).then(|| &self.steps[self.edges[point as usize] as usize])?;
            point = step[point as usize];
            Some(step)
        })
    }

    /// Moves some points by a member of the group that takes one of its own to the root.
    #[inline]
    pub(crate) fn lead_back(
        &self,
        point: u32,
        points: &mut [u32],
        allowance: &mut Allowance,
    ) -> Result<(), Spent> {
        self.path(point).try_for_each(|step| {
            points.iter_mut().for_each(|point| *point = step[*point as usize]);
            allowance.spend(1 + points.len() / 2)
        })
    }
}
