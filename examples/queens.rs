//! Eight queens on a chessboard, with none attacking another.

use csp::{Error, Model, all_different};

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let queens = model.ints(8, 0..8); // one for each row, holding its column
    for slope in [0, 1, -1] {
        model.require(all_different(queens.iter().zip(0..).map(|(&q, row)| q + slope * row)));
    }
    println!("{} solutions", model.solver()?.count()?.count());
    Ok(())
}
