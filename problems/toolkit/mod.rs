//! What every puzzle is written with: input, errors, text and pictures.

mod decode;
mod error;
mod input;
mod svg;
mod text;

pub use error::InputError;
pub use input::{Input, Line};
pub use svg::{Anchor, Svg, palette};
pub use text::{plural, printable, quoted};
