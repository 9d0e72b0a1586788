//! The layout: which fact lies in which row and column. It names the model's own facts and knows
//! nothing of the rules, so stored work can hold it.

use super::cube::{CLASS_SIZE, CLASSES, COLUMN_CLASSES, Cube, Lines, in_class, of_class, side_of};
use super::sides::Matrix;
use crate::fact::Assignment;
use crate::packed::Packing;

/// A fact, and the numbers that its row and its column have as lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub row: usize,
    pub column: usize,
    pub fact: Assignment,
}

impl Square {
    fn lines(&self) -> Lines {
        1 << self.row | 1 << self.column
    }

    fn other_side(&self) -> usize {
        1 - side_of(self.row, self.column)
    }
}

/// Every solution takes one square from each line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The lines of each class are the first so many.
    pub(super) lines: Lines,
    pub(super) squares: Vec<Square>,
}

impl Layout {
    /// `None` unless the squares fill as many rows as columns, and every class from its first line.
    pub fn new(squares: Vec<Square>) -> Option<Layout> {
        let columns = COLUMN_CLASSES * CLASS_SIZE..CLASSES * CLASS_SIZE;
        if !squares.iter().all(|it| it.row < columns.start && columns.contains(&it.column)) {
            return None;
        }
        let lines = squares.iter().fold(0, |lines, square| lines | square.lines());
        let layout = Layout { lines, squares };
        let sizes = [0, 1, 2, 3].map(|class| layout.size(class));
        let is_filled = |class| in_class(lines, class).trailing_ones() as usize == sizes[class];
        let is_square = sizes[0] + sizes[1] == sizes[2] + sizes[3];
        (is_square && !sizes.contains(&0) && (0..CLASSES).all(is_filled)).then_some(layout)
    }

    /// That of the solutions in which variable `x` has a value in the mask `live[x]`, or `None` if
    /// they have no two sides.
    pub fn find(packing: &Packing, live: &[u64]) -> Option<Layout> {
        let matrix = Matrix::new(&packing.network, live)?;
        let [rows, columns] = matrix.classes(&packing.network)?;
        let number = |second_class: u32, line: usize| {
            let class = second_class >> line & 1;
            let fellows = if class == 1 { second_class } else { !second_class };
            class as usize * CLASS_SIZE + (fellows & ((1 << line) - 1)).count_ones() as usize
        };
        let squares = matrix.cells().map(|cell| {
            let fact = packing.fact((cell.variable, cell.value));
            let column = COLUMN_CLASSES * CLASS_SIZE + number(columns, cell.column);
            Square { row: number(rows, cell.row), column, fact: (fact.id, fact.value) }
        });
        Layout::new(squares.collect())
    }

    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The lines in a class.
    pub(super) fn size(&self, class: usize) -> usize {
        in_class(self.lines, class).count_ones() as usize
    }

    /// How many lines of a class are on side 0, in a solution that has `split` rows of class 0
    /// there. A quadrant uses as many rows as columns, so that one number settles all four.
    pub(super) fn on_first_side(&self, class: usize, split: usize) -> Option<usize> {
        match class % 2 {
            0 => Some(split),
            _ => (split + self.size(CLASSES - 1)).checked_sub(self.size(0)),
        }
    }

    /// The lines of a class that are on a side, if `first` are those on side 0.
    pub(super) fn on_side(&self, class: usize, side: usize, first: u16) -> u16 {
        if side == 0 { first } else { in_class(self.lines, class) & !first }
    }

    /// The cube that puts just these lines of each class on side 0.
    pub(super) fn cube(&self, first: [u16; CLASSES]) -> Cube {
        let first = (0..CLASSES).fold(0, |lines, class| lines | of_class(first[class], class));
        Cube { sides: [first, self.lines & !first] }
    }

    /// The least cube that holds the facts which pass a test. It gives a side to each line that
    /// has them on only one, and both to a line that has none.
    pub fn enclosing(&self, is_live: &dyn Fn(Assignment) -> bool) -> Cube {
        let mut sides = [self.lines; 2];
        for square in self.squares.iter().filter(|square| is_live(square.fact)) {
            sides[square.other_side()] &= !square.lines();
        }
        Cube { sides }
    }

    /// The facts that a cube rules out.
    pub fn excluded(&self, cube: Cube) -> impl Iterator<Item = Assignment> {
        let is_out = move |square: &&Square| cube.sides[square.other_side()] & square.lines() != 0;
        self.squares.iter().filter(is_out).map(|square| square.fact)
    }
}
