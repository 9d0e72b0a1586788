//! Nurikabe: shade a sea in one piece, with no pool of 2 by 2, so that each number is left on an
//! island of its own that has so many cells.

use clap::Args;
use csp::puzzle::{Clues, Dice, Draft, GenerateGrid, Grid, Layer, Mark, Notation, PuzzLink, Sheet};
use csp::puzzle::{Input, InputError, Problem, Puzzle, Source, Task, is_blank, whole_number};
use csp::{IntVar, Model, any_of, connected, regions};

#[derive(Clone, Copy)]
enum Island {
    Of(i64),
    OfAnySize,
}

const NOTATION: Notation<Option<Island>> = Notation {
    expected: "the size of an island, ? or -",
    parse: |word| match word {
        "?" => Some(Some(Island::OfAnySize)),
        _ if is_blank(word) || word == "0" => Some(None),
        _ => whole_number(word, 1..=40_000).map(|size| Some(Island::Of(size))),
    },
    address: Some(PuzzLink::Numbers("nurikabe")),
};

#[derive(Args)]
pub struct Nurikabe {
    #[command(flatten)]
    generate: GenerateGrid,
}

impl Problem for Nurikabe {
    const NAME: &str = "nurikabe";
    const ABOUT: &str = "Solve or generate Nurikabes: islands of given sizes in one sea";
    const SOURCE: Source = Source::File { help: "Grids of up to 200x200, or puzz.link addresses" };
    const EXAMPLE: &str = "\
- - - - -
- - 2 - 1
5 - - - -
- - - - -
- - - - -
";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        NOTATION.solve_each(input, |clues| Ok(Board(clues)))
    }

    fn without_input(&self) -> Option<Task> {
        self.generate.task(draft)
    }
}

/// Given the size of the island at each cell, or 0, returns whether each is sea.
fn rules(model: &mut Model, grid: Grid, sizes: &[IntVar]) -> Vec<IntVar> {
    let (sea, graph) = (model.bools(sizes.len()), grid.graph());
    let islands = regions(&graph, sea.iter().map(|&is_sea| !is_sea), grid.cells().zip(sizes));
    model.require_named("each number has an island of its size", islands);
    model.require_named("the sea is in one piece", connected(&graph, &sea));
    for block in grid.blocks(2, 2) {
        let name = format!("no pool starts at {}", grid.name(block[0]));
        model.require_named(name, any_of(block.into_iter().map(|cell| !sea[cell])));
    }
    sea.into_iter().map(IntVar::from).collect()
}

struct Board(Clues<Option<Island>>);

impl Puzzle for Board {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let size = |island: &Option<Island>| match *island {
            None => 0.into(),
            Some(Island::Of(size)) => size.into(),
            Some(Island::OfAnySize) => model.int(1..=self.0.cells.len() as i64),
        };
        let sizes: Vec<_> = self.0.cells.iter().map(size).collect();
        rules(model, self.0.grid, &sizes)
    }

    fn sheet(&self) -> Option<Sheet> {
        Some(Sheet::new(self.0.grid, &[Layer::Shading], |cell| match self.0.cells[cell] {
            None => Mark::Empty,
            Some(Island::Of(size)) => Mark::Clue(size.to_string()),
            Some(Island::OfAnySize) => Mark::Clue("?".to_owned()),
        }))
    }

    fn line(&self) -> Option<usize> {
        Some(self.0.line)
    }
}

fn draft(grid: Grid, model: &mut Model, dice: &mut Dice) -> Draft {
    // One cell of each block of 2 by 2 may hold a number, and does unless it is sea.
    let offsets: Vec<_> = grid.cells().map(|_| (dice.below(2), dice.below(2))).collect();
    let may_hold = |(row, column): (usize, usize)| {
        offsets[row / 2 * grid.columns + column / 2] == (row % 2, column % 2)
    };
    let mut largest = |cell| if may_hold(grid.place(cell)) { 2 + dice.below(5) } else { 0 };
    let sizes: Vec<_> = grid.cells().map(|cell| model.int(0..=largest(cell) as i64)).collect();
    let word = |size: Option<i64>| size.map_or("-".to_owned(), |size| size.to_string());
    let sea = rules(model, grid, &sizes);
    let mut draft = Draft::new(sea, sizes, move |clues| grid.write(|cell| word(clues[cell])));
    for cell in grid.cells().filter(|&cell| may_hold(grid.place(cell))) {
        draft.taste.push((draft.solution[cell] + draft.clues[cell]).at_least(1).into());
    }
    draft.absent = Some(0);
    draft
}
