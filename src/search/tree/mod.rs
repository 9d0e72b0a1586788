//! Depth-first search, and what can be done with a tree whose place is a path of facts: cutting it
//! into [`Unit`]s, sampling it, and finding the independent [`Components`] of a node.

mod components;
mod depth_first;
mod graph;
mod order;
mod sampler;
mod split;
mod unit;

pub(crate) use components::Components;
pub(crate) use depth_first::{Anchor, Reached, Step, Tree, TreeHook, TreeMaker};
pub(crate) use graph::Graph;
pub(crate) use order::choose_order;
pub(crate) use sampler::{Forecast, weigh};
pub(crate) use split::{Cut, split};
pub(crate) use unit::{Bookmark, Pending, Unit};
