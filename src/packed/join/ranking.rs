//! Ranks the sets of lines that can be on side 0, which breaks the symmetry and gives tiles their
//! meaning. Stored work refers to these ranks, so how they are made must never change.
//!
//! A *tuple* is one set from each class. The sets of the sieved class are in [order]. Each set of a
//! class that some symmetry maps to that one has as its *key* the first of its images there. Only
//! the tuples are counted whose sieved set is the first of its orbit, and in which no other set has
//! a greater key. Such a tuple stands for as many as that orbit has sets, divided by the number of
//! its sets that tie for the greatest key.
//!
//! The symmetries that leave the whole sieved class in place, as one mirror of an odd board does,
//! are then still unused. So the last class too keeps only the first set of each of their orbits.

use std::sync::Arc;

use super::cube::{CLASS_SIZE, CLASSES, Cube, SIEVED, in_class, members};
use super::group::{Automorphism, generated};
use super::layout::Layout;
use super::tile::Tile;
use crate::fact::Assignment;
use crate::sorting::Arrange;
use crate::store::ones;

/// Weights are in parts of this size, since up to four sets can tie.
pub const PARTS: u64 = 12;

/// The lines of a class that are on side 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Set {
    pub lines: u16,
    /// Zero, which is less than any other, in a class that no symmetry maps to the sieved one.
    pub key: u64,
    /// The sets that it stands for.
    pub orbit: u16,
}

/// How many [`PARTS`] each solution of a tuple counts for.
pub(super) fn weight(tuple: [&Set; CLASSES]) -> u64 {
    let ties = tuple.iter().filter(|set| set.key == tuple[SIEVED].key).count();
    tuple.iter().map(|set| u64::from(set.orbit)).product::<u64>() * PARTS / ties as u64
}

/// By size, and then by the sums of the lines' numbers and of their squares. Where lines are
/// evenly spaced, the diagonals that a placement takes add up to the sums of its rows and columns.
/// So neighbours in this order share many more of their runs, which halves the time at 26 queens.
fn order(set: u16) -> u64 {
    let sum = |power| members(set).map(|line| (line as u64).pow(power)).sum::<u64>();
    (1 + sum(0)) << 48 | sum(1) << 32 | sum(2) << 16 | u64::from(set)
}

/// The tuples of a cube, but for those that symmetry spares.
#[derive(Clone, Debug)]
pub struct Ranking {
    pub layout: Arc<Layout>,
    pub cube: Cube,
    group: Vec<Automorphism>,
    /// By [split](Layout::on_first_side) and by class, in order of their keys.
    pub(super) sets: Vec<[Vec<Set>; CLASSES]>,
}

impl Ranking {
    /// The maps must be symmetries of the cube's solutions.
    pub(super) fn new(layout: Arc<Layout>, cube: Cube, maps: &[Automorphism]) -> Ranking {
        let mut ranking = Ranking { layout, cube, group: generated(maps), sets: Vec::new() };
        ranking.sets = (0..=CLASS_SIZE).map(|split| ranking.of_split(split)).collect();
        ranking
    }

    /// The ranking that has these [`images`](Self::images), if they are those of a group.
    pub fn with_images(layout: Arc<Layout>, cube: Cube, images: &[u8]) -> Option<Ranking> {
        let maps = images.chunks_exact(layout.lines.count_ones() as usize);
        let maps: Option<Vec<_>> = maps.map(|images| Automorphism::new(&layout, images)).collect();
        let ranking = Ranking::new(layout, cube, &maps?);
        (ranking.images().count() == images.len()).then_some(ranking)
    }

    /// For each symmetry but the identity, the image of each line.
    pub fn images(&self) -> impl Iterator<Item = u8> {
        self.group[1..].iter().flat_map(|map| ones(self.layout.lines).map(|line| map.images[line]))
    }

    /// The same, with another name for each fact.
    pub fn renamed(&self, rename: &dyn Fn(Assignment) -> Assignment) -> Ranking {
        let mut layout = Layout::clone(&self.layout);
        layout.squares.iter_mut().for_each(|square| square.fact = rename(square.fact));
        Ranking { layout: layout.into(), ..self.clone() }
    }

    /// One for each split that has a tuple.
    pub fn tiles(self: &Arc<Self>) -> impl Iterator<Item = Tile> {
        self.sets.iter().enumerate().filter_map(|(split, sets)| {
            Tile::new(self.clone(), split, sets.each_ref().map(|sets| 0..sets.len()))
        })
    }

    fn of_split(&self, split: usize) -> [Vec<Set>; CLASSES] {
        let sieved = self.ranked(SIEVED, split, &self.group);
        if sieved.is_empty() {
            return Default::default();
        }
        let keeps_sieved = |map: &&Automorphism| {
            let mut lines = members(in_class(self.layout.lines, SIEVED)).map(|line| 1 << line);
            map.class_image(SIEVED) == SIEVED
                && map.class_image(CLASSES - 1) == CLASSES - 1
                && lines.all(|line| map.set_image(&self.layout, SIEVED, line) == line)
        };
        let unused: Vec<_> = self.group.iter().filter(keeps_sieved).copied().collect();
        let all = |class| self.ranked(class, split, &self.group[..1]);
        [all(0), sieved, all(2), self.ranked(3, split, &unused)]
    }

    /// The first set of a class in each orbit of a subgroup.
    fn ranked(&self, class: usize, split: usize, subgroup: &[Automorphism]) -> Vec<Set> {
        let images = |group: &[Automorphism], to: usize, lines| -> Vec<u64> {
            let maps = group.iter().filter(|map| map.class_image(class) == to);
            maps.map(|map| order(map.set_image(&self.layout, class, lines))).collect()
        };
        let mut sets = Vec::new();
        for lines in self.sets_of(class, split) {
            let (own, orbit) = (order(lines), images(subgroup, class, lines));
            if orbit.iter().all(|&image| image >= own) {
                let fixing = orbit.iter().filter(|&&image| image == own).count();
                let key = images(&self.group, SIEVED, lines).into_iter().min().unwrap_or(0);
                sets.push((own, Set { lines, key, orbit: (subgroup.len() / fixing) as u16 }));
            }
        }
        sets.arrange_by_key(|&(own, set)| (set.key, own));
        sets.into_iter().map(|(_, set)| set).collect()
    }

    /// Those that the cube allows.
    fn sets_of(&self, class: usize, split: usize) -> impl Iterator<Item = u16> {
        let [first, second] = self.cube.sides.map(|it| in_class(it & self.layout.lines, class));
        let free = in_class(self.layout.lines, class) & !first & !second;
        let size = self.layout.on_first_side(class, split).filter(|_| first & second == 0);
        let subsets = std::iter::successors(Some(free), move |it| Some(it.checked_sub(1)? & free));
        subsets.map(move |set| set | first).filter(move |it| Some(it.count_ones() as usize) == size)
    }
}
