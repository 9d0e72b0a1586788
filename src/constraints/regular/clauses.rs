//! An automaton as clauses, for a search that learns: a Boolean for each state that can be passed at
//! each position, and one for each edge between two of those. It is domain consistent.

use super::automaton::{Automaton, Edge, End};
use crate::constraints::toolkit::post_supports;
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::store::Ranges;
use crate::var::IntVar;

/// About how many literals the clauses have.
pub(super) fn size(length: usize, automaton: &Automaton) -> usize {
    length.saturating_mul(
        automaton.edges.iter().map(|edge| 6 + 2 * edge.symbols.count_ones() as usize).sum(),
    )
}

/// For each position, the edges that lie on a path from the start to an accepting state.
fn useful_edges(builder: &Builder, vars: &[IntVar], automaton: &Automaton) -> Vec<Vec<Edge>> {
    let set_of = |states: &mut dyn Iterator<Item = usize>| {
        let mut set = fixedbitset::FixedBitSet::with_capacity(automaton.states);
        set.extend(states);
        set
    };
    let (mut layers, mut live) = (Vec::new(), set_of(&mut [automaton.start].into_iter()));
    for &var in vars {
        let is_open = |edge: &Edge| {
            live[edge.state(End::From)]
                && automaton.values(*edge).any(|value| builder.contains(var, value))
        };
        let edges: Vec<Edge> = automaton.edges.iter().copied().filter(is_open).collect();
        live = set_of(&mut edges.iter().map(|edge| edge.state(End::To)));
        layers.push(edges);
    }
    live = set_of(&mut automaton.accepting.iter().copied());
    for edges in layers.iter_mut().rev() {
        edges.retain(|edge| live[edge.state(End::To)]);
        live = set_of(&mut edges.iter().map(|edge| edge.state(End::From)));
    }
    layers
}

/// Posts the automaton over at least one variable.
pub(super) fn post_clauses(builder: &mut Builder, vars: &[IntVar], automaton: &Automaton) {
    let mut passed = vec![Fact::FALSE; automaton.states];
    passed[automaton.start] = Fact::TRUE;
    for (&var, edges) in vars.iter().zip(useful_edges(builder, vars, automaton)) {
        let mut next = vec![Fact::FALSE; automaton.states];
        // For each state, its edges out of this layer's states and into the next layer's.
        let (mut ways, mut supports) =
            ([(); 2].map(|()| vec![Vec::new(); automaton.states]), Vec::new());
        for edge in edges {
            let (from, to, taken) = (edge.state(End::From), edge.state(End::To), builder.boolean());
            if next[to] == Fact::FALSE {
                next[to] = builder.boolean();
            }
            builder.clause([!taken, passed[from]]);
            builder.clause([!taken, next[to]]);
            builder.clause(
                automaton.values(edge).map(|value| Fact::equal(var, value)).chain([!taken]),
            );
            supports.extend(automaton.values(edge).map(|value| (value, taken)));
            ways[0][from].push(taken);
            ways[1][to].push(taken);
        }
        for (states, ways) in [&passed, &next].into_iter().zip(ways) {
            for (&state, edges) in states.iter().zip(ways) {
                builder.clause(edges.into_iter().chain([!state]));
            }
        }
        let symbols = Ranges::of_values(supports.iter().map(|support| support.0));
        builder.narrow(|context| context.keep_ranges(var, &symbols));
        post_supports(builder, var, supports);
        passed = next;
    }
}
