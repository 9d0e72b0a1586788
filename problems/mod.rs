//! The puzzles, one a file, written on the library's public API alone.

mod formats;
pub mod toolkit;

/// Declares each puzzle's module and lists its [`Problem`](toolkit::Problem).
macro_rules! registry {
    ($($module:ident :: $problem:ident,)*) => {
        $(mod $module;)*

        /// Every problem, in the order of `csp list`.
        pub const REGISTRY: &[toolkit::Entry] = &[$(toolkit::Entry::of::<$module::$problem>()),*];
    };
}

registry! {
    nqueens::Queens,
    sudoku::Sudoku,
    cryptarithm::Cryptarithm,
    golomb::Golomb,
    langford::Langford,
    magic::Magic,
    coloring::Coloring,
    nonogram::Nonogram,
    exactcover::ExactCover,
    tsp::Salesman,
    jobshop::JobShop,
}
