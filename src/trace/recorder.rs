//! Observes a search, and groups what it does into steps.

use std::ops::ControlFlow;

use csp::{Error, IntVar, Model, Observation, Relation, Solver, Store};

use super::claim::Claim;
use super::narrator::{History, Narrator};
use super::{Diagram, Event, Kind, Loss, Step, Threat, Trace, Variables};
use crate::puzzle::{Puzzle, plural};

/// A trace may hold this many ranges, values and facts for each step that it is allowed, and never
/// fewer than the least, so that a huge model cannot use up the memory.
const ITEMS_PER_STEP: usize = 20;
const LEAST_ITEMS: usize = 2_000_000;
/// A larger diagram cannot be read, and is shown as a list.
const MOST_PIECES: usize = 64;
const MOST_VERTICES: usize = 100;
const MOST_EDGES: usize = 3_000;
const MOST_SPOTS: usize = 12_000;
const MOST_BARS: usize = 400;

/// What to record.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub puzzle: &'a dyn Puzzle,
    pub model: &'a Model,
    /// What the puzzle's model returned.
    pub views: &'a [IntVar],
    pub most_steps: usize,
    pub is_learning: bool,
}

/// Records a search by the model's solver. There is no trace if it is stopped before it begins.
pub fn record(request: Request, solver: &mut Solver) -> Result<Option<Trace>, Error> {
    let mut recorder = None;
    let observer = |seen: &Observation| {
        recorder.get_or_insert_with(|| Recorder::new(request, seen.domains)).observe(seen)
    };
    let outcome = match request.is_learning {
        true => solver.observe_learning(observer)?,
        false => solver.observe(observer)?,
    };
    Ok(recorder.map(|Recorder { narrator, log: Log { mut steps, .. }, cut, .. }| {
        let words = narrator.words();
        steps.iter_mut().for_each(|step| step.sentence = words.sentence(&step.events, step.depth));
        let Narrator { variables, diagram, rules, .. } = narrator;
        let first_ban =
            steps.iter().position(|step| matches!(step.kind(), Kind::Solution | Kind::Duplicate));
        let (is_learning, decimals) = (request.is_learning, request.puzzle.decimals());
        Trace { variables, diagram, rules, steps, is_learning, decimals, first_ban, cut, outcome }
    }))
}

/// Whether a diagram is small enough to read, and refers to nothing that is missing.
fn fits(diagram: &Diagram, variables: usize) -> bool {
    match diagram {
        Diagram::Pieces { .. } => variables <= MOST_PIECES,
        Diagram::Grid { .. } | Diagram::Shading { .. } => true,
        Diagram::Graph { labels, edges } => {
            (labels.len() == variables && variables <= MOST_VERTICES && edges.len() <= MOST_EDGES)
                && edges.iter().all(|&(a, b)| a.max(b) < variables)
        }
        Diagram::Sheet(sheet) => sheet.spots.len() == variables && variables <= MOST_SPOTS,
        Diagram::Tour { labels, positions } => {
            (labels.len() == variables && variables <= MOST_VERTICES)
                && positions.as_ref().is_none_or(|positions| positions.len() == variables)
        }
        Diagram::Gantt { lanes, bars, orderings, .. } => {
            (1..=MOST_BARS).contains(&bars.len())
                && bars.iter().all(|bar| bar.lane < lanes.len() && bar.start < variables)
                && bars.iter().filter_map(|bar| bar.presence).all(|(at, _)| at < variables)
                && orderings.iter().all(|order| order.bars.0.max(order.bars.1) < bars.len())
        }
    }
}

/// The steps so far.
struct Log {
    steps: Vec<Step>,
    /// The steps that have not been undone.
    trail: Vec<usize>,
    /// The step that learnt each lesson.
    lessons: Vec<usize>,
    /// The step that last placed each variable.
    placed_by: Vec<Option<usize>>,
    /// How many variables are the puzzle's own.
    own: usize,
}

impl History for Log {
    fn is_placed(&self, variable: usize) -> bool {
        self.placed_by[variable].is_some_and(|step| self.trail.binary_search(&step).is_ok())
    }

    fn above(&self, depth: usize) -> Option<(&str, usize, u128)> {
        let kept = self.trail.partition_point(|&step| self.steps[step].depth <= depth);
        let undone = self.trail[kept..].iter().map(|&step| &self.steps[step]);
        let (first, last) = (undone.clone().next()?, undone.clone().next_back()?);
        let lost = undone.flat_map(Step::losses).filter(|loss| loss.variable < self.own);
        Some((&first.events[0].text, last.depth - depth, Loss::count(lost)))
    }
}

struct Recorder {
    narrator: Narrator,
    log: Log,
    items: usize,
    most_steps: usize,
    cut: Option<String>,
}

impl Recorder {
    fn new(request: Request, domains: &Store) -> Self {
        let Request { puzzle, model, views, most_steps, is_learning } = request;
        let diagram = puzzle.diagram().filter(|diagram| fits(diagram, views.len()));
        let variables = Variables::new(puzzle, diagram.as_ref(), model, views, domains);
        let placed_by = vec![None; variables.all.len()];
        let (steps, trail, lessons) = Default::default();
        let log = Log { steps, trail, lessons, placed_by, own: views.len() };
        let narrator = Narrator::new(variables, diagram, is_learning);
        Self { narrator, log, items: 0, most_steps, cut: None }
    }

    fn observe(&mut self, seen: &Observation) -> ControlFlow<()> {
        let Some(event) = self.narrator.event(seen, &self.log) else {
            return ControlFlow::Continue(());
        };
        self.items += event.removed.len() + event.facts.len();
        self.items += event.values.as_ref().map_or(0, Vec::len);
        if !self.log.steps.last().is_some_and(|last| belongs(&event, last)) {
            self.items += self.log.steps.last().map_or(0, |last| last.threats.len());
            self.cut = self.limit_reached();
            if self.cut.is_some() {
                return ControlFlow::Break(());
            }
            self.begin_step(&event, seen);
        }
        let (number, placed) = (self.log.steps.len() - 1, self.placed(&event, seen.domains));
        placed.iter().for_each(|&variable| self.log.placed_by[variable] = Some(number));
        let step = &mut self.log.steps[number];
        // Looking again drops the threats that have been carried out, but givens are too many for that.
        let known = if event.kind == Kind::Given { step.placed.len() } else { 0 };
        step.threats.retain(|_| known > 0);
        step.placed.extend(placed);
        for &by in &step.placed[known..] {
            let clashes = seen.clashes(self.narrator.variables.all[by].view);
            let losses = self.narrator.losses(&clashes);
            step.threats.extend(losses.into_iter().map(|loss| Threat { by, loss }));
        }
        step.standing = self.narrator.standing(&event, seen);
        step.events.push(event);
        ControlFlow::Continue(())
    }

    fn limit_reached(&self) -> Option<String> {
        let most_items = self.most_steps.saturating_mul(ITEMS_PER_STEP).max(LEAST_ITEMS);
        let last = self.log.steps.len().checked_sub(1)?;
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
        let Log { steps, trail, lessons, .. } = &mut self.log;
        lessons.extend((event.kind == Kind::Lesson).then_some(steps.len()));
        while trail.pop_if(|&mut step| steps[step].depth > seen.depth).is_some() {}
        // What a new lesson forces is the other side of a branch, as a refutation is.
        let has_jumped = steps.last().is_some_and(|last| last.kind() == Kind::Backjump);
        let is_branch = matches!(event.kind, Kind::Decision | Kind::Refutation | Kind::Restart)
            || (has_jumped && !event.removed.is_empty());
        let label = is_branch.then(|| self.narrator.label(event, seen));
        if event.kind == Kind::Decision
            && let Some(&parent) = trail.iter().rfind(|&&step| steps[step].label.is_some())
        {
            merge_branches(&mut steps[parent], event);
        }
        let (depth, beneath) = (seen.depth, trail.last().copied());
        trail.extend((!matches!(event.kind, Kind::Undo | Kind::Backjump)).then_some(steps.len()));
        steps.push(Step { depth, beneath, label, ..Step::default() });
    }

    /// The variables that an event settles. A variable that loses all but one value to a fixed
    /// neighbour is not among them: it is shown as placed by the event that propagates its value, or
    /// by a failure or a lesson that names that value.
    fn placed(&self, event: &Event, domains: &Store) -> Vec<usize> {
        let variables = &self.narrator.variables.all;
        let mut touched: Vec<_> = match (event.kind, event.variable) {
            (Kind::Start | Kind::Solution, _) => (0..variables.len()).collect(),
            (Kind::Failure, _) => Vec::new(),
            (_, Some(variable)) => vec![variable],
            _ => event.removed.iter().map(|loss| loss.variable).collect(),
        };
        let lesson = event.lesson.filter(|_| event.kind == Kind::Pruning);
        let facts = lesson.map_or(&event.facts[..], |number| {
            self.log.steps[self.log.lessons[number - 1]].facts()
        });
        let claims = facts.iter().filter_map(|phrase| phrase.claim);
        let is_taken = |claim: &Claim| claim.relation == Relation::Equal;
        touched.extend(claims.filter(is_taken).map(|claim| claim.variable));
        touched.sort_unstable();
        touched.dedup();
        touched.retain(|&at| domains.is_fixed(variables[at].view) && !self.log.is_placed(at));
        touched
    }
}

/// Makes the values that are tried in turn for one variable siblings in the tree, by dropping the
/// nodes that only rule each of them out.
fn merge_branches(parent: &mut Step, decision: &Event) {
    let Event { kind, removed, .. } = &parent.events[0];
    let is_next_value = matches!(kind, Kind::Refutation | Kind::Pruning)
        && Loss::count(removed) == 1
        && Some(removed[0].variable) == decision.variable;
    parent.label.take_if(|_| is_next_value);
}

/// Whether an event is shown on the same board as the step before it.
fn belongs(event: &Event, step: &Step) -> bool {
    match (step.kind(), event.kind) {
        // A jump back is not on the trail, where a failure's losses must be.
        (Kind::Backjump, _) => false,
        (_, Kind::Failure) | (Kind::Given, Kind::Given) => true,
        (Kind::Decision | Kind::Refutation, Kind::Pruning) => {
            event.variable.is_some() && event.variable == step.events[0].variable
        }
        _ => false,
    }
}
