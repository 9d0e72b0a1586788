//! A propagator and a brancher of one's own, with the propagator checked against brute force.

use csp::testing::{Claim, Rule, check};
use csp::{Brancher, Conflict, Context, Error, Event, Fact, IntVar, Model, Node};
use csp::{Propagated, Propagator, Setup};

/// Two variables are at least `gap` apart.
#[derive(Clone)]
struct Apart {
    vars: [IntVar; 2],
    gap: i64,
}

impl Propagator for Apart {
    fn setup(&mut self, setup: &mut Setup) {
        setup.watch_all(&self.vars, Event::Bounds);
    }

    fn propagate(&mut self, context: &mut Context) -> Result<Propagated, Conflict> {
        let ([x, y], reach) = (self.vars, i128::from(self.gap) - 1);
        for (one, other) in [(x, y), (y, x)] {
            // What is too close to both bounds of one is too close to all its values.
            let (min, max) = context.bounds(one);
            context.remove_range(other, i128::from(max) - reach, i128::from(min) + reach)?;
        }
        Ok(Propagated::Partly)
    }
}

/// Gives the first open variable its largest value.
#[derive(Clone)]
struct LatestFirst(Vec<IntVar>);

impl Brancher for LatestFirst {
    fn branch(&mut self, node: &mut Node) -> Option<Fact> {
        let &var = self.0.iter().find(|&&var| !node.is_fixed(var))?;
        Some(Fact::equal(var, node.max(var)))
    }
}

fn main() -> Result<(), Error> {
    check(|case| {
        let (x, y, gap) = (case.int(), case.int(), case.number());
        Rule::new(Apart { vars: [x, y], gap }, Claim::Domain, move |at| {
            (at.wide(x) - at.wide(y)).abs() >= gap.into()
        })
    });

    // Three landings within ten minutes, at least four minutes apart.
    let mut model = Model::new();
    let landings = model.ints(3, 0..10);
    for (at, &x) in landings.iter().enumerate() {
        landings[..at].iter().for_each(|&y| model.require(Apart { vars: [x, y], gap: 4 }));
    }
    model.branch(LatestFirst(landings.clone()));
    let mut solver = model.solver()?;
    if let Some(first) = solver.first()?.solution() {
        println!("{:?} is the first of {}", first.values(&landings), solver.count()?.count());
    }
    Ok(())
}
