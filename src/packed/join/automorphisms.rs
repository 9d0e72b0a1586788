//! Finds the grid's symmetries: the maps of lines to lines that keep cells, clashes and classes.

use super::cube::{CLASS_SIZE, CLASSES, COLUMN_CLASSES, column_class};
use super::grid::{CODES, Grid, codes};
use super::group::{Automorphism, LINES};
use crate::automorphisms::{Allowance, Finder, Graph, Permutation};
use crate::propagation::Stop;

/// Some hundredths of a second. The largest board of queens takes a twentieth of that, and to miss
/// the symmetries of another costs only time.
const MOST_STEPS: u64 = 1 << 24;

/// Maps that generate them.
pub(super) fn automorphisms(grid: &Grid) -> Vec<Automorphism> {
    let (graph, mut allowance) = (graph(grid), Allowance::new(MOST_STEPS, Stop::default()));
    let group = Finder::new(&graph, &mut allowance).and_then(|finder| finder.group(LINES));
    let map = |images: &Permutation| Automorphism {
        images: std::array::from_fn(|line| images[line] as u8),
    };
    group.iter().flat_map(|group| group.generators()).map(map).collect()
}

/// Its vertices are the lines, their classes, the two kinds of class, and the cells.
fn graph(grid: &Grid) -> Graph {
    let [line, class, kind, cell, absent] = [0, 1, 2, 3, 4];
    let colour = |at: u32| if grid.lines >> at & 1 == 1 { line } else { absent + at };
    let mut colours: Vec<u32> = (0..LINES as u32).map(colour).collect();
    colours.extend([class; CLASSES].into_iter().chain([kind; 2]));
    let present = (0..LINES).filter(|&at| colours[at] == line);
    let mut edges: Vec<_> = present.map(|at| [at, LINES + at / CLASS_SIZE]).collect();
    edges.extend((0..CLASSES).map(|at| [LINES + at, LINES + CLASSES + at / COLUMN_CLASSES]));
    for side in 0..2 {
        // The cells of this side so far, by class of rows and by code.
        let mut vertices = [[None; CODES]; 2];
        for (rows, quadrant) in grid.quadrants.iter().map(|sides| &sides[side]).enumerate() {
            for code in codes(&quadrant.cells) {
                let column = column_class(rows, side) * CLASS_SIZE + code % CLASS_SIZE;
                let lines = [rows * CLASS_SIZE + code / CLASS_SIZE, column];
                let clashes = quadrant.clashes[code].iter().zip(&vertices);
                let earlier =
                    clashes.flat_map(|(cells, known)| codes(cells).filter_map(|it| known[it]));
                edges.extend(earlier.chain(lines).map(|other| [colours.len(), other]));
                vertices[rows][code] = Some(colours.len());
                colours.push(cell);
            }
        }
    }
    let edges = edges.into_iter().map(|[a, b]| [a as u32, b as u32, Graph::PLAIN]);
    Graph::new(colours, &Vec::from_iter(edges))
}
