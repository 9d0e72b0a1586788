//! Values that are interchangeable, and keys that do not tell them apart.
//!
//! If exchanging two values in some variables takes solutions to solutions, then two nodes whose keys
//! differ by that exchange have the same count. So a key does not name those values. It keeps together
//! the ones that nothing so far has told apart, and says of each set of values only how many of each
//! such cell it has. Two lists of sets give the same numbers just if a renaming takes one to the other.

use smallvec::SmallVec;

use crate::automorphisms::{Allowance, Finder, Spent};
use crate::model::Statement;
use crate::propagation::Remainder;
use crate::search::symmetry::{Drawing, Freedom};
use crate::store::{Ranges, Store, ones};
use crate::var::VarId;

/// Fewer interchangeable values save less than the longer way to a key costs.
const FEWEST_VALUES: usize = 3;

#[derive(Default)]
pub(super) struct Renaming {
    /// The value of the lowest bit of a set.
    base: i64,
    /// Each value of the renamed variables is in one, with those that are interchangeable with it.
    classes: Cells,
    /// For each variable of the model. It is empty if none is.
    is_renamed: Vec<bool>,
}

/// Sets of values that a key has not told apart.
pub(super) type Cells = SmallVec<[u64; 16]>;

impl Renaming {
    /// The renamings of a store at its root, in variables that `may_rename`.
    pub(super) fn find(
        statement: &Statement,
        store: &Store,
        may_rename: &[bool],
        allowance: &mut Allowance,
    ) -> Result<Self, Spent> {
        let ids = || store.ids().take(statement.domains.len());
        let size = |id: VarId| store.domain(id).size();
        let listed: Vec<_> =
            ids().filter(|&id| may_rename[id.index()] && (2..=64).contains(&size(id))).collect();
        if listed.iter().all(|&id| size(id) < FEWEST_VALUES as u64) {
            return Ok(Self::default());
        }
        let domains: Vec<_> = ids().map(|id| Ranges::new(store.runs(id))).collect();
        let mut freedoms = vec![Freedom::Pinned; domains.len()];
        listed.iter().for_each(|id| freedoms[id.index()] = Freedom::Listed { is_shown: true });
        let mut drawing = Drawing::new(&domains, &freedoms, allowance)?;
        drawing.require(&mut statement.rules.iter().map(|required| &required.rule), &domains)?;
        let facts_of =
            |id: &VarId| Vec::from_iter(domains[id.index()].values().zip(drawing.vertex(*id)..));
        let facts: Vec<_> = listed.iter().map(facts_of).collect();
        let graph = drawing.finish()?;
        let mut finder = Finder::new(&graph, allowance)?;

        let mut is_renamed = vec![false; domains.len()];
        for (id, facts) in listed.iter().zip(&facts) {
            let alike =
                |vertex| facts.iter().filter(|it| finder.cell(it.1) == finder.cell(vertex)).count();
            is_renamed[id.index()] = facts.iter().any(|fact| alike(fact.1) >= FEWEST_VALUES);
        }
        let renamed = ids().filter(|id| is_renamed[id.index()]);
        let values = Ranges::new(renamed.flat_map(|id| store.runs(id)));
        let Some((base, _)) = values.bounds().filter(|(min, max)| max.abs_diff(*min) < 64) else {
            return Ok(Self::default());
        };
        let mut is_symmetry = |a: i64, b: i64| {
            let mut pairs = Vec::new();
            for (id, facts) in listed.iter().zip(&facts) {
                finder.allowance.spend(facts.len())?;
                for &(value, vertex) in facts {
                    let is_moved = is_renamed[id.index()] && (value == a || value == b);
                    let image = if is_moved {
                        facts.iter().find(|it| it.0 == a ^ b ^ value).map(|it| it.1)
                    } else {
                        Some(vertex)
                    };
                    let Some(image) = image.filter(|&it| finder.cell(it) == finder.cell(vertex))
                    else {
                        return Ok(false);
                    };
                    pairs.push((vertex, image));
                }
            }
            Ok(finder.find(&pairs)?.is_some())
        };
        let mut classes = Cells::new();
        'values: for value in values.values() {
            for class in &mut classes {
                if is_symmetry(base + i64::from(class.trailing_zeros()), value)? {
                    *class |= 1 << (value - base);
                    continue 'values;
                }
            }
            classes.push(1 << (value - base));
        }
        let pays = classes.iter().any(|&class| ones(class).count() >= FEWEST_VALUES);
        Ok(if pays { Self { base, classes, is_renamed } } else { Self::default() })
    }

    #[inline]
    pub(super) fn renames(&self, id: VarId) -> bool {
        self.is_renamed.get(id.index()).is_some_and(|&is_renamed| is_renamed)
    }

    /// Those at the start of a key.
    #[inline]
    pub(super) fn cells(&self) -> Cells {
        Cells::from_slice(&self.classes)
    }

    /// Writes the domain of a renamed variable, and splits the cells by it.
    #[inline]
    pub(super) fn write(&self, store: &Store, id: VarId, cells: &mut Cells, key: &mut Remainder) {
        let values = store.bits(id.into(), self.base);
        let (mut bits, mut length) = (0, 0);
        for at in 0..cells.len() {
            let (cell, inside) = (cells[at], cells[at] & values);
            if inside != 0 && inside != cell {
                cells[at] = inside;
                cells.push(cell ^ inside);
            }
            // No cell takes more bits than it has values, so all of them fit a word.
            bits |= u64::from(inside.count_ones()) << length;
            length += cell.count_ones().ilog2() + 1;
        }
        key.put(bits, length);
    }
}
