//! One description of a puzzle's paper, from which its text, its picture and its trace are drawn.

use std::fmt::Display;

use serde::Serialize;

use super::Grid;
use crate::puzzle::{Anchor, SQUARE, Svg, joined, printable};

/// What is printed in a cell.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mark {
    /// Nothing.
    Empty,
    /// A number or a sign.
    Clue(String),
    /// A dark cell, in which nothing is written.
    Block,
    /// A dark cell with a diagonal, a clue for the cells below, and one for those to its right.
    Split(String, String),
}

impl Mark {
    /// A clue, if there is one.
    pub fn clue(clue: Option<impl Display>) -> Self {
        clue.map_or(Self::Empty, |clue| Self::Clue(clue.to_string()))
    }
}

/// What a solver writes, with a variable for each place where it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// A number in each cell that has no mark.
    Numbers,
    /// Each cell is shaded (1) or not (0).
    Shading,
    /// Each cell is inside a loop (1) or not (0). Pictures tint those, and text leaves them out.
    Inside,
    /// Each of the [sides](Grid::sides) has a line (1) or not (0).
    Sides,
    /// Each of the [links](Grid::graph) has a line (1) or not (0).
    Links,
}

/// A grid with its marks, and the layers on which it is solved.
///
/// The puzzle's variables are those of its layers, in order.
///
/// ```
/// use csp::puzzle::{Grid, Layer, Mark, Sheet};
///
/// let mark = |cell| Mark::clue((cell == 0).then_some(4));
/// let sheet = Sheet::new(Grid { rows: 1, columns: 1 }, &[Layer::Sides], mark);
/// assert_eq!(sheet.text(&[1, 1, 1, 1]), "+---+\n| 4 |\n+---+");
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Sheet {
    pub(crate) grid: Grid,
    pub(crate) marks: Vec<Mark>,
    /// Where each variable is drawn.
    pub(crate) spots: Vec<Spot>,
}

/// A place on a sheet, counted in half cells from its top left corner.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Spot {
    pub(crate) layer: Layer,
    pub(crate) x: usize,
    pub(crate) y: usize,
}

impl Spot {
    pub(crate) fn is_line(self) -> bool {
        matches!(self.layer, Layer::Sides | Layer::Links)
    }

    /// Whether its line runs from left to right.
    pub(crate) fn is_level(self) -> bool {
        self.y.is_multiple_of(2) == (self.layer == Layer::Sides)
    }

    /// The two ends of its line.
    fn ends(self) -> [(usize, usize); 2] {
        let Self { x, y, .. } = self;
        if self.is_level() { [(x - 1, y), (x + 1, y)] } else { [(x, y - 1), (x, y + 1)] }
    }

    /// What its values are called, from 0, unless they are numbers.
    pub(crate) fn words(self) -> Option<[&'static str; 2]> {
        match self.layer {
            Layer::Numbers => None,
            Layer::Shading => Some(["clear", "shaded"]),
            Layer::Inside => Some(["outside", "inside"]),
            Layer::Sides | Layer::Links => Some(["empty", "drawn"]),
        }
    }
}

const DARK: &str = "#3d4450";
const INK: &str = "#1a5fb4";
/// The white around a picture, in which a line on the border has room.
const MARGIN: f64 = 6.0;

impl Sheet {
    /// A sheet with a mark for each cell.
    pub fn new(grid: Grid, layers: &[Layer], mark: impl FnMut(usize) -> Mark) -> Self {
        let marks = grid.cells().map(mark).collect();
        let spots = layers.iter().flat_map(|&layer| spots(grid, layer)).collect();
        Self { grid, marks, spots }
    }

    /// The cell that a spot is in, or on the top or the left of.
    pub(crate) fn cell(&self, spot: Spot) -> Option<usize> {
        self.grid.cell(spot.y / 2, spot.x / 2)
    }

    /// What a variable is called.
    pub(crate) fn name(&self, variable: usize) -> Option<String> {
        let spot = *self.spots.get(variable)?;
        let name =
            |(x, y): (usize, usize)| self.grid.cell(y / 2, x / 2).map(|at| self.grid.name(at));
        let Spot { x, y, .. } = spot;
        Some(match (spot.layer, name((x, y)), spot.is_level()) {
            (Layer::Links, ..) => format!("the link {}-{}", name(spot.ends()[0])?, name((x, y))?),
            (Layer::Sides, Some(cell), true) => format!("the top of {cell}"),
            (Layer::Sides, Some(cell), false) => format!("the left of {cell}"),
            (Layer::Sides, None, true) => format!("the bottom of {}", name((x, y - 1))?),
            (Layer::Sides, None, false) => format!("the right of {}", name((x - 1, y))?),
            (_, cell, _) => cell?,
        })
    }

    /// What is printed in a cell, as a word.
    pub(crate) fn printed(&self, cell: usize) -> Option<String> {
        let word = match &self.marks[cell] {
            Mark::Empty => return None,
            Mark::Clue(clue) => clue.clone(),
            Mark::Block => "#".to_owned(),
            Mark::Split(below, right) => format!("{below}\\{right}"),
        };
        Some(printable(&word).into_owned())
    }

    /// A solution as text.
    pub fn text(&self, values: &[i64]) -> String {
        let mut words: Vec<_> = self.grid.cells().map(|cell| self.printed(cell)).collect();
        let mut lines = Vec::new();
        for (&spot, &value) in self.spots.iter().zip(values) {
            let word = self.cell(spot).map(|cell| &mut words[cell]);
            match (spot.layer, word) {
                (Layer::Numbers, Some(word @ None)) => *word = Some(value.to_string()),
                (Layer::Shading, Some(word)) if value != 0 => *word = Some("#".to_owned()),
                _ => lines.extend((spot.is_line() && value != 0).then_some(spot)),
            }
        }
        match self.spots.iter().find(|spot| spot.is_line()) {
            Some(spot) => self.lattice(&words, &lines, spot.layer),
            None => self.grid.table(|cell| words[cell].clone().unwrap_or(".".to_owned())),
        }
    }

    /// Text with room for lines, which meet at the corners or else in the cells.
    fn lattice(&self, words: &[Option<String>], lines: &[Spot], layer: Layer) -> String {
        let (width, height) = (2 * self.grid.columns + 1, 2 * self.grid.rows + 1);
        let joints = usize::from(layer == Layer::Links);
        let is_joint = |at: usize| at % width % 2 == joints && at / width % 2 == joints;
        let blank = |at| if is_joint(at) { "." } else { "" };
        let mut signs: Vec<&str> = (0..width * height).map(blank).collect();
        for &line in lines {
            signs[line.y * width + line.x] = if line.is_level() { "-" } else { "|" };
            line.ends().into_iter().for_each(|(x, y)| signs[y * width + x] = "+");
        }
        for (cell, word) in words.iter().enumerate() {
            let (row, column) = self.grid.place(cell);
            let sign = &mut signs[(2 * row + 1) * width + 2 * column + 1];
            *sign = word.as_deref().unwrap_or(sign);
        }
        let longest = words.iter().flatten().map(|word| word.chars().count()).max().unwrap_or(1);
        let widths = if joints == 0 { [1, longest.max(3)] } else { [3, longest] };
        let line = |row: &[&str]| {
            let padded = row.iter().zip(widths.into_iter().cycle()).map(|(&sign, width)| {
                if sign == "-" { sign.repeat(width) } else { format!("{sign:^width$}") }
            });
            padded.skip(joints).collect::<String>().trim_end().to_owned()
        };
        joined(signs.chunks(width).take(height - joints).skip(joints).map(line), "\n")
    }

    /// A solution as a picture.
    pub fn picture(&self, values: &[i64]) -> Svg {
        let at = |(x, y): (usize, usize)| {
            (MARGIN + x as f64 * SQUARE / 2.0, MARGIN + y as f64 * SQUARE / 2.0)
        };
        let (right, bottom) = (2 * self.grid.columns, 2 * self.grid.rows);
        let (width, height) = at((right, bottom));
        let mut picture = Svg::new(width + MARGIN, height + MARGIN);
        let written = || self.spots.iter().zip(values);
        for (spot, _) in written().filter(|&(_, &value)| value != 0) {
            let fill = match spot.layer {
                Layer::Shading => DARK,
                Layer::Inside => "#dce9f9",
                _ => continue,
            };
            picture.rectangle(at((spot.x - 1, spot.y - 1)), (SQUARE, SQUARE), fill);
        }
        for (cell, mark) in self.marks.iter().enumerate() {
            let (row, column) = self.grid.place(cell);
            draw_mark(&mut picture, mark, at((2 * column, 2 * row)));
        }
        let level = (0..=bottom).step_by(2).map(|y| [(0, y), (right, y)]);
        let upright = (0..=right).step_by(2).map(|x| [(x, 0), (x, bottom)]);
        level.chain(upright).for_each(|ends| picture.line(ends.map(at), 1.0, "#9aa1ab"));
        for (&spot, &value) in written() {
            let is_free = |cell: usize| matches!(self.marks[cell], Mark::Empty);
            if spot.is_line() && value != 0 {
                picture.line(spot.ends().map(at), 4.0, INK);
            } else if spot.layer == Layer::Numbers && self.cell(spot).is_some_and(is_free) {
                let middle = at((spot.x, spot.y));
                picture.text(middle, SQUARE / 2.0, Anchor::Middle, INK, &value.to_string());
            }
        }
        picture
    }
}

fn draw_mark(picture: &mut Svg, mark: &Mark, (left, top): (f64, f64)) {
    let within = |across: f64, down: f64| (left + across * SQUARE, top + down * SQUARE);
    if matches!(mark, Mark::Block | Mark::Split(..)) {
        picture.rectangle((left, top), (SQUARE, SQUARE), DARK);
    }
    match mark {
        Mark::Clue(clue) => {
            picture.text(within(0.5, 0.5), SQUARE / 2.0, Anchor::Middle, "black", clue)
        }
        Mark::Split(below, right) => {
            picture.line([within(0.0, 0.0), within(1.0, 1.0)], 1.0, "white");
            picture.text(within(0.3, 0.76), SQUARE / 3.0, Anchor::Middle, "white", below);
            picture.text(within(0.7, 0.26), SQUARE / 3.0, Anchor::Middle, "white", right);
        }
        Mark::Empty | Mark::Block => {}
    }
}

fn spots(grid: Grid, layer: Layer) -> Vec<Spot> {
    // Each lies midway between two cells of a grid, whose first cell has its middle at the offset.
    let (lattice, offset) = if layer == Layer::Sides { (grid.corners(), 0) } else { (grid, 1) };
    let between = |&(one, other): &(usize, usize)| {
        let [(top, left), (bottom, right)] = [one, other].map(|cell| lattice.place(cell));
        Spot { layer, x: left + right + offset, y: top + bottom + offset }
    };
    match layer {
        Layer::Sides | Layer::Links => lattice.graph().edges().iter().map(between).collect(),
        _ => grid.cells().map(|cell| between(&(cell, cell))).collect(),
    }
}
