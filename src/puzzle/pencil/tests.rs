//! The ways in which a grid is written, and the numbering on which pictures and rules must agree.

use super::*;
use crate::puzzle::{Input, joined};

const NUMBERS: Notation<Option<i64>> = Notation {
    expected: "a number or -",
    parse: |word| match word {
        "?" => Some(Some(-1)),
        _ if is_blank(word) => Some(None),
        _ => whole_number(word, 0..=999).map(Some),
    },
    address: Some(PuzzLink::Numbers("nurikabe")),
};

/// Each puzzle with a slash between its rows, or the error.
fn read_with(notation: Notation<Option<i64>>, text: &str) -> String {
    let (mut input, mut puzzles) = (Input::from_text(text), Vec::new());
    loop {
        let Clues { grid, cells, .. } = match notation.read(&mut input) {
            Ok(Some(clues)) => clues,
            Ok(None) => return joined(puzzles.iter().chain(&input.take_warnings()), " + "),
            Err(error) => return error.to_string(),
        };
        let word = |cell: &Option<i64>| cell.map_or("-".to_owned(), |number| number.to_string());
        let rows = cells.chunks(grid.columns).map(|row| joined(row.iter().map(word), " "));
        puzzles.push(joined(rows, "/"));
    }
}

fn read(text: &str) -> String {
    read_with(NUMBERS, text)
}

#[test]
fn every_way_of_writing_a_grid_reads_the_same() {
    for text in [
        "3 3\n1 - -\n- - -\n- 2 3",
        "\n# A title\n3x3\n\n  1 . .  \n  . . .\n// more\n  . 2 3\n\n\n",
        "1 - -\n- - -\n- 2 3\n",
        "1 - -\n\n- - -\n\n- 2 3\n\n",
        "1..\n...\n.23",
        "1,,\n,,\n,2,3",
        "3,3,,\n1.0,,,\n,,,\n\"\",\"2\",3,",
        "```csv\n1,-,-,\n-,-,-,\n,,,\n-,2,3,\n```",
        "1; ; \n;;\n;2;3",
        "1\t\t\n\t\t\n\t2\t3",
        "1\t-\t-\t\n-\t-\t-\t\n-\t2\t3\t",
        "https://puzz.link/p?nurikabe/3/3/1l23",
        "<http://pzv.jp/p.html?nurikabe_edit/3/3/1l23/>",
    ] {
        assert_eq!(read(text), "1 - -/- - -/- 2 3", "{text:?}");
    }
}

#[test]
fn a_title_is_passed_over_and_a_garbled_row_is_not() {
    assert_eq!(read("Puzzle 12\n1 - -"), "1 - - + line 1: passed over as a title");
    assert!(read("1 one -\n1 - -").starts_with("line 1: expected a number"));
}

#[test]
fn two_numbers_are_a_size_only_if_the_grid_has_it() {
    assert_eq!(read("2 2\n- 1\n- -"), "- 1/- -");
    assert_eq!(read("3 1\n- 1\n- -"), "3 1/- 1/- -");
    assert_eq!(read("1 2\n- 1\n- -"), "1 2/- 1/- -");
}

#[test]
fn puzzles_follow_one_another() {
    let text =
        "1 3\n1 - -\n1 3\n- - 2\n\n- 3 -\n- - -\n\n4 - -\n- - -\npuzz.link/p?nurikabe/2/1/g5";
    assert_eq!(read(text), "1 - - + - - 2 + - 3 -/- - - + 4 - -/- - - + - 5");
}

#[test]
fn addresses_hold_long_numbers_and_runs_of_blanks() {
    assert_eq!(read("https://puzz.link/p?nurikabe/3/2/f-1a.+100h"), "15 26 -1/256 - -");
    let small = Notation { address: Some(PuzzLink::SmallNumbers("slither")), ..NUMBERS };
    assert_eq!(read_with(small, "https://puzz.link/p?slither/4/2/06dgc"), "0 1 - 3/- - - 2");
    assert_eq!(
        read("https://puzz.link/p?nurikabe/3/1/1"),
        "1 - - + line 1: the address ends 2 cells early; those are blank"
    );
}

#[test]
fn an_error_names_its_line() {
    for (text, error) in [
        ("1 - -\n- x -", "line 2: expected a number or - in column 2, found \"x\""),
        ("1..\n.x.", "line 2: expected a number or - in column 2, found \"x\""),
        ("1 - -\n- -", "line 2: expected 3 cells, found 2"),
        ("2 3\n1 - - -\n- - -", "line 2: expected 3 cells, found 4"),
        ("3 3\n1 - -\n- - -", "line 3: expected 3 rows, as line 1 says, found 2"),
        ("1 3\n1 - -\n- - -", "line 3: expected 1 row, as line 1 says, found 2"),
        ("3 3", "line 1: expected 3 rows, as line 1 says, found the end of the input"),
        ("900 900\n- - -", "line 1: expected rows and columns from 1 to 200, found \"900 900\""),
        ("puzz.link/p?masyu/2/2/0", "line 1: expected an address with ?nurikabe/, found \"masyu\""),
        ("puzz.link/p?nurikabe/1/1/12", "line 1: expected nothing after 1 by 1 cells, found \"2\""),
        (
            "puzz.link/p?nurikabe/2/1/1-z",
            "line 1: expected the code of a number or -, found \"-z\"",
        ),
    ] {
        assert_eq!(read(text), error);
    }
}

#[test]
fn sides_are_the_links_of_the_corners() {
    let grid = Grid { rows: 3, columns: 4 };
    let (sides, corners): (Vec<_>, _) = (grid.sides().collect(), grid.corners().graph());
    assert_eq!(sides.len(), corners.edges().len());
    for cell in grid.cells() {
        let [above, below, left, right] = grid.sides_of(cell);
        assert_eq!(
            [sides[above][1], sides[below][0], sides[left][1], sides[right][0]],
            [Some(cell); 4]
        );
        let corner = cell + cell / 4;
        let ends = [(0, 1), (5, 6), (0, 5), (1, 6)].map(|(from, to)| (corner + from, corner + to));
        assert_eq!(grid.sides_of(cell).map(|side| corners.edges()[side]), ends);
    }
    assert_eq!(grid.blocks(3, 3).last().unwrap(), [1, 2, 3, 5, 6, 7, 9, 10, 11]);
}

#[test]
fn links_are_drawn_through_the_cells() {
    let mark = |cell| Mark::clue((cell == 0).then_some("o"));
    let sheet = Sheet::new(Grid { rows: 2, columns: 3 }, &[Layer::Links], mark);
    assert_eq!(sheet.text(&[1, 0, 1, 0, 1, 1, 0]), "o---+   .\n|   |\n+---+   .");
    assert_eq!(sheet.name(5).unwrap(), "the link r1c2-r2c2");
}
