//! Word squares, which read the same across and down. The values are strings and the rules closures.

use csp::{Error, Model, all_different, binary, unary};

const WORDS: &str = "area ball card dart dear lady lead rear tale yard lane else real able";

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let rows = model.vars(4, WORDS.split(' '));
    model.require(all_different(&rows));
    model.require(unary(&rows[0], |word| !word.starts_with(['a', 'e', 'i', 'o', 'u'])));
    for i in 0..4 {
        for j in 0..i {
            model.require(binary(&rows[i], &rows[j], move |a, b| a[j..=j] == b[i..=i]));
        }
    }
    for square in model.solver()?.solutions() {
        println!("{}", square.values(&rows).join(" "));
    }
    Ok(())
}
