//! The state of every variable at one step.

use csp::Relation;

use super::{Kind, Threat, Trace, Values};

/// One variable at one step.
#[derive(Default)]
pub struct VariableState {
    pub left: Values,
    /// What this step removed.
    pub lost: Values,
    /// What this step gave back.
    pub regained: Values,
    /// The values that have been tried and undone.
    pub refuted: Values,
    /// The values that a placed variable forbids, whether or not they have been removed.
    pub threatened: Vec<i64>,
    /// Where the facts of this step's failure or lesson are marked.
    pub blamed: Vec<Values>,
    is_placed: bool,
}

impl VariableState {
    /// Its value, once a step has placed it on the board.
    pub fn placed(&self) -> Option<i64> {
        self.left.only().filter(|_| self.is_placed)
    }
}

/// Each variable's state after a step.
pub fn position(trace: &Trace, at: usize) -> Vec<VariableState> {
    let declared = |variable: &super::Variable| VariableState {
        left: variable.values.clone(),
        ..VariableState::default()
    };
    let mut states: Vec<_> = trace.variables.all.iter().map(declared).collect();
    for number in trace.trail(at) {
        let step = &trace.steps[number];
        step.placed.iter().for_each(|&variable| states[variable].is_placed = true);
        for loss in step.losses() {
            let state = &mut states[loss.variable];
            state.left.remove(loss.from, loss.to);
            if number == at {
                state.lost.insert(loss.from, loss.to);
            }
            if step.kind() == Kind::Refutation && loss.rule.is_none() {
                state.refuted.insert(loss.from, loss.to);
            }
        }
    }
    // A lesson may name a value that its variable had until the dead end.
    let lesson = Some(&trace.steps[at]).filter(|step| step.kind() == Kind::Lesson);
    for claim in lesson.iter().flat_map(|step| step.facts()).filter_map(|phrase| phrase.claim) {
        let state = &mut states[claim.variable];
        if state.left.is_empty() && claim.relation == Relation::Equal {
            state.left.insert(claim.value, claim.value);
        }
    }
    for Threat { by, loss } in trace.trail(at).flat_map(|number| &trace.steps[number].threats) {
        // A failure can take a placed variable's value away again.
        if !states[*by].left.is_empty() {
            states[loss.variable].threatened.push(loss.from);
        }
    }
    if let Some(beneath) = trace.steps[at].beneath {
        let undone = trace.trail(at - 1).take_while(|&number| number > beneath);
        for loss in undone.flat_map(|number| trace.steps[number].losses()) {
            states[loss.variable].regained.insert(loss.from, loss.to);
        }
    }
    for claim in trace.steps[at].facts().iter().filter_map(|phrase| phrase.claim) {
        states[claim.variable]
            .blamed
            .push(claim.marks(&trace.variables.all[claim.variable].values));
    }
    states
}
