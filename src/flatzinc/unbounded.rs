//! Tells an objective that has no bound from one that has.
//!
//! The engine's integers end at 2^63, so it finds an optimum for every model. A model is unbounded if
//! it has a solution and a ray: a step for each variable that improves the objective and, however
//! often it is taken, breaks no constraint. The conditions on the steps are linear, so the search
//! for a ray is one more satisfaction problem.

use std::time::Duration;

use csp::CancelToken;

use super::predicate::{Comparison, Global, Predicate, Reification};
use super::program::{Constraint, Domain, Goal, LIMIT, Program, Value, VariableId};
use super::translate::{Translation, translate};
use crate::random::QuickMap;
use crate::store::Ranges;

/// The longest step. It leaves room for the denominators of floats, and for sums within 2^125.
const LONGEST_STEP: i64 = 1 << 44;
/// How long each of the two searches for a ray may delay the search for an optimum.
const PATIENCE: Duration = Duration::from_secs(1);

/// Whether the objective of `program` is proved to improve for ever.
pub fn is_unbounded(program: &Program, stop: &CancelToken) -> bool {
    let (objective, improvement) = match program.goal {
        Goal::Maximize(Value::IntVariable(id)) => (id, Ranges::between(1, LIMIT)),
        Goal::Minimize(Value::IntVariable(id)) => (id, Ranges::between(-LIMIT, -1)),
        _ => return false,
    };
    let steps = steps_within(&program.domains[objective as usize]).intersection(&improvement);
    let has_ray = |is_proof| Ray::new(program, objective, &steps, is_proof).exists(stop);
    !steps.is_empty() && has_ray(false) && has_ray(true)
}

/// The steps that never lead past an end of `domain`.
fn steps_within(domain: &Domain) -> Ranges {
    let [down, up] = domain.is_open.map(|is_open| i64::from(is_open) * LONGEST_STEP);
    Ranges::between(-down, up)
}

/// The problem of finding a ray.
struct Ray<'p> {
    original: &'p Program<'p>,
    program: Program<'static>,
    /// The step of each variable that can have one.
    steps: QuickMap<VariableId, VariableId>,
}

impl<'p> Ray<'p> {
    /// A proof holds still whatever a constraint that is not linear mentions, and needs a solution
    /// to start from. Otherwise only the sums matter, which is a quick way to rule a ray out.
    fn new(
        original: &'p Program,
        objective: VariableId,
        improving: &Ranges,
        is_proof: bool,
    ) -> Self {
        let (domains, elements) = (original.domains.clone(), original.elements.clone());
        let program =
            Program { domains, elements, sets: original.sets.clone(), ..Program::default() };
        let mut ray = Self { original, program, steps: QuickMap::default() };
        for (id, domain) in (0..).zip(&original.domains) {
            let steps = if id == objective { improving.clone() } else { steps_within(domain) };
            if steps.value() != Some(0) {
                let step = ray.program.add_variable(steps);
                ray.steps.insert(id, step);
            }
        }
        for constraint in &original.constraints {
            if !ray.follow(constraint) && is_proof {
                ray.hold_still(constraint);
            }
        }
        if is_proof {
            ray.program.constraints.extend_from_slice(&original.constraints);
        }
        ray
    }

    fn exists(self, stop: &CancelToken) -> bool {
        let search = |translation: Translation| {
            let mut solver = translation.model.solver().ok()?;
            solver.cancel_token(stop.clone()).time_limit(PATIENCE).first().ok()
        };
        translate(self.program, false)
            .ok()
            .and_then(search)
            .is_some_and(|it| it.solution().is_some())
    }

    fn step(&self, value: Value) -> Option<VariableId> {
        let Value::IntVariable(id) = value else { return None };
        self.steps.get(&id).copied()
    }

    fn hold_still(&mut self, constraint: &Constraint) {
        let arguments = self.original.slice(constraint.arguments).iter();
        for &value in arguments.flat_map(|argument| self.original.elements_of(argument)) {
            if let Some(step) = self.step(value) {
                self.program.domains[step as usize].intersect(&Ranges::single(0).into());
            }
        }
    }

    /// Asks the steps to keep `constraint` as it is, and says whether that could be stated.
    fn follow(&mut self, constraint: &Constraint) -> bool {
        const DIFFERENCE: &[Value] = &[Value::Int(1)];
        const PLUS: &[Value] = &[Value::Int(1), Value::Int(1)];
        let original = self.original;
        let arguments = original.slice(constraint.arguments);
        let (weights, terms, right, comparison) = match constraint.predicate {
            Predicate::Compare(comparison) => {
                (DIFFERENCE, &arguments[..1], arguments[1], comparison)
            }
            Predicate::Plus => (PLUS, &arguments[..2], arguments[2], Comparison::Equal),
            Predicate::Linear(comparison) => {
                let [weights, terms] = [0, 1].map(|at| original.elements_of(&arguments[at]));
                (weights, terms, arguments[2], comparison)
            }
            // Two values that differ at the start meet at most once along a ray.
            Predicate::Global(Global::AllDifferent) => {
                return constraint.reification != Reification::Full;
            }
            _ => return false,
        };
        let terms =
            weights.iter().copied().zip(terms.iter().copied()).chain([(Value::Int(-1), right)]);
        let moving: Vec<_> = terms
            .filter_map(|(weight, term)| Some((weight, Value::IntVariable(self.step(term)?))))
            .collect();
        let (if_true, if_false) = match comparison {
            _ if moving.is_empty() => return true,
            Comparison::Equal => (Some(Comparison::Equal), None),
            Comparison::NotEqual => (None, Some(Comparison::Equal)),
            Comparison::AtMost | Comparison::Below => {
                (Some(Comparison::AtMost), Some(Comparison::AtLeast))
            }
            Comparison::AtLeast | Comparison::Above => {
                (Some(Comparison::AtLeast), Some(Comparison::AtMost))
            }
        };
        let flag =
            arguments.last().copied().filter(|_| constraint.reification != Reification::None);
        let require = |program: &mut Program, comparison, flag: Option<Value>| {
            let (weights, steps): (Vec<_>, Vec<_>) = moving.iter().copied().unzip();
            let guard = flag.map(|flag| (Reification::Half, flag));
            program.add_sum(weights, steps, comparison, guard, constraint.offset);
        };
        if let Some(comparison) = if_true {
            require(&mut self.program, comparison, flag);
        }
        if let (Some(comparison), Some(flag), Reification::Full) =
            (if_false, flag, constraint.reification)
        {
            let opposite = Value::BoolVariable(self.program.add_variable(Ranges::between(0, 1)));
            let (weights, terms) = ([1, 1, -1].map(Value::Int), [flag, opposite, Value::Int(1)]);
            self.program.add_sum(weights, terms, Comparison::Equal, None, constraint.offset);
            require(&mut self.program, comparison, Some(opposite));
        }
        true
    }
}
