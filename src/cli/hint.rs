//! `--hint FILE`: the last solution in the JSON output of an earlier run.

use std::path::Path;

use serde::Deserialize;

use super::failure::Failure;
use super::source::OpenInput;
use crate::puzzle::{Input, InputError};

/// The most text that is read, in bytes.
const LARGEST: usize = 1 << 28;

/// Any line of JSON output. Only a solution has values, and `null` leaves one out.
#[derive(Deserialize)]
#[serde(expecting = "a line of csp's --json output")]
struct Line {
    values: Option<Vec<Option<i64>>>,
}

/// The values of the last solution in a file.
pub fn read(path: &Path) -> Result<Vec<Option<i64>>, Failure> {
    OpenInput::file(path)?.read(last_solution)
}

fn last_solution(input: &mut Input) -> Result<Vec<Option<i64>>, InputError> {
    let mut text = String::new();
    while input.next_line()?.is_some() {
        text.extend([input.untrimmed_line().text, "\n"]);
        if text.len() > LARGEST {
            return Err(InputError::new(format!("a hint may have up to {} MB", LARGEST >> 20)));
        }
    }
    let mut last = None;
    for line in serde_json::Deserializer::from_str(&text).into_iter::<Line>() {
        last = line.map_err(InputError::new)?.values.or(last);
    }
    last.ok_or_else(|| InputError::new(r#"expected a solution, such as {"values":[3,null,1]}"#))
}
