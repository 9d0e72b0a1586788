//! How large the smallest solution of linear constraints can be.
//!
//! Give every bounded variable a value, and choose a case of every disjunction. What is left is a
//! system of inequalities in the `n` open variables. If it has an integer solution, it has one within
//! `n + 1` times its largest subdeterminant, the constants' column included (von zur Gathen and
//! Sieveking). Without that column, a determinant is at most the product of its rows' weights, where
//! a weight is the larger of the sums of a row's positive and its negative entries (Schinzel). So
//! differences, which weigh 1, cost nothing.

use std::cmp::Reverse;

use csp::IntVar;

use super::intervals::Interval;
use super::laws::Law;
use crate::flatzinc::predicate::Global;
use crate::flatzinc::program::LIMIT;
use crate::sorting::Arrange;

/// The largest constant that can be added to the laws, if their smallest solution is to fit in 64
/// bits. It is 0 if they, or `constant`, are already too large for that, or are not linear.
pub fn margin(laws: &[Law], intervals: &[Interval], mut constant: i128) -> u64 {
    let is_open = |view: &IntVar| Interval::of_view(*view, intervals).is_open();
    let reach = |view: &IntVar| match is_open(view) {
        true => 0,
        false => Interval::of_view(*view, intervals).reach(),
    };
    let mut unknowns = intervals.iter().filter(|interval| interval.is_open()).count();
    let mut weights = Vec::new();
    for law in laws.iter().filter(|law| law.views().iter().any(is_open)) {
        let (weight, size) = match law {
            Law::Row { row, .. } => {
                let (mut sums, mut size) = ([0; 2], row.constant.abs());
                for &(id, weight) in &row.terms {
                    let (view, magnitude) = (id.into(), i128::from(weight.abs()));
                    sums[usize::from(weight > 0)] += magnitude * i128::from(is_open(&view));
                    size = size.saturating_add(magnitude * reach(&view));
                }
                (sums[0].max(sums[1]), size)
            }
            Law::Function(global, views @ [x, y, _]) => {
                let factor = match (global, is_open(x), is_open(y)) {
                    (Global::Times, false, _) => reach(x).max(reach(y)),
                    (Global::Times | Global::Div | Global::Mod, _, false) => reach(y),
                    _ => return 0,
                };
                // A remainder has a quotient, which no variable stands for.
                unknowns += 1;
                (factor + 1, views.iter().map(|view| reach(view) + 1).fold(1, i128::saturating_mul))
            }
            Law::Among(views) => (1, views.iter().map(reach).max().unwrap_or(0)),
            Law::Compared { sizes, .. } if sizes.iter().any(is_open) => return 0,
            Law::Compared { views, sizes, reach: listed } => {
                (1, listed + views.iter().chain(sizes).map(reach).sum::<i128>())
            }
        };
        weights.push(weight);
        constant = constant.max(size);
    }
    weights.arrange_by_key(|&weight| Reverse(weight));
    let rows = unknowns as i128 + 1;
    let growth = weights.into_iter().take(unknowns).fold(rows * rows, i128::saturating_mul);
    let margin = i128::from(LIMIT) / growth;
    if constant < margin { margin as u64 } else { 0 }
}
