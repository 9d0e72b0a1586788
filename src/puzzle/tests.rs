//! Feeds damaged input to every built-in problem's reader, and checks each one's job.

use std::io::Cursor;

use super::{Entry, Input, InputError, Job, Task};
use crate::problems::REGISTRY;
use crate::random::Random;

/// What a slip of the hand, or another kind of file, puts into an input.
#[rustfmt::skip]
const JUNK: &[&str] = &[
    "\n", "\n\n", "\r", " ", "\t", ",", ";", ":", "|", "\"", "#", "//", "-", "-1", "0", "1", "9", "25", ".",
    "1.0", "e", "e9", "_", "+", "*", "=", "x", "A", "é", "─", "│", "NaN", "[", "\u{feff}", "\0", "4294967296", "99999999999999999999",
];

/// Inputs that reach the parts of a reader which its problem's example does not.
#[rustfmt::skip]
const SAMPLES: &[(&str, &str)] = &[
    ("coloring", "4 3\n0 1\n1 2 7\n2 3\n"),
    ("coloring", "9\np edge 2 1\nd 2 L2\nv 1 1\ne 1 2\n"),
    ("jobshop", "2 2 7 7 9 9\nTimes\n1 2\n3 4\nMachines\n1 2\n2 1\n"),
    ("slitherlink", "2 3\n1,,2\n,3,\nhttps://puzz.link/p?slither/4/2/06dgc\n"),
    ("nurikabe", "1..\n.?.\n\nhttps://puzz.link/p?nurikabe/3/2/f-1a.+100h\n"),
    ("kakuro", "2x2\n#;3\\\n\\3;.\n"),
    ("nonogram", "1 2\n2\n#\n1\n1\n"),
    ("tsp", "4\nx y\n0 0\n1 2e1\n3 0\n4 4\n"),
    ("tsp", "3\n0,1,,\n1,0,-\n,2,0\n"),
    ("exactcover", "a b | x y\na x:1\nb x:1 y\n"),
    ("jobshop", "instance a\n1 2\n1 4 2 0\nSome prose\n2 1\n0 1\n0 2\n"),
    ("nonogram", "title \"T\"\ncolumns 2\n1\n\nrows\n1\ngoal 10\n"),
    ("tsp", "3 3\n0 1 2\n3 0 -\n4 5 0\n"),
    ("tsp", ",0,1,2\n0,0,1,\n1,1,0,2.5\n2,4,5,0\n"),
    ("tsp", "town;x;y\nA;0,5;1\nB;2;3,25\n"),
    ("coloring", "3\n0 1 1\n1 0 0\n1 0 0\n"),
    ("exactcover", ",a,b\nr,1,0\ns,0,1\n"),
    ("jobshop", "2 2\n0 1\n1 2 0 3 1 1\n"),
    ("tsp", "DIMENSION: 3\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n1 2\n3\n\
        DISPLAY_DATA_SECTION\n0 1 1\n1 2 1\n2 9 9\nFIXED_EDGES_SECTION\n1 2\n-1\n"),
];

fn damaged(example: &str, random: &mut Random) -> Vec<u8> {
    let mut bytes = example.as_bytes().to_vec();
    for _ in 0..=random.index(5) {
        let start = random.index(bytes.len() + 1);
        let longest = [2, 12, 200][random.index(3)];
        let end = bytes.len().min(start + random.index(longest));
        let junk = JUNK[random.index(JUNK.len())];
        match random.index(6) {
            0 => drop(bytes.drain(start..end)),
            1 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            2 => drop(bytes.splice(start..end, junk.repeat(random.index(90)).into_bytes())),
            3 => bytes.insert(start, random.index(256) as u8),
            4 => {
                let old = JUNK[random.index(JUNK.len())];
                bytes = String::from_utf8_lossy(&bytes)
                    .replace(old, &junk[..junk.len() * random.index(2)])
                    .into_bytes();
            }
            _ => drop(bytes.splice(start..start, junk.bytes())),
        }
    }
    bytes
}

fn default_options(entry: &Entry) -> clap::ArgMatches {
    (entry.add_options)(clap::Command::new(entry.name)).get_matches_from([entry.name])
}

fn read_all(entry: &Entry, options: &clap::ArgMatches, bytes: Vec<u8>) -> Result<(), InputError> {
    let mut input = Input::new(Cursor::new(bytes)).map_err(InputError::new)?;
    if let Task::Solve(first, next) = (entry.read)(options, &mut input)? {
        first.clash();
        if let Some(mut next) = next {
            while next(&mut input)?.is_some() {}
        }
    }
    Ok(())
}

#[test]
fn no_reader_panics_and_every_error_is_one_printable_line() {
    // A longer run: DAMAGED_INPUTS=1000000 cargo test --lib no_reader
    let rounds = std::env::var("DAMAGED_INPUTS").map_or(4000, |count| count.parse().unwrap());
    for entry in REGISTRY {
        let options = default_options(entry);
        let samples = SAMPLES.iter().filter(|sample| sample.0 == entry.name).map(|sample| sample.1);
        let samples: Vec<&str> = samples.chain([entry.example]).collect();
        samples.iter().for_each(|&sample| read_all(entry, &options, sample.into()).unwrap());
        let mut random = Random::new(1);
        for sample in samples.iter().cycle().take(rounds) {
            if let Err(error) = read_all(entry, &options, damaged(sample, &mut random)) {
                assert!(!error.to_string().contains(char::is_control), "{}: {error:?}", entry.name);
            }
        }
    }
}

#[test]
fn a_puzzle_optimises_exactly_if_its_model_has_an_objective() {
    for entry in REGISTRY {
        let task = (entry.read)(&default_options(entry), &mut Input::from_text(entry.example));
        let Ok(Task::Solve(puzzle, _)) = task else { panic!("{}: no example", entry.name) };
        let mut model = csp::Model::new();
        puzzle.state(&mut model);
        let outcome = model.solver().unwrap().first().unwrap();
        let has_objective = outcome.solution().unwrap().objective().is_some();
        let advice = "`job` must return `Job::Optimize` if, and only if, there is an objective";
        assert_eq!(puzzle.job() == Job::Optimize, has_objective, "{}: {advice}", entry.name);
    }
}
