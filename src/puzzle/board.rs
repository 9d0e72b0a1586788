//! Square boards, as text and as pictures.

use super::{Anchor, Svg};

/// The side of one square of a picture, in pixels.
pub const SQUARE: f64 = 40.0;

/// A board as text: a line for each row, and a space between squares.
pub fn table<T: AsRef<str>>(size: usize, square: impl Fn(usize, usize) -> T) -> String {
    let mut text = String::with_capacity(2 * size * size);
    for row in 0..size {
        for column in 0..size {
            text.push_str(square(row, column).as_ref());
            text.push(if column + 1 < size { ' ' } else { '\n' });
        }
    }
    text.pop();
    text
}

/// A chequered board with a label on each square that is given one.
pub fn board_picture<T: AsRef<str>>(size: usize, label: impl Fn(usize, usize) -> T) -> Svg {
    let side = size as f64 * SQUARE;
    let mut picture = Svg::new(side, side);
    picture.chequer(SQUARE, "#f0d9b5", "#b58863");
    for row in 0..size {
        for column in 0..size {
            label_square(&mut picture, (row, column), "black", label(row, column).as_ref());
        }
    }
    picture
}

/// Writes `label` in the middle of a square, as large as fits.
pub fn label_square(picture: &mut Svg, (row, column): (usize, usize), colour: &str, label: &str) {
    if !label.is_empty() {
        let middle = ((column as f64 + 0.5) * SQUARE, (row as f64 + 0.5) * SQUARE);
        let height = SQUARE * if label.is_ascii() { 0.5 } else { 0.8 };
        picture.text(middle, height, Anchor::Middle, colour, label);
    }
}
