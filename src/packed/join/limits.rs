//! What a thread's join may keep in memory, and how it suits itself to that. None changes a count.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For its lists and tables. With less, tiles are smaller, and fewer placements share a run.
    pub bytes: usize,
    /// The bits that a counter of a table uses before it carries, up to 15.
    pub counter_bits: u32,
    /// The rows of a table that are swept together. More miss the cache, and fewer share less sieving.
    pub rows_per_shift: usize,
    /// The tests that a further clique must spare for each run that it could make.
    pub tests_per_run: f64,
}

impl Limits {
    /// A split is cut to suit these, whatever the machine that it is made on.
    pub(super) const AMPLE: Limits = Limits::within(1 << 31);

    /// Those of a thread that has so many bytes. With under 16 MB, many tuples of a large board
    /// would not fit at all, so it takes that much anyway.
    pub const fn within(bytes: usize) -> Limits {
        const LEAST: usize = 16 << 20;
        let bytes = if bytes < LEAST { LEAST } else { bytes };
        // A shift fills half of a second cache of 1 MB. From 10 to 50 tests are as good on 16 to 26 queens.
        Limits { bytes, counter_bits: 15, rows_per_shift: 1 << 13, tests_per_run: 15.0 }
    }

    /// The most placements of one set of rows. A sieve keeps several copies of them, and they are
    /// listed with no pause.
    pub(super) fn longest(self) -> usize {
        (self.bytes / 512).clamp(1, 1 << 22)
    }

    /// Those in which a table of so many rows is swept.
    pub(super) fn shifts(self, rows: usize) -> usize {
        rows.div_ceil(self.rows_per_shift).min(u8::MAX.into())
    }

    /// What is left beside the longest lists.
    pub(super) fn stored(self) -> usize {
        self.bytes - self.bytes / 4
    }
}
