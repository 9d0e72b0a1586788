//! A task that is done in one of several ways, and one that spans its parts. Both are posted as
//! clauses, sums and extrema, which explain themselves.

use super::interval::is_present;
use super::toolkit::{or_else, post_at_most_one, post_sum};
use super::{Arguments, Comparison, ExtremumRule, Family};
use crate::fact::Fact;
use crate::propagation::Builder;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::IntVar;

/// Up to this many options bound the task's length by clauses, whose size is the square of it.
const MOST_RANKED: usize = 128;

/// If the task is present then so is exactly one option, with the same start and length. If it is
/// absent, they all are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AlternativeRule {
    /// It and each option are `[start, length, presence]`.
    pub(crate) task: [IntVar; 3],
    pub(crate) options: Vec<[IntVar; 3]>,
}

impl Family for AlternativeRule {
    fn kind(&self) -> &'static str {
        "alternative"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.task).vars(self.options.as_flattened());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.task.iter_mut().chain(self.options.iter_mut().flatten()).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let ([start, length, presence], options) = (self.task, &self.options);
        let chosen: Vec<_> = options.iter().map(|option| is_present(option[2])).collect();
        let present = is_present(presence);
        post_any(builder, present, &chosen);
        post_at_most_one(builder, &chosen);
        for (option, &chosen) in options.iter().zip(&chosen) {
            post_sum(builder, &(start - option[0]), Comparison::Equal, chosen);
            post_sum(builder, &(length - option[1]), Comparison::AtMost, chosen);
            post_sum(builder, &(option[1] - length), Comparison::AtMost, chosen);
        }
        if builder.entails(present) {
            let lengths = Ranges::new(options.iter().map(|option| builder.bounds(option[1])));
            builder.narrow(|context| context.keep_ranges(length, &lengths));
        }
        if options.len() <= MOST_RANKED {
            self.post_least_length(builder, 1);
            self.post_least_length(builder, -1);
        }
    }
}

impl AlternativeRule {
    /// The task's length, times `sign`, is at least the least among the options that are left.
    fn post_least_length(&self, builder: &mut Builder, sign: i64) {
        let ranked = |option: &[IntVar; 3]| (builder.min(option[1] * sign), is_present(option[2]));
        let mut options: Vec<_> = self.options.iter().map(ranked).collect();
        options.arrange_by_key(|option| option.0);
        let mut excuses = vec![!is_present(self.task[2])];
        for equals in options.chunk_by(|a, b| a.0 == b.0) {
            let bound = Fact::at_least(self.task[1] * sign, equals[0].0);
            builder.clause(excuses.iter().copied().chain([bound]));
            excuses.extend(equals.iter().map(|option| option.1));
        }
    }
}

/// `whole` is true exactly if some part is.
fn post_any(builder: &mut Builder, whole: Fact, parts: &[Fact]) {
    builder.clause(parts.iter().copied().chain([!whole]));
    parts.iter().for_each(|&part| builder.clause([!part, whole]));
}

/// The whole is present if any part is, and then lasts from the first start among the present parts
/// to their last end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpanRule {
    /// It and each part are `[start, end, presence]`.
    pub(crate) whole: [IntVar; 3],
    pub(crate) parts: Vec<[IntVar; 3]>,
}

impl Family for SpanRule {
    fn kind(&self) -> &'static str {
        "span"
    }

    fn describe(&self, arguments: &mut Arguments) {
        arguments.vars(&self.whole).vars(self.parts.as_flattened());
    }

    fn for_each_view_mut(&mut self, visit: &mut dyn FnMut(&mut IntVar)) {
        self.whole.iter_mut().chain(self.parts.iter_mut().flatten()).for_each(visit);
    }

    fn post(&self, builder: &mut Builder) {
        let present: Vec<_> = self.parts.iter().map(|part| is_present(part[2])).collect();
        post_any(builder, is_present(self.whole[2]), &present);
        if self.parts.is_empty() {
            return;
        }
        // The first start is the last one when time runs backwards.
        for (side, sign) in [(0, -1), (1, 1)] {
            let tasks = || self.parts.iter().chain([&self.whole]);
            let dawn = tasks().map(|task| builder.min(task[side] * sign)).min().unwrap_or(0);
            let mut time =
                |task: &[IntVar; 3]| or_else(builder, task[side] * sign, is_present(task[2]), dawn);
            let (result, vars) = (time(&self.whole), self.parts.iter().map(time).collect());
            ExtremumRule { vars, result, is_maximum: true }.post(builder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::constraints::Constraint;
    use crate::constraints::interval::tests::presences;
    use crate::testing::{Assignment, Case, Claim, Rule, check};

    /// A task and up to three others, each with two times and a presence.
    fn tasks(case: &mut Case) -> Vec<[IntVar; 3]> {
        let count = 1 + case.length(3);
        let mut present = presences(case, 1);
        present.extend(case.bools(count - 1));
        let times = match case.length(2) {
            0 | 1 => case.ints(2 * count),
            _ => case.ints_near(2 * count, 0..=2),
        };
        (0..count).map(|at| [times[2 * at], times[2 * at + 1], present[at].into()]).collect()
    }

    fn present_times(at: &Assignment, tasks: &[[IntVar; 3]]) -> Vec<(i64, i64)> {
        let present = tasks.iter().filter(|task| at.int(task[2]) == 1);
        present.map(|task| (at.int(task[0]), at.int(task[1]))).collect()
    }

    #[test]
    fn alternative_agrees_with_brute_force() {
        check(|case| {
            let tasks = tasks(case);
            let rule = AlternativeRule { task: tasks[0], options: tasks[1..].to_vec() };
            Rule::new(Constraint::from_rule(rule), Claim::Checking, move |at| {
                present_times(at, &tasks[..1]) == present_times(at, &tasks[1..])
            })
        });
    }

    #[test]
    fn span_agrees_with_brute_force() {
        check(|case| {
            let tasks = tasks(case);
            let rule = SpanRule { whole: tasks[0], parts: tasks[1..].to_vec() };
            Rule::new(Constraint::from_rule(rule), Claim::Checking, move |at| {
                let parts = present_times(at, &tasks[1..]).into_iter();
                let hull = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
                present_times(at, &tasks[..1]).first() == hull.as_ref()
            })
        });
    }
}
