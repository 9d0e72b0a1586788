//! The tiles of a join as lines of [stored work](super::text).
//!
//! | Line | Meaning |
//! |---|---|
//! | `layout (ROW COLUMN FACT)...` | every solution holds one of these facts from each row and each column; line `i` of class `c` has the number `16c + i` |
//! | `ranking FIRST SECOND IMAGE...` | the tuples of the last layout in which the lines with a bit in FIRST are on side 0 and those in SECOND on side 1, ranked under a group: for each member but the identity, the image of each line |
//! | `tile SPLIT (START END)...` | the last unit is just the tuples of the last ranking that have SPLIT rows of class 0 on side 0, and for each class a rank in this range |

use std::fmt;
use std::sync::Arc;

use super::fingerprint::{of_fact, of_list};
use super::text::{Stored, Words, write_line};
use crate::fact::{Fact, Relation};
use crate::packed::{Cube, Layout, Ranking, Square, Tile};

/// The layout and the ranking that the lines so far have left in force.
#[derive(Default)]
pub(super) struct Context {
    layout: Option<Arc<Layout>>,
    ranking: Option<Arc<Ranking>>,
}

fn fact(square: &Square) -> Fact {
    Fact::raw(square.fact.0, Relation::Equal, square.fact.1)
}

fn numbers(tile: &Tile) -> impl Iterator<Item = usize> {
    std::iter::once(tile.split).chain(tile.ranges.iter().flat_map(|it| [it.start, it.end]))
}

impl Context {
    /// Makes a ranking the one in force. Returns whether its layout is new, and whether it is.
    fn enter(&mut self, ranking: &Arc<Ranking>) -> [bool; 2] {
        let layout = self.layout.replace(ranking.layout.clone());
        let before = self.ranking.replace(ranking.clone());
        [
            layout.as_ref() != Some(&ranking.layout),
            before.is_none_or(|it| !Arc::ptr_eq(&it, ranking)),
        ]
    }

    pub(super) fn write(&mut self, text: &mut String, tile: &Tile) -> fmt::Result {
        let (ranking, [is_new_layout, is_new_ranking]) = (&tile.ranking, self.enter(&tile.ranking));
        if is_new_layout {
            let words = |it: &Square| format!("{} {} {}", it.row, it.column, Stored(fact(it)));
            write_line(text, "layout", ranking.layout.squares().iter().map(words))?;
        }
        if is_new_ranking {
            let [first, second] = ranking.cube.sides;
            write_line(text, format_args!("ranking {first} {second}"), ranking.images())?;
        }
        write_line(text, "tile", numbers(tile))
    }

    /// A digest of what [`write`](Self::write) would write.
    pub(super) fn fingerprint(&mut self, tile: &Tile) -> u64 {
        let (ranking, [is_new_layout, is_new_ranking]) = (&tile.ranking, self.enter(&tile.ranking));
        let mut words: Vec<u64> = numbers(tile).map(|number| number as u64).collect();
        if is_new_layout {
            let digest =
                |it: &Square| of_list([it.row as u64, it.column as u64, of_fact(&fact(it))]);
            words.extend(ranking.layout.squares().iter().map(digest));
        }
        if is_new_ranking {
            words.extend(ranking.cube.sides.into_iter().chain(ranking.images().map(u64::from)));
        }
        of_list(words)
    }

    pub(super) fn read_layout(&mut self, mut words: Words) -> Option<()> {
        let mut squares = Vec::new();
        while !words.is_empty() {
            let (row, column) = (words.next()?, words.next()?);
            let fact = words.fact().filter(|fact| fact.relation == Relation::Equal)?;
            squares.push(Square { row, column, fact: (fact.id, fact.value) });
        }
        *self = Context { layout: Some(Layout::new(squares)?.into()), ranking: None };
        Some(())
    }

    pub(super) fn read_ranking(&mut self, mut words: Words) -> Option<()> {
        let cube = Cube { sides: [words.next()?, words.next()?] };
        let images: Vec<u8> = words.rest()?;
        self.ranking = Some(Ranking::with_images(self.layout.clone()?, cube, &images)?.into());
        Some(())
    }

    pub(super) fn read_tile(&self, mut words: Words) -> Option<Tile> {
        let split = words.next()?;
        let mut range = || Some(words.next()?..words.next()?);
        Tile::new(self.ranking.clone()?, split, [range()?, range()?, range()?, range()?])
    }
}
