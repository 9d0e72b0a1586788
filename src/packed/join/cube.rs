//! Lines, their classes, and cubes: choices of a side for some of the lines.

use crate::store::ones;

/// The most lines in a class. A cell of a quadrant is then named by one byte.
pub(super) const CLASS_SIZE: usize = 16;
/// The classes of lines are numbered 0 and 1 for the rows, and from here for the columns.
pub(super) const COLUMN_CLASSES: usize = 2;
pub(super) const CLASSES: usize = 2 * COLUMN_CLASSES;
/// The class of rows whose placements are sorted into runs, and that whose placements are sieved.
pub(super) const SORTED: usize = 0;
pub(super) const SIEVED: usize = 1;

/// A set of lines, in which bit `CLASS_SIZE * c + i` stands for line `i` of class `c`.
pub(super) type Lines = u64;

/// The lines of one class among `lines`, numbered within that class.
#[inline]
pub(super) fn in_class(lines: Lines, class: usize) -> u16 {
    (lines >> (class * CLASS_SIZE)) as u16
}

/// The opposite of [`in_class`].
pub(super) fn of_class(set: u16, class: usize) -> Lines {
    Lines::from(set) << (class * CLASS_SIZE)
}

/// All the lines that a class can have.
pub(super) fn whole_class(class: usize) -> Lines {
    of_class(u16::MAX, class)
}

/// The members of a set of a class's lines, the lowest first.
#[inline]
pub(super) fn members(set: u16) -> impl Iterator<Item = usize> {
    ones(set.into())
}

/// The class of the columns in which a side meets a class of rows.
#[inline]
pub(super) fn column_class(row_class: usize, side: usize) -> usize {
    COLUMN_CLASSES + (row_class ^ side)
}

/// The side on which two lines cross.
pub(super) fn side_of(row: usize, column: usize) -> usize {
    (row / CLASS_SIZE + column / CLASS_SIZE) % 2
}

/// The solutions in which some lines have their fact on a given side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cube {
    /// The lines that are on each side.
    pub sides: [Lines; 2],
}
