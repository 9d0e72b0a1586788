//! The inverse of a simplex basis, as a product of *eta* matrices: each differs from the identity in
//! one column. A sparse LU factorisation gives the first ones, and each pivot adds another.

use crate::propagation::Lists;

/// Smaller entries are rounding errors.
const NEGLIGIBLE: f64 = 1e-11;
/// A smaller pivot would blow rounding errors up.
pub(super) const SMALLEST_PIVOT: f64 = 1e-7;
/// A factorisation may take any pivot down to this part of the largest, to keep its factors sparse.
const THRESHOLD: f64 = 0.1;

/// A vector, as its nonzeros.
pub(super) type Sparse = Vec<(u32, f64)>;

#[derive(Clone)]
struct Etas {
    /// For each, its column's position, and one over the entry there.
    pivots: Vec<(u32, f64)>,
    /// For each, its other entries.
    others: Lists<(u32, f64)>,
}

impl Default for Etas {
    fn default() -> Self {
        Self { pivots: Vec::new(), others: Lists::new() }
    }
}

impl Etas {
    fn push(
        &mut self,
        position: u32,
        pivot: f64,
        others: impl Iterator<Item = (u32, f64)> + Clone,
    ) {
        if pivot != 1.0 || others.clone().next().is_some() {
            self.pivots.push((position, 1.0 / pivot));
            self.others.push(others);
        }
    }

    fn size(&self) -> usize {
        self.pivots.len() + self.others.total()
    }

    /// Multiplies a vector by those from `first` on. It reports each entry that it may have filled.
    #[inline]
    fn apply(&self, first: usize, vector: &mut [f64], mut filled: impl FnMut(u32)) {
        for (eta, &(position, scale)) in self.pivots.iter().enumerate().skip(first) {
            let value = vector[position as usize] * scale;
            if value.abs() > NEGLIGIBLE {
                vector[position as usize] = value;
                for &(at, entry) in &self.others[eta] {
                    vector[at as usize] -= entry * value;
                    filled(at);
                }
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Inverse {
    etas: Etas,
    /// Their size after the factorisation.
    factored: usize,
    /// All zeros between two uses.
    dense: Vec<f64>,
    /// The arithmetic done so far.
    pub(super) steps: u64,
}

impl Inverse {
    /// Whether the pivots have made it so long that factorising again would pay.
    pub(super) fn is_bloated(&self) -> bool {
        self.etas.size() > 2 * self.factored + 8 * self.dense.len()
    }

    /// Factorises a basis of as many columns as rows, and returns the column at each position. Where
    /// they depend on each other, a position has none, and stands for the slack of that row.
    pub(super) fn factorize(&mut self, columns: &[&Sparse]) -> Vec<Option<usize>> {
        let size = columns.len();
        let (order, row_counts) = triangular_order(columns);
        let (mut lower, mut upper, mut placed) =
            (Etas::default(), Etas::default(), vec![None; size]);
        let (mut nucleus, mut column, mut filled) = (None, Vec::new(), Vec::new());
        self.dense = vec![0.0; size];
        for (at, singleton) in order {
            columns[at].iter().for_each(|&(row, entry)| self.dense[row as usize] = entry);
            filled.extend(columns[at].iter().map(|entry| entry.0));
            if singleton.is_none() {
                // The singletons' own etas leave later columns as they are.
                let first = *nucleus.get_or_insert(lower.pivots.len());
                lower.apply(first, &mut self.dense, |row| filled.push(row));
                self.steps += (lower.pivots.len() - first) as u64;
            }
            self.steps += 60 + 6 * filled.len() as u64;
            column.clear();
            let entries =
                filled.drain(..).map(|row| (row, std::mem::take(&mut self.dense[row as usize])));
            column.extend(entries.filter(|entry| entry.1.abs() > NEGLIGIBLE));
            let is_open = |entry: &(u32, f64)| placed[entry.0 as usize].is_none();
            let open = column.iter().copied().filter(is_open);
            let least = SMALLEST_PIVOT
                .max(THRESHOLD * open.clone().fold(0.0, |most, entry| entry.1.abs().max(most)));
            let is_fit =
                |entry: &(u32, f64)| singleton.map_or(entry.1.abs() >= least, |row| row == entry.0);
            let Some((row, pivot)) =
                open.clone().filter(is_fit).min_by_key(|entry| row_counts[entry.0 as usize])
            else {
                continue;
            };
            lower.push(
                row,
                1.0,
                open.filter(|entry| entry.0 != row).map(|(other, entry)| (other, entry / pivot)),
            );
            upper.push(row, pivot, column.iter().copied().filter(|entry| !is_open(entry)));
            placed[row as usize] = Some(at);
        }
        for (eta, &pivot) in upper.pivots.iter().enumerate().rev() {
            lower.pivots.push(pivot);
            lower.others.push(upper.others[eta].iter().copied());
        }
        (self.factored, self.etas) = (lower.size(), lower);
        placed
    }

    /// The inverse times a column.
    pub(super) fn solve(&mut self, column: &[(u32, f64)], result: &mut Sparse) {
        column.iter().for_each(|&(at, entry)| self.dense[at as usize] = entry);
        let mut steps = 2 * self.etas.pivots.len() as u64;
        self.etas.apply(0, &mut self.dense, |_| steps += 2);
        self.steps += steps;
        self.gather(result);
    }

    /// A row times the inverse.
    pub(super) fn solve_left(&mut self, row: &[(u32, f64)], result: &mut Sparse) {
        let dense = &mut self.dense[..];
        row.iter().for_each(|&(at, entry)| dense[at as usize] = entry);
        for (eta, &(position, scale)) in self.etas.pivots.iter().enumerate().rev() {
            let rest: f64 =
                self.etas.others[eta].iter().map(|&(at, entry)| entry * dense[at as usize]).sum();
            dense[position as usize] = (dense[position as usize] - rest) * scale;
        }
        self.steps += (4 * self.etas.pivots.len() + 2 * self.etas.others.total()) as u64;
        self.gather(result);
    }

    fn gather(&mut self, result: &mut Sparse) {
        result.clear();
        result.extend(
            (0..).zip(self.dense.iter().copied()).filter(|entry| entry.1.abs() > NEGLIGIBLE),
        );
        self.dense.fill(0.0);
        self.steps += (self.dense.len() + 2 * result.len()) as u64;
    }

    /// Puts a column, as [`solve`](Self::solve) gave it, in place of the one at a position. `pivot`
    /// is its entry there.
    pub(super) fn replace(&mut self, position: u32, column: &Sparse, pivot: f64) {
        self.etas.push(position, pivot, column.iter().copied().filter(|entry| entry.0 != position));
    }
}

/// An order of the columns in which few entries fill in. First come those with one entry outside the
/// rows taken so far, then those that have such a row to themselves, each with that row. The rest,
/// the *nucleus*, come shortest first. It also returns how many entries each row has in the nucleus.
fn triangular_order(columns: &[&Sparse]) -> (Vec<(usize, Option<u32>)>, Vec<usize>) {
    let size = columns.len();
    let entries = columns
        .iter()
        .enumerate()
        .flat_map(|(at, column)| column.iter().map(move |entry| (entry.0 as usize, at)));
    let rows = Lists::grouped(size, entries);
    let mut column_counts: Vec<usize> = columns.iter().map(|column| column.len()).collect();
    let mut row_counts: Vec<usize> = rows.iter().map(<[_]>::len).collect();
    let (mut order, mut has_row, mut has_column) =
        (Vec::with_capacity(size), vec![false; size], vec![false; size]);
    let mut lone_columns: Vec<usize> = (0..size).filter(|&at| column_counts[at] == 1).collect();
    let mut lone_rows: Vec<usize> = (0..size).filter(|&row| row_counts[row] == 1).collect();
    loop {
        let pair = match lone_columns.pop() {
            Some(at) => columns[at]
                .iter()
                .map(|entry| entry.0 as usize)
                .find(|&row| !has_column[row])
                .zip(Some(at)),
            None => match lone_rows.pop() {
                Some(row) => Some(row).zip(rows[row].iter().copied().find(|&at| !has_row[at])),
                None => break,
            },
        };
        let Some((row, at)) = pair.filter(|&(row, at)| !has_column[row] && !has_row[at]) else {
            continue;
        };
        (has_column[row], has_row[at]) = (true, true);
        order.push((at, Some(row as u32)));
        for &other in &rows[row] {
            column_counts[other] -= 1;
            lone_columns.extend((column_counts[other] == 1).then_some(other));
        }
        for other in columns[at].iter().map(|entry| entry.0 as usize) {
            row_counts[other] -= 1;
            lone_rows.extend((row_counts[other] == 1).then_some(other));
        }
    }
    let mut nucleus: Vec<_> =
        (0..size).filter(|&at| !has_row[at]).map(|at| (column_counts[at], at)).collect();
    nucleus.sort_unstable();
    order.extend(nucleus.into_iter().map(|(_, at)| (at, None)));
    (order, row_counts)
}
