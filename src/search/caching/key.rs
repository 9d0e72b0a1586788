//! The key of a node: all that its count depends on.
//!
//! In the order of the search, the variables are first all fixed, then mixed, and then all as they
//! were at the root. A key holds where the mixed stretch lies, the domains within it, and the
//! remainder of each rule that has both fixed and open variables. Each part shows where it ends,
//! and which parts there are follows from those before, so equal keys have equal parts.

use super::order::narrow_order;
use super::renaming::{Cells, Renaming};
use crate::automorphisms::Allowance;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::{Lists, Remainder, Space, Stopped};
use crate::search::tree::Tree;
use crate::sorting::Arrange;
use crate::store::{Domain, Store};
use crate::var::VarId;

/// About the entries of a cache of the default size.
const MOST_KEYS: f64 = (1 << 25) as f64;
/// The most variables in a rule on one whose values are renamed.
const WIDEST_RENAMED: usize = 6;
/// For each unit of a space's [size](Frontier::size), which is less than a count has spent before its trial.
const RENAMING_STEPS: u64 = 4096;

/// The variables that are open at the root in a narrow order, and the rules that span them.
pub(crate) struct Frontier {
    vars: Vec<(VarId, Domain)>,
    /// In the order of their last variables.
    spans: Vec<Extent>,
    /// The variables of each.
    scopes: Lists<VarId>,
    renaming: Renaming,
    /// A guess at how many there are.
    keys: f64,
}

/// A rule, and the positions of its first and its last variable.
#[derive(Clone, Copy)]
struct Extent {
    first: u32,
    last: u32,
    rule: Spanning,
}

#[derive(Clone, Copy)]
enum Spanning {
    Propagator(u32),
    Clause(u32),
    /// Either, on some variable whose values are renamed.
    Renamed,
}

impl Frontier {
    /// A measure of the work that [`new`](Self::new) takes: the variables, and the rules' mentions of them.
    pub(crate) fn size(space: &Space) -> usize {
        let wiring = &space.wiring;
        space.store.len() + wiring.scopes.total() + wiring.distinct.total() + space.clauses.size()
    }

    /// For a space at its fixpoint on level 0.
    pub(crate) fn new(statement: &Statement, space: &Space) -> Result<Self, Stopped> {
        let (store, wiring) = (&space.store, &space.wiring);
        let (order, keys) = narrow_order(statement, space)?;
        let mut positions = vec![None; store.len()];
        order.iter().zip(0_u32..).for_each(|(id, at)| positions[id.index()] = Some(at));
        let span = |rule, mut scope: Vec<VarId>| {
            scope.retain(|id| positions[id.index()].is_some());
            let places = scope.iter().filter_map(|id| positions[id.index()]);
            let (first, last) = (places.clone().min()?, places.max()?);
            (first < last).then_some((Extent { first, last, rule }, scope))
        };
        // At a fixpoint the domains say all that is left of a disequality, of a clause of two facts,
        // and of a propagator that is implied.
        let propagators = (0..wiring.about.len())
            .filter(|&at| !wiring.about[at].implied && !space.is_entailed(at))
            .filter_map(|at| span(Spanning::Propagator(at as u32), wiring.scopes[at].to_vec()));
        let clauses = space.clauses.ids().filter(|&at| space.clause(at).len() > 2);
        let clauses = clauses.filter_map(|at| {
            span(Spanning::Clause(at), space.clause(at).map(|fact| fact.id).collect())
        });
        let mut spans: Vec<_> = propagators.chain(clauses).collect();
        spans.arrange_by_key(|(span, _)| span.last);
        let mut scopes = Lists::new();
        spans.iter().for_each(|(_, scope)| scopes.push(scope.iter().copied()));
        Ok(Self {
            vars: order.into_iter().map(|id| (id, *store.domain(id))).collect(),
            spans: spans.into_iter().map(|(span, _)| span).collect(),
            scopes,
            renaming: Renaming::default(),
            keys,
        })
    }

    /// A guess at its keys, if they are so few that a cache should hold them all.
    pub(crate) fn few_keys(&self) -> Option<f64> {
        (self.keys < MOST_KEYS).then_some(self.keys)
    }

    /// Whether a space has an order with [few keys](Self::few_keys).
    pub(crate) fn is_narrow(statement: &Statement, space: &Space) -> Result<bool, Stopped> {
        Ok(narrow_order(statement, space)?.1 < MOST_KEYS)
    }

    /// From now on, gives one key to nodes that differ by a renaming of interchangeable values.
    ///
    /// A rule's own remainder cannot be renamed, so the key has the values of its fixed variables. That
    /// is too much for a wide rule. And nothing says what a renaming does to a rule's own variables.
    pub(crate) fn find_renaming(
        &mut self,
        statement: &Statement,
        space: &Space,
    ) -> Result<(), Stopped> {
        let (store, wiring) = (&space.store, &space.wiring);
        let mut may_rename = vec![true; store.len()];
        let mut bar = |scope: &[VarId]| scope.iter().for_each(|id| may_rename[id.index()] = false);
        self.scopes.iter().filter(|scope| scope.len() > WIDEST_RENAMED).for_each(&mut bar);
        let is_hidden =
            |id: &VarId| id.index() >= statement.domains.len() && !store.domain(*id).is_fixed();
        let clauses = space.clauses.ids().map(|at| space.clause(at).map(|fact| fact.id).collect());
        let distinct = wiring.distinct.iter().map(|group| group.iter().map(|var| var.id).collect());
        let scopes = wiring.scopes.iter().map(<[_]>::to_vec).chain(clauses).chain(distinct);
        scopes.filter(|scope| scope.iter().any(is_hidden)).for_each(|scope| bar(&scope));
        let steps = RENAMING_STEPS * (Self::size(space) as u64 + 256);
        let mut allowance = Allowance::new(steps, space.stop.clone());
        let found = Renaming::find(statement, store, &may_rename, &mut allowance);
        self.renaming = allowance.unless_stopped(found)?.unwrap_or_default();
        for (span, scope) in self.spans.iter_mut().zip(self.scopes.iter()) {
            if scope.iter().any(|&id| self.renaming.renames(id)) {
                span.rule = Spanning::Renamed;
            }
        }
        Ok(())
    }

    /// The position of the first open variable, given that none is before `known`.
    #[inline]
    pub(crate) fn first_open(&self, store: &Store, known: usize) -> usize {
        known + self.vars[known..].iter().take_while(|(id, _)| store.domain(*id).is_fixed()).count()
    }

    /// That the first open variable that tells solutions apart takes its least value.
    #[inline]
    pub(crate) fn decision(&self, tree: &Tree, first_open: usize) -> Option<Fact> {
        self.vars[first_open..].iter().find_map(|&(id, _)| {
            let domain = tree.space.store.domain(id);
            (!domain.is_fixed() && tree.chooser.is_essential(id))
                .then(|| Fact::raw(id, Relation::AtMost, domain.min))
        })
    }

    /// Writes the key of a node at its fixpoint.
    pub(crate) fn write_key(&self, space: &Space, first_open: usize, key: &mut Remainder) {
        let store = &space.store;
        let rest = &self.vars[first_open..];
        let mixed = rest.iter().rposition(|(id, root)| !is_same(store.domain(*id), root));
        let mixed = &rest[..mixed.map_or(0, |last| last + 1)];
        key.clear();
        key.put_number(first_open as u128);
        key.put_number(mixed.len() as u128);
        let mut cells = self.renaming.cells();
        for (id, root) in mixed {
            let domain = store.domain(*id);
            if domain.is_fixed() {
                key.put(0, 1);
            } else if is_same(domain, root) {
                key.put(0b01, 2);
            } else {
                key.put(0b11, 2);
                match self.renaming.renames(*id) {
                    true => self.renaming.write(store, *id, &mut cells, key),
                    false => write_domain(store, *id, root, key),
                }
            }
        }

        let (start, end) = (first_open as u32, (first_open + mixed.len()) as u32);
        let ended = self.spans.partition_point(|span| span.last < start);
        for (span, at) in
            self.spans[ended..].iter().zip(ended..).filter(|(span, _)| span.first < end)
        {
            let scope = &self.scopes[at];
            let is_fixed = |id: &VarId| store.domain(*id).is_fixed();
            let has_fixed = span.first < start || scope.iter().any(is_fixed);
            if has_fixed && (span.last >= end || !scope.iter().all(is_fixed)) {
                self.write_rule(space, span.rule, scope, &mut cells, key);
            }
        }
    }

    #[inline]
    fn write_rule(
        &self,
        space: &Space,
        rule: Spanning,
        scope: &[VarId],
        cells: &mut Cells,
        key: &mut Remainder,
    ) {
        let is_own = match rule {
            Spanning::Clause(at) => return key.put(space.satisfies(at).into(), 1),
            Spanning::Propagator(at) => space.write_remainder(at as usize, key),
            Spanning::Renamed => false,
        };
        let store = &space.store;
        for &id in scope.iter().take_while(|_| !is_own).filter(|&&id| store.domain(id).is_fixed()) {
            match self.renaming.renames(id) {
                true => self.renaming.write(store, id, cells, key),
                false => key.push(store.domain(id).min),
            }
        }
        key.end_rule(is_own);
    }
}

/// Whether a domain has all the values of one that it has shrunk from.
#[inline]
fn is_same(domain: &Domain, root: &Domain) -> bool {
    domain.word == root.word && domain.min == root.min && domain.max == root.max
}

#[inline]
fn write_domain(store: &Store, id: VarId, root: &Domain, key: &mut Remainder) {
    let domain = store.domain(id);
    if root.is_small() {
        return key.put(domain.word, root.word.ilog2() + 1);
    }
    for (low, high) in store.runs(id) {
        key.push(low.abs_diff(root.min));
        key.put_number(high.abs_diff(low).into());
    }
    key.put(0, 1);
}
