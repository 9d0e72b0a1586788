//! Finds cuts at the root: inequalities that every solution keeps, and the fractional one breaks.

use super::programme::Programme;
use super::rounding::{Base, Term};
use crate::fact::Fact;
use crate::propagation::{LearningHalt, RecordingSpace};
use crate::search::linear::{Expression, Inequality};
use crate::search::presolve::grow_clique;
use crate::sorting::Arrange;

/// The cuts added in one round, and the rows of the tableau and the cliques that are tried for it.
const MOST_ADDED: usize = 40;
const MOST_TRIED: usize = 40;
/// A shallower cut costs the simplex more than it gains.
const LEAST_DEPTH: f64 = 0.01;
/// So does one with larger coefficients, or with more terms than this and a part of the columns.
const LARGEST_COEFFICIENT: i64 = 1 << 20;
const SHORT: usize = 300;
const DENSEST_PART: usize = 8;
/// The multipliers of a tableau's row are rounded to whole numbers up to this.
const LARGEST_MULTIPLIER: f64 = (1 << 26) as f64;
/// A value is whole if it is this near to a whole number.
pub(super) const NEARLY_WHOLE: f64 = 1e-4;

impl Programme {
    /// Adds the deepest cuts that it finds, and returns whether there were any. The space is at its
    /// root, where the columns have the system's bounds.
    pub(super) fn cut(&mut self, space: &mut RecordingSpace) -> Result<bool, LearningHalt> {
        let mut found = self.cliques(space)?;
        let knapsacks = (0..self.held.len()).filter(|&at| self.is_tight_knapsack(at));
        let mut sums: Vec<_> = knapsacks.map(|at| vec![(at, 1)]).collect();
        for (column, _) in self.fractions().into_iter().take(MOST_TRIED) {
            let definition = self.simplex.definition(column);
            sums.push(self.whole_multipliers(&definition, LARGEST_MULTIPLIER, false).0);
        }
        found.extend(sums.iter().filter_map(|multipliers| self.rounded(multipliers)));
        let longest = SHORT + self.system.columns.len() / DENSEST_PART;
        let is_tame = |cut: &Inequality| {
            cut.terms.len() <= longest
                && cut.terms.iter().all(|term| term.1.abs() <= LARGEST_COEFFICIENT)
        };
        let cuts = found.into_iter().filter_map(|cut| self.system.inequality(cut)).filter(is_tame);
        let mut cuts: Vec<_> =
            cuts.map(|cut| (self.depth(&cut), cut)).filter(|cut| cut.0 > LEAST_DEPTH).collect();
        cuts.arrange_by(|a, b| b.0.total_cmp(&a.0));
        cuts.dedup_by(|a, b| a.1 == b.1);
        cuts.truncate(MOST_ADDED.min(self.room()));
        let has_cut = !cuts.is_empty();
        cuts.into_iter().for_each(|(_, cut)| self.add_cut(cut));
        Ok(has_cut)
    }

    /// The columns whose values are not whole, the farthest from it first.
    fn fractions(&self) -> Vec<(usize, f64)> {
        let distances = (0..self.system.columns.len())
            .map(|column| (column, (self.value(column) - self.value(column).round()).abs()));
        let mut fractions: Vec<_> = distances.filter(|entry| entry.1 > NEARLY_WHOLE).collect();
        fractions.arrange_by(|a, b| b.1.total_cmp(&a.1));
        fractions
    }

    fn is_tight_knapsack(&self, at: usize) -> bool {
        let row = &self.system.rows[self.held[at].row];
        !self.simplex.is_slack_basic(at)
            && self.held[at].row < self.stated_rows
            && row.terms.iter().any(|term| term.1.abs() > 1)
    }

    /// A cut from these multiples of the held rows, each of which is an equation with its slack.
    fn rounded(&mut self, multipliers: &[(usize, i64)]) -> Option<Expression> {
        self.combination.clear();
        let mut terms = Vec::new();
        for &(at, multiplier) in multipliers {
            let (source, row) = (self.held[at].row as u32, &self.system.rows[self.held[at].row]);
            self.combination.add(row, multiplier);
            if !row.is_equation {
                terms.push(Term {
                    factor: multiplier.into(),
                    value: -self.excess(row),
                    range: None,
                    source,
                    is_flipped: false,
                });
            }
        }
        let mut bound = self.combination.bound;
        for (source, factor) in self.combination.drain() {
            let ((min, max), value) =
                (self.system.bounds[source as usize], self.value(source as usize));
            let (range, is_flipped) =
                (Some((max - min).into()), max as f64 - value < value - min as f64);
            let (end, sign) = if is_flipped { (max, -1) } else { (min, 1) };
            bound -= factor * i128::from(end);
            terms.push(Term {
                factor: factor * sign,
                value: (value - end as f64).abs(),
                range,
                source,
                is_flipped,
            });
        }
        self.steps += 200 * terms.len() as u64;
        Base { terms, bound }.cut(|term| match (term.range, term.is_flipped) {
            (None, _) => {
                let row = &self.system.rows[term.source as usize];
                row.terms
                    .iter()
                    .map(|&(column, factor)| Expression::column(column) * -factor)
                    .sum::<Expression>()
                    + row.bound
            }
            (_, true) => {
                -Expression::column(term.source) + self.system.bounds[term.source as usize].1
            }
            (_, false) => {
                Expression::column(term.source) - self.system.bounds[term.source as usize].0
            }
        })
    }

    /// Sets of facts of which one at most can hold, each grown from a fractional column.
    fn cliques(&mut self, space: &mut RecordingSpace) -> Result<Vec<Expression>, LearningHalt> {
        // Each two-valued column gives two facts, with how true they are in the solution.
        let mut literals: Vec<(Fact, (f64, u32, bool))> = Vec::new();
        for (number, &(min, max)) in
            self.system.bounds.iter().enumerate().filter(|(_, (min, max))| max - min == 1)
        {
            let (fact, truth) =
                (self.system.columns[number].at_least(max), self.value(number) - min as f64);
            literals.extend([
                (fact, (truth, number as u32, true)),
                (!fact, (1.0 - truth, number as u32, false)),
            ]);
        }
        literals.retain(|(_, (truth, ..))| *truth < 1.0 - NEARLY_WHOLE);
        literals.arrange_by(|a, b| b.1.0.total_cmp(&a.1.0));
        let fractional = literals.partition_point(|(_, (truth, ..))| *truth > NEARLY_WHOLE);
        let mut cliques = Vec::new();
        for &seed in literals[..fractional].iter().step_by(fractional.div_ceil(MOST_TRIED).max(1)) {
            // Facts that are false in the solution make a cut stronger, but none deeper.
            let is_deep = |clique: &[(Fact, (f64, u32, bool))]| {
                clique.iter().map(|member| member.1.0).sum::<f64>() > 1.0 + LEAST_DEPTH
            };
            self.steps += 8 * literals.len() as u64;
            let clique = grow_clique(space, seed, &literals, |clique, next| {
                next.1.0 > NEARLY_WHOLE || is_deep(clique)
            })?;
            let truth = |&(_, (_, number, is_upper)): &(Fact, (f64, u32, bool))| {
                let (column, (min, max)) =
                    (Expression::column(number), self.system.bounds[number as usize]);
                if is_upper { column - min } else { -column + max }
            };
            cliques
                .extend(is_deep(&clique).then(|| clique.iter().map(truth).sum::<Expression>() - 1));
        }
        Ok(cliques)
    }
}
