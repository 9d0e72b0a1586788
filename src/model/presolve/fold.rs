//! Folds a hidden Boolean that only names a test into the one place where it is used.
//!
//! A disjunction is spliced into its clause. The last other literal of a clause becomes the test's
//! guard, which half-reifies it with no variable left undetermined. A sum of tests for one value
//! becomes a count.

use super::guarded::is_positive;
use super::problem::{Entry, Problem};
use super::usage::Usage;
use super::variables::Variables;
use crate::constraints::{CountRule, GuardedRule, Row, Rule, Test};
use crate::fact::Fact;
use crate::propagation::RuleId;
use crate::sorting::Arrange;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// Below this many tests a sum is as quick as a count.
const SHORTEST_COUNT: usize = 3;

pub(super) fn fold(
    problem: &mut Problem,
    visible: &[IntVar],
    folds_clauses: bool,
    makes_counts: bool,
) {
    let usage = Usage::of(problem, visible);
    let Problem { variables, entries, .. } = problem;
    let mut folding = Folding { variables, entries, usage };
    if folds_clauses {
        folding.drop_unused_definitions();
    }
    for position in 0..folding.entries.len() {
        let entry = &mut folding.entries[position];
        let origin = entry.origin;
        folding.entries[position].rule = match entry.take() {
            Rule::Guarded(GuardedRule { guard: Fact::TRUE, test, .. }) => match test {
                Test::Any(literals) if folds_clauses => folding.clause(literals),
                Test::Linear(row) if makes_counts => folding.sum(row, origin),
                test => GuardedRule::always(test),
            }
            .into(),
            other => other,
        };
    }
}

struct Folding<'a> {
    variables: &'a mut Variables,
    /// They keep the positions that `usage` knows them by.
    entries: &'a mut Vec<Entry>,
    usage: Vec<Usage>,
}

/// A term of a sum that is `weight * (variable = value) + constant`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ValueTest {
    weight: i64,
    value: i64,
    variable: VarId,
    constant: i64,
    /// The term's own variable.
    boolean: VarId,
}

impl Folding<'_> {
    fn drop_unused_definitions(&mut self) {
        for entry in self.entries.iter_mut().rev() {
            let Some(GuardedRule { guard, test, .. }) = entry.guarded() else { continue };
            let usage = self.usage[guard.id.index()];
            // A hidden guard that nothing else mentions can be whatever the test needs.
            if !usage.is_visible && usage.mentions == 1 && self.variables.is_boolean(guard.id) {
                test.for_each_variable(|id| {
                    let mentions = &mut self.usage[id.index()].mentions;
                    *mentions = mentions.saturating_sub(1);
                });
                entry.take();
            }
        }
    }

    /// Where the definition of a go-between stands, its guard, and its test.
    fn definition(&self, id: VarId) -> Option<(usize, Fact, &Test)> {
        let usage = self.usage[id.index()];
        let position = usage.definition.filter(|_| usage.is_go_between())? as usize;
        self.entries[position].definition().map(|(guard, test)| (position, guard, test))
    }

    /// If `literal` only names a test that is `wanted`, removes its definition and returns that test.
    fn take_meaning(&mut self, literal: Fact, wanted: impl Fn(&Test) -> bool) -> Option<Test> {
        let (position, guard, test) = self.definition(literal.id)?;
        let meaning = if guard == literal { test.clone() } else { !test.clone() };
        wanted(&meaning).then(|| {
            self.entries[position].take();
            meaning
        })
    }

    /// If `literal` only guards a global constraint, makes `condition` its guard, and returns true.
    fn hand_over(&mut self, literal: Fact, condition: Fact) -> bool {
        let usage = self.usage[literal.id.index()];
        let position = usage.definition.filter(|_| usage.is_go_between());
        match position.map(|position| &mut self.entries[position as usize].rule) {
            Some(Rule::Reified(rule)) if self.variables.literal(rule.guard) == literal => {
                (rule.guard, rule.is_exact) = (condition, false);
                true
            }
            _ => false,
        }
    }

    fn clause(&mut self, mut pending: Vec<Fact>) -> GuardedRule {
        let mut literals = Vec::with_capacity(pending.len());
        while let Some(literal) = pending.pop() {
            match self.take_meaning(literal, |test| matches!(test, Test::Any(_))) {
                Some(Test::Any(inner)) => pending.extend(inner),
                _ => literals.push(literal),
            }
        }
        if let [first, second] = literals[..] {
            if self.hand_over(first, !second) || self.hand_over(second, !first) {
                return GuardedRule::always(Test::constant(true));
            }
            // Memberships come last, since a guard that is one may cost no variable.
            let is_compound = |test: &Test| !matches!(test, Test::Member(..));
            let choices = [(first, second, true), (second, first, true), (first, second, false)];
            for (literal, other, must_be_compound) in choices {
                if let Some(test) =
                    self.take_meaning(literal, |test| is_compound(test) || !must_be_compound)
                {
                    return GuardedRule::implied(!other, test);
                }
            }
        }
        literals.reverse();
        GuardedRule::always(Test::Any(literals))
    }

    fn value_test(&self, (boolean, coefficient): (VarId, i64)) -> Option<ValueTest> {
        let (_, guard, &Test::Member(variable, ref set)) = self.definition(boolean)? else {
            return None;
        };
        let others = || self.variables.domain(variable).intersection(&set.complement());
        let (value, literal) = match set.value() {
            Some(value) => (value, guard),
            None => (others().value()?, !guard),
        };
        let (weight, constant) =
            if is_positive(literal) { (coefficient, 0) } else { (-coefficient, coefficient) };
        Some(ValueTest { weight, value, variable, constant, boolean })
    }

    fn sum(&mut self, mut row: Row, origin: RuleId) -> GuardedRule {
        let mut tests: Vec<_> =
            row.terms.iter().filter_map(|&term| self.value_test(term)).collect();
        tests.arrange();
        let groups = tests.chunk_by(|a, b| (a.weight, a.value) == (b.weight, b.value));
        let mut counted = Vec::new();
        for group in groups.filter(|group| group.len() >= SHORTEST_COUNT) {
            let ValueTest { weight, value, .. } = group[0];
            if weight.abs() > i32::MAX.into() || row.constant.abs() > i64::MAX.into() {
                continue;
            }
            let total = self.variables.add(Ranges::between(0, group.len() as i64));
            self.usage.push(Usage::default());
            row.terms.push((total, weight));
            for test in group {
                row.constant -= i128::from(test.constant);
                counted.push(test.boolean);
                self.take_meaning(Fact::at_least(test.boolean, 1), |_| true);
            }
            let vars = group.iter().map(|test| test.variable.into()).collect();
            let rule = CountRule { vars, value: value.into(), total: total.into() }.into();
            self.entries.push(Entry { rule, origin });
        }
        counted.arrange();
        row.terms.retain(|(id, _)| counted.binary_search(id).is_err());
        GuardedRule::always(Test::Linear(row))
    }
}
