//! Cryptarithms: give each letter its own digit so that an equation of words holds.
//!
//! The terms are added column by column with carries, as on paper, so words can be of any length.

mod equation;

use clap::Args;
use csp::puzzle::{Input, InputError, Problem, Puzzle, Source, Task};
use csp::{IntVar, Model, all_different, times, weighted_sum};

use self::equation::{Equation, Term, Word};

const BASE: i64 = 10;

#[derive(Args)]
pub struct Cryptarithm {}

impl Problem for Cryptarithm {
    const NAME: &str = "cryptarithm";
    const ABOUT: &str = "Give each letter its own digit so that an equation of words holds";
    const SOURCE: Source =
        Source::Text { name: "EQUATION", help: "Words joined by +, - and *, with one =" };
    const EXAMPLE: &str = "SEND + MORE = MONEY";

    fn read(&self, input: &mut Input) -> Result<Task, InputError> {
        let equation = input.only_line("an equation", equation::read)?;
        let mut letters = Vec::new();
        for letter in equation.text.chars().filter(|letter| letter.is_alphabetic()) {
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
        Ok(Task::solve(Riddle { equation, letters }))
    }
}

struct Riddle {
    equation: Equation,
    /// In the order in which they first appear.
    letters: Vec<char>,
}

impl Riddle {
    fn index(&self, character: char) -> Option<usize> {
        self.letters.iter().position(|&letter| letter == character)
    }

    /// A word's digits, with the units first.
    fn spell(&self, word: &Word, letters: &[IntVar]) -> Vec<IntVar> {
        let digit = |&character: &char| match self.index(character) {
            Some(index) => letters[index],
            None => IntVar::from(character as i64 - '0' as i64),
        };
        word.iter().rev().map(digit).collect()
    }

    /// A term's digits, with the units first.
    fn digits(&self, term: &Term, letters: &[IntVar], model: &mut Model) -> Vec<IntVar> {
        let spell = |word| (String::from_iter(word), self.spell(word, letters));
        let multiply = |left: Numeral, right: Numeral| {
            let name = format!("{} * {}", left.0, right.0);
            let digits = model.ints(left.1.len() + right.1.len(), 0..BASE);
            for (digit, place) in digits.iter().zip(1..) {
                model.name(format!("digit {place} from the right of {name}"), digit);
            }
            let product = (name, digits);
            let [left, right, result] =
                [&left, &right, &product].map(|numeral| number(numeral, model));
            let rule = format!("{} is the product of its factors", product.0);
            model.require_named(rule, times(left, right, result));
            product
        };
        term.factors.iter().map(spell).reduce(multiply).unwrap_or_default().1
    }
}

/// What a word or a product is called, and its digits, with the units first.
type Numeral = (String, Vec<IntVar>);

/// The number that some digits spell.
fn number((name, digits): &Numeral, model: &mut Model) -> IntVar {
    let number = model.int(0..BASE.pow(digits.len() as u32));
    model.name(format!("the number {name}"), &number);
    let places = digits.iter().zip(0..).map(|(&digit, place)| (BASE.pow(place), digit));
    let rule = format!("{name} is the number that its digits spell");
    model.require_named(rule, weighted_sum(places).equals(number));
    number
}

impl Puzzle for Riddle {
    fn state(&self, model: &mut Model) -> Vec<IntVar> {
        let letters = model.ints(self.letters.len(), 0..BASE);
        model.require_named(
            "different letters are different digits",
            all_different(letters.clone()),
        );
        let terms = &self.equation.terms;
        for (&letter, &digit) in self.letters.iter().zip(&letters) {
            if terms
                .iter()
                .flat_map(|term| &term.factors)
                .any(|word| word.len() > 1 && word[0] == letter)
            {
                model.require_named(
                    format!("{letter} starts a word, so it is not 0"),
                    digit.differs_from(0),
                );
            }
        }
        let rows: Vec<_> =
            terms.iter().map(|term| (term.sign, self.digits(term, &letters, model))).collect();
        let columns = rows.iter().map(|(_, digits)| digits.len()).max().unwrap_or(0);
        let mut carry = IntVar::from(0);
        for column in 0..columns {
            let most = if column + 1 < columns { rows.len() as i64 } else { 0 };
            let carry_out = model.int(-most..=most);
            model.name(format!("the carry from column {}", column + 1), &carry_out);
            let digits =
                rows.iter().filter_map(|(sign, digits)| Some((*sign, *digits.get(column)?)));
            let balance = weighted_sum(digits.chain([(1, carry), (-BASE, carry_out)]));
            model.require_named(
                format!("column {} from the right adds up", column + 1),
                balance.equals(0),
            );
            carry = carry_out;
        }
        letters
    }

    fn draw(&self, digits: &[i64]) -> String {
        let solved = |character| {
            self.index(character).map_or(character, |index| char::from(b'0' + digits[index] as u8))
        };
        self.equation.text.chars().map(solved).collect()
    }

    fn draws_one_line(&self) -> bool {
        true
    }

    fn has_picture(&self) -> bool {
        false
    }

    fn variable_name(&self, index: usize) -> String {
        self.letters[index].to_string()
    }

    fn clash(&self) -> Option<String> {
        let letters = self.letters.len();
        (letters > BASE as usize)
            .then(|| format!("there are {letters} letters, and only {BASE} digits"))
    }
}
