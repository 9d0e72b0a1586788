//! Cubes: choices of a side for some of the grid's lines.

/// The most lines in a class. A cell of a quadrant is then named by one byte.
pub(super) const CLASS_SIZE: usize = 16;
/// The classes of lines are numbered 0 and 1 for the rows, and from here for the columns.
pub(super) const COLUMN_CLASSES: usize = 2;
pub(super) const ROWS: Lines = (1 << (COLUMN_CLASSES * CLASS_SIZE)) - 1;

/// A set of lines, in which bit `CLASS_SIZE * c + i` stands for line `i` of class `c`.
pub(super) type Lines = u64;

/// The lines of one class among `lines`, numbered within that class.
#[inline]
pub(super) fn in_class(lines: Lines, class: usize) -> u16 {
    (lines >> (class * CLASS_SIZE)) as u16
}

/// All the lines that a class can have.
pub(super) fn whole_class(class: usize) -> Lines {
    Lines::from(u16::MAX) << (class * CLASS_SIZE)
}

/// The solutions in which some lines have their fact on a given side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cube {
    /// The lines that are on each side.
    pub(super) sides: [Lines; 2],
}

impl Cube {
    pub(super) fn decided(self) -> Lines {
        self.sides[0] | self.sides[1]
    }

    /// The cube with these lines on this side too.
    pub(super) fn with(mut self, lines: Lines, side: usize) -> Cube {
        self.sides[side] |= lines;
        self
    }

    /// How many lines of a class are on a side.
    pub(super) fn taken(self, class: usize, side: usize) -> usize {
        in_class(self.sides[side], class).count_ones() as usize
    }

    /// Its two halves, by the side of one more line. That which keeps the line's class the more
    /// even comes first, because most solutions are there.
    pub(super) fn halves(self, line: usize) -> [Cube; 2] {
        let class = line / CLASS_SIZE;
        let first = usize::from(self.taken(class, 1) < self.taken(class, 0));
        [first, 1 - first].map(|side| self.with(1 << line, side))
    }
}
