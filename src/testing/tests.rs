//! The harness must catch a propagator with each sort of flaw, and pass one with none.

use super::*;
use crate::constraints::CustomRule;
use crate::error::Error;
use crate::fact::Fact;
use crate::propagation::{Context, Event, Propagated, Propagator, Reason, Setup};
use crate::store::{Conflict, Past};
use crate::var::IntVar;

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    PrunesTooMuch,
    AcceptsEqualValues,
    PrunesOneSide,
    ClaimsFixpointEarly,
    ClaimsEntailmentEarly,
    MissesAnEvent,
    KeepsStateInAField,
    NarrowsOutsideScope,
    WrapsAround,
    Panics,
    GivesTooWeakAReason,
    GivesAReasonThatIsNotTrue,
}

/// `x < y`
#[derive(Clone)]
struct Less {
    x: IntVar,
    y: IntVar,
    flaw: Flaw,
    is_done: bool,
}

impl Propagator for Less {
    fn setup(&mut self, setup: &mut Setup) {
        let event = if self.flaw == Flaw::MissesAnEvent { Event::Fixed } else { Event::Bounds };
        setup.watch(self.x, event);
        if self.flaw != Flaw::NarrowsOutsideScope {
            setup.watch(self.y, Event::Bounds);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let Self { x, y, flaw, is_done } = *self;
        let (low, high) = (i128::from(context.min(x)), i128::from(context.max(y)));
        let gap = match flaw {
            Flaw::PrunesTooMuch if low < 0 => 2,
            Flaw::AcceptsEqualValues => 0,
            Flaw::KeepsStateInAField if is_done => return Ok(Propagated::Fixpoint),
            Flaw::ClaimsFixpointEarly if context.size(x) > 1 && context.max(x) >= high as i64 => {
                context.remove(x, context.max(x))?;
                return Ok(Propagated::Fixpoint);
            }
            Flaw::WrapsAround if ((high - low) as i64) < 0 => return context.fail(),
            Flaw::Panics if low == 2 => panic!("a deliberate panic"),
            _ => 1,
        };
        context.set_max(x, high - gap)?;
        if flaw != Flaw::PrunesOneSide {
            context.set_min(y, low + gap)?;
        }
        self.is_done = context.max(x) < context.min(y);
        let rests = self.is_done && flaw == Flaw::None || flaw == Flaw::ClaimsEntailmentEarly;
        Ok(if rests { Propagated::Entailed } else { Propagated::Fixpoint })
    }

    fn explain(&self, fact: Option<Fact>, _: u64, past: &Past, why: &mut Reason) -> bool {
        let Self { x, y, flaw, .. } = *self;
        let Some(floor) = fact.and_then(|fact| fact.floor_of(y)).filter(|_| x.id != y.id) else {
            return false;
        };
        match flaw {
            Flaw::GivesTooWeakAReason => why.at_least(x, floor - 2),
            Flaw::GivesAReasonThatIsNotTrue => why.at_least(x, past.max(x)),
            _ => why.at_least(x, floor - 1),
        }
        true
    }
}

fn report_on(flaw: Flaw, claim: Claim) -> Option<String> {
    first_fault(0..400, |case| {
        let (x, y) = (case.int(), case.int());
        Rule::new(Less { x, y, flaw, is_done: false }, claim, move |at| at.int(x) < at.int(y))
    })
}

#[track_caller]
fn assert_reports(report: Option<String>, expected: &str) {
    let report = report.unwrap_or_else(|| panic!("nothing was reported instead of {expected:?}"));
    assert!(report.starts_with("seed ") && report.contains(expected), "{report}");
}

#[test]
fn passes_a_correct_propagator() {
    for claim in [Claim::Value, Claim::Bounds, Claim::Domain] {
        assert_eq!(report_on(Flaw::None, claim), None);
    }
    assert_eq!(report_on(Flaw::PrunesOneSide, Claim::Checking), None);
}

#[test]
fn catches_each_flaw() {
    for (flaw, claim, expected) in [
        (Flaw::PrunesTooMuch, Claim::Sound, "lost the solution"),
        (Flaw::AcceptsEqualValues, Claim::Sound, "is no solution"),
        (Flaw::PrunesOneSide, Claim::Value, "Value consistency is not reached"),
        (Flaw::PrunesOneSide, Claim::Bounds, "Bounds consistency is not reached"),
        (Flaw::PrunesOneSide, Claim::Domain, "Domain consistency is not reached"),
        (Flaw::ClaimsFixpointEarly, Claim::Checking, "not at a fixpoint"),
        (Flaw::ClaimsEntailmentEarly, Claim::Checking, "said to be entailed"),
        (Flaw::MissesAnEvent, Claim::Checking, "not at a fixpoint"),
        (Flaw::KeepsStateInAField, Claim::Checking, "undo did not restore"),
        (Flaw::NarrowsOutsideScope, Claim::Checking, "does not watch"),
        (Flaw::WrapsAround, Claim::Checking, "lost the solution"),
        (Flaw::Panics, Claim::Checking, "it panicked"),
        (Flaw::GivesTooWeakAReason, Claim::Checking, "is wrong: it rules out the solution"),
        (Flaw::GivesAReasonThatIsNotTrue, Claim::Checking, "was not true at the time"),
    ] {
        assert_reports(report_on(flaw, claim), expected);
    }
}

#[test]
fn catches_a_free_variable_of_the_constraints_own() {
    let report = first_fault(0..10, |_| {
        let loose = Constraint::from_rule(CustomRule::new("loose", Vec::new(), |builder| {
            _ = builder.int(0, 1)
        }));
        Rule::new(loose, Claim::Checking, |_| true)
    });
    assert_reports(report, "in several ways");
}

#[test]
fn catches_a_needless_refusal() {
    let report = first_fault(0..10, |_| {
        let timid = Constraint::from_rule(CustomRule::new("timid", Vec::new(), |builder| {
            builder.refuse(Error::Overflow("nothing".into()));
        }));
        Rule::new(timid, Claim::Checking, |_| true)
    });
    assert_reports(report, "it was refused");
}

#[test]
fn generates_every_awkward_kind_of_argument() {
    let draw = |seed| {
        let mut case = Case::new(seed);
        let length = case.length(4);
        (case.ints(length), case)
    };
    let cases: Vec<_> = (0..400).map(draw).collect();
    let has_var = |test: fn(&IntVar) -> bool| cases.iter().any(|(vars, _)| vars.iter().any(test));
    let has_domain = |test: fn(&[i64]) -> bool| {
        cases.iter().any(|(_, case)| case.vars.iter().any(|var| test(&var.values)))
    };
    assert!(cases.iter().any(|(vars, _)| vars.is_empty()));
    assert!(cases.iter().any(|(vars, _)| vars.len() > 1 && vars[0] == vars[1]));
    assert!(has_var(|var| var.id.index() == 0));
    assert!(has_var(|var| var.scale < -1));
    assert!(has_domain(<[i64]>::is_empty));
    assert!(has_domain(|values| values == [-1, 0, 1]));
    assert!(has_domain(|values| values.windows(2).any(|pair| pair[1].abs_diff(pair[0]) > 1 << 63)));
    assert!(has_domain(|values| values.contains(&(1 << 31))));
    assert!(has_domain(|values| values.contains(&i64::MAX)));
}
