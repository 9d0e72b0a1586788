//! A user's code is held to the variables that it declares, and stored work to what the code does.

use csp::*;

/// `x + y <= 4`, by narrowing `y`, which it watches only if it is honest.
#[derive(Clone)]
struct Capped {
    x: IntVar,
    y: IntVar,
    is_honest: bool,
}

impl Propagator for Capped {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.x, Event::Min);
        if self.is_honest {
            setup.watch(self.y, Event::Min);
        }
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        // At the root it keeps to its scope, so the search has to find it out.
        if context.min(self.x) > 0 {
            context.set_max(self.y, 4 - context.min(self.x))?;
        }
        Ok(Propagated::Fixpoint)
    }
}

fn capped(is_honest: bool, is_conditional: bool) -> (Solver, IntVar) {
    let mut model = Model::new();
    let (x, y, flag) = (model.int(0..5), model.int(0..5), model.bool());
    let rule = Capped { x, y, is_honest };
    model.require(if is_conditional { flag.implies(rule) } else { rule.into() });
    model.require(flag.is(true) | x.is(9) | y.is(9));
    model.maximize(x);
    (model.solver().unwrap(), x)
}

#[test]
fn no_question_is_answered_by_a_propagator_that_strays() {
    type Question = fn(&mut Solver, IntVar) -> Option<Error>;
    let questions: [Question; 9] = [
        |solver, _| solver.threads(2).count().err(),
        |solver, _| solver.optimize().err(),
        |solver, _| solver.sample(1).err(),
        |solver, x| solver.possible([x]).err(),
        |solver, x| solver.assume([x.is(2)]).unwrap().first().err(),
        |solver, x| solver.assume([x.is(2)]).unwrap().explain().err(),
        |solver, _| solver.observe(|_| std::ops::ControlFlow::Continue(())).err(),
        |solver, _| {
            let mut all = solver.solutions();
            all.by_ref().for_each(drop);
            all.finish().err()
        },
        |solver, _| {
            let parts = solver.name_code("capped").split(Goal::Count, 1);
            parts.and_then(|parts| solver.resume(&mut parts.unwrap()[0])).err()
        },
    ];
    for (number, ask) in questions.into_iter().enumerate() {
        for is_conditional in [false, true] {
            let (mut solver, x) = capped(false, is_conditional);
            let why = "Capped: it uses x2, which its `setup` does not watch";
            assert_eq!(
                ask(&mut solver, x),
                Some(Error::InvalidRule(why.into())),
                "question {number}"
            );
            let (mut solver, x) = capped(true, is_conditional);
            assert_eq!(ask(&mut solver, x), None, "question {number}");
        }
    }
    assert_eq!(capped(true, false).0.count().unwrap().exact(), Some(15));
}

/// `x >= 2`, which it checks only once `x` is fixed, though it watches the wrong side.
#[derive(Clone)]
struct Lazy(IntVar);

impl Propagator for Lazy {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch(self.0, Event::Min);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        if context.max(self.0) < 2 { context.fail() } else { Ok(Propagated::Fixpoint) }
    }
}

#[test]
fn a_propagator_sees_every_solution_whatever_it_watches_for() {
    let mut model = Model::new();
    let x = model.int(0..100);
    model.require(Lazy(x));
    assert_eq!(model.solver().unwrap().solutions().count(), 98);
}

fn apart(values: i64, gap: u64) -> Solver {
    let mut model = Model::new();
    let (x, y) = (model.int(0..values), model.int(0..values));
    model.require(y.differs_from(0));
    model.require(binary(&x, &y, move |x, y| (x % y).abs_diff(y) > gap));
    model.solver().unwrap()
}

fn stored(solver: &mut Solver) -> Result<Work, Error> {
    solver.split(Goal::Count, 1)?.unwrap()[0].to_string().parse()
}

#[test]
fn work_is_refused_by_a_closure_that_does_otherwise() {
    let mut work = stored(&mut apart(9, 1)).unwrap();
    assert!(matches!(apart(9, 2).resume(&mut work), Err(Error::InvalidWork(_))));
    assert_eq!(
        apart(9, 1).resume(&mut work).unwrap().exact(),
        apart(9, 1).count().unwrap().exact()
    );

    let mut parts = [1, 2].map(|gap| apart(9, gap).split(Goal::Count, 2).unwrap().unwrap());
    let other = parts[1].remove(1);
    assert!(matches!(parts[0][0].merge(&other), Err(Error::InvalidWork(_))));
}

#[test]
fn code_that_cannot_be_read_is_known_by_its_name() {
    assert!(matches!(stored(&mut capped(true, false).0), Err(Error::InvalidRequest(_))));
    assert!(matches!(stored(&mut apart(300, 290)), Err(Error::InvalidRequest(_))));
    let mut work = stored(apart(300, 290).name_code("gap 290")).unwrap();
    assert!(matches!(apart(300, 290).resume(&mut work), Err(Error::InvalidRequest(_))));
    let refusal = apart(300, 291).name_code("gap 291").resume(&mut work);
    assert!(matches!(refusal, Err(Error::InvalidWork(_))));
    assert!(apart(300, 290).name_code("gap 290").resume(&mut work).unwrap().exact().is_some());
}
