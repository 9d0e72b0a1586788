//! A pencil puzzle's sheet as lines of text.

use super::boards::{MOST_CANDIDATES, Pen};
use super::position::VariableState;
use crate::puzzle::{Layer, Sheet, Spot, joined};

/// What the signs of its layers mean.
pub fn signs(sheet: &Sheet, pen: Pen) -> String {
    let mut layers: Vec<_> = sheet.spots.iter().map(|spot| spot.layer).collect();
    layers.dedup();
    let (open, crossed) = (pen.open(), pen.crossed());
    let signs = layers.iter().map(|layer| match layer {
        Layer::Numbers => "12 values left".to_owned(),
        Layer::Shading => format!("{} shaded  {crossed} clear", pen.filled()),
        Layer::Inside => "i inside  o outside".to_owned(),
        Layer::Sides | Layer::Links => format!("- | drawn  {crossed} empty"),
    });
    format!("{}  {open} open  ! none", joined(signs, "  "))
}

/// A place for each cell and, if there are lines, for each side and each corner.
pub fn draw(states: &[VariableState], sheet: &Sheet, pen: Pen) -> Vec<String> {
    let (width, height) = (2 * sheet.grid.columns + 1, 2 * sheet.grid.rows + 1);
    let mut places = vec![(String::new(), None); width * height];
    for cell in sheet.grid.cells() {
        let (row, column) = sheet.grid.place(cell);
        places[(2 * row + 1) * width + 2 * column + 1].0 = sheet.printed(cell).unwrap_or_default();
    }
    for (&spot, state) in sheet.spots.iter().zip(states) {
        let (text, shown) = &mut places[spot.y * width + spot.x];
        if text.is_empty() || spot.layer == Layer::Inside {
            *text += &sign(spot, state, pen);
        }
        *shown = Some(state);
    }
    let has_lines = sheet.spots.iter().any(|spot| spot.is_line());
    let is_drawn = |at: &usize| has_lines || at % 2 == 1;
    let has_numbers = sheet.spots.iter().any(|spot| spot.layer == Layer::Numbers);
    let least = if has_numbers { MOST_CANDIDATES } else { 2 };
    let longest = places.iter().map(|(text, _)| text.chars().count()).fold(least, usize::max);
    let place = |x: usize, y: usize| match (&places[y * width + x], [1, longest][x % 2]) {
        ((text, Some(state)), room) => pen.variable(text, room, state),
        (_, 1) if y.is_multiple_of(2) => " + ".to_owned(),
        ((text, None), room) => format!(" {text:^room$} "),
    };
    let line = |y| joined((0..width).filter(is_drawn).map(|x| place(x, y)), "");
    (0..height).filter(is_drawn).map(line).collect()
}

fn sign(spot: Spot, VariableState { left, .. }: &VariableState, pen: Pen) -> String {
    let sign = match (spot.layer, left.only()) {
        _ if left.is_empty() => '!',
        (Layer::Numbers, _) if left.count() <= MOST_CANDIDATES as u128 => {
            let is_short = left.iter().all(|value| (0..10).contains(&value));
            return joined(left.iter(), if is_short { "" } else { "," });
        }
        (_, None) => pen.open(),
        (Layer::Inside, Some(value)) => ['o', 'i'][usize::from(value != 0)],
        (_, Some(0)) => pen.crossed(),
        (Layer::Shading, _) => pen.filled(),
        _ if spot.is_level() => '-',
        _ => '|',
    };
    sign.to_string()
}
