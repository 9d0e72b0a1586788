//! Exact cover: choose options that hold each primary item once, and agree on the secondary ones.

mod dlx;
mod format;

use std::collections::BTreeMap;

use clap::Args;
use csp::puzzle::{
    Input, InputError, Job, Problem, Puzzle, Source, Task, joined, name_values, printable,
};
use csp::{BoolVar, IntVar, Model, any_of, exact_cover, sum};

use self::dlx::{Cover, Entry};

#[derive(Args)]
pub struct ExactCover {}

impl Problem for ExactCover {
    const NAME: &str = "exactcover";
    const ABOUT: &str = "Count the ways to choose options that cover each item once";
    const SOURCE: Source =
        Source::File { help: "Items and options in Knuth's DLX format, or a matrix of 0 and 1" };
    const EXAMPLE: &str = "\
| Dominoes on a board of two rows (a, b) and three columns
a1 a2 a3 b1 b2 b3
a1 a2
a2 a3
b1 b2
b2 b3
a1 b1
a2 b2
a3 b3";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        format::read(input).map(Task::solve)
    }
}

/// A Boolean, and the items that it holds when it is true.
type Row = (BoolVar, Vec<usize>);

impl Cover {
    /// A row for each option. Those that give an item one colour hold it together, by one more row.
    fn rows(&self, model: &mut Model) -> Vec<Row> {
        let mut sharers = BTreeMap::<Entry, Vec<BoolVar>>::new();
        let mut rows = Vec::new();
        for option in &self.options {
            let is_useful = option.iter().any(|&(item, _)| item < self.primary);
            let chosen = if is_useful { model.bool() } else { false.into() };
            let mut items = Vec::new();
            for &(item, colour) in option {
                match colour {
                    Some(_) => sharers.entry((item, colour)).or_default().push(chosen),
                    None => items.push(item),
                }
            }
            rows.push((chosen, items));
        }
        for (entry, all) in sharers {
            let (held, name) = (model.bool(), self.spell_entry(entry));
            let rule = format!("{name} is chosen with any option that has it");
            model.require_named(rule, held.iff(any_of(all)));
            name_values(model, name, held, choice);
            rows.push((held, vec![entry.0]));
        }
        rows
    }

    fn choices(&self, rows: &[Row]) -> Vec<IntVar> {
        rows[..self.options.len()].iter().map(|&(chosen, _)| chosen.into()).collect()
    }

    fn item_name(&self, item: usize) -> String {
        printable(&self.items[item]).into_owned()
    }

    fn spell_entry(&self, (item, colour): Entry) -> String {
        match colour {
            Some(colour) => {
                format!("{}:{}", self.item_name(item), printable(&self.colours[colour]))
            }
            None => self.item_name(item),
        }
    }

    fn spell(&self, option: usize) -> String {
        joined(self.options[option].iter().map(|&entry| self.spell_entry(entry)), " ")
    }
}

fn choice(value: i64) -> String {
    if value == 0 { "left out" } else { "chosen" }.to_owned()
}

impl Puzzle for Cover {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let rows = self.rows(model);
        let choices = self.choices(&rows);
        model.require(exact_cover(self.primary, rows));
        choices
    }

    fn state_with_names(&self, model: &mut Model) -> Vec<IntVar> {
        let rows = self.rows(model);
        for (option, &(chosen, _)) in rows[..self.options.len()].iter().enumerate() {
            name_values(model, self.variable_name(option), chosen, choice);
        }
        let mut holders = vec![Vec::new(); self.items.len()];
        for (chosen, items) in &rows {
            items.iter().for_each(|&item| holders[item].push(*chosen));
        }
        for (item, holders) in holders.into_iter().enumerate() {
            let (name, times) = (self.item_name(item), sum(holders));
            if item < self.primary {
                model.require_named(format!("item {name} is covered once"), times.equals(1));
            } else {
                model.require_named(
                    format!("item {name} is covered at most once"),
                    times.at_most(1),
                );
            }
        }
        self.choices(&rows)
    }

    fn draw(&self, chosen: &[i64]) -> String {
        let options = (0..chosen.len()).filter(|&option| chosen[option] == 1);
        joined(options.map(|option| self.spell(option)), "\n")
    }

    fn job(&self) -> Job {
        Job::Count
    }

    fn has_picture(&self) -> bool {
        false
    }

    fn variable_name(&self, option: usize) -> String {
        format!("option {} ({})", option + 1, self.spell(option))
    }

    fn clash(&self) -> Option<String> {
        let mut held = vec![false; self.items.len()];
        self.options.iter().flatten().for_each(|&(item, _)| held[item] = true);
        let item = held[..self.primary].iter().position(|&held| !held)?;
        Some(format!("no option holds item {}", self.item_name(item)))
    }
}
