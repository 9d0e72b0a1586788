//! The public functions that make rules.
//!
//! They are generic, so they are compiled again for each caller. Each only collects its arguments
//! into its family's struct, and all the work is done there.

mod arithmetic;
mod arrays;
mod closures;
mod graphs;
mod scheduling;
mod subgraphs;
mod typed;
mod values;

pub use arithmetic::*;
pub use arrays::*;
pub use closures::*;
pub use graphs::*;
pub use scheduling::*;
pub use subgraphs::*;
pub use typed::*;
pub use values::*;
