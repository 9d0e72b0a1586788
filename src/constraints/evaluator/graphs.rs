//! Parts of graphs, each by a search of what is chosen.

use super::Evaluator;
use crate::constraints::{RegionsRule, Shape, SubgraphRule};
use crate::var::IntVar;

/// The chosen edges, as the vertices to which each vertex leads.
struct Chosen {
    next: Vec<Vec<usize>>,
}

impl Chosen {
    fn new(count: usize, edges: &[(usize, usize)], is_directed: bool) -> Self {
        let mut next = vec![Vec::new(); count];
        for &(from, to) in edges {
            next[from].push(to);
            next[to].extend((!is_directed).then_some(from));
        }
        Self { next }
    }

    /// Marks all that a vertex reaches, and returns how many of those had no mark.
    fn mark(&self, from: usize, marks: &mut [bool]) -> usize {
        let (mut stack, mut count) = (vec![from], 0);
        while let Some(vertex) = stack.pop() {
            if !std::mem::replace(&mut marks[vertex], true) {
                stack.extend(&self.next[vertex]);
                count += 1;
            }
        }
        count
    }
}

impl Evaluator<'_> {
    fn flags(&self, vars: &[IntVar]) -> Vec<bool> {
        vars.iter().map(|&var| self.int(var) > 0).collect()
    }

    pub(super) fn subgraph(&self, rule: &SubgraphRule) -> bool {
        let (count, is_directed) = (rule.graph.vertex_count(), rule.graph.is_directed());
        let mut vertices = rule.vertices.as_ref().map_or(vec![false; count], |it| self.flags(it));
        let is_chosen = |&(at, &(from, to)): &(usize, &(usize, usize))| match &rule.edges {
            Some(edges) => self.int(edges[at]) > 0,
            None => vertices[from] && vertices[to],
        };
        let edges = rule.graph.edges().iter().enumerate().filter(is_chosen);
        let mut edges: Vec<_> = edges.map(|(_, &ends)| ends).collect();
        let ends = rule.ends.iter().map(|&end| self.index(end, count));
        let Some(ends) = ends.collect::<Option<Vec<_>>>() else { return false };
        for vertex in edges.iter().flat_map(|&(from, to)| [from, to]).chain(ends.clone()) {
            if !std::mem::replace(&mut vertices[vertex], true) && rule.vertices.is_some() {
                return false;
            }
        }
        let members: Vec<_> = (0..count).filter(|&vertex| vertices[vertex]).collect();
        let (chosen, mut marks) = (Chosen::new(count, &edges, is_directed), vec![false; count]);
        // If any vertex reaches all, then so does the last that no earlier one reaches.
        let sources = members.iter().filter(|&&vertex| chosen.mark(vertex, &mut marks) > 0);
        let root = ends.first().or(sources.collect::<Vec<_>>().pop());
        let reached = root.map_or(0, |&root| chosen.mark(root, &mut vec![false; count]));

        edges.extend(ends.get(1).map(|&target| (target, ends[0])));
        let (mut exits, mut entries) = (vec![0; count], vec![0; count]);
        for &(from, to) in &edges {
            (exits[from], entries[to]) = (exits[from] + 1, entries[to] + 1);
        }
        let is_passed =
            |&at: &usize| exits[at] + entries[at] == 2 && (!is_directed || exits[at] == 1);
        reached == members.len()
            && match rule.shape {
                Shape::Connected => true,
                Shape::Tree => edges.len() + 1 == members.len(),
                Shape::Path | Shape::Loop => !edges.is_empty() && members.iter().all(is_passed),
            }
    }

    pub(super) fn regions(&self, rule: &RegionsRule) -> bool {
        let vertices = self.flags(&rule.chosen);
        let mut edges = rule.graph.edges().to_vec();
        edges.retain(|&(from, to)| vertices[from] && vertices[to]);
        let (chosen, mut marks) =
            (Chosen::new(vertices.len(), &edges, false), vec![false; vertices.len()]);
        let mut regions = rule.seeds.iter().zip(self.ints(&rule.sizes));
        regions.all(|(&seed, size)| size == 0 || chosen.mark(seed, &mut marks) as i64 == size)
            && marks == vertices
    }
}
