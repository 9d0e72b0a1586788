//! Cuts the count into cubes, of which symmetry leaves one from each orbit.
//!
//! Take a few lines that the symmetries map among themselves, and give them sides in every way.
//! Cubes that are images of each other have equal counts, so one stands for them all. Within it,
//! do the same with the symmetries that leave it in place. Any set of symmetries will do: they need
//! not make a group.
//!
//! Each cut shortens the lists, and short lists leave lanes empty. So of a board's eightfold
//! symmetry this saves a factor of 2.1 at 17 queens, 6.8 at 18, 5.3 at 21 and all 8 at 22.

use super::automorphisms::Automorphism;
use super::cube::{COLUMN_CLASSES, Cube, Lines, ROWS, in_class};
use super::grid::Grid;
use super::limits::Limits;
use crate::sorting::Arrange;
use crate::store::ones;

/// The most lines that are given sides in one step.
const MOST_LINES: u32 = 4;
/// With this many cubes made, no further symmetry is broken.
const MOST_CUBES: usize = 256;

/// Cubes, each with the number that its count is to be multiplied by.
pub(super) fn orbit_cubes(grid: &Grid, maps: &[Automorphism], limits: Limits) -> Vec<(Cube, u64)> {
    let mut waiting = std::collections::VecDeque::from([(grid.root(), 1)]);
    let mut cubes = Vec::new();
    while let Some((cube, factor)) = waiting.pop_front() {
        let has_room = cubes.len() + waiting.len() < MOST_CUBES;
        match has_room.then(|| best_step(grid, maps, cube, limits)).flatten() {
            Some(orbits) => waiting.extend(orbits.iter().map(|&(it, size)| (it, factor * size))),
            None => cubes.push((cube, factor)),
        }
    }
    cubes.retain(|&(cube, _)| !grid.splits(cube).is_empty());
    // Cubes that agree on the columns can share lists.
    cubes.arrange_by_key(|(cube, _)| cube.sides.map(|lines| lines & !ROWS));
    cubes
}

/// The orbits of the way to cut a cube that saves the most, if any saves something.
fn best_step(
    grid: &Grid,
    maps: &[Automorphism],
    cube: Cube,
    limits: Limits,
) -> Option<Vec<(Cube, u64)>> {
    let all: Vec<_> = maps.iter().filter(|map| map.cube_image(cube) == cube).collect();
    let upright: Vec<_> = all.iter().copied().filter(|map| map.keeps_rows()).collect();
    let free = grid.lines & !cube.decided();
    // How many lines would be left beyond the limit, in the class that has the fewest.
    let slack = |lines: Lines| {
        let classes = (0..2 * COLUMN_CLASSES).filter(|&class| in_class(lines, class) != 0);
        let slacks = classes.map(|class| {
            let kept = if class < COLUMN_CLASSES { limits.free_rows } else { limits.free_columns };
            (in_class(free & !lines, class).count_ones() as usize).checked_sub(kept)
        });
        slacks.min().flatten()
    };
    // A large group moves every line too far, but one of its members may not.
    let singles = all.chunks(1);
    let mut steps = Vec::new();
    for maps in [&all[..], &upright].into_iter().chain(singles) {
        let mut unseen = free;
        while unseen != 0 {
            let lines = closure(maps, 1 << unseen.trailing_zeros());
            unseen &= !lines;
            let Some(slack) = slack(lines).filter(|_| lines.count_ones() <= MOST_LINES) else {
                continue;
            };
            let orbits = orbits(maps, cube, lines);
            let share = orbits.len() << (MOST_LINES - lines.count_ones());
            steps.extend((share < 1 << MOST_LINES).then_some((slack, lines, share, orbits)));
        }
        if !steps.is_empty() {
            break;
        }
    }
    let best = steps.into_iter().min_by_key(|&(slack, lines, share, _)| {
        ((lines & !ROWS).count_ones(), share, std::cmp::Reverse(slack))
    });
    best.map(|step| step.3)
}

/// The least set that holds some lines and that the maps keep.
fn closure(maps: &[&Automorphism], lines: Lines) -> Lines {
    let wider = maps.iter().fold(lines, |wider, map| wider | map.image(lines));
    if wider == lines { lines } else { closure(maps, wider) }
}

/// The ways to give some lines sides: one from each orbit, with the orbit's size.
fn orbits(maps: &[&Automorphism], cube: Cube, lines: Lines) -> Vec<(Cube, u64)> {
    let halve = |cubes: Vec<Cube>, line| cubes.iter().flat_map(|it| it.halves(line)).collect();
    let mut unseen = ones(lines).fold(vec![Cube::default()], halve);
    let mut orbits = Vec::new();
    while let Some(leader) = unseen.pop() {
        let (mut orbit, mut at) = (vec![leader], 0);
        while let Some(&member) = orbit.get(at) {
            for image in maps.iter().map(|map| map.cube_image(member)) {
                orbit.extend(unseen.extract_if(.., |other| *other == image));
            }
            at += 1;
        }
        orbits.push((cube.with(leader.sides[0], 0).with(leader.sides[1], 1), orbit.len() as u64));
    }
    orbits
}
