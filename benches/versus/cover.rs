//! The pentomino tilings of a 6 by 10 board through `csp run exactcover`, beside dancing links.

use std::collections::BTreeSet;

use crate::measure::{best_of, race};
use crate::programs::{build_peer, csp, program, scratch};
use crate::{Result, report};

const ROWS: i32 = 6;
const COLUMNS: i32 = 10;

/// Each piece's name and its picture, with `/` between the rows.
const PIECES: [(&str, &str); 12] = [
    ("F", ".##/##./.#."),
    ("I", "#####"),
    ("L", "####/#..."),
    ("N", "###./..##"),
    ("P", "###/##."),
    ("T", "###/.#./.#."),
    ("U", "#.#/###"),
    ("V", "#../#../###"),
    ("W", "#../##./.##"),
    ("X", ".#./###/.#."),
    ("Y", "####/.#.."),
    ("Z", "##./.#./.##"),
];

/// Rows and columns.
type Cells = BTreeSet<(i32, i32)>;

pub fn run() -> Result {
    let file = scratch("pentominoes.dlx");
    std::fs::write(&file, problem())?;
    let mut ours = csp("run exactcover --count --threads 1").reading(&file);
    let work = "count the 6 by 10 pentomino tilings";
    let ours = match build_peer("dancing_links.c", &[]) {
        Some(peer) => {
            let [ours, theirs] = race(2, [&mut ours, &mut program(peer, "").reading(&file)])?;
            report::ratio(&format!("{work} : dancing links"), ours.cpu, theirs.cpu, None);
            ours
        }
        None => best_of(2, [&mut ours]).map(|[ours]| ours)?,
    };
    report::time_under(&format!("{work} ({})", ours.answer), ours.cpu, 10.0);
    Ok(())
}

/// The items, which are the pieces and the cells, and then an option for each placement.
fn problem() -> String {
    let board: Cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |at| (row, at))).collect();
    let line = |pieces: &str, cells: &Cells| {
        let cells: Vec<_> = cells.iter().map(|(row, column)| format!("r{row}c{column}")).collect();
        format!("{pieces} {}\n", cells.join(" "))
    };
    let mut text = line(&PIECES.map(|piece| piece.0).join(" "), &board);
    for (name, picture) in PIECES {
        text.extend(placements(picture, &board).iter().map(|cells| line(name, cells)));
    }
    text
}

fn placements(picture: &str, board: &Cells) -> BTreeSet<Cells> {
    let mut shape = Cells::new();
    for (line, row) in picture.split('/').zip(0..) {
        shape.extend(line.match_indices('#').map(|(column, _)| (row, column as i32)));
    }
    let mut placements = BTreeSet::new();
    // Transposing and flipping by turns goes through all eight orientations.
    for turn in 0..8 {
        let turned = |&(row, column): &(i32, i32)| match turn % 2 {
            0 => (column, row),
            _ => (row, -column),
        };
        shape = shape.iter().map(turned).collect();
        let (top, left) = *shape.first().expect("a piece has cells");
        let moved = |&(down, across): &(i32, i32)| -> Cells {
            shape.iter().map(|(row, column)| (row - top + down, column - left + across)).collect()
        };
        placements.extend(board.iter().map(moved).filter(|cells| cells.is_subset(board)));
    }
    placements
}
