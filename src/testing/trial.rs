//! One case's random search, with every check made at every node.

use std::time::{Duration, Instant};

use super::oracle::{self, Assignment, Domains};
use super::{Case, Claim, Rule, reasons};
use crate::constraints::Evaluator;
use crate::error::Error;
use crate::fact::{Fact, Relation};
use crate::model::Statement;
use crate::propagation::{Builder, Fault, Halt, Posting, Space, Stop};
use crate::random::Random;
use crate::store::Ranges;
use crate::var::{IntVar, VarId};

/// The error says what went wrong.
type Checked<T = ()> = Result<T, String>;

/// Checks a rule, plainly and as it is posted for learning, both with disequalities fused and with each as a propagator.
pub(super) fn run(case: &Case, rule: &Rule, seed: u64) -> Checked {
    let drawn = case.vars.iter().map(|var| var.values.clone());
    let domains: Domains = [vec![0]].into_iter().chain(drawn).collect();
    let solutions = oracle::solutions(rule, &domains);
    let mut random = Random::new(seed);
    let postings =
        [Posting::Plain, Posting::Learning].map(|posting| [(posting, true), (posting, false)]);
    postings.into_iter().flatten().try_for_each(|(posting, may_fuse)| {
        let random = &mut random;
        let mut trial = Trial { case, rule, solutions: &solutions, random, decisions: Vec::new() };
        let outcome = match build(case, rule, posting, may_fuse) {
            Ok(Some(space)) if posting == Posting::Plain => trial.search(space),
            Ok(Some(space)) if !may_fuse && space.wiring.distinct.len() == 0 => Ok(()),
            Ok(Some(space)) => trial.check_reasons(space),
            Ok(None) => trial.check_failure(),
            Err(Error::Overflow(_)) if case.is_extreme() => Ok(()),
            Err(error) => Err(format!("it was refused: {error}")),
        };
        outcome.map_err(|fault| match posting {
            Posting::Plain => format!("{fault}\n  after the decisions {:?}", trial.decisions),
            Posting::Learning => format!("when learning, {fault}"),
        })
    })?;
    check_evaluator(case, rule, &domains, &solutions)
}

/// The evaluator that checks answers agrees with the rule's meaning, on a spread of the solutions
/// and of all assignments. It knows no values for the variables that a rule or an expression makes.
fn check_evaluator(
    case: &Case,
    rule: &Rule,
    domains: &Domains,
    solutions: &[Assignment],
) -> Checked {
    const SPREAD: usize = 32;
    let Ok(statement) = state(case, rule) else { return Ok(()) };
    let rules = || statement.rules.iter().map(|required| &required.rule);
    if statement.domains.len() > domains.len()
        || rules().any(|rule| rule.hides_variables())
        || (case.is_extreme() && build(case, rule, Posting::Plain, true).is_err())
    {
        return Ok(());
    }
    let count: usize = domains.iter().map(Vec::len).product();
    let any =
        (0..count).step_by((count / SPREAD) | 1).map(|rank| oracle::assignment(domains, rank));
    let mut tried = solutions.iter().step_by((solutions.len() / SPREAD) | 1).cloned().chain(any);
    let disputed =
        tried.find(|at| rules().all(|it| Evaluator::new(&at.0).holds(it)) != (rule.meaning)(at));
    disputed.map_or(Ok(()), |at| Err(format!("the check of answers reads {at:?} otherwise")))
}

fn state(case: &Case, rule: &Rule) -> Result<Statement, Error> {
    let mut statement = Statement::new(Case::MODEL);
    statement.domains.extend(case.vars.iter().map(|var| var.declared.clone()));
    statement.require(None, rule.constraint.clone());
    statement.error.take().map_or(Ok(statement), Err)
}

fn build(
    case: &Case,
    rule: &Rule,
    posting: Posting,
    may_fuse: bool,
) -> Result<Option<Space>, Error> {
    let statement = state(case, rule)?;
    let mut builder = Builder::new(Case::MODEL, Stop::default(), posting);
    builder.may_fuse = may_fuse;
    for values in &statement.domains[1..] {
        builder.int_in(values);
    }
    for required in &statement.rules {
        builder.begin_rule(0, required.rule.kind());
        required.rule.post(&mut builder);
    }
    builder.finish()
}

fn plain(id: VarId) -> IntVar {
    IntVar::new(id, Case::MODEL)
}

/// Every domain, the constraint's own variables included.
fn snapshot(space: &Space) -> Vec<Vec<(i64, i64)>> {
    space.store.ids().map(|id| space.store.runs(id).collect()).collect()
}

/// Begins a level with the facts, without propagating them.
fn decide(space: &mut Space, facts: &[Fact]) -> Result<(), Halt> {
    space.store.push_level();
    facts.iter().try_for_each(|&fact| space.assume(fact))
}

fn descend(space: &mut Space, facts: &[Fact]) -> bool {
    decide(space, facts).and_then(|()| space.propagate(&mut ())).is_ok()
}

/// In how many ways, up to two, the open variables can be fixed.
fn extensions(space: &mut Space) -> usize {
    let Some(id) = space.store.ids().find(|&id| !space.store.is_fixed(plain(id))) else { return 1 };
    let ((min, max), level) = (space.store.bounds(plain(id)), space.store.level());
    let low = Fact::at_most(plain(id), min.wrapping_add_unsigned(max.abs_diff(min) / 2));
    let mut found = 0;
    for half in [low, !low] {
        if found < 2 && descend(space, &[half]) {
            found += extensions(space);
        }
        space.undo_to(level);
    }
    found
}

fn active_propagators(space: &Space) -> impl Iterator<Item = usize> {
    (0..space.wiring.about.len()).filter(|&propagator| !space.is_entailed(propagator))
}

/// Runs each propagator by itself on a copy. Returns whether any of them pruned or failed.
fn run_each_alone(space: &Space) -> Checked<bool> {
    let mut acted = false;
    for propagator in active_propagators(space) {
        let mut copy = space.clone();
        copy.store.push_level();
        let fault = Fault::default();
        copy.stop = Stop::default().or_at(&fault);
        acted |= copy.run_alone(propagator).is_err();
        fault.or(Ok(())).map_err(|error| error.to_string())?;
        for id in copy.store.changed_on_level() {
            if !space.wiring.scopes[propagator].contains(&id) {
                return Err(format!("a propagator narrowed {:?}, outside its scope", plain(id)));
            }
            acted = true;
        }
    }
    Ok(acted)
}

struct Trial<'a> {
    case: &'a Case,
    rule: &'a Rule,
    solutions: &'a [Assignment],
    random: &'a mut Random,
    /// The facts of each level.
    decisions: Vec<Vec<Fact>>,
}

impl Trial<'_> {
    const STEPS: usize = 40;

    fn search(&mut self, mut space: Space) -> Checked {
        if !self.start(&mut space)? {
            return self.check_failure();
        }
        if !self.check_node(&space)? {
            return Ok(());
        }
        // For each level, a copy that got there without ever backtracking.
        let mut direct = vec![space.clone()];
        for _ in 0..Self::STEPS {
            let mut twin = direct[direct.len() - 1].clone();
            if self.step(&mut space, &mut twin)? {
                direct.push(twin);
                continue;
            }
            let level = self.random.index(direct.len());
            space.undo_to(level);
            direct.truncate(level + 1);
            self.decisions.truncate(level);
        }
        Ok(())
    }

    fn check_reasons(&mut self, mut space: Space) -> Checked {
        if self.start(&mut space)? {
            reasons::run(space, self.case.vars.len() + 1, self.solutions, self.random)
        } else {
            self.check_failure()
        }
    }

    /// Propagates the root. Returns whether it holds.
    fn start(&self, space: &mut Space) -> Checked<bool> {
        if self.case.is_padded() {
            // Bounds can take for ever to converge on a huge domain: then begin with few values.
            let mut wide = space.clone();
            wide.stop = Stop::at(Some(Instant::now() + Duration::from_millis(5)));
            match wide.start(&mut ()) {
                Ok(()) => {
                    *space = wide;
                    space.stop = Stop::default();
                    return Ok(self.restrict(space) && space.propagate(&mut ()).is_ok());
                }
                Err(Halt::Failed(_)) => return Ok(false),
                Err(Halt::Stopped) if !self.restrict(space) => return Ok(false),
                Err(Halt::Stopped) => {}
            }
        }
        run_each_alone(space)?;
        Ok(space.start(&mut ()).is_ok())
    }

    /// Narrows the declared domains to the values that are searched.
    fn restrict(&self, space: &mut Space) -> bool {
        self.case.vars.iter().zip(1..).all(|(var, id)| {
            let values = Ranges::of_values(var.values.iter().copied());
            space.store.keep_ranges(VarId(id), &values).is_ok()
        })
    }

    /// Takes both spaces down a level. Returns whether the search can go on from there.
    fn step(&mut self, space: &mut Space, twin: &mut Space) -> Checked<bool> {
        let facts = self.draw_facts(&self.domains(twin));
        self.decisions.push(facts.clone());
        let mut holds = decide(twin, &facts).is_ok();
        if holds {
            run_each_alone(twin)?;
            holds = twin.propagate(&mut ()).is_ok();
        }
        let held = descend(space, &facts);
        let agree = held == holds && (!holds || snapshot(space) == snapshot(twin));
        if !agree && self.rule.claim != Claim::Sound {
            return Err("undo did not restore its state: a fresh copy prunes differently".into());
        }
        if held {
            Ok(self.check_node(space)? && holds)
        } else {
            self.check_failure().map(|()| false)
        }
    }

    /// One fact or a few; sometimes a whole assignment, which is often a solution.
    fn draw_facts(&mut self, domains: &Domains) -> Vec<Fact> {
        use Relation::{AtLeast, AtMost, Equal, NotEqual};
        let mut open: Vec<usize> = (0..domains.len()).filter(|&id| domains[id].len() > 1).collect();
        let rank = self.random.index(2 * self.remaining().len());
        let target = self.remaining().get(rank).copied().cloned();
        let is_whole = self.random.one_in(6);
        if !is_whole {
            self.random.shuffle(&mut open);
            open.truncate([1, 1, 1, 2, 3][self.random.index(5)]);
        }
        let draw = |id: usize| {
            let value = domains[id][self.random.index(domains[id].len())];
            let (relation, value) = match &target {
                Some(solution) if is_whole => (Equal, solution.0[id]),
                None if is_whole => (Equal, value),
                _ => ([Equal, NotEqual, NotEqual, AtMost, AtLeast][self.random.index(5)], value),
            };
            Fact::raw(VarId(id as u32), relation, value)
        };
        open.into_iter().map(draw).collect()
    }

    /// The solutions that agree with the decisions.
    fn remaining(&self) -> Vec<&Assignment> {
        let agrees = |solution: &&Assignment| {
            self.decisions.iter().flatten().all(|&fact| solution.admits(fact))
        };
        self.solutions.iter().filter(agrees).collect()
    }

    fn domains(&self, space: &Space) -> Domains {
        let ids = space.store.ids().take(self.case.vars.len() + 1);
        ids.map(|id| space.store.values(plain(id)).collect()).collect()
    }

    fn check_failure(&self) -> Checked {
        let lost = self.remaining().first().copied();
        lost.map_or(Ok(()), |lost| Err(format!("it failed, and lost the solution {lost:?}")))
    }

    /// Checks a fixpoint. Returns whether any of the case's variables is open.
    fn check_node(&self, space: &Space) -> Checked<bool> {
        let (domains, remaining) = (self.domains(space), self.remaining());
        let is_left = |solution: &Assignment| {
            solution.0.iter().zip(&domains).all(|(value, domain)| domain.contains(value))
        };
        if let Some(lost) = remaining.iter().find(|solution| !is_left(solution)) {
            return Err(format!("it lost the solution {lost:?}"));
        }
        let assignments: usize = domains.iter().map(Vec::len).product();
        let left = || format!("\n  the domains left are {:?}", &domains[1..]);
        if assignments > remaining.len().max(1) && self.rests_too_soon(space, &domains) {
            return Err(format!("it is said to be entailed, but can still be broken{}", left()));
        }
        if run_each_alone(space)? && self.rule.claim != Claim::Sound {
            let fault = "it is not at a fixpoint: the claim is false, or an event is not watched";
            return Err(format!("{fault}{}", left()));
        }
        if assignments == 1 {
            let assignment = Assignment(domains.concat());
            return match (extensions(&mut space.clone()), remaining.len()) {
                (0, 0) | (1, 1) => Ok(false),
                (0, _) => Err(format!("its own variables lost the solution {assignment:?}")),
                (_, 0) => Err(format!("it accepts {assignment:?}, which is no solution")),
                _ => Err(format!("its own variables extend {assignment:?} in several ways")),
            };
        }
        let claimed = oracle::check_claim(self.case, self.rule, &domains, &remaining);
        claimed.map(|()| true).map_err(|fault| fault + &left())
    }

    /// Whether every propagator rests although some assignment that breaks the rule gets through.
    fn rests_too_soon(&self, space: &Space, domains: &Domains) -> bool {
        let gets_through = |breach: Assignment| {
            let facts = space.store.ids().zip(breach.0).map(|(id, v)| Fact::equal(plain(id), v));
            let mut copy = space.clone();
            descend(&mut copy, &facts.collect::<Vec<_>>()) && extensions(&mut copy) > 0
        };
        let breaks = |assignment: &Assignment| !(self.rule.meaning)(assignment);
        active_propagators(space).next().is_none()
            && oracle::assignments(domains).find(breaks).is_some_and(gets_through)
    }
}
