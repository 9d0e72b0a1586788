//! What brute force knows: the solutions, and whether domains are as tight as was claimed.

use std::fmt;

use super::{Case, Claim, Rule};
use crate::fact::Fact;
use crate::var::{BoolVar, IntVar};

/// A value for each variable of a [`Case`].
#[derive(Clone, PartialEq, Eq)]
pub struct Assignment(pub(super) Vec<i64>);

impl Assignment {
    /// The value of a variable or a view.
    pub fn int(&self, var: impl Into<IntVar>) -> i64 {
        let var = var.into();
        var.apply(self.0[var.id.index()])
    }

    /// The same, in a type in which sums and products do not overflow.
    pub fn wide(&self, var: impl Into<IntVar>) -> i128 {
        let var = var.into();
        var.apply_wide(self.0[var.id.index()])
    }

    /// The values of several variables.
    pub fn ints(&self, vars: &[IntVar]) -> Vec<i64> {
        vars.iter().map(|&var| self.int(var)).collect()
    }

    /// The value of a Boolean.
    pub fn bool(&self, var: BoolVar) -> bool {
        self.int(var) == 1
    }

    pub(super) fn admits(&self, fact: Fact) -> bool {
        fact.admits(self.0[fact.id.index()])
    }
}

impl fmt::Debug for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values = self.0.iter().enumerate().skip(1);
        let values: Vec<_> = values.map(|(id, value)| format!("x{id} = {value}")).collect();
        write!(f, "{{{}}}", values.join(", "))
    }
}

/// The values of each variable of a case, in increasing order, from variable zero up.
pub(super) type Domains = Vec<Vec<i64>>;

/// Every assignment from the domains.
pub(super) fn assignments(domains: &Domains) -> impl Iterator<Item = Assignment> {
    (0..domains.iter().map(Vec::len).product()).map(|rank| assignment(domains, rank))
}

/// The one that has so many before it.
pub(super) fn assignment(domains: &Domains, mut rank: usize) -> Assignment {
    let digit = |domain: &Vec<i64>| {
        let value = domain[rank % domain.len()];
        rank /= domain.len();
        value
    };
    Assignment(domains.iter().map(digit).collect())
}

/// Every assignment from the domains that satisfies the rule.
pub(super) fn solutions(rule: &Rule, domains: &Domains) -> Vec<Assignment> {
    assignments(domains).filter(&rule.meaning).collect()
}

/// Checks the rule's claim of domains that hold exactly the given solutions.
pub(super) fn check_claim(
    case: &Case,
    rule: &Rule,
    domains: &Domains,
    solutions: &[&Assignment],
) -> Result<(), String> {
    let open = domains.iter().filter(|domain| domain.len() > 1).count();
    let unsupported = match rule.claim {
        _ if case.repeats || case.is_padded() => None,
        Claim::Domain => first_unsupported(domains, solutions),
        Claim::Value if open == 1 => first_unsupported(domains, solutions),
        // A scaled view has integers between its bounds that no value of its variable gives.
        Claim::Bounds if !case.scales => unsupported_bound(rule, domains, solutions),
        _ => None,
    };
    unsupported.map_or(Ok(()), |(id, value)| {
        Err(format!("{:?} consistency is not reached: x{id} = {value} is left", rule.claim))
    })
}

/// A variable and a value of it that is in none of the solutions.
fn first_unsupported(domains: &Domains, solutions: &[&Assignment]) -> Option<(usize, i64)> {
    let numbered = domains.iter().enumerate().skip(1);
    let mut values = numbered.flat_map(|(id, domain)| domain.iter().map(move |&value| (id, value)));
    values.find(|&(id, value)| solutions.iter().all(|solution| solution.0[id] != value))
}

fn unsupported_bound(
    rule: &Rule,
    domains: &Domains,
    known: &[&Assignment],
) -> Option<(usize, i64)> {
    const LARGEST_BOX: f64 = 5000.0;
    let bounds: Domains = domains.iter().map(|all| vec![all[0], all[all.len() - 1]]).collect();
    first_unsupported(&bounds, known)?;
    let volume: f64 = bounds.iter().map(|ends| ends[1].abs_diff(ends[0]) as f64 + 1.0).product();
    if volume > LARGEST_BOX {
        return None;
    }
    let relaxed =
        solutions(rule, &bounds.iter().map(|ends| (ends[0]..=ends[1]).collect()).collect());
    first_unsupported(&bounds, &relaxed.iter().collect::<Vec<_>>())
}
