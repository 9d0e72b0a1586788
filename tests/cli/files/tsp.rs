use super::*;

const ROADS: &str = "4\n0 3 - 9\n8 0 2 7\n6 5 0 4\n1 - 9 0\n";

/// The shortest way home from the last city of `path` through all the others.
fn shortest(roads: &[Vec<i64>], path: &mut Vec<usize>) -> Option<i64> {
    let from = &roads[path[path.len() - 1]];
    if path.len() == roads.len() {
        return (from[0] != 0).then_some(from[0]);
    }
    let onwards = |next: usize| {
        (from[next] != 0 && !path.contains(&next)).then_some(())?;
        path.push(next);
        let rest = shortest(roads, path);
        path.pop();
        Some(from[next] + rest?)
    };
    (0..roads.len()).filter_map(onwards).min()
}

#[test]
fn random_roads_give_the_shortest_tour() {
    let mut random = Random(4);
    for round in 0..48 {
        let cities = 2 + round / 6;
        let mut road = |_| (random.below(4).min(1) * (1 + random.below(99))) as i64;
        let drawn: Vec<i64> = (0..cities * cities).map(&mut road).collect();
        let road = |a: usize, b: usize| {
            let at = if round % 2 == 0 { a * cities + b } else { a.min(b) * cities + a.max(b) };
            if a == b && cities < 4 { 0 } else { drawn[at] }
        };
        let roads: Vec<Vec<i64>> =
            (0..cities).map(|a| (0..cities).map(|b| road(a, b)).collect()).collect();
        let text =
            format!("{cities}\n{}", roads.iter().map(|row| spaced(row) + "\n").collect::<String>());
        let best = optimum("tsp --zero-is no-road", &text);
        assert_eq!(best.as_ref().map(|best| best.0), shortest(&roads, &mut vec![0]), "{text}");
        let Some((length, mut tour)) = best else { continue };
        let legs =
            (0..cities).map(|at| road(tour[at] as usize - 1, tour[(at + 1) % cities] as usize - 1));
        assert!(legs.clone().all(|leg| leg > 0) && legs.sum::<i64>() == length, "{text}");
        tour.sort_unstable();
        assert!(tour.into_iter().eq(1..=cities as i64), "{text}");
    }
}

fn length(header: &str, section: &str) -> i64 {
    optimum("tsp", &format!("NAME : test\nTYPE : TSP\n{header}\n{section}\nEOF\n")).unwrap().0
}

#[test]
fn each_metric_rounds_in_its_own_way() {
    // A degree along the equator is 111.3 km, and 30 minutes half of that.
    let metrics = [
        ("EUC_2D", "1 1", 1),
        ("CEIL_2D", "1 1", 2),
        ("ATT", "30 40", 16),
        ("MAN_2D", "3 -4", 7),
        ("MAX_2D", "3e0 4.0", 4),
        ("GEO", "0 1.00", 112),
        ("GEO", "0 -0.30", 56),
    ];
    for (metric, point, distance) in metrics {
        let header = format!("DIMENSION: 2\nEDGE_WEIGHT_TYPE: {metric}");
        assert_eq!(length(&header, &format!("NODE_COORD_SECTION\n1 0 0\n2 {point}")), 2 * distance);
    }
}

#[test]
fn each_layout_gives_the_same_matrix() {
    let weight =
        |a: usize, b: usize| if a == b { 0 } else { 1 << ((3 * a.min(b) + 7 * a.max(b)) % 17) };
    let full: Vec<Vec<i64>> = (0..6).map(|a| (0..6).map(|b| weight(a, b)).collect()).collect();
    let triangles = ["UPPER", "LOWER", "UPPER_DIAG", "LOWER_DIAG"];
    let layouts = triangles.iter().flat_map(|part| [format!("{part}_ROW"), format!("{part}_COL")]);
    for layout in layouts.chain(["FULL_MATRIX".to_owned()]) {
        let places = (0..36)
            .map(|at| if layout.ends_with("COL") { (at % 6, at / 6) } else { (at / 6, at % 6) });
        let listed = places.filter(|&(row, column)| {
            let part = ["UPPER", "DIAG", "LOWER"][(row.cmp(&column) as i8 + 1) as usize];
            layout.contains(part) || layout.contains("FULL")
        });
        let weights = spaced(listed.map(|(row, column)| weight(row, column)));
        let header =
            format!("DIMENSION: 6\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}");
        let found = length(&header, &format!("EDGE_WEIGHT_SECTION\n{weights}"));
        assert_eq!(Some(found), shortest(&full, &mut vec![0]), "{layout}");
    }
}

#[test]
fn a_fixed_edge_is_taken() {
    let header =
        "dimension 4\nedge_weight_type euc_2d\nnode_coord_section\n1 0 0\n2 3 0\n3 3 4\n4 0 4";
    assert_eq!([length(header, ""), length(header, "FIXED_EDGES_SECTION\n1 3\n-1")], [14, 16]);
}

#[test]
fn spellings_agree() {
    assert_spellings_agree("tsp", ROADS, "Delivery round");
    for text in [
        "4 # cities\nx 3 - 9\n8 x 2 7\n6 5 x 4.000\n1 - 9 x\n",
        "4\n,3,-,9\n8,,2,7\n6,5,,4\n1,-,9,\n",
        "- 3 - 9\n8 - 2 7\n6 5 - 4\n1 - 9 -\nBy the map\n",
        "4 4\n0 3 - 9\n8 0 2 7\n6 5 0 4\n1 - 9 0\n",
        ",0,1,2,3\n0,0,3,,9\n1,8,0,2,7\n2,6,5,0,4\n3,1,,9,0\n",
        ",Ayr,St Ives,Ely,Rye\nAyr,0,3,,9\nSt Ives,8,0,2,7\nEly,6,5,0,4\nRye,1,,9,0\n",
    ] {
        assert_eq!(run("tsp", text).answer(), run("tsp", ROADS).answer(), "{text}");
    }
}

#[test]
fn a_missing_road_may_be_an_empty_cell_or_a_dash() {
    for text in [
        "4\n0,3,,9\n8,0,2,7\n6,5,0,4\n1,,9,0\n",
        "4;;;;\n;3;;9;\n8;;2;7;\n6;5;;4;\n1;;9;;\n",
        "4\n\t3\t\t9\n8\t\t2\t7\n6\t5\t\t4\n1\t\t9\t\n",
        "4\n- 3 - 9\n8 - 2 7\n6 5 - 4\n1 inf 9 -\n",
        "4\n0 3e0 - 9\n0.8e+01 0 2 7\n6 5 0 4\n1 - 9 0\n",
    ] {
        assert_eq!(run("tsp", text).answer(), run("tsp", ROADS).answer(), "{text}");
    }
    assert_eq!(optimum("tsp", "3\n0,1,\n1,0,1\n,1,0\n"), None);
}

#[test]
fn a_zero_means_what_the_flag_says() {
    let twins = "0 0 5 5\n0 0 5 5\n5 5 0 0\n5 5 0 0\n";
    let length = |zero| optimum(&format!("tsp --zero-is {zero}"), twins).unwrap().0;
    assert_eq!(["road", "no-road"].map(length), [10, 20]);
}

#[test]
fn points_may_be_numbered_named_and_counted_or_not() {
    // The sides are the roots of 2 and of 8.
    for points in [
        "4\n0 0\n2 2\n1 3\n-1 1",
        "4\n1 0 0\n2 2 2\n4 -1 1\n3 1 3",
        "4\nX,Y\n0,0\n2,2\n1,3\n-1,1",
        "0 0\n2 2\n1 3\n-1 1",
        "0,5;0\n2,5;2\n1,5;3\n-0,5;1",
        "town,x,y\nAyr,0,0\nSt Ives,2,2\nEly,1,3\nRye,-1,1",
    ] {
        assert!(run("tsp", points).answer().starts_with("length 8.4852814: 1 "), "{points}");
    }
    assert_spellings_agree("tsp", "4\n0 0\n2 2\n1 3\n-1 1\n", "Delivery round");
    assert_eq!(optimum("tsp", "3\n0 0\n3 0\n0 4\n").unwrap().0, 12);
    assert_eq!(optimum("tsp", "2\nx y\n0 0\n3 4\n").unwrap().0, 10);
}

#[test]
fn points_at_any_scale_give_the_truly_shortest_tour() {
    let mut random = Random(6);
    for scale in [1e-9, 1e-3, 1.0, 1e5] {
        let mut coordinate = || random.below(1000) as f64 * scale;
        let points: Vec<_> = (0..7).map(|_| (coordinate(), coordinate())).collect();
        let text: String = points.iter().map(|(x, y)| format!("{x:e} {y:e}\n")).collect();
        let road =
            |a: &(f64, f64), b: &(f64, f64)| ((a.0 - b.0).hypot(a.1 - b.1) / scale * 1e12) as i64;
        let roads: Vec<Vec<i64>> =
            points.iter().map(|a| points.iter().map(|b| road(a, b)).collect()).collect();
        let best = shortest(&roads, &mut vec![0]).unwrap() as f64 * scale / 1e12;
        let result = run("tsp --json", &text).result();
        for field in ["objective", "bound"] {
            assert!((result[field].as_f64().unwrap() / best - 1.0).abs() < 1e-10, "{text}{result}");
        }
    }
}

#[test]
fn answers_and_errors() {
    let texts = [
        ROADS,
        "3\n0 1 -\n1 0 -\n1 1 0\n",
        "3\n0 1 0\n1 0 0\n1 1 0\n",
        "3\n0 1 1\n1 0\n1 1 0\n",
        "1000000000\n",
        "TYPE: CVRP\n",
        "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\nEOF\n",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 nan\n",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n3 2 2\n",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n3 l l\n",
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 1 1\nEOF\n3 2 2\n",
        "DIMENSION: 2\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION 5\n7\n",
        "2\n0 1\n3 4\n",
        "2\n0 1.5\n1.5 0\n",
        "4\n0 0\n1 1\n2\n3 3\n",
        "3\n0 0\n1 1\n2 2\n3 3\n",
        "3 2\n0 0\n1 1\n2 2\n",
        "lat,lon\n52.5,13.4\n48.9,2.4\n51.5,0\n",
        "l 0\n1 1\n2 2\n3 0\n",
        "x,y\nabout 1,0\n1,1\n2,2\n3,0\n",
        "0;1,200\n1,200;0\n",
        "0 0.001 1e12\n0.001 0 0.25\n1e12 0.25 0\n",
        "0 1 2 3\n1 0 2 3\n1 2 0 3\n",
    ];
    insta::assert_snapshot!(transcripts("tsp", &texts));
}

#[test]
fn picture_shows_the_tour() {
    let places = "DISPLAY_DATA_SECTION\n1 0 0\n2 4 0\n3 4 3\n4 1 2\n";
    insta::assert_snapshot!(picture("tsp", &format!("{ROADS}{places}")));
}
