//! The engine's facts, as statements about a trace's variables.

use csp::{Fact, Relation};
use serde::{Serialize, Serializer};

use super::values::Values;
use super::variables::Variable;

/// How a variable relates to a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Claim {
    pub variable: usize,
    #[serde(serialize_with = "as_sign")]
    pub relation: Relation,
    pub value: i64,
}

pub fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "=",
        Relation::NotEqual => "!=",
        Relation::AtMost => "<=",
        Relation::AtLeast => ">=",
    }
}

fn as_sign<S: Serializer>(relation: &Relation, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(sign(*relation))
}

impl Claim {
    /// A fact about the variable at a position, in its plainest form among the values that are
    /// `possible`. The engine prefers bounds, but "at most column 0" is a queen in column 0.
    pub fn new(fact: Fact, position: usize, variable: &Variable, possible: &Values) -> Self {
        let claim = |relation, value| Self { variable: position, relation, value };
        let (relation, value) = through_view(fact, variable);
        let (kept, lost) = claim(relation, value).split(possible);
        match (kept.only(), lost.only()) {
            (Some(kept), _) => claim(Relation::Equal, kept),
            (_, Some(lost)) => claim(Relation::NotEqual, lost),
            _ => claim(relation, value),
        }
    }

    /// The values that it allows, and those that it does not.
    fn split(self, values: &Values) -> (Values, Values) {
        let (from, to) = match self.relation {
            Relation::Equal | Relation::NotEqual => (self.value, self.value),
            Relation::AtMost => (i64::MIN, self.value),
            Relation::AtLeast => (self.value, i64::MAX),
        };
        let (inside, outside) = values.split(from, to);
        if self.relation == Relation::NotEqual { (outside, inside) } else { (inside, outside) }
    }

    /// Those of the values at which a board marks it: the one that is taken, or those that are gone.
    pub fn marks(self, values: &Values) -> Values {
        let (kept, lost) = self.split(values);
        if self.relation == Relation::Equal { kept } else { lost }
    }
}

/// A view is linear, so its two ends say what it makes of any value of its variable.
fn through_view(fact: Fact, variable: &Variable) -> (Relation, i64) {
    let (low, high) = variable.values.ends().unwrap_or_default();
    let [start, end] = [low, high].map(|at| i128::from(Fact::equal(variable.view, at).value()));
    let scale = (i128::from(high) - i128::from(low)).checked_div(end - start).unwrap_or(1);
    let value = i128::from(low) + (i128::from(fact.value()) - start).saturating_mul(scale);
    let relation = match fact.relation() {
        Relation::AtMost if scale < 0 => Relation::AtLeast,
        Relation::AtLeast if scale < 0 => Relation::AtMost,
        relation => relation,
    };
    (relation, value.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}
