//! Runs each example, and reads what it prints.

fn run(name: &str) -> String {
    crate::common::example(name, "").run().answer()
}

#[test]
fn queens() {
    assert_eq!(run("queens"), "92 solutions\n");
}

#[test]
fn zebra() {
    let street = "Norwegian: Water, Fox\nUkrainian: Tea, Horse\nEnglish: Milk, Snails\n\
                  Spanish: Juice, Dog\nJapanese: Coffee, Zebra\n";
    assert_eq!(run("zebra"), street);
}

#[test]
fn word_square() {
    let output = run("word_square");
    let mut squares: Vec<&str> = output.lines().collect();
    squares.sort_unstable();
    let expected = [
        "ball area lead lady",
        "card area rear dart",
        "dart area real tale",
        "lady area dear yard",
        "yard area rear dart",
    ];
    assert_eq!(squares, expected);
}

#[test]
fn roster() {
    let output = run("roster");
    let (roster, conflict) = output.split_once("no roster").expect("the leave is too much");
    assert_eq!(roster.matches('#').count(), 10);
    assert_eq!(roster.matches("broken").count(), 1);
    assert!(roster.ends_with("broken, at a cost of 2: Ben is off on Friday\n"), "{roster}");
    let expected = ", because of 4 days of leave and these:\n  two work on Monday\n  \
                    two work on Tuesday\n  two work on Wednesday\n  two work on Thursday\n  \
                    two work on Friday\n  Ada works at most four days\n  \
                    Ben works at most four days\n";
    assert_eq!(conflict, expected);
}

#[test]
fn timetable() {
    let output = run("timetable");
    let (plans, why) = output.split_once("impossible:\n").expect("two talks need the large room");
    let hours = |line: &str| -> Vec<u32> {
        line.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse().ok()).collect()
    };
    let [before, after] = &plans.lines().map(hours).collect::<Vec<_>>()[..] else {
        panic!("{plans}")
    };
    assert_eq!((before[0], after[0], after[2].min(after[3])), (9, 9, 11), "{plans}");
    let expected = "hour of Kernels = 9\none talk at a time in a room\nKeynote has seats\n\
                    Kernels has seats\nthe keynote opens\n";
    assert_eq!(why, expected);
}

#[test]
fn configurator() {
    let expected = "engine: [\"petrol\", \"diesel\"], sunroof: [false, true]\n\
                    engine: [\"diesel\"], sunroof: [false]\nengine: [], sunroof: []\n\
                    impossible:\nhitch = true\nsunroof = true\nthe drives that we build\n\
                    petrol cannot tow\nextras of at most 4000\n";
    assert_eq!(run("configurator"), expected);
}

#[test]
fn versions() {
    let expected = "web 2, json 4, tls 2\nweb 3 cannot be installed:\n  web 3 needs json 4\n  \
                    web 3 needs tls 3\n  json 4 needs tls 1 or 2\n";
    assert_eq!(run("versions"), expected);
}

#[test]
fn custom() {
    assert_eq!(run("custom"), "[9, 5, 1] is the first of 24\n");
}

#[test]
fn deliveries() {
    let output = run("deliveries");
    let mut lines = output.lines();
    assert_eq!(lines.next(), Some("60 blocks"));
    let mut stops = Vec::new();
    for (route, load) in lines.map(|line| line.split_once("]: ").unwrap()) {
        stops.extend(route[1..].split(", ").map(|stop| stop.parse::<usize>().unwrap()));
        assert!(load.trim_end_matches(" crates").parse::<i64>().unwrap() <= 15, "{output}");
    }
    stops.sort_unstable();
    assert_eq!(stops, Vec::from_iter(1..=10));
}

#[test]
fn fifteen() {
    let mut tiles = [4, 2, 7, 6, 9, 1, 3, 11, 12, 5, 0, 15, 13, 8, 14, 10];
    let (output, mut gap) = (run("fifteen"), 10_usize);
    let moves =
        output.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse::<usize>().ok());
    for from in moves.clone() {
        assert_eq!((gap / 4).abs_diff(from / 4) + (gap % 4).abs_diff(from % 4), 1);
        tiles.swap(std::mem::replace(&mut gap, from), from);
    }
    assert!(tiles.is_sorted() && moves.count() == 26, "{output}");
}

#[test]
fn peg_solitaire() {
    assert_eq!(run("peg_solitaire"), "29760 ways\n");
}

#[test]
fn word_search() {
    let output = run("word_search");
    assert!(
        output.starts_with("[0, 1, 2, 6, 5, 9]\n") && output.ends_with("]\n7 ways\n"),
        "{output}"
    );
}
