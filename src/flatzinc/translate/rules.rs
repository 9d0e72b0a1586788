//! Creates the model's variables and posts the simplified rules.
//!
//! A hidden Boolean that stands for a fact such as `x = 3`, and is used only as a literal, mostly gets no
//! variable: the fact itself takes its place.

use csp::{
    BoolVar, Condition, Constraint, Fact, IntVar, Model, Sum, all_of, any_of, equals_domain,
    weighted_sum,
};

use crate::flatzinc::program::VariableId;
use crate::flatzinc::set::{LIMIT, Set};
use crate::flatzinc::simplify::{
    Guard, Linear, Problem, Relation, Rule, Test, Usage, Variables, View,
};

/// Each change to a variable is shown to every clause that watches a fact about it, so a fact that
/// is used more often than this is cheaper behind a Boolean.
const MOST_MENTIONS_OF_A_FACT: u32 = 8;

fn may_be_fact(usage: &Usage) -> bool {
    !usage.is_visible && !usage.is_number && usage.mentions <= MOST_MENTIONS_OF_A_FACT
}

/// What a root has become.
#[derive(Clone, Copy)]
enum Slot {
    Unused,
    Int(IntVar),
    Bool(BoolVar),
    Fact(Fact),
}

pub struct Poster {
    pub model: Model,
    /// How many have been posted.
    pub constraints: usize,
    pub variables: Variables,
    slots: Vec<Slot>,
}

impl Poster {
    pub fn post(Problem { variables, rules }: Problem, usage: &[Usage]) -> Self {
        let slots = vec![Slot::Unused; variables.len()];
        let mut poster = Self { model: Model::new(), constraints: 0, variables, slots };
        let (literals, numbers): (Vec<_>, Vec<_>) = (0..)
            .zip(usage)
            .filter(|(_, usage)| usage.is_needed())
            .partition(|(_, usage)| may_be_fact(usage));
        numbers.into_iter().for_each(|(root, _)| poster.create(root));
        let mut is_replaced = vec![false; rules.len()];
        for (root, usage) in literals {
            let definition = usage.definition.map(|position| position as usize);
            match definition
                .and_then(|position| Some((position, poster.meaning(&rules[position])?)))
            {
                Some((position, fact)) => {
                    poster.slots[root as usize] = Slot::Fact(fact);
                    is_replaced[position] = true;
                }
                None => poster.create(root),
            }
        }
        for (rule, _) in rules.into_iter().zip(is_replaced).filter(|(_, is_replaced)| !is_replaced)
        {
            let constraint = match rule {
                Rule::Guarded(guard, test) => poster.guarded(guard, &test),
                Rule::Call(call) => poster.global(&call),
            };
            poster.model.require(constraint);
            poster.constraints += 1;
        }
        poster
    }

    fn create(&mut self, root: VariableId) {
        self.slots[root as usize] = if self.variables.is_boolean(root) {
            Slot::Bool(self.model.bool())
        } else {
            Slot::Int(self.model.int_from_ranges(self.variables.domain(root).ranges()))
        };
    }

    /// The model's variables.
    pub fn created(&self) -> impl Iterator<Item = IntVar> {
        self.slots.iter().filter_map(|slot| match *slot {
            Slot::Int(var) => Some(var),
            Slot::Bool(var) => Some(var.into()),
            Slot::Unused | Slot::Fact(_) => None,
        })
    }

    /// The fact that a definition's Boolean stands for, if it is one.
    fn meaning(&mut self, definition: &Rule) -> Option<Fact> {
        let Rule::Guarded(guard, Test::Member(root, set)) = definition else { return None };
        self.membership(*root, set).map(|fact| if guard.literal.scale > 0 { fact } else { !fact })
    }

    /// That `root` is in `inside`, which is part of its domain, if one fact can say so.
    fn membership(&mut self, root: VariableId, inside: &Set) -> Option<Fact> {
        let outside = self.variables.domain(root).intersection(&inside.complement());
        let ((low, high), (other_low, other_high)) = (inside.bounds()?, outside.bounds()?);
        let var = self.int(View::of(root));
        // A bound comes first, because it wakes its watchers less often.
        match (inside.value(), outside.value()) {
            _ if high < other_low => Some(Fact::at_most(var, high)),
            _ if low > other_high => Some(Fact::at_least(var, low)),
            (Some(value), _) => Some(Fact::equal(var, value)),
            (_, Some(value)) => Some(Fact::not_equal(var, value)),
            _ => None,
        }
    }

    pub fn int(&mut self, view: View) -> IntVar {
        let view = self.variables.resolve(view);
        let var = match view.variable().map(|root| self.slots[root as usize]) {
            None => return view.offset.into(),
            Some(Slot::Int(var)) => var,
            Some(Slot::Bool(var)) => var.into(),
            Some(Slot::Unused | Slot::Fact(_)) => unreachable!("every number has a variable"),
        };
        var * view.scale + view.offset
    }

    pub fn ints(&mut self, views: &[View]) -> Vec<IntVar> {
        views.iter().map(|&view| self.int(view)).collect()
    }

    fn literal(&mut self, literal: View) -> Fact {
        match literal.variable().map(|root| self.slots[root as usize]) {
            Some(Slot::Fact(fact)) if literal.scale > 0 => fact,
            Some(Slot::Fact(fact)) => !fact,
            _ => Fact::at_least(self.int(literal), 1),
        }
    }

    fn guarded(&mut self, guard: Guard, test: &Test) -> Constraint {
        match test {
            Test::Linear(linear @ Linear { relation: Relation::Equal, wants_domain: true, .. })
                if guard.is_always() =>
            {
                let (sum, constant) = self.sides(linear);
                equals_domain(sum, constant)
            }
            _ if guard.is_always() => self.condition(test).into(),
            _ if guard.is_exact => self.literal(guard.literal).iff(self.condition(test)).into(),
            _ => self.literal(guard.literal).implies(self.condition(test)).into(),
        }
    }

    fn condition(&mut self, test: &Test) -> Condition {
        match test {
            Test::Linear(linear) => self.linear(linear),
            Test::Member(root, set) => match self.membership(*root, set) {
                Some(fact) => fact.into(),
                None => self.int(View::of(*root)).within_ranges(set.ranges()),
            },
            Test::Any(literals) => any_of(literals.iter().map(|&literal| self.literal(literal))),
            Test::All(literals) => all_of(literals.iter().map(|&literal| self.literal(literal))),
            Test::Odd(literals) => self.parity(literals),
        }
    }

    /// Halves the literals, so that the condition's depth is only logarithmic.
    fn parity(&mut self, literals: &[View]) -> Condition {
        match literals {
            [] => self.literal(View::FALSE).into(),
            [only] => self.literal(*only).into(),
            _ => {
                let (left, right) = literals.split_at(literals.len() / 2);
                self.parity(left) ^ self.parity(right)
            }
        }
    }

    fn linear(&mut self, linear: &Linear) -> Condition {
        let (sum, constant) = self.sides(linear);
        match linear.relation {
            Relation::Equal => sum.equals(constant),
            Relation::NotEqual => sum.differs_from(constant),
            Relation::AtMost => sum.at_most(constant),
        }
    }

    fn sides(&mut self, linear: &Linear) -> (Sum, i64) {
        // What does not fit 64 bits of the constant moves to the left, as a product of two that do.
        let limit = i128::from(LIMIT);
        let (quotient, remainder) =
            ((linear.constant / limit) as i64, (linear.constant % limit) as i64);
        let moved = (quotient != 0).then(|| (-LIMIT, IntVar::from(quotient)));
        let terms =
            linear.terms.iter().map(|&(variable, weight)| (weight, self.int(View::of(variable))));
        (weighted_sum(terms.chain(moved)), remainder)
    }
}
