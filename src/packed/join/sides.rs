//! Reads a network as rows and columns, and finds a way to put its facts on two sides.

use super::cube::CLASS_SIZE;
use crate::packed::network::Network;
use crate::store::ones;

/// The most rows, and so the most columns.
const MOST_ROWS: usize = 2 * CLASS_SIZE;
/// Where there are many ways to choose sides, the sums of this many are tried for balance.
const MOST_COMBINED: usize = 10;

/// A fact that is still open, and where it lies.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub variable: usize,
    pub value: usize,
    pub row: usize,
    pub column: usize,
}

/// The open variables as rows, and as many covers as columns, which hold each open fact once.
pub(super) struct Matrix {
    /// The number of rows, and of columns.
    size: usize,
    /// For each fact of the network, its cell if it has one.
    cells: Vec<Option<Cell>>,
}

impl Matrix {
    /// `None` if the network has no such covers, or too many open variables.
    pub fn new(network: &Network, live: &[u64]) -> Option<Matrix> {
        let is_open = |mask: &&u64| !mask.is_power_of_two();
        if live.iter().filter(is_open).count() > MOST_ROWS {
            return None;
        }
        let live = forward_check(network, live)?;
        let mut row_of = vec![None; network.meanings.len()];
        let open = (0..live.len()).filter(|&variable| !live[variable].is_power_of_two());
        for (row, variable) in open.clone().enumerate() {
            for value in ones(live[variable]) {
                row_of[usize::from(network.fact((variable, value)))] = Some(row);
            }
        }
        let (mut cells, mut columns) = (vec![None; row_of.len()], 0);
        for cover in &network.groups[live.len()..] {
            let members = || {
                let facts = cover.iter().map(|&fact| usize::from(fact));
                facts.filter_map(|fact| Some((fact, row_of[fact]?)))
            };
            let rows = members().fold(0u64, |rows, (_, row)| rows | 1 << row);
            let is_new = members().all(|(fact, _)| cells[fact].is_none());
            if rows != 0 && is_new && rows.count_ones() as usize == members().count() {
                for (fact, row) in members() {
                    let (variable, value) = network.meanings[fact];
                    let (variable, value) = (variable.into(), value.into());
                    cells[fact] = Some(Cell { variable, value, row, column: columns });
                }
                columns += 1;
            }
        }
        let is_whole = cells.iter().zip(&row_of).all(|(cell, row)| cell.is_some() == row.is_some());
        (is_whole && columns == open.count()).then_some(Matrix { size: columns, cells })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.cells.iter().flatten().copied()
    }

    /// The cells that conflict with one, though they share no line with it.
    fn clashes(&self, network: &Network, cell: Cell) -> impl Iterator<Item = Cell> {
        let conflicts = &network.conflicts[usize::from(network.fact((cell.variable, cell.value)))];
        let others = conflicts.ones().filter_map(|fact| self.cells[fact]);
        others.filter(move |other| other.row != cell.row && other.column != cell.column)
    }

    /// Puts the rows in two classes, and the columns too, such that cells clash only if both have
    /// their row and their column in like classes, or neither has. Returns the rows and the columns
    /// of class 1, as evenly chosen as can be found.
    ///
    /// A clash says that four classes add up to an even number, so the choices are the solutions of
    /// linear equations modulo 2. This keeps a basis of them while it reads the equations.
    pub fn classes(&self, network: &Network) -> Option<[u32; 2]> {
        let lines = |cell: Cell| 1u64 << cell.row | 1 << (MOST_ROWS + cell.column);
        // The first row and the first column may as well be in class 0.
        let mut basis: Vec<u64> =
            (1..self.size).flat_map(|line| [1 << line, 1 << (MOST_ROWS + line)]).collect();
        for cell in self.cells() {
            for other in self.clashes(network, cell) {
                let equation = lines(cell) ^ lines(other);
                let breaks = |choice: &u64| (choice & equation).count_ones() % 2 == 1;
                if let Some(at) = basis.iter().position(breaks) {
                    let pivot = basis.swap_remove(at);
                    basis.iter_mut().filter(|choice| breaks(choice)).for_each(|it| *it ^= pivot);
                }
            }
            basis.first()?;
        }
        for at in MOST_COMBINED..basis.len() {
            basis[at % MOST_COMBINED] ^= basis[at];
        }
        let sum = |terms: u64| ones(terms).fold(0, |sum, term| sum ^ basis[term]);
        let choices = (1..1 << basis.len().min(MOST_COMBINED)).map(sum);
        let larger_class = |lines: u32| {
            let size = lines.count_ones() as usize;
            size.max(self.size - size)
        };
        choices
            .map(|choice| [choice as u32, (choice >> MOST_ROWS) as u32])
            .filter(|choice| choice.iter().all(|&it| it != 0 && larger_class(it) <= CLASS_SIZE))
            .min_by_key(|choice| choice.map(larger_class).iter().sum::<usize>())
    }
}

/// Removes what conflicts with the variables that have one value. `None` if one is left with none.
pub(super) fn forward_check(network: &Network, live: &[u64]) -> Option<Vec<u64>> {
    let mut live: Vec<u64> = live.iter().zip(&network.allowed).map(|(a, b)| a & b).collect();
    let mut waiting: Vec<_> = (0..live.len()).filter(|&at| live[at].count_ones() <= 1).collect();
    while let Some(fixed) = waiting.pop() {
        let fact = network.fact((fixed, ones(live[fixed]).next()?));
        for other in network.conflicts[usize::from(fact)].ones() {
            let (variable, value) = network.meanings[other];
            let variable = usize::from(variable);
            if variable != fixed && live[variable] & 1 << value != 0 {
                live[variable] &= !(1 << value);
                waiting.extend((live[variable].count_ones() <= 1).then_some(variable));
            }
        }
    }
    Some(live)
}
