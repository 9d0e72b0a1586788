//! What a join may keep in memory, and how far it may cut itself up for symmetry.

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The placements in one list. A longer one is cut up, so this bounds the memory of an index
    /// and the time between two pauses.
    pub list: usize,
    /// The bytes of a thread's cached lists. With fewer, each index is used fewer times.
    pub cache: usize,
    /// The rows of each class that symmetry leaves free. With fewer, each list is used so few times
    /// that making it costs more than is saved.
    pub free_rows: usize,
    /// The same for columns. With fewer, too many lanes are empty.
    pub free_columns: usize,
}

impl Limits {
    /// The free lines are the best that were measured on 14 to 19 queens.
    pub const DEFAULT: Limits =
        Limits { list: 1 << 17, cache: 16 << 20, free_rows: 5, free_columns: 7 };
}
