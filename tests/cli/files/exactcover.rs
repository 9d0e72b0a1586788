use super::*;

const SHARED: &str = "a b c | x\na x:red\nb x:red\nb x:blue\nc\na c x\nb\n";
const PRIMARY: usize = 4;

/// For each item, 0 if the option leaves it alone, 1 if it takes it, and above that a colour.
type Uses = [usize; PRIMARY + 2];

fn is_cover(chosen: &[Uses]) -> bool {
    (0..PRIMARY + 2).all(|item| {
        let uses: Vec<usize> =
            chosen.iter().map(|uses| uses[item]).filter(|&how| how > 0).collect();
        uses.len() == 1 || item >= PRIMARY && uses.iter().all(|&how| how > 1 && how == uses[0])
    })
}

#[test]
fn random_problems_with_colours_have_as_many_covers_as_brute_force_finds() {
    let (mut random, mut total) = (Random(3), 0);
    for _ in 0..30 {
        let option = |_| {
            let mut uses = Uses::default();
            uses[PRIMARY..].fill_with(|| random.below(2) * random.below(4));
            (0..=random.below(2)).for_each(|_| uses[random.below(PRIMARY)] = 1);
            uses
        };
        let options: Vec<Uses> = (0..12).map(option).collect();
        let entry = |(item, &how): (usize, &usize)| match how {
            0 => None,
            1 => Some(format!("i{item}")),
            _ => Some(format!("i{item}:{how}")),
        };
        let lines: String = options
            .iter()
            .map(|uses| spaced(uses.iter().enumerate().filter_map(entry)) + "\n")
            .collect();
        let subset = |bits: usize| {
            (0..12).filter(|at| bits >> at & 1 == 1).map(|at| options[at]).collect::<Vec<_>>()
        };
        let covers = (0..1 << 12).filter(|&bits| is_cover(&subset(bits))).count();
        let text = format!("i0 i1 i2 i3 | i4 i5\n{lines}");
        assert_eq!(run("exactcover", &text).answer(), format!("{covers}\n"), "{text}");
        total += covers;
    }
    assert!(total > 100);
}

#[test]
fn spellings_agree() {
    assert_spellings_agree("exactcover --all", SHARED, "| A comment");
}

#[test]
fn answers_warnings_and_errors() {
    let texts = [
        SHARED,
        "a | x\nx\na\n",
        "a b\na\n",
        "a b\na c\n",
        "a a\n",
        "a b\na:red\n",
        "2:3|a b\n",
        "",
    ];
    let explained = transcripts("exactcover --explain", &["a b c d\na b\nb c\nd\n"]);
    insta::assert_snapshot!(transcripts("exactcover --all", &texts) + &explained);
}

#[test]
fn a_lone_item_may_hold_a_comma() {
    assert_eq!(run("exactcover", "0,0\n0,0\n0,0\n").answer(), "2\n");
    assert!(
        run("exactcover", "a,b,a\na,b\n").stderr.contains("line 1: the item \"a\" is named twice")
    );
}

#[test]
fn a_matrix_has_a_row_for_each_option() {
    let rows = "1 1 0\n0 0 1\n1 0 0\n0 1 1\n1 1 1\n";
    for above in ["", "5 3\n", "0 1 2\n", "Three items\na b c\n"] {
        assert_eq!(run("exactcover", &format!("{above}{rows}")).answer(), "3\n", "{above}");
    }
    assert_spellings_agree("exactcover --all", rows, "Five options");
    assert_eq!(run("exactcover --all", ",a,b\nfirst,1,0\nsecond,0,1\n").answer(), "a\nb\n");
    assert_eq!(run("exactcover --all", "1 0\n0 1\n").answer(), "1\n2\n");
    for (text, why) in [
        ("0 1\n1 0\n1 0\n0 1\n", "line 1: this may name items"),
        ("1 1 0\n0 0 1\n1 0\n", "line 3: expected 3 columns"),
        ("1,1,,\n,,1,1\n1,,1,\n", "line 1: expected 0 or 1 in every cell"),
        ("#N/A,1,0\n0,0,1\n1,1,0\n", "line 1: expected 0 or 1, found \"#N/A\""),
        ("1 l 0\n0 0 1\n1 1 0\n", "line 1: expected the sizes"),
    ] {
        assert!(run("exactcover", text).stderr.contains(why), "{text}");
    }
}
