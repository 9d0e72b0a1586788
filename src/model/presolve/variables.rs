//! The variables' domains, and which variables are only views of others.
//!
//! This is union-find with an affine map on each edge. Only a root has a domain, and it is the
//! intersection of what all its views allow. No view's scale, offset or product passes 64 bits.
//! The views and facts that it returns belong to no model, so that equal ones compare equal.

use crate::fact::{Fact, Relation};
use crate::propagation::RuleId;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

#[derive(Debug)]
enum Node {
    /// With the largest scale and offset, in magnitude, of any view of it.
    Root { domain: Ranges, scale: u64, offset: u64 },
    /// With the rule that made it one.
    View(IntVar, RuleId),
}

#[derive(Debug, Default)]
pub(crate) struct Variables {
    nodes: Vec<Node>,
    /// Scratch: the variables between a view and its root.
    path: Vec<VarId>,
    changes: usize,
    contradiction: bool,
    /// The rule that is being simplified, which is credited with any view that is made.
    pub(super) cause: RuleId,
    pub(super) may_add_roots: bool,
}

/// `outer`, with `inner` in its variable's place.
fn compose(outer: IntVar, inner: IntVar) -> IntVar {
    IntVar { scale: outer.scale * inner.scale, offset: outer.apply(inner.offset), ..inner }
}

impl Variables {
    /// The domains are those of the variables from 1 on.
    pub(super) fn new(domains: impl ExactSizeIterator<Item = Ranges>) -> Self {
        let nodes = Vec::with_capacity(domains.len() + 1);
        let mut variables = Self { nodes, ..Self::default() };
        variables.add(Ranges::single(0));
        domains.for_each(|domain| _ = variables.add(domain));
        variables
    }

    pub(super) fn add(&mut self, mut domain: Ranges) -> VarId {
        if domain.is_empty() {
            self.contradict();
            domain = Ranges::single(0);
        }
        self.nodes.push(Node::Root { domain, scale: 1, offset: 0 });
        VarId(self.nodes.len() as u32 - 1)
    }

    /// Notes that a rule has this view of a root, which must go on fitting whatever the root becomes.
    pub(super) fn note_view(&mut self, view: IntVar) {
        if let Node::Root { scale, offset, .. } = &mut self.nodes[view.id.index()] {
            *scale = view.scale.unsigned_abs().max(*scale);
            *offset = view.offset.unsigned_abs().max(*offset);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// All of them but the one of which constants are views.
    pub(super) fn ids(&self) -> impl Iterator<Item = VarId> + Clone + use<> {
        (1..self.nodes.len() as u32).map(VarId)
    }

    /// How often a domain has shrunk or a variable has become a view.
    pub(super) fn changes(&self) -> usize {
        self.changes
    }

    /// Notes that there is no solution. Domains are never emptied, so callers need not stop at once.
    pub(super) fn contradict(&mut self) {
        self.contradiction = true;
    }

    pub(super) fn is_contradicted(&self) -> bool {
        self.contradiction
    }

    /// `view` as a constant, or as a view of a root that has several values.
    pub(crate) fn resolve(&mut self, view: IntVar) -> IntVar {
        let mut id = view.id;
        if id == VarId::ZERO {
            return view.offset.into();
        }
        while let Node::View(parent, _) = self.nodes[id.index()] {
            self.path.push(id);
            id = parent.id;
        }
        let mut of_root = IntVar::from(id);
        while let Some(child) = self.path.pop() {
            if let Node::View(edge, _) = &mut self.nodes[child.index()] {
                of_root = compose(*edge, of_root);
                *edge = of_root;
            }
        }
        let view = compose(view, of_root);
        self.domain(id).value().map_or(view, |value| view.apply(value).into())
    }

    /// The root beneath a variable, unless it has only one value.
    pub(super) fn root(&mut self, id: VarId) -> Option<VarId> {
        Some(self.resolve(id.into()).id).filter(|&root| root != VarId::ZERO)
    }

    /// The fact as [`Fact::TRUE`], [`Fact::FALSE`] or an undecided fact about a root. One about a
    /// Boolean is `b >= 1` or `b <= 0`.
    pub(super) fn literal(&mut self, fact: Fact) -> Fact {
        let fact = match self.is_root(fact.id) {
            true => Fact::raw(fact.id, fact.relation, fact.value),
            false => fact.about(self.resolve(fact.id.into())),
        };
        let domain = self.domain(fact.id);
        let (low, high) = domain.bounds().unwrap_or_default();
        let (first, last) = (fact.admits(low), fact.admits(high));
        match fact.relation {
            _ if (low, high) == (0, 1) && first != last => match last {
                true => Fact::raw(fact.id, Relation::AtLeast, 1),
                false => Fact::raw(fact.id, Relation::AtMost, 0),
            },
            Relation::Equal | Relation::NotEqual if low < high && domain.contains(fact.value) => {
                fact
            }
            Relation::AtMost | Relation::AtLeast if first != last => fact,
            _ if first => Fact::TRUE,
            _ => Fact::FALSE,
        }
    }

    pub(super) fn is_root(&self, id: VarId) -> bool {
        matches!(self.nodes[id.index()], Node::Root { .. })
    }

    /// The rule that made a variable a view, if it is one.
    pub(super) fn cause_of(&self, id: VarId) -> Option<RuleId> {
        if let Node::View(_, cause) = self.nodes[id.index()] { Some(cause) } else { None }
    }

    pub(super) fn domain(&self, root: VarId) -> &Ranges {
        match &self.nodes[root.index()] {
            Node::Root { domain, .. } => domain,
            Node::View(..) => unreachable!("only a root has a domain"),
        }
    }

    /// The least and the greatest value of `view`.
    pub(crate) fn bounds(&mut self, view: IntVar) -> (i64, i64) {
        let view = self.resolve(view);
        let (low, high) = self.domain(view.id).bounds().unwrap_or_default();
        let (low, high) = (view.apply(low), view.apply(high));
        (low.min(high), low.max(high))
    }

    pub(super) fn can_be(&mut self, view: IntVar, value: i64) -> bool {
        let view = self.resolve(view);
        view.invert(value.into()).is_some_and(|raw| self.domain(view.id).contains(raw))
    }

    /// Whether the variable is a root whose values are 0 and 1.
    pub(super) fn is_boolean(&self, id: VarId) -> bool {
        self.is_root(id) && self.domain(id).bounds() == Some((0, 1))
    }

    /// Whether a resolved view is a Boolean, its negation or one of their values.
    pub(super) fn is_truth_value(&self, view: IntVar) -> bool {
        match (view.id, view.scale, view.offset) {
            (VarId::ZERO, _, offset) => offset == 0 || offset == 1,
            (id, 1, 0) | (id, -1, 1) => self.is_boolean(id),
            _ => false,
        }
    }

    /// That `root` is in `inside`, which is part of its domain, if one fact can say so.
    pub(super) fn membership(&self, root: VarId, inside: &Ranges) -> Option<Fact> {
        let outside = self.domain(root).intersection(&inside.complement());
        let ((low, high), (other_low, other_high)) = (inside.bounds()?, outside.bounds()?);
        // A bound comes first, because it wakes its watchers less often.
        match (inside.value(), outside.value()) {
            _ if high < other_low => Some(Fact::at_most(root, high)),
            _ if low > other_high => Some(Fact::at_least(root, low)),
            (Some(value), _) => Some(Fact::equal(root, value)),
            (_, Some(value)) => Some(Fact::not_equal(root, value)),
            _ => None,
        }
    }

    /// Keeps a variable within `allowed`.
    pub(super) fn restrict(&mut self, id: VarId, allowed: &Ranges) {
        let view = self.resolve(id.into());
        if let Node::Root { domain, .. } = &mut self.nodes[view.id.index()] {
            let left = domain.intersection(&allowed.preimage(view.scale, view.offset));
            if left.is_empty() {
                self.contradiction = true;
            } else if left != *domain {
                *domain = left;
                self.changes += 1;
            }
        }
    }

    pub(super) fn enforce(&mut self, Fact { id, relation, value, .. }: Fact) {
        let allowed = match relation {
            Relation::Equal => Ranges::single(value),
            Relation::NotEqual => Ranges::single(value).complement(),
            Relation::AtMost => Ranges::between(i64::MIN, value),
            Relation::AtLeast => Ranges::between(value, i64::MAX),
        };
        self.restrict(id, &allowed);
    }

    /// Makes the root `child` into `view`, which is a view of another root. If that could overflow,
    /// it only narrows the other root's domain and returns false.
    pub(super) fn define(&mut self, child: VarId, view: IntVar) -> bool {
        let Node::Root { domain, scale, offset } = &self.nodes[child.index()] else {
            return false;
        };
        let allowed = domain.preimage(view.scale, view.offset);
        let (scale, offset) = (u128::from(*scale), u128::from(*offset));
        self.restrict(view.id, &allowed);
        let (low, high) = self.bounds(view.id.into());
        let offset = scale * u128::from(view.offset.unsigned_abs()) + offset;
        let scale = scale * u128::from(view.scale.unsigned_abs());
        let product = scale.saturating_mul(low.abs().max(high.abs()).max(1) as u128);
        if self.contradiction || product.max(offset) > i64::MAX as u128 {
            return false;
        }
        self.note_view(IntVar { scale: scale as i64, offset: offset as i64, ..view });
        self.nodes[child.index()] = Node::View(view, self.cause);
        self.changes += 1;
        true
    }

    /// Makes the root `child` into `scale * x + offset` for a new `x`, unless that could overflow.
    pub(super) fn define_by_new_root(&mut self, child: VarId, scale: i64, offset: i64) {
        if self.may_add_roots {
            let root = self.add(self.domain(child).preimage(scale, offset));
            if !self.define(child, IntVar { scale, offset, ..root.into() }) {
                self.nodes.pop();
            }
        }
    }
}
