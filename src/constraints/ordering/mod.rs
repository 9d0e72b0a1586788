//! Orders on arrays and on values, which are mostly used to break symmetries.

mod chains;
mod lexicographic;
mod precedence;

use super::{Arguments, Family};
use crate::propagation::Builder;
use crate::var::IntVar;
use lexicographic::Lexicographic;
use precedence::post_precedence;

/// `xs` comes before `ys` in dictionary order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LexRule {
    pub(crate) xs: Vec<IntVar>,
    pub(crate) ys: Vec<IntVar>,
    pub(crate) or_equal: bool,
}

impl Family for LexRule {
    fn kind(&self) -> &'static str {
        if self.or_equal { "lex_less_equal" } else { "lex_less" }
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.xs).vars(&self.ys);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.xs.iter_mut().chain(&mut self.ys).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let Self { xs, ys, or_equal } = self;
        // Whether the arrays must differ somewhere in the length that they share.
        let strict = xs.len() >= ys.len() + usize::from(*or_equal);
        if builder.learns() {
            return chains::post_lex_chain(builder, xs, ys, strict);
        }
        let pairs = xs.iter().copied().zip(ys.iter().copied());
        builder.propagator(Lexicographic::new(pairs, strict));
    }
}

/// Each value may be taken only after an earlier variable has taken the value before it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PrecedenceRule {
    pub(crate) values: Vec<i64>,
    pub(crate) vars: Vec<IntVar>,
}

impl Family for PrecedenceRule {
    fn kind(&self) -> &'static str {
        "value_precedence"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.numbers(self.values.iter().copied()).vars(&self.vars);
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.vars.iter_mut().for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        post_precedence(builder, &self.values, &self.vars);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Claim, Rule, check, check_seeds};
    use crate::{lex_less, lex_less_equal, value_precedence};

    #[test]
    fn dictionary_order() {
        check_seeds(0..600, |case| {
            let (length, strict) = (case.length(8), case.number_in(0..=1) == 1);
            let mut xs = case.ints(length);
            let ys = xs.split_off((length / 2 + case.length(3) % 2).min(length));
            let constraint = if strict { lex_less(&xs, &ys) } else { lex_less_equal(&xs, &ys) };
            Rule::new(constraint, Claim::Domain, move |at| {
                if strict { at.ints(&xs) < at.ints(&ys) } else { at.ints(&xs) <= at.ints(&ys) }
            })
        });
    }

    fn precedence(values: Vec<i64>, vars: Vec<IntVar>) -> Rule {
        Rule::new(value_precedence(values.clone(), &vars), Claim::Domain, move |at| {
            let taken = at.ints(&vars);
            values.windows(2).all(|pair| {
                (0..taken.len()).all(|i| taken[i] != pair[1] || taken[..i].contains(&pair[0]))
            })
        })
    }

    #[test]
    fn precedence_of_any_values() {
        check_seeds(0..500, |case| {
            let (length, chained) = (case.length(5), case.length(4));
            precedence((0..chained).map(|_| case.number()).collect(), case.ints(length))
        });
    }

    #[test]
    fn precedence_of_consecutive_values() {
        check(|case| precedence((0..=case.number_in(0..=3)).collect(), case.ints_near(6, 0..=3)));
    }
}
