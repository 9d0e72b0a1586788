//! The table of `--stats`: what each kind of rule did.

use std::cmp::Reverse;

use crate::sorting::Arrange;
use csp::RuleStatistics;

/// The general engine's work by kind of rule, added up over a run.
#[derive(Default)]
pub struct RuleTable(pub Vec<RuleStatistics>);

impl RuleTable {
    /// Adds the figures of another search.
    pub fn add(&mut self, more: &[RuleStatistics]) {
        for rule in more {
            match self.0.iter_mut().find(|known| known.kind == rule.kind) {
                Some(known) => {
                    known.runs += rule.runs;
                    known.prunings += rule.prunings;
                    known.failures += rule.failures;
                }
                None => self.0.push(rule.clone()),
            }
        }
    }

    /// The table after a blank line, the busiest kind first. It has no lines if no rule ran.
    pub fn lines(&self, engine: &str) -> Vec<String> {
        let mut rules: Vec<_> = self.0.iter().collect();
        rules.arrange_by_key(|rule| (Reverse(rule.runs), rule.kind));
        let Some(longest) = rules.iter().map(|rule| rule.kind.len()).max() else {
            return Vec::new();
        };
        let width = longest.max("rule".len());
        let line = |kind: &str, [runs, prunings, failures]: [String; 3]| {
            format!("{kind:width$}  {runs:>12}  {prunings:>12}  {failures:>12}")
        };
        let mut lines =
            vec![String::new(), line("rule", ["runs", "prunings", "failures"].map(String::from))];
        for rule in rules {
            lines.push(line(
                rule.kind,
                [rule.runs, rule.prunings, rule.failures].map(|figure| figure.to_string()),
            ));
        }
        if engine != "general" {
            lines.push(
                "the packed kernel's work is not in this table; --engine general shows it all"
                    .to_owned(),
            );
        }
        lines
    }
}
