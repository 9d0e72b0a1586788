//! The edges that a 1-tree's bound decides: those too dear to add, and those too dear to replace.

use super::one_tree::OneTree;
use crate::propagation::Context;
use crate::store::Conflict;

/// With more cheap edges for each node than this, hardly any is needed, and looking is slow.
const SPARSE: usize = 8;

/// The verdicts on a tree's edges, by their indices, and the space to reach them.
#[derive(Clone, Default)]
pub(super) struct Filter {
    pub(super) dear: Vec<u32>,
    pub(super) needed: Vec<u32>,
    /// The other open edges, each with its weight.
    cheap: Vec<(u32, i64)>,
    /// Row `k` holds the heaviest of each `2^k` consecutive edges that Prim's algorithm took.
    heaviest: Vec<i64>,
    /// For each edge of the 1-tree, the weight of the lightest that could replace it.
    replacements: Vec<i64>,
}

impl Filter {
    /// Finds the open edges whose use, or whose loss, would raise the bound by more than `slack`.
    pub(super) fn sort_edges(
        &mut self,
        context: &mut Context,
        tree: &OneTree,
        slack: i64,
    ) -> Result<(), Conflict> {
        self.dear.clear();
        self.cheap.clear();
        self.needed.clear();
        self.tabulate_heaviest(tree);
        for (edge, index) in tree.edges.iter().zip(0..).filter(|(edge, _)| !edge.required) {
            context.check_limits(2)?;
            let [a, b] = edge.ends.map(|end| end as usize);
            let weight = edge.cost + tree.penalties[a] + tree.penalties[b];
            if weight - self.replaced(tree, a, b) > slack {
                self.dear.push(index);
            } else {
                self.cheap.push((index, weight));
            }
        }
        if self.cheap.len() <= SPARSE * tree.tree.len() {
            self.find_needed(tree, slack);
        }
        Ok(())
    }

    fn tabulate_heaviest(&mut self, tree: &OneTree) {
        let width = tree.tree.len() - 2;
        self.heaviest.clear();
        self.heaviest.extend(tree.tree[..width].iter().map(|&(_, weight)| weight));
        for row in 0..width.ilog2() as usize {
            for column in 0..width {
                let further = (column + (1 << row)).min(width - 1);
                let [a, b] = [column, further].map(|column| self.heaviest[row * width + column]);
                self.heaviest.push(a.max(b));
            }
        }
    }

    /// A new edge would replace the heaviest on the tree's path between its ends. That weighs as
    /// much as the heaviest that Prim's algorithm took between reaching one end and the other.
    fn replaced(&self, tree: &OneTree, a: usize, b: usize) -> i64 {
        let width = tree.tree.len() - 2;
        if a == 0 || b == 0 {
            return tree.tree[width + 1].1;
        }
        let (from, to) = (tree.ranks[a].min(tree.ranks[b]), tree.ranks[a].max(tree.ranks[b]));
        let row = (to - from).ilog2() as usize;
        let starts = [from as usize, to as usize - (1 << row)];
        let [first, second] = starts.map(|start| self.heaviest[row * width + start]);
        first.max(second)
    }

    fn find_needed(&mut self, tree: &OneTree, slack: i64) {
        let width = tree.tree.len() - 2;
        self.replacements.clear();
        self.replacements.resize(tree.tree.len(), i64::MAX);
        let ranks = |edge: u32| tree.edges[edge as usize].ends.map(|end| tree.ranks[end as usize]);
        for &(edge, weight) in &self.cheap {
            let mut offer = |place: usize| {
                if tree.tree[place].0 != edge {
                    self.replacements[place] = self.replacements[place].min(weight);
                }
            };
            if !tree.edges[edge as usize].ends.contains(&0) {
                // The node of rank `r` joined by edge `r - 1`, from a node of a lower rank.
                let [mut a, mut b] = ranks(edge);
                while a != b {
                    let place = a.max(b) as usize - 1;
                    offer(place);
                    let [first, second] = ranks(tree.tree[place].0);
                    (a, b) = (a.min(b), first.min(second));
                }
            } else if tree.tree[width..].iter().all(|&(taken, _)| taken != edge) {
                offer(width);
                offer(width + 1);
            }
        }
        for (&(edge, weight), &replacement) in tree.tree.iter().zip(&self.replacements) {
            if !tree.edges[edge as usize].required && replacement.saturating_sub(weight) > slack {
                self.needed.push(edge);
            }
        }
    }
}
