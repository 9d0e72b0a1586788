use super::*;

const HOOK: &str = "width 3\nheight 3\nrows\n1 1\n0\n2\ncolumns\n1 1\n1\n1\n";

/// The runs of each row, and then of each column.
fn clues(cells: &[i64], width: usize) -> Vec<Vec<usize>> {
    let rows = cells.chunks(width).map(<[i64]>::to_vec);
    let columns = (0..width).map(|column| cells[column..].iter().copied().step_by(width).collect());
    let runs = |line: Vec<i64>| {
        line.split(|&cell| cell == 0).map(<[i64]>::len).filter(|&run| run > 0).collect()
    };
    rows.chain(columns).map(runs).collect()
}

#[test]
fn random_clues_give_every_picture_that_has_them() {
    let mut random = Random(2);
    for round in 0..24 {
        let (width, height) = (1 + round % 4, 1 + round % 3);
        let grid = |bits: usize| {
            (0..width * height).map(|cell| (bits >> cell & 1) as i64).collect::<Vec<_>>()
        };
        let wanted = clues(&grid(random.below(1 << (width * height))), width);
        let lines: Vec<String> = wanted.iter().map(|clue| spaced(clue) + "\n").collect();
        let (rows, columns) = (lines[..height].concat(), lines[height..].concat());
        let text = format!("width {width}\nheight {height}\ncolumns\n{columns}rows\n{rows}");
        let mut pictures: Vec<_> = (0..1 << (width * height))
            .map(grid)
            .filter(|cells| clues(cells, width) == wanted)
            .collect();
        let mut found = run("nonogram --all --json", &text).values();
        pictures.sort();
        found.sort();
        assert_eq!(found, pictures, "{text}");
    }
}

#[test]
fn spellings_agree_and_the_goal_is_not_read() {
    assert_spellings_agree("nonogram --all", HOOK, "A hook");
    let misleading = format!("{}goal \"111111111\"\n", HOOK.to_uppercase());
    assert_eq!(run("nonogram", &misleading).answer(), run("nonogram", HOOK).answer());
}

#[test]
fn sizes_may_be_left_out_and_notes_added() {
    let bare = "rows\n1 1\n0\n2\ncolumns\n1 1\n1\n1\n";
    for text in [
        bare.to_owned(),
        format!("Rows of hooks\n{bare}author Some One\ngoal\n101\n000\n110\n"),
        bare.replace('\n', "\n\n"),
    ] {
        assert_eq!(run("nonogram", &text).stdout, run("nonogram", HOOK).answer(), "{text}");
    }
}

#[test]
fn answers_and_errors() {
    let texts = [
        HOOK,
        "rows\n2 1\ncolumns\n1\n1\n1\n",
        "rows\n2\ncolumns\n1\n0\n",
        "width 1000000000\n",
        "rows\n1 1\n\n2\ncolumns\n1 1\n1\n1\n",
        "width 2\nheight 2\nrows\n1\ncolumns\n1\n1\n",
        "width 1\nheight 2\nrows\n1\n1 x\ncolumns\n2\n",
        "width 1\nheight 1\nrows\n1a\ncolumns\n1a\n",
        "width 1\nheight 2\nrows\n\n1\nl\ncolumns\n2\n",
    ];
    let explained = transcripts("nonogram --explain", &["rows\n2\n0\ncolumns\n2\n0\n"]);
    insta::assert_snapshot!(transcripts("nonogram", &texts) + &explained);
}

#[test]
fn picture_shows_the_grid_and_its_clues() {
    insta::assert_snapshot!(picture("nonogram", HOOK));
}

#[test]
fn files_without_keys_give_the_same_picture() {
    let (rows, columns) = ("1 1\n0\n", "1\n0\n1\n");
    for text in [format!("3 2\n{rows}{columns}"), format!("2 3\n{rows}#\n{columns}")] {
        assert_eq!(run("nonogram --all", &text).answer(), "# . #\n. . .\n");
        assert_spellings_agree("nonogram", &text, "Two dots");
        let refusal = |text: &str| run("nonogram", text).stderr;
        assert!(refusal(&text[..text.len() - 2]).contains("expected clue 5 of 5"));
        assert!(refusal(&format!("{text}1\n")).contains("expected 5 clues, found more"));
    }
}

#[test]
fn a_side_may_have_512_cells() {
    let text = format!("512 1\n512\n{}", "1\n".repeat(512));
    assert_eq!(run("nonogram --all --json", &text).values(), [[1; 512]]);
}
