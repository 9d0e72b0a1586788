//! A graph with coloured vertices and labelled edges.

use crate::propagation::Lists;

/// An edge as one of its ends sees it. The lowest bit of the label tells the two ends apart.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) to: u32,
    pub(super) label: u32,
}

pub(crate) struct Graph {
    pub(crate) colours: Vec<u32>,
    pub(super) links: Lists<Link>,
}

impl Graph {
    /// The label of an edge that has no direction. Any other, below 2^31, leads from its first end.
    pub(crate) const PLAIN: u32 = 0;

    /// Each edge is two different vertices and a label. No two edges have the same ends.
    pub(crate) fn new(colours: Vec<u32>, edges: &[[u32; 3]]) -> Self {
        let ends = edges.iter().flat_map(|&[from, to, label]| {
            let back = 2 * label + u32::from(label != Self::PLAIN);
            [
                (from as usize, Link { to, label: 2 * label }),
                (to as usize, Link { to: from, label: back }),
            ]
        });
        Self { links: Lists::grouped(colours.len(), ends), colours }
    }

    /// Whether a permutation takes each edge of a vertex to one of its image. `labels` is scratch,
    /// with `None` for each vertex.
    pub(super) fn keeps_edges(
        &self,
        vertex: u32,
        images: &[u32],
        labels: &mut [Option<u32>],
    ) -> bool {
        let [own, other] = [vertex, images[vertex as usize]].map(|it| &self.links[it as usize]);
        other.iter().for_each(|link| labels[link.to as usize] = Some(link.label));
        let is_kept = |link: &Link| labels[images[link.to as usize] as usize] == Some(link.label);
        let keeps = own.len() == other.len() && own.iter().all(is_kept);
        other.iter().for_each(|link| labels[link.to as usize] = None);
        keeps
    }
}
