//! The variables' domains, and which variables are only views of others.
//!
//! This is union-find with an affine map on each edge. Only a root has a domain, and it is the
//! intersection of what all its views allow. No view's scale, offset or product passes 64 bits.

use crate::flatzinc::program::{Value, VariableId};
use crate::flatzinc::set::{LIMIT, Set};

/// `scale * variable + offset`. With a scale of 0 it is a constant, and names no variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct View {
    pub variable: VariableId,
    pub scale: i64,
    pub offset: i64,
}

impl View {
    pub const TRUE: Self = Self::constant(1);
    pub const FALSE: Self = Self::constant(0);

    pub const fn constant(value: i64) -> Self {
        Self { variable: 0, scale: 0, offset: value }
    }

    pub fn of(variable: VariableId) -> Self {
        Self { variable, scale: 1, offset: 0 }
    }

    /// The view of an integer or a Boolean.
    pub fn of_value(value: Value) -> Option<Self> {
        match value {
            Value::Bool(constant) => Some(Self::constant(constant.into())),
            Value::Int(constant) => Some(Self::constant(constant)),
            Value::BoolVariable(id) | Value::IntVariable(id) | Value::FloatVariable(id) => {
                Some(Self::of(id))
            }
            _ => None,
        }
    }

    pub fn value(self) -> Option<i64> {
        (self.scale == 0).then_some(self.offset)
    }

    /// The variable, unless this is a constant.
    pub fn variable(self) -> Option<VariableId> {
        (self.scale != 0).then_some(self.variable)
    }

    /// The negation of a Boolean.
    pub fn not(self) -> Self {
        Self { scale: -self.scale, offset: 1 - self.offset, ..self }
    }

    pub fn at(self, value: i64) -> i64 {
        self.scale * value + self.offset
    }

    /// This view, with `inner` in its variable's place.
    fn over(self, inner: Self) -> Self {
        Self { scale: self.scale * inner.scale, offset: self.at(inner.offset), ..inner }
    }
}

#[derive(Debug)]
enum Node {
    /// With the largest scale and offset, in magnitude, of any view of it.
    Root {
        domain: Set,
        scale: u64,
        offset: u64,
    },
    View(View),
}

#[derive(Debug, Default)]
pub struct Variables {
    nodes: Vec<Node>,
    path: Vec<(VariableId, View)>,
    changes: usize,
    contradiction: bool,
}

impl Variables {
    pub fn new(domains: Vec<Set>) -> Self {
        let mut variables = Self { nodes: Vec::with_capacity(domains.len()), ..Self::default() };
        domains.into_iter().for_each(|domain| _ = variables.add(domain));
        variables
    }

    pub fn add(&mut self, mut domain: Set) -> VariableId {
        if domain.is_empty() {
            self.contradict();
            domain = Set::single(0);
        }
        self.nodes.push(Node::Root { domain, scale: 1, offset: 0 });
        self.nodes.len() as VariableId - 1
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How often a domain has shrunk or a variable has become a view.
    pub fn changes(&self) -> usize {
        self.changes
    }

    /// Notes that there is no solution. Domains are never emptied, so callers need not stop at once.
    pub fn contradict(&mut self) {
        self.contradiction = true;
    }

    pub fn is_contradicted(&self) -> bool {
        self.contradiction
    }

    /// `view` as a constant, or as a view of a root that has several values.
    pub fn resolve(&mut self, view: View) -> View {
        let Some(mut variable) = view.variable() else { return view };
        while let Node::View(parent) = self.nodes[variable as usize] {
            self.path.push((variable, parent));
            variable = parent.variable;
        }
        let mut of_root = View::of(variable);
        while let Some((child, edge)) = self.path.pop() {
            of_root = edge.over(of_root);
            self.nodes[child as usize] = Node::View(of_root);
        }
        let view = view.over(of_root);
        self.domain(variable).value().map_or(view, |value| View::constant(view.at(value)))
    }

    pub fn is_root(&self, variable: VariableId) -> bool {
        matches!(self.nodes[variable as usize], Node::Root { .. })
    }

    pub fn domain(&self, root: VariableId) -> &Set {
        match &self.nodes[root as usize] {
            Node::Root { domain, .. } => domain,
            Node::View(_) => unreachable!("only a root has a domain"),
        }
    }

    /// The least and the greatest value of `view`.
    pub fn bounds(&mut self, view: View) -> (i64, i64) {
        let view = self.resolve(view);
        let bounds = view.variable().and_then(|root| self.domain(root).bounds());
        let (low, high) = bounds.unwrap_or_default();
        (view.at(low).min(view.at(high)), view.at(low).max(view.at(high)))
    }

    pub fn can_be(&mut self, view: View, value: i64) -> bool {
        let view = self.resolve(view);
        let Some(root) = view.variable() else { return view.offset == value };
        let raw = Set::single(value).preimage(view.scale, view.offset).value();
        raw.is_some_and(|raw| self.domain(root).contains(raw))
    }

    /// Whether `variable` is a root whose values are 0 and 1.
    pub fn is_boolean(&self, variable: VariableId) -> bool {
        self.is_root(variable) && self.domain(variable).bounds() == Some((0, 1))
    }

    /// Whether a resolved view is a Boolean, its negation or one of their values.
    pub fn is_literal(&self, view: View) -> bool {
        match (view.scale, view.offset) {
            (0, 0 | 1) => true,
            (1, 0) | (-1, 1) => self.is_boolean(view.variable),
            _ => false,
        }
    }

    /// Keeps `view` within `allowed`.
    pub fn restrict(&mut self, view: View, allowed: &Set) {
        let view = self.resolve(view);
        if let Some(value) = view.value() {
            self.contradiction |= !allowed.contains(value);
        } else if let Node::Root { domain, .. } = &mut self.nodes[view.variable as usize] {
            let left = domain.intersection(&allowed.preimage(view.scale, view.offset));
            if left.is_empty() {
                self.contradiction = true;
            } else if left != *domain {
                *domain = left;
                self.changes += 1;
            }
        }
    }

    pub fn fix(&mut self, view: View, value: bool) {
        self.restrict(view, &Set::single(value));
    }

    /// Makes the root `child` into `view`, which is a view of another root. If that could overflow,
    /// it only narrows the other root's domain and returns false.
    pub fn define(&mut self, child: VariableId, view: View) -> bool {
        let Node::Root { domain, scale, offset } = &self.nodes[child as usize] else {
            return false;
        };
        let allowed = domain.preimage(view.scale, view.offset);
        let (scale, offset) = (u128::from(*scale), u128::from(*offset));
        self.restrict(View::of(view.variable), &allowed);
        let (low, high) = self.bounds(View::of(view.variable));
        let offset = scale * u128::from(view.offset.unsigned_abs()) + offset;
        let scale = scale * u128::from(view.scale.unsigned_abs());
        let product = scale.saturating_mul(low.abs().max(high.abs()).max(1) as u128);
        if self.contradiction || product.max(offset) > LIMIT as u128 {
            return false;
        }
        if let Node::Root { scale: most_scale, offset: most_offset, .. } =
            &mut self.nodes[view.variable as usize]
        {
            *most_scale = (scale as u64).max(*most_scale);
            *most_offset = (offset as u64).max(*most_offset);
        }
        self.nodes[child as usize] = Node::View(view);
        self.changes += 1;
        true
    }

    /// Makes the root `child` into `scale * x + offset` for a new `x`, unless that could overflow.
    pub fn define_by_new_root(&mut self, child: VariableId, scale: i64, offset: i64) {
        let variable = self.add(self.domain(child).preimage(scale, offset));
        if !self.define(child, View { variable, scale, offset }) {
            self.nodes.pop();
        }
    }
}
