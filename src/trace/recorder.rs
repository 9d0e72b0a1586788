//! Observes a search, and groups what it does into steps.

use std::collections::HashMap;
use std::ops::ControlFlow;

use csp::{Action, Error, Fact, IntVar, Observation, Relation, Removal, RuleLabel, Solver, Store};

use super::words::{Wording, values_of};
use super::{Diagram, Event, Kind, Loss, Step, Trace, Values, Variable};
use crate::puzzle::{Puzzle, plural, printable};

/// A trace may hold this many ranges and values for each step that it is allowed, and never fewer
/// than the least, so that a huge model cannot use up the memory.
const ITEMS_PER_STEP: usize = 20;
const LEAST_ITEMS: usize = 2_000_000;
/// A larger board of pieces cannot be read, and is shown as a list.
const MOST_PIECES: usize = 64;

/// Records a search for `most_steps` steps at most. The `views` are what the puzzle's model returned.
/// There is no trace if the solver is stopped before it begins.
pub fn record(
    puzzle: &dyn Puzzle,
    solver: &mut Solver,
    views: &[IntVar],
    most_steps: usize,
) -> Result<Option<Trace>, Error> {
    let fits = |diagram: &Diagram| {
        !matches!(diagram, Diagram::Pieces { .. }) || views.len() <= MOST_PIECES
    };
    let mut recorder = Recorder {
        views,
        diagram: puzzle.diagram().filter(fits),
        most_steps,
        ..Recorder::default()
    };
    let outcome = solver.observe(|seen| {
        if matches!(seen.action, Action::Start) {
            recorder.declare(puzzle, seen.domains);
        }
        recorder.observe(seen)
    })?;
    let Recorder { variables, diagram, rules, mut steps, cut, .. } = recorder;
    let words = Wording { variables: &variables, diagram: diagram.as_ref() };
    steps.iter_mut().for_each(|step| step.sentence = words.sentence(&step.events, step.depth));
    Ok((!steps.is_empty()).then_some(Trace { variables, diagram, rules, steps, cut, outcome }))
}

#[derive(Default)]
struct Recorder<'a> {
    views: &'a [IntVar],
    /// For each of the engine's variables, the indices in `views` of its views.
    positions: HashMap<IntVar, Vec<usize>>,
    variables: Vec<Variable>,
    diagram: Option<Diagram>,
    rules: Vec<String>,
    rule_numbers: HashMap<(Option<usize>, &'static str), usize>,
    steps: Vec<Step>,
    /// The steps that have not been undone.
    trail: Vec<usize>,
    /// The step that last placed each variable.
    placed_by: Vec<Option<usize>>,
    solutions: usize,
    items: usize,
    most_steps: usize,
    cut: Option<String>,
}

impl Recorder<'_> {
    fn declare(&mut self, puzzle: &dyn Puzzle, domains: &Store) {
        for (position, &view) in self.views.iter().enumerate() {
            let var = Fact::equal(view, domains.min(view)).var();
            self.positions.entry(var).or_default().push(position);
            let name = printable(&puzzle.variable_name(position)).into_owned();
            self.variables.push(Variable { name, values: domains.ranges(view).into() });
        }
        self.placed_by = vec![None; self.views.len()];
    }

    fn observe(&mut self, seen: &Observation) -> ControlFlow<()> {
        let Some(event) = self.event(seen) else { return ControlFlow::Continue(()) };
        self.items += event.removed.len() + event.values.as_ref().map_or(0, Vec::len);
        if !self.steps.last().is_some_and(|last| belongs(&event, last)) {
            self.cut = self.limit_reached();
            if self.cut.is_some() {
                return ControlFlow::Break(());
            }
            self.begin_step(&event, seen);
        }
        let (number, placed) = (self.steps.len() - 1, self.placed(&event, seen.domains));
        placed.iter().for_each(|&variable| self.placed_by[variable] = Some(number));
        self.steps[number].placed.extend(placed);
        self.steps[number].events.push(event);
        ControlFlow::Continue(())
    }

    fn limit_reached(&self) -> Option<String> {
        let most_items = self.most_steps.saturating_mul(ITEMS_PER_STEP).max(LEAST_ITEMS);
        let last = self.steps.len().checked_sub(1)?;
        if last == self.most_steps {
            return Some(format!("the trace stops at its limit of {}", plural(last, "step")));
        }
        let why = || {
            format!(
                "the trace stops after {}, at its limit of {most_items} changes",
                plural(last, "step")
            )
        };
        (self.items > most_items).then(why)
    }

    fn begin_step(&mut self, event: &Event, seen: &Observation) {
        while self.trail.pop_if(|&mut step| self.steps[step].depth > seen.depth).is_some() {}
        let label = match seen.action {
            Action::Decision(fact) | Action::Refutation(fact) => {
                Some(self.label(fact, event, seen.domains))
            }
            _ => None,
        };
        if event.kind == Kind::Decision {
            self.merge_branches(event);
        }
        let (beneath, (events, sentence, placed)) =
            (self.trail.last().copied(), Default::default());
        self.trail.extend((event.kind != Kind::Undo).then_some(self.steps.len()));
        self.steps.push(Step { events, sentence, depth: seen.depth, beneath, placed, label });
    }

    /// Makes the values that are tried in turn for one variable siblings in the tree, by dropping
    /// the nodes that only rule each of them out.
    fn merge_branches(&mut self, decision: &Event) {
        let parent = self.trail.iter().rfind(|&&step| self.steps[step].label.is_some());
        let Some(parent) = parent.map(|&step| &mut self.steps[step]) else { return };
        let refutation = &parent.events[0];
        let is_next_value = refutation.kind == Kind::Refutation
            && refutation.variable == decision.variable
            && Loss::count(&refutation.removed) == 1;
        parent.label.take_if(|_| is_next_value);
    }

    /// The variables that an event settles. A variable that loses all but one value to a fixed
    /// neighbour is not among them: it is shown as placed by the event that propagates its value.
    fn placed(&self, event: &Event, domains: &Store) -> Vec<usize> {
        let touched: Vec<_> = match (event.kind, event.variable) {
            (Kind::Start | Kind::Solution, _) => (0..self.views.len()).collect(),
            (Kind::Failure, _) => Vec::new(),
            (_, Some(variable)) => vec![variable],
            _ => event.removed.iter().map(|loss| loss.variable).collect(),
        };
        let is_new =
            |&variable: &usize| domains.is_fixed(self.views[variable]) && !self.is_placed(variable);
        touched.into_iter().filter(is_new).collect()
    }

    fn is_placed(&self, variable: usize) -> bool {
        self.placed_by[variable].is_some_and(|step| self.trail.binary_search(&step).is_ok())
    }

    fn position(&self, var: IntVar) -> Option<usize> {
        Some(self.positions.get(&var)?[0])
    }

    fn words(&self) -> Wording<'_> {
        Wording { variables: &self.variables, diagram: self.diagram.as_ref() }
    }

    fn rule(&mut self, label: RuleLabel) -> usize {
        *self.rule_numbers.entry((label.position, label.kind)).or_insert_with(|| {
            self.rules.push(printable(&label.to_string()).into_owned());
            self.rules.len() - 1
        })
    }

    fn losses(&mut self, removals: &[Removal]) -> Vec<Loss> {
        let mut losses = Vec::new();
        for removal in removals {
            let rule = removal.rule().map(|label| self.rule(label));
            for &variable in self.positions.get(&removal.var()).into_iter().flatten() {
                let ranges = removal.ranges(self.views[variable]).into_iter();
                losses.extend(ranges.map(|range| Loss {
                    variable,
                    from: *range.start(),
                    to: *range.end(),
                    rule,
                }));
            }
        }
        losses
    }

    /// The event, unless it has nothing to show.
    fn event(&mut self, seen: &Observation) -> Option<Event> {
        let (kind, var) = match seen.action {
            Action::Start => (Kind::Start, None),
            Action::Given(fact) => (Kind::Given, Some(fact.var())),
            Action::Decision(fact) => (Kind::Decision, Some(fact.var())),
            Action::Refutation(fact) => (Kind::Refutation, Some(fact.var())),
            Action::Bound(_) => (Kind::Bound, None),
            Action::Fixed(var) => (Kind::Pruning, Some(var)),
            Action::Failure { .. } => (Kind::Failure, None),
            Action::Undo => (Kind::Undo, None),
            Action::Solution(_) => (Kind::Solution, None),
            Action::Duplicate => (Kind::Duplicate, None),
            Action::Restart => (Kind::Restart, None),
            _ => (Kind::Pruning, None),
        };
        let (variable, removed) =
            (var.and_then(|var| self.position(var)), self.losses(seen.removed));
        let (text, rule, values, objective) = Default::default();
        let mut event = Event { kind, text, variable, removed, rule, values, objective };
        match seen.action {
            Action::Failure { rule, emptied, .. } => {
                (event.rule, event.removed) =
                    (rule.map(|label| self.rule(label)), self.losses(emptied));
            }
            Action::Solution(solution) => {
                self.solutions += 1;
                (event.values, event.objective) =
                    (Some(solution.values(self.views)), solution.objective());
            }
            Action::Bound(best) => event.objective = Some(best),
            _ => {}
        }
        event.text = self.text(&event, seen)?;
        Some(event)
    }

    fn text(&self, event: &Event, seen: &Observation) -> Option<String> {
        let (words, domains) = (self.words(), seen.domains);
        let left = |variable: usize| Values::from(domains.ranges(self.views[variable]));
        Some(match (seen.action, event.variable) {
            (Action::Start, _) => "the search begins".to_owned(),
            (Action::Given(fact), Some(variable)) => {
                let is_its_own = fact.var() == self.views[variable];
                words.given(
                    variable,
                    if is_its_own { fact.value() } else { domains.min(self.views[variable]) },
                )
            }
            (Action::Given(_), None) => "a value is given that no variable can take".to_owned(),
            (Action::Decision(_), Some(variable)) => words.decision(variable, &left(variable)),
            (Action::Refutation(_), Some(variable)) => {
                let own: Vec<_> = event
                    .removed
                    .iter()
                    .copied()
                    .filter(|loss| loss.variable == variable)
                    .collect();
                words.refutation(variable, &values_of(&own), &left(variable))
            }
            (Action::Decision(fact), None) => format!("suppose {fact:?}, for a helper variable"),
            (Action::Refutation(fact), None) => format!("so {fact:?}, for a helper variable"),
            (Action::Bound(best), _) => format!("the objective must now beat {best}"),
            (Action::Fixed(_), Some(variable)) => {
                words.fixed(variable, domains.min(self.views[variable]), !self.is_placed(variable))
            }
            (Action::Failure { .. }, _) => {
                words.failure(event.rule.map(|rule| self.rules[rule].as_str()), &event.removed)
            }
            (Action::Undo, _) => {
                let kept = self.trail.partition_point(|&step| self.steps[step].depth <= seen.depth);
                let undone = self.trail[kept..].iter().map(|&step| &self.steps[step]);
                let decision = &undone.clone().next()?.events[0].text;
                words.undo(decision, Loss::count(undone.flat_map(Step::losses)))
            }
            (Action::Solution(_), _) => match event.objective {
                Some(objective) => {
                    format!("solution {}, whose objective is {objective}", self.solutions)
                }
                None => format!("solution {}", self.solutions),
            },
            (Action::Duplicate, _) => "a solution, but one like it is counted instead".to_owned(),
            (Action::Restart, _) => "restart from the top, and remember what has failed".to_owned(),
            _ => words.pruning(&self.rules[event.removed.first()?.rule?], &event.removed),
        })
    }

    /// A few characters that stand for a branch.
    fn label(&self, fact: Fact, event: &Event, domains: &Store) -> String {
        let shown =
            |value| event.variable.map_or(i64::to_string(&value), |_| self.words().symbol(value));
        let var = event.variable.map_or(fact.var(), |variable| self.views[variable]);
        match (domains.value(var), &event.removed[..], fact.relation()) {
            (Some(value), ..) => shown(value),
            (None, [loss], _) if loss.from == loss.to => format!("≠{}", shown(loss.from)),
            (None, _, Relation::AtMost) => format!("≤{}", fact.value()),
            (None, _, Relation::AtLeast) => format!("≥{}", fact.value()),
            (None, ..) => format!("≠{}", fact.value()),
        }
    }
}

/// Whether an event is shown on the same board as the step before it.
fn belongs(event: &Event, step: &Step) -> bool {
    match (step.kind(), event.kind) {
        (_, Kind::Failure) | (Kind::Given, Kind::Given) => true,
        (Kind::Decision | Kind::Refutation, Kind::Pruning) => {
            event.variable.is_some() && event.variable == step.events[0].variable
        }
        _ => false,
    }
}
