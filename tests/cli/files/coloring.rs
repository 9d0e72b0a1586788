use super::*;

const HOUSE: &str = "p edge 5 6\ne 1 2\ne 2 3\ne 3 4\ne 4 1\ne 3 5\ne 4 5\n";

/// Two triangles with a side in common: the colours of one settle the rest.
const STRIP: &str = "p edge 4 5\ne 1 2\ne 1 3\ne 2 3\ne 2 4\ne 3 4\n";

/// The ways to give the vertices after `given` their colours.
fn colourings(
    edges: &[(usize, usize)],
    vertices: usize,
    colours: i64,
    given: &mut Vec<i64>,
) -> u64 {
    if edges.iter().any(|&(a, b)| b + 1 == given.len() && given[a] == given[b]) {
        return 0;
    } else if given.len() == vertices {
        return 1;
    }
    let with = |colour| {
        given.push(colour);
        let count = colourings(edges, vertices, colours, given);
        given.pop();
        count
    };
    (0..colours).map(with).sum()
}

#[test]
fn random_graphs_get_their_chromatic_numbers_and_counts() {
    let mut random = Random(1);
    for round in 0..40 {
        let vertices = 1 + round / 4;
        let pairs = (0..vertices).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges: Vec<_> = pairs.filter(|_| random.below(5) <= round % 4).collect();
        let lines: String = edges.iter().map(|(a, b)| format!("e {} {}\n", b + 1, a + 1)).collect();
        let text = format!("p edge {vertices} {}\n{lines}", edges.len());
        let count = |colours| colourings(&edges, vertices, colours, &mut Vec::new());
        let (fewest, colours) = optimum("coloring", &text).unwrap();
        assert!(edges.iter().all(|&(a, b)| colours[a] != colours[b]), "{text}");
        assert!(colours.iter().all(|colour| (1..=fewest).contains(colour)), "{text}");
        assert_eq!((colours.len(), count(fewest - 1)), (vertices, 0), "{text}");
        assert_eq!(run("coloring --colors 4 --count", &text).answer(), format!("{}\n", count(4)));
    }
}

#[test]
fn renamed_colourings_are_counted_apart_unless_classes_are_asked_for() {
    for k in [1_u64, 2, 3, 5, 9, 13, 40] {
        let polynomial = k * (k - 1) * k.saturating_sub(2).pow(2);
        let counted = run(&format!("coloring --colors {k} --count"), STRIP).answer();
        assert_eq!(counted, format!("{polynomial}\n"));
    }
    // The two vertices that are no neighbours have the same colour, or not.
    assert_eq!(run("coloring --colors 5 --count --up-to-symmetry", STRIP).answer(), "2\n");
    assert_eq!(
        run("coloring --colors 13 --count --up-to-symmetry", "p edge 5 1\ne 1 2\n").answer(),
        "37\n"
    );
}

#[test]
fn a_tree_is_counted_branch_by_branch() {
    let edges: String = (2..=60).map(|vertex| format!("e {} {vertex}\n", vertex / 2)).collect();
    let counted = run("coloring --colors 4 --count", &format!("p edge 60 59\n{edges}")).answer();
    assert_eq!(counted, format!("{}\n", 4 * 3_u128.pow(59)));
}

#[test]
fn spellings_agree() {
    assert_spellings_agree("coloring --colors 3 --count", HOUSE, "My graph");
    assert_eq!(run("coloring --colors 3 --count", &HOUSE.to_uppercase()).answer(), "18\n");
}

#[test]
fn edge_lists_and_descriptor_lines_give_the_same_graph() {
    let from_one = "1 2\n2 3\n3 4\n4 1\n3 5\n4 5\n";
    let from_zero = "0 1\n1 2\n2 3\n3 0\n2 4\n3 4\n";
    let described = HOUSE.replacen("e 1", "d 2 L2\nx SEED 1\nv 0.5 1e-1\ne 1", 1);
    let count = |text: &str| run("coloring --colors 3 --count", text).answer();
    for edges in [from_one, from_zero] {
        assert_eq!([count(edges), count(&format!("5 6\n{edges}"))], ["18\n"; 2]);
        // A sixth vertex, which only the first line tells of, may have any colour.
        assert_eq!(count(&format!("6 6\n{edges}")), "54\n");
        assert_spellings_agree("coloring", &format!("5 6\n{edges}"), "from,to");
    }
    assert_eq!(count(&described), "18\n");
    assert_eq!(count("1 2\n2 3\n3 1\n"), "6\n");
}

#[test]
fn an_adjacency_matrix_gives_the_same_graph() {
    let rows = "0 1 0 1 0\n1 0 1 0 0\n0 1 0 1 1\n1 0 1 0 1\n0 0 1 1 0\n";
    let count = |text: &str| run("coloring --colors 3 --count", text).answer();
    for above in ["", "5\n", "5 5\n", "1 2 3 4 5\n"] {
        assert_eq!(count(&format!("{above}{rows}")), "18\n", "{above}");
    }
    assert_spellings_agree("coloring", rows, "A house");
    let small = ["3 3\n0 1 1\n1 0 1\n1 1 0\n", "3 3\n0 1 1\n1 2 1\n2 0 1\n", "2\n0 1\n0 0\n"];
    assert_eq!(small.map(count), ["6\n"; 3]);
    assert_eq!(count("1\n0\n"), "3\n");
}

#[test]
fn one_colour_has_one_class() {
    let count = |text| run("coloring --colors 1 --count --up-to-symmetry", text).answer();
    assert_eq!(["p edge 1 0", "p edge 3 0", STRIP].map(count), ["1\n", "1\n", "0\n"]);
}

#[test]
fn answers_warnings_and_errors() {
    let texts = [
        STRIP,
        "p col 2 6\nn 1 5\ne 1 2\ne 2 1 7\ne 2 2\n",
        "p edge 1000000000 1\ne 1 2\n",
        "p edge 3 2\ne 1 2\ne 2\n",
        "p edge 3 1\ne 1 4\n",
        "e 1 2\n",
        "e1 2\np edge 2 1\n",
        "p edge 2 1 # one edge\ne 1 2\n",
        "p cnf 3 2\n",
        "p edge 2 1\nx 1 2\n",
        "11\np edge 2 1\n\0\u{80}",
        "3 2\n0 1\n1 2\n",
        "4 3\n1 2\n2 3\n",
        "3 2\n1 2\n2 4\n",
        "3 1\n1 2\n2 4\n",
        "3\n1 2\n",
        "from,to\nn/a,2\n2,3\n",
        "0 1 1\n1 0 1\n",
        "0 1 1\n1 0 1\n1 7 0\n",
        "p edge 3 3\ne 1 2\ne 2 3\n",
    ];
    let explained = transcripts("coloring --colors 2 --explain", &[HOUSE]);
    insta::assert_snapshot!(transcripts("coloring", &texts) + &explained);
}

#[test]
fn picture_shows_the_graph() {
    insta::assert_snapshot!(picture("coloring", STRIP));
}
