//! Decimal commas, as in `1,5;2,25`.

use csp::puzzle::{InputError, Line, is_number};

use super::super::super::lines::Lines;

/// The numbers of a line that have one comma in them.
fn with_commas(line: Line<'_>) -> impl Iterator<Item = &str> {
    let fields =
        line.without_comment().text.split(|c: char| c.is_whitespace() || ";\"".contains(c));
    fields.filter(|field| {
        field.split_once(',').is_some_and(|(whole, rest)| {
            is_number(whole)
                && rest.starts_with(|c: char| c.is_ascii_digit())
                && is_number(&format!("{whole}.{rest}"))
        })
    })
}

/// Whether the comma may as well set off thousands.
fn is_ambiguous(number: &str) -> bool {
    let (whole, rest) = number.trim_start_matches(['-', '+']).split_once(',').unwrap_or_default();
    rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
}

/// The lines with decimal points, if something other than commas stands between their numbers.
pub fn to_points(lines: Lines) -> Result<Lines, InputError> {
    let all = lines.all();
    let needs = |line: Line| if line.text.contains([';', '"']) { 1 } else { 2 };
    let Some(&first) = all.iter().find(|&&line| with_commas(line).count() >= needs(line)) else {
        return Ok(lines);
    };
    if all.iter().flat_map(|&line| with_commas(line)).all(is_ambiguous) {
        let expected = "a decimal point, or no comma between thousands";
        return Err(first.expected(expected, with_commas(first).next().unwrap_or_default()));
    }
    let mut pointed = Lines::default();
    for line in all {
        let (mut text, mut rest) = (String::new(), line.text);
        for number in with_commas(line) {
            let (before, after) = rest.split_once(number).unwrap_or((rest, ""));
            text.extend([before, &number.replace(',', ".")]);
            rest = after;
        }
        pointed.push(Line { text: &(text + rest), ..line })?;
    }
    Ok(pointed)
}
