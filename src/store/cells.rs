//! Reversible cells: words that go back to their earlier values when the search backtracks.

use super::Store;

/// A reversible 64-bit word, in which a propagator keeps what it has learnt on the current branch.
///
/// Make one with [`Setup::cell`](crate::Setup::cell). The default is a placeholder for use until
/// then.
#[derive(Clone, Copy, Debug)]
pub struct Cell(u32);

impl Default for Cell {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

/// A row of reversible words, made by [`Setup::cells`](crate::Setup::cells).
#[derive(Clone, Copy, Debug, Default)]
pub struct Cells {
    first: u32,
    length: u32,
}

impl Cells {
    /// The cell at `index`, which must be within the row.
    #[inline]
    pub fn at(self, index: usize) -> Cell {
        debug_assert!(index < self.length as usize, "cell {index} of {}", self.length);
        Cell(self.first + index as u32)
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    value: u64,
    saved_on: u32,
    /// The slot's own position, so that saving it on the trail is one copy.
    index: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct CellStore {
    slots: Vec<Slot>,
    trail: Vec<Slot>,
}

impl CellStore {
    #[inline]
    pub(crate) fn trail_length(&self) -> usize {
        self.trail.len()
    }

    #[inline]
    pub(crate) fn undo_to(&mut self, trail_length: usize) {
        for saved in self.trail[trail_length..].iter().rev() {
            self.slots[saved.index as usize] = *saved;
        }
        self.trail.truncate(trail_length);
    }
}

impl Store {
    /// New cells, which have held these values since level 0.
    pub(crate) fn add_cells(&mut self, values: impl IntoIterator<Item = u64>) -> Cells {
        let first = self.cells.slots.len() as u32;
        let numbered = values.into_iter().zip(first..);
        self.cells.slots.extend(numbered.map(|(value, index)| Slot { value, saved_on: 0, index }));
        Cells { first, length: self.cells.slots.len() as u32 - first }
    }

    /// What a cell holds now.
    #[inline]
    pub fn get(&self, cell: Cell) -> u64 {
        #[cfg(test)]
        super::READS.set(super::READS.get() + 1);
        self.cells.slots[cell.0 as usize].value
    }

    /// Saves the cell first, unless this level has.
    #[inline]
    pub(crate) fn set(&mut self, cell: Cell, value: u64) {
        let slot = &mut self.cells.slots[cell.0 as usize];
        if slot.saved_on != self.level {
            self.cells.trail.push(*slot);
            slot.saved_on = self.level;
        }
        slot.value = value;
    }
}
