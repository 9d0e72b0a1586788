use super::*;

const PUZZLE: &str =
    "4.....8.5.3..........7......2.....6.....8.4......1.......6.3.7.5..2.....1.4......";

fn read(text: &str) -> Result<Vec<Grid>, InputError> {
    let (mut reader, mut input) = (Reader::new(None, None), Input::from_text(text));
    std::iter::from_fn(|| reader.next_grid(&mut input).transpose()).collect()
}

fn cells(text: &str) -> Vec<Vec<u8>> {
    let grids = read(text).unwrap_or_else(|error| panic!("{error} in\n{text}"));
    grids.into_iter().map(|grid| grid.cells).collect()
}

fn error(text: &str) -> String {
    read(text).expect_err(text).to_string()
}

/// A sound grid with blanks in it, and with its first and fifth rows wholly blank.
fn pattern(side: usize) -> Vec<u8> {
    let Shape { height, width } = Shape::usual(side).unwrap();
    let cell = |index: usize| {
        let (row, column) = (index / side, index % side);
        let value = (row % height * width + row / height + column) % side + 1;
        if row == 0 || row == 4 || index * index % 7 < 2 { 0 } else { value as u8 }
    };
    (0..side * side).map(cell).collect()
}

/// How a test writes a grid: what stands between cells, between boxes and between bands of boxes.
fn written(cells: &[u8], symbol: impl Fn(u8) -> String, [gap, bar, rule]: [&str; 3]) -> String {
    let shape = Shape::with_cells(cells.len()).unwrap();
    let group =
        |cells: &[u8]| cells.iter().map(|&value| symbol(value)).collect::<Vec<_>>().join(gap);
    let row = |row: &[u8]| row.chunks(shape.width).map(group).collect::<Vec<_>>().join(bar) + "\n";
    let band = |band: &[u8]| band.chunks(shape.side()).map(row).collect::<String>();
    cells.chunks(shape.side() * shape.height).map(band).collect::<Vec<_>>().join(rule)
}

fn from_alphabet<'a>(alphabet: &'a str, blank: &'a str) -> impl Fn(u8) -> String + 'a {
    move |value| if value == 0 { blank } else { &alphabet[value as usize - 1..][..1] }.to_owned()
}

const STYLES: [[&str; 3]; 9] = [
    ["", "", ""],
    [" ", " ", ""],
    [",", ",", ""],
    [";", ";", ""],
    ["\t", "\t", ""],
    ["", " ", "\n"],
    ["", "|", "---+---+---\n"],
    [" ", " | ", "------+-------+------\n"],
    [" ", " │ ", "──────┼───────┼──────\n"],
];

#[test]
fn every_size_blank_and_style_reads_the_same() {
    let alphabets =
        ["123456789ABCDEFGHIJKLMNOP", "0123456789abcdefghijklmno", "ABCDEFGHIJKLMNOPQRSTUVWXY"];
    for side in [4, 6, 8, 9, 12, 16, 25] {
        let grid = pattern(side);
        for style in STYLES {
            for blank in [".", "0", "_", "-", "X", "*"] {
                for alphabet in &alphabets[..if side > 9 { 3 } else { 1 }] {
                    if alphabet[..side].to_uppercase().contains(blank) {
                        continue;
                    }
                    let one = written(&grid, from_alphabet(alphabet, blank), style);
                    let text =
                        format!("My puzzles, 2024-01-15\n\nGrid 01\n{one}Grid 02\n{one}\nThe end.");
                    assert_eq!(cells(&text), [grid.clone(), grid.clone()], "{text}");
                }
            }
        }
    }
}

#[test]
fn numbers_of_two_digits_and_empty_fields_are_cells() {
    for side in [9, 12, 16, 25] {
        let grid = pattern(side);
        let symbol = |blank: &'static str, width| {
            move |value: u8| if value == 0 { blank.to_owned() } else { format!("{value:0width$}") }
        };
        for (blank, width, style) in
            [("0", 1, 1), ("__", 2, 7), (".", 1, 2), ("", 1, 2), ("", 1, 3), ("", 1, 4)]
        {
            let text = written(&grid, symbol(blank, width), STYLES[style]);
            assert_eq!(cells(&text), std::slice::from_ref(&grid), "{text}");
        }
    }
}

#[test]
fn a_puzzle_on_one_line_is_found_among_other_columns() {
    let (clean, solution) = (cells(PUZZLE), "123456789".repeat(9));
    let listed = PUZZLE.replace('.', "0").chars().map(String::from).collect::<Vec<_>>();
    let nested = listed.chunks(9).map(|row| format!("[{}]", row.join(", "))).collect::<Vec<_>>();
    for text in [
        format!("id,solution,puzzle\n17,{solution},{PUZZLE},2.5"),
        format!("\"quizzes\";\"solutions\"\n;\n\"{PUZZLE}\";\"{solution}\""),
        format!("1000\n  {PUZZLE} # hard"),
        format!("Puzzle 1: {PUZZLE}:1:{solution}\n{}\nend", "-".repeat(80)),
        format!("{} {}", &PUZZLE[..40], &PUZZLE[40..]),
        listed.join(","),
        format!(
            "2024-01-15\n[\n  {}\n]",
            nested
                .join(",\n")
                .replace(' ', "\n ")
                .replace('[', "[\n ")
                .replace("\n 0,", "\n null,")
                .replace(']', "\n]")
        ),
        format!("[{}]", nested.join(",")),
        format!("[\n{}\n]", nested.join(",\n")),
    ] {
        assert_eq!(cells(&text), clean, "{text}");
    }
}

#[test]
fn sixteen_cells_are_a_small_puzzle_unless_the_next_lines_say_otherwise() {
    assert_eq!(cells(&"1...".repeat(4))[0].len(), 16);
    assert_eq!(cells(&"1.....2..3.....4\n".repeat(40)).len(), 40);
    assert_eq!(cells(&"................\n".repeat(16)), [[0; 256]]);
    assert!(error(&"1.....2..3.....4\n".repeat(16)).contains("--size 4 or --size 16"));
    assert_eq!(cells(&"1.....1..3.....4\n".repeat(16)).len(), 16);
}

#[test]
fn a_row_that_looks_like_numbers_is_still_cells() {
    assert_eq!(cells(&"94.|6..|13.\n".repeat(9))[0][..9], [9, 4, 0, 6, 0, 0, 1, 3, 0]);
    assert_eq!(cells("--|--\n4-|--\n\n--|--\n--|--")[0][4], 4);
}

#[test]
fn bars_choose_which_way_the_boxes_lie() {
    assert_eq!(read(&"1..|...\n".repeat(6)).unwrap()[0].shape, Shape { height: 2, width: 3 });
    assert_eq!(read(&"1.|..|..\n".repeat(6)).unwrap()[0].shape, Shape { height: 3, width: 2 });
}

#[test]
fn a_solution_is_written_over_the_puzzle() {
    let solution = [1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1];
    let grid = "+--+--+\n|1.|..|\n|..|.2| # note\n+--+--+\n|..|4.|\n|.3|..|\n+--+--+\n";
    let solved = "+--+--+\n|12|34|\n|34|12|\n+--+--+\n|21|43|\n|43|21|\n+--+--+";
    assert_eq!(read(grid).unwrap()[0].write(&solution), solved);
    assert_eq!(
        read("1,,,\n,,,2\n,,4,\n,3,,").unwrap()[0].write(&solution),
        "1,2,3,4\n3,4,1,2\n2,1,4,3\n4,3,2,1"
    );
}

#[test]
fn a_damaged_row_is_an_error_on_its_line() {
    for style in &STYLES[..3] {
        let grid = written(&cells(PUZZLE)[0], |value| value.to_string(), *style);
        let rows: Vec<_> = grid.lines().collect();
        for index in 0..9 {
            let row = rows[index];
            let long = format!("{row}{}1", style[0]);
            for damaged in [
                row[..row.len() - 1 - style[0].len()].to_owned(),
                long,
                row.replacen('0', "o", 1),
                row.replacen('0', "@", 1),
            ] {
                let mut lines = rows.clone();
                lines[index] = &damaged;
                let message = error(&lines.join("\n"));
                assert!(
                    message.starts_with(&format!("line {}: ", index + 1)),
                    "{damaged}: {message}"
                );
            }
        }
        assert!(
            error(&rows[..8].join("\n")).contains("row 9 of the 9x9 grid that starts on line 1")
        );
    }
}

#[test]
fn a_damaged_one_line_puzzle_is_an_error_on_its_line() {
    let cut = (4..81)
        .filter(|&length| Shape::with_cells(length).is_none())
        .map(|length| PUZZLE[..length].to_owned());
    let garbled = (0..81).flat_map(|at| {
        ["q", "é", "@"].map(|junk| format!("{}{junk}{}", &PUZZLE[..at], &PUZZLE[at + 1..]))
    });
    let beside_solution = format!("{},{}", &PUZZLE[1..], "123456789".repeat(9));
    for damaged in cut.chain(garbled).chain([beside_solution, format!("{PUZZLE}1")]) {
        let message = error(&format!("{PUZZLE}\n{damaged}\n{PUZZLE}"));
        assert!(message.starts_with("line 2: "), "{damaged}: {message}");
    }
}

#[test]
fn tables_and_source_code_read_the_same() {
    let clean = cells(PUZZLE);
    let rows = |blank: &str, gap: &str, line: &dyn Fn(usize, String) -> String| -> String {
        let text = written(&clean[0], from_alphabet("123456789", blank), [gap, gap, ""]);
        text.lines().enumerate().map(|(row, cells)| line(row, cells.to_owned()) + "\n").collect()
    };
    let plain = |_, cells| cells;
    let rule = "+---".repeat(9) + "+";
    for text in [
        format!("```text\n{}```", rows(".", "", &plain)),
        format!("15/01/2024\n{}", rows(".", " ", &|_, cells| format!("> {cells}"))),
        format!("board = [{}]", rows("None", ", ", &|_, cells| format!("[{cells}],"))),
        format!("Title,,,,,,,,\n,,,,,,,,\n{}", rows("", ",", &plain)),
        format!("0,1,2,3,4,5,6,7,8\n{}", rows("NaN", ",", &plain)),
        format!(",0,1,2,3,4,5,6,7,8\n{}", rows("", ",", &|row, cells| format!("{row},{cells}"))),
        format!(
            "  1 2 3 4 5 6 7 8 9\n  -----\n{}",
            rows(".", " ", &|row, cells| format!("{} {cells}", &"ABCDEFGHI"[row..=row]))
        ),
        rows("0", "", &|row, cells| format!("r{}: {cells}", row + 1)),
        rows("0", ". ", &|_, cells| format!(" [{cells}.]")),
        rows("0", ".000e+00 ", &|_, cells| cells + ".000e+00"),
        format!(
            "{}|\n{}|\n{}",
            "|   ".repeat(9),
            "|---".repeat(9),
            rows(" ", " | ", &|_, cells| format!("| {cells} |"))
        ),
        rows(" ", " | ", &|_, cells| format!("{rule}\n| {cells} |")) + &rule,
    ] {
        assert_eq!(cells(&text), clean, "{text}");
    }
}

#[test]
fn cells_that_count_up_are_not_taken_for_labels() {
    for side in [4, 9, 10] {
        let top = |cell: usize| if cell < side { cell + 1 } else { 0 };
        let left = |cell: usize| top(cell % side * side + cell / side);
        let most_of_left = |cell: usize| left(cell) % side;
        for value in [&top as &dyn Fn(usize) -> usize, &left, &most_of_left] {
            let grid: Vec<_> = (0..side * side).map(|cell| value(cell) as u8).collect();
            let text = written(&grid, |value| value.to_string(), STYLES[1]);
            for copies in 1..=3 {
                assert_eq!(cells(&text.repeat(copies)), vec![grid.clone(); copies], "{text}");
            }
        }
    }
}

#[test]
fn a_word_in_place_of_a_cell_is_named() {
    let message = error(&format!(",,3,oops,,,2,5,\n{}", "1,,,,,,,,\n".repeat(8)));
    assert!(message.starts_with("line 1: ") && message.contains("oops"), "{message}");
}

#[test]
fn a_letter_for_every_blank_is_an_error_and_not_prose() {
    let grid = |blank| written(&cells(PUZZLE)[0], from_alphabet("123456789", blank), STYLES[0]);
    for lettered in [PUZZLE.replace('.', "o"), grid("O"), grid("b")] {
        let message = error(&format!("{PUZZLE}\n{lettered}\n{PUZZLE}"));
        assert!(message.starts_with("line "), "{lettered}: {message}");
    }
}

#[test]
fn a_line_gives_every_puzzle_that_it_holds() {
    assert_eq!(cells(&format!("{:?}", [PUZZLE; 300])), vec![cells(PUZZLE).remove(0); 300]);
    assert_eq!(cells(&format!("{PUZZLE} {PUZZLE}")).len(), 2);
}
