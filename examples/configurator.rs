//! A car configurator: what can still be chosen after each click, and why something cannot.

use csp::{Error, Model, Variable, Verdict, table_of};

const ENGINES: [(&str, i64); 3] = [("petrol", 0), ("diesel", 1500), ("electric", 6000)];

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let (engine, gearbox) = (model.var(ENGINES.map(|e| e.0)), model.var(["manual", "automatic"]));
    let (hitch, sunroof) = (model.bool(), model.bool());
    model.name("hitch", &hitch);
    model.name("sunroof", &sunroof);
    let built = [("petrol", "manual"), ("diesel", "automatic"), ("electric", "automatic")];
    model.require_named("the drives that we build", table_of((&engine, &gearbox), built));
    model.require_named("petrol cannot tow", hitch.implies(engine.within(["diesel", "electric"])));
    let base = engine.map(|name| ENGINES.iter().find(|e| e.0 == *name).map_or(0, |e| e.1));
    let price = base + 900 * gearbox.is("automatic") + 700 * hitch + 1100 * sunroof;
    model.require_named("extras of at most 4000", price.at_most(4000));

    let (mut solver, clicks) = (model.solver()?, [hitch.into(), sunroof.into()]);
    for count in 0..=clicks.len() {
        solver.assume(clicks[..count].iter().copied())?;
        let left = solver.possible([engine.int(), sunroof.int()])?;
        println!("engine: {:?}, sunroof: {:?}", left.values(&engine), left.values(sunroof));
    }
    if let Verdict::Unsolvable(why) = solver.explain()? {
        println!("impossible:\n{why}");
    }
    Ok(())
}
