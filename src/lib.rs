//! A generic constraint solver with the speed of a hand-written search.
//!
//! You state variables and rules. The solver propagates, branches and undoes, and says exactly what
//! it has proved.
//!
//! # A first model
//!
//! Stand eight queens on a chessboard so that none attacks another. Each row holds one queen, so a
//! row is a variable and its value is the column. Two queens share a diagonal when their
//! `column + row` or `column - row` are equal.
//!
//! ```
//! use csp::{Model, all_different};
//!
//! let mut model = Model::new();
//! let queens = model.ints(8, 0..8);
//! for slope in [0, 1, -1] {
//!     model.require(all_different(queens.iter().zip(0..).map(|(&q, row)| q + slope * row)));
//! }
//!
//! let mut solver = model.solver()?;
//! assert_eq!(solver.count()?.exact(), Some(92));
//! for solution in solver.solutions().take(3) {
//!     println!("{:?}", solution.values(&queens));
//! }
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! A [`Model`] only records what you state. [`Model::solver`] checks it, and reports a mistake, such
//! as a sum that could overflow or a variable of another model, as an [`Error`]. Having no solution
//! is not an error.
//!
//! # Stating rules
//!
//! Variables add and scale with the usual operators, and compare with methods such as
//! [`equals`](IntVar::equals) and [`at_most`](IntVar::at_most). A comparison is a [`Condition`], and
//! conditions combine with `&`, `|`, `^` and `!`. The [functions](#functions) of this crate, such as
//! [`all_different`], [`table`] and [`cumulative`], make rules that reason on many variables at once.
//!
//! [Expressions](Sum) nest, a condition counts as 0 or 1, and any rule can depend on another:
//!
//! ```
//! use csp::{Model, all_different, sum};
//!
//! let mut model = Model::new();
//! let (dice, is_strict) = (model.ints(3, 1..=6), model.bool());
//! model.require((dice[0] * dice[1]).equals(dice[2].max(4)));
//! model.require(sum(dice.iter().map(|die| die.equals(2))).at_most(1));
//! model.require(is_strict.implies(all_different(&dice)));
//! assert_eq!(model.solver()?.assume([is_strict.into()])?.count()?.exact(), Some(6));
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! Values may be of any type, in [tables](table_of), [counts](count_of) and [automata](regular_of)
//! too. Where no constraint fits, a closure is a rule:
//!
//! ```
//! use csp::{Model, all_different, binary};
//!
//! let mut model = Model::new();
//! let words = model.vars(3, ["cat", "tea", "ant", "dog"]);
//! model.require(all_different(&words));
//! for pair in words.windows(2) {
//!     model.require(binary(&pair[0], &pair[1], |left, right| left.ends_with(&right[..1])));
//! }
//! model.require(words[0].is("cat"));
//!
//! let outcome = model.solver()?.first()?;
//! assert_eq!(outcome.solution().unwrap().values(&words), ["cat", "tea", "ant"]);
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! # Asking questions
//!
//! One [`Solver`] answers any number of questions, each as if it were the first.
//!
//! | question | method |
//! |---|---|
//! | Is there a solution? | [`first`](Solver::first), [`random`](Solver::random) |
//! | How many, and which? | [`count`](Solver::count), [`solutions`](Solver::solutions) |
//! | Is there exactly one? | [`unique`](Solver::unique) |
//! | Which is the best? | [`optimize`](Solver::optimize), [`optimal_solutions`](Solver::optimal_solutions) |
//! | Why is there none? | [`explain`](Solver::explain) |
//! | What is still possible? | [`possible`](Solver::possible) |
//! | What if these facts hold? | [`assume`](Solver::assume), and then any of the above |
//! | What if this rule holds too? | [`require`](Solver::require), and then any of the above |
//!
//! ```
//! use csp::{Fact, Model, Uniqueness, Verdict};
//!
//! let mut model = Model::new();
//! let (hens, rabbits) = (model.int(0..), model.int(0..));
//! model.require_named("35 heads", (hens + rabbits).equals(35));
//! model.require_named("94 legs", (2 * hens + 4 * rabbits).equals(94));
//!
//! let mut solver = model.solver()?;
//! let Uniqueness::One(yard) = solver.unique()? else { panic!() };
//! assert_eq!((yard.value(hens), yard.value(rabbits)), (23, 12));
//!
//! solver.assume([Fact::at_least(rabbits, 30)])?;
//! let Verdict::Unsolvable(why) = solver.explain()? else { panic!() };
//! assert_eq!(why.rules(), ["94 legs"]);
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! # Optimising, and knowing when to stop
//!
//! Give the model an objective, or [soft rules](Model::prefer) with weights. The search needs no
//! tuning, though you may [state an order](Model::branch). With a time limit or a [`CancelToken`],
//! the [`Outcome`] keeps the best solution so far and a [bound](Outcome::bound) on how good any can be.
//! You can stop at a [gap](Solver::gap), start from a [hint](Model::hint), and
//! [rank objectives](Model::then_minimize).
//!
//! ```
//! use std::time::Duration;
//! use csp::{Model, Status, weighted_sum};
//!
//! let mut model = Model::new();
//! let packed = model.bools(4);
//! model.require(weighted_sum([5, 4, 6, 3].into_iter().zip(&packed)).at_most(10));
//! model.maximize(weighted_sum([10, 40, 30, 50].into_iter().zip(&packed)));
//!
//! let best = model.solver()?.threads(2).time_limit(Duration::from_secs(10)).optimize()?;
//! assert_eq!((best.status(), best.objective()), (Status::Optimal, Some(90)));
//! # Ok::<(), csp::Error>(())
//! ```
//!
//! # Going further
//!
//! - [`Model::name`] has explanations and traces say `engine = Diesel`.
//! - [`Model::symmetry`] makes counts several times faster, and lists solutions up to symmetry.
//! - [`Propagator`] and [`Brancher`] add your own reasoning and your own decisions, and [`testing`]
//!   checks a propagator against brute force.
//! - [`moves`] searches a problem that has a state and moves, and no variables.
//! - The feature `flatzinc` adds the module `flatzinc`, which reads and solves what MiniZinc compiles.
//!   The default feature `cli` adds that, `puzzle` and `cli`, which give your own puzzle a command line.
//! - The package's `examples/` folder has short, complete programs.
//!
//! With `default-features = false` the crate needs only `smallvec` and `fixedbitset`, and does no I/O.

// The modules behind features name the engine as any other crate would.
#[cfg(feature = "flatzinc")]
extern crate self as csp;

mod automorphisms;
#[cfg(feature = "cli")]
pub mod cli;
mod constraints;
mod count;
mod error;
mod fact;
#[cfg(feature = "flatzinc")]
mod files;
#[cfg(feature = "flatzinc")]
pub mod flatzinc;
mod model;
pub mod moves;
mod packed;
mod propagation;
#[cfg(feature = "cli")]
pub mod puzzle;
mod random;
mod search;
mod solver;
mod sorting;
mod store;
pub mod testing;
#[cfg(feature = "cli")]
mod trace;
mod typed;
mod var;

pub use constraints::*;
pub use count::Count;
pub use error::Error;
pub use fact::{Fact, Relation};
pub use model::{
    Brancher, Length, Model, Node, Order, Routes, Solution, ValueOrder, VariableOrder,
};
pub use propagation::{
    CancelToken, Context, Event, Priority, Propagated, Propagator, Reason, Remainder, Setup,
};
pub use search::Restarts;
pub use solver::{
    Action, Auxiliary, Engine, Estimate, Explanation, Goal, Guess, Objective, Observation, Outcome,
    Possibilities, Progress, Reasoning, Removal, RuleLabel, RuleStatistics, Solutions, Solver,
    Statistics, Status, Uniqueness, Verdict, Work,
};
pub use store::{Cell, Cells, Conflict, Past, Store};
pub use typed::{Var, Variable};
pub use var::{BoolVar, IntVar};

/// The built-in puzzles, on which the command line and the traces are tested.
#[cfg(all(test, feature = "cli"))]
#[path = "../problems/mod.rs"]
mod problems;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/modelling.md")]
#[doc = include_str!("../docs/questions.md")]
struct Manual;
