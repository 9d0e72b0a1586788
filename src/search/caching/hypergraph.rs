//! The open variables and the ties between them, and a guess at how many keys an order of them has.
//!
//! A rule is one tie, unless its form says better: an exact cover is a tie for each item, an
//! all-different one for each value, and a graph one for each vertex. A rule that reads its variables
//! in sequence is a chain.

use std::collections::HashSet;

use crate::constraints::{Condition, Form, Rule};
use crate::model::{LinearForm, Statement};
use crate::propagation::{Lists, Space};
use crate::sorting::Arrange;
use crate::store::Store;
use crate::var::{IntVar, VarId};

/// Information is measured in eighths of a bit, as integers, so that every processor agrees.
const BIT: i64 = 8;
/// What a tie between two variables of the frontier takes off it: about log2(4/3).
const INNER_TIE: i64 = 3;
/// A tie of more variables than this, and of most of them, spans any order and so guides none.
const WIDEST_LOCAL: usize = 8;
/// An all-different with a larger domain than this is not taken value by value.
const MOST_VALUES: u64 = 256;

/// The information in a choice among so many, of which more than 255 are no worse.
fn information(choices: u64) -> i64 {
    choices.clamp(1, 255).pow(BIT as u32).ilog2().into()
}

/// The other way round. A float's bits are nearly its logarithm, and the standard power may differ between processors.
fn choices(information: i64) -> f64 {
    f64::from_bits(((information.min(900 * BIT) + 1023 * BIT) as u64) << 49)
}

/// That in what is left of a comparison's bound, which lies between it and the nearer end of the sum's range.
fn information_of_sum(rule: &Rule, store: &Store) -> Option<i64> {
    let form = |condition: &Condition| match &condition.form {
        Form::Linear(sum, _) => LinearForm::of(sum),
        _ => None,
    };
    let form = match rule {
        Rule::Condition(condition) => form(condition),
        Rule::Guarded(rule) => form(&rule.condition()),
        _ => None,
    };
    let (low, high) = form?.bounds(|var| (store.min(var).into(), store.max(var).into()))?;
    Some(BIT * i64::from(low.unsigned_abs().min(high.unsigned_abs()).max(1).ilog2() + 1))
}

/// Variables that a rule joins, and the information that it carries from some to the others.
struct Tie<'a> {
    rule: Option<&'a Rule>,
    vars: Vec<VarId>,
    information: i64,
}

/// Connected variables and their ties, as one graph whose nodes are the variables and then the ties.
pub(super) struct Hypergraph {
    pub(super) vars: Vec<VarId>,
    pub(super) neighbours: Lists<u32>,
    information: Vec<i64>,
}

impl Hypergraph {
    /// The connected parts of a space, in the order of their first variables, and a guess at the
    /// states of the ties that are too wide to be in any.
    pub(super) fn components(statement: &Statement, space: &Space) -> (Vec<Self>, f64) {
        let store = &space.store;
        let open: Vec<VarId> = store.ids().filter(|&id| !store.domain(id).is_fixed()).collect();
        let mut ties = ties(statement, space);
        let (mut seen, mut wide) = (HashSet::new(), 0);
        ties.retain_mut(|Tie { vars, information, rule }| {
            vars.retain(|&id| !store.domain(id).is_fixed());
            vars.arrange();
            vars.dedup();
            let is_wide = vars.len() > WIDEST_LOCAL.max(open.len() / 2);
            if is_wide {
                wide +=
                    rule.and_then(|rule| information_of_sum(rule, store)).unwrap_or(*information);
            }
            vars.len() > 1 && !is_wide && seen.insert(vars.clone())
        });

        // Each variable leads to an earlier one of its component, or to itself if it is the first.
        let mut leaders: Vec<usize> = (0..store.len()).collect();
        let first_of = |leaders: &mut [usize], id: VarId| {
            let mut at = id.index();
            while leaders[at] != at {
                leaders[at] = leaders[leaders[at]];
                at = leaders[at];
            }
            at
        };
        for pair in ties.iter().flat_map(|tie| tie.vars.windows(2)) {
            let [a, b] = [pair[0], pair[1]].map(|id| first_of(&mut leaders, id));
            leaders[a.max(b)] = a.min(b);
        }
        let firsts: Vec<usize> = store.ids().map(|id| first_of(&mut leaders, id)).collect();
        let vars = Lists::grouped(store.len(), open.iter().map(|&id| (firsts[id.index()], id)));
        let ties =
            Lists::grouped(store.len(), ties.iter().map(|tie| (firsts[tie.vars[0].index()], tie)));
        let components = vars.iter().zip(ties.iter()).filter(|(vars, _)| !vars.is_empty());
        (components.map(|(vars, ties)| Self::new(store, vars, ties)).collect(), choices(wide))
    }

    fn new(store: &Store, vars: &[VarId], ties: &[&Tie]) -> Self {
        let mut arcs = Vec::new();
        for (tie, node) in ties.iter().zip(vars.len()..) {
            for var in tie.vars.iter().map(|id| vars.partition_point(|other| other < id)) {
                arcs.extend([(var, node as u32), (node, var as u32)]);
            }
        }
        let of_vars = vars.iter().map(|&id| information(store.domain(id).size()));
        Self {
            vars: vars.to_vec(),
            neighbours: Lists::grouped(vars.len() + ties.len(), arcs.iter().copied()),
            information: of_vars.chain(ties.iter().map(|tie| tie.information)).collect(),
        }
    }

    /// A guess at the keys of a search in this order: the sum, over the cuts of the order, of the
    /// states of whichever is least of the variables before the cut that have a tie across it, those
    /// after it, and the ties themselves.
    pub(super) fn states(&self, order: &[u32]) -> f64 {
        let count = self.vars.len();
        let mut positions = vec![0; count];
        order.iter().enumerate().for_each(|(at, &var)| positions[var as usize] = at);
        // For each variable, the first and the last position that it is tied to.
        let mut reach: Vec<[usize; 2]> = positions.iter().map(|&at| [at; 2]).collect();
        let [mut before, mut after, mut across, mut inner_before, mut inner_after] =
            [(); 5].map(|()| Profile(vec![0; count]));
        for tie in count..self.neighbours.len() {
            let places = self.neighbours[tie].iter().map(|&var| positions[var as usize]);
            let (first, last) =
                places.fold((count, 0), |ends, at| (ends.0.min(at), ends.1.max(at)));
            across.add(first, last, self.information[tie]);
            for &var in &self.neighbours[tie] {
                let [earliest, latest] = &mut reach[var as usize];
                (*earliest, *latest) = (first.min(*earliest), last.max(*latest));
            }
        }
        for (var, &[earliest, latest]) in reach.iter().enumerate() {
            before.add(positions[var], latest, self.information[var]);
            after.add(earliest, positions[var], self.information[var]);
        }
        for tie in count..self.neighbours.len() {
            if let [x, y] = self.neighbours[tie] {
                let [x, y] = [x, y].map(|var| var as usize);
                let (first, last) =
                    (positions[x].min(positions[y]), positions[x].max(positions[y]));
                inner_before.add(last, reach[x][1].min(reach[y][1]), INNER_TIE);
                inner_after.add(reach[x][0].max(reach[y][0]), first, INNER_TIE);
            }
        }
        let side = |(all, inner): (i64, i64)| all - inner.min(all / 2);
        let before = before.heights().zip(inner_before.heights()).map(side);
        let after = after.heights().zip(inner_after.heights()).map(side);
        let widths = before.zip(after).zip(across.heights()).map(|((a, b), c)| a.min(b).min(c));
        widths.map(choices).sum()
    }
}

/// A height at each cut, kept as its changes.
struct Profile(Vec<i64>);

impl Profile {
    /// Raises the cuts between two positions, if there are any.
    fn add(&mut self, first: usize, last: usize, height: i64) {
        if first < last {
            self.0[first] += height;
            self.0[last] -= height;
        }
    }

    fn heights(&self) -> impl Iterator<Item = i64> {
        self.0.iter().scan(0, |height, change| {
            *height += change;
            Some(*height)
        })
    }
}

fn ties<'a>(statement: &'a Statement, space: &Space) -> Vec<Tie<'a>> {
    let (store, wiring) = (&space.store, &space.wiring);
    let flag = |vars: Vec<VarId>| Tie { rule: None, vars, information: BIT };
    let any_rule = |vars: Vec<VarId>| {
        let largest = vars.iter().map(|&id| store.domain(id).size()).max().unwrap_or(1);
        let others = vars.len().saturating_sub(1) as u64;
        Tie { rule: None, information: information(largest) + information(others), vars }
    };
    let chain = |vars: &mut dyn Iterator<Item = &IntVar>| {
        let open: Vec<_> = vars.filter(|&&var| !store.is_fixed(var)).map(|var| var.id).collect();
        open.windows(2).map(|pair| any_rule(pair.to_vec())).collect::<Vec<_>>()
    };
    let (mut ties, mut graphs) = (Vec::new(), HashSet::new());
    for (at, about) in wiring.about.iter().enumerate() {
        match statement.rules.get(about.rule as usize).map(|required| &required.rule) {
            _ if about.implied || space.is_entailed(at) => {}
            Some(Rule::ExactCover(cover)) => {
                let items = cover.entries.chunk_by(|a, b| a.0 == b.0);
                ties.extend(
                    items.map(|item| {
                        flag(item.iter().map(|entry| cover.chosen[entry.1].id).collect())
                    }),
                );
            }
            Some(Rule::Subgraph(rule)) if graphs.insert(about.rule) => {
                ties.extend(rule.neighbourhoods().into_iter().map(flag));
            }
            Some(Rule::Regular(rule)) => ties.extend(chain(&mut rule.vars.iter())),
            Some(Rule::Precedence(rule)) => ties.extend(chain(&mut rule.vars.iter())),
            Some(Rule::Lex(rule)) => {
                ties.extend(chain(&mut rule.xs.iter().zip(&rule.ys).flat_map(|(x, y)| [x, y])));
            }
            rule => ties.push(Tie { rule, ..any_rule(wiring.scopes[at].to_vec()) }),
        }
    }
    for clause in space.clauses.ids().filter(|&clause| !space.satisfies(clause)) {
        ties.push(flag(space.clause(clause).map(|fact| fact.id).collect()));
    }
    for group in wiring.distinct.iter() {
        if group.len() <= WIDEST_LOCAL || group.iter().any(|&var| store.size(var) > MOST_VALUES) {
            ties.push(any_rule(group.iter().map(|var| var.id).collect()));
            continue;
        }
        let facts =
            group.iter().flat_map(|&var| store.values(var).map(move |value| (value, var.id)));
        let mut facts: Vec<_> = facts.collect();
        facts.arrange();
        let values = facts.chunk_by(|a, b| a.0 == b.0);
        ties.extend(values.map(|value| flag(value.iter().map(|fact| fact.1).collect())));
    }
    ties
}
