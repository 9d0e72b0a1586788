//! Exact cover problems as Knuth's DLX programs read them: a line that names the items, the
//! secondary ones after `|`, then one option a line. A line that starts with `|` is a comment.
//!
//! An option may give a secondary item a colour, as in `item:red`.

use std::collections::{HashMap, HashSet};

use csp::puzzle::{InputError, Line, is_number, quoted};

pub const ITEM_LIMIT: usize = 1_000_000;
/// How many items all the options together may name.
pub const ENTRY_LIMIT: usize = 20_000_000;

/// An item of an option, and the colour that the option gives it.
pub type Entry = (usize, Option<usize>);

/// Items and options, both numbered from 0.
#[derive(Debug, PartialEq)]
pub struct Cover {
    /// The items' names, the primary ones first.
    pub items: Vec<String>,
    /// How many items are primary.
    pub primary: usize,
    /// The colours' names.
    pub colours: Vec<String>,
    /// The options, in the file's order. One without a primary item is never chosen.
    pub options: Vec<Vec<Entry>>,
}

/// The items and colours met so far, each with its number.
#[derive(Default)]
struct Names {
    items: HashMap<String, usize>,
    colours: HashMap<String, usize>,
    primary: usize,
    /// The line that names the items.
    header: usize,
    /// Whether commas and semicolons stand between names. Otherwise they may stand within them.
    punctuated: bool,
    /// The first line may be one name, such as `0,0`, or a list with a repeat. This is the error
    /// to give if an option shows that it is the latter.
    repeat: Option<InputError>,
    /// The line that last named each item.
    last_named: Vec<usize>,
}

/// Reads the lines that are not comments. There is at least one.
pub fn read(lines: &[Line]) -> Result<Cover, InputError> {
    let mut known = Names::default();
    known.read_items(lines[0])?;
    let (mut options, mut entries) = (Vec::new(), 0);
    for &line in &lines[1..] {
        let option =
            known.read_option(line).map_err(|error| known.repeat.take().unwrap_or(error))?;
        entries += option.len();
        if entries > ENTRY_LIMIT {
            let message = format!("all options together may name {ENTRY_LIMIT} items");
            return Err(InputError::new(message).at(line.number));
        }
        options.push(option);
    }
    let (items, colours) = (in_order(known.items), in_order(known.colours));
    Ok(Cover { items, primary: known.primary, colours, options })
}

fn in_order(numbers: HashMap<String, usize>) -> Vec<String> {
    let mut names = vec![String::new(); numbers.len()];
    for (name, number) in numbers {
        names[number] = name;
    }
    names
}

impl Names {
    fn names<'a>(&self, line: Line<'a>) -> Vec<&'a str> {
        if self.punctuated {
            line.words().collect()
        } else {
            line.text.split_whitespace().collect()
        }
    }

    fn read_items(&mut self, line: Line) -> Result<(), InputError> {
        self.header = line.number;
        self.punctuated = !line.text.contains(char::is_whitespace)
            || line.text.split_whitespace().any(|name| name.ends_with([',', ';', '"']));
        let mut seen = HashSet::new();
        if !line.text.contains(char::is_whitespace)
            && let Some(name) = line.words().find(|&name| !seen.insert(name))
        {
            (self.punctuated, self.repeat) = (false, Some(named_twice(line, name)));
        }
        let mut primary = None;
        for name in self.names(line) {
            let number = self.items.len();
            if name == "|" && primary.is_none() {
                primary = Some(number);
            } else if has_multiplicity(name) {
                return Err(unsupported(line, "multiplicities", name));
            } else if name.contains(['|', ':']) {
                return Err(line.expected("an item's name without \"|\" or \":\"", name));
            } else if number == ITEM_LIMIT {
                return Err(line.expected(format_args!("at most {ITEM_LIMIT} items"), name));
            } else if self.items.insert(name.to_owned(), number).is_some() {
                return Err(named_twice(line, name));
            }
        }
        self.primary = primary.unwrap_or(self.items.len());
        self.last_named = vec![0; self.items.len()];
        Ok(())
    }

    fn read_option(&mut self, line: Line) -> Result<Vec<Entry>, InputError> {
        self.names(line).into_iter().map(|word| self.read_entry(line, word)).collect()
    }

    fn read_entry(&mut self, line: Line, word: &str) -> Result<Entry, InputError> {
        let (name, colour) = word.split_once(':').map_or((word, None), |(a, b)| (a, Some(b)));
        let Some(&item) = self.items.get(name) else {
            if word.starts_with("|$") {
                return Err(unsupported(line, "costs", word));
            }
            return Err(line.expected(format_args!("an item named on line {}", self.header), name));
        };
        if std::mem::replace(&mut self.last_named[item], line.number) == line.number {
            return Err(named_twice(line, name));
        }
        match colour {
            None => Ok((item, None)),
            Some("") => Err(line.expected("a colour after the colon", word)),
            // Two colours in another encoding might both read as this.
            Some(colour) if colour.contains(char::REPLACEMENT_CHARACTER) => {
                Err(line.expected("a colour in UTF-8", word))
            }
            Some(_) if item < self.primary => {
                Err(line.expected("a primary item without a colour", word))
            }
            Some(colour) => {
                let fresh = self.colours.len();
                Ok((item, Some(*self.colours.entry(colour.to_owned()).or_insert(fresh))))
            }
        }
    }
}

/// Whether `word` is written as `2|item` or `2:3|item`.
fn has_multiplicity(word: &str) -> bool {
    word.split_once('|').is_some_and(|(bounds, _)| bounds.split(':').all(is_number))
}

fn unsupported(line: Line, feature: &str, word: &str) -> InputError {
    InputError::new(format_args!("DLX {feature} such as {} are not supported", quoted(word)))
        .at(line.number)
}

fn named_twice(line: Line, name: &str) -> InputError {
    InputError::new(format_args!("the item {} is named twice", quoted(name))).at(line.number)
}
