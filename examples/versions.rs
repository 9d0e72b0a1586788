//! Choosing package versions: the newest that work together, or the requirements that conflict.

use csp::{Error, Fact, Model, Verdict};

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let (web, json, tls) = (model.int(1..=3), model.int_from([1, 2, 4]), model.int(1..=3));
    model.require_named("web 3 needs json 4", web.equals(3).implies(json.equals(4)));
    model.require_named("web 2 needs json 2 or later", web.equals(2).implies(json.at_least(2)));
    model.require_named("web 3 needs tls 3", web.equals(3).implies(tls.equals(3)));
    model.require_named("json 4 needs tls 1 or 2", json.equals(4).implies(tls.within([1, 2])));
    model.require_named("tls 1 is withdrawn", tls.differs_from(1));
    model.maximize(100 * web + 10 * json + tls);

    let mut solver = model.solver()?;
    if let Some(best) = solver.optimize()?.solution() {
        println!("web {}, json {}, tls {}", best.value(web), best.value(json), best.value(tls));
    }
    if let Verdict::Unsolvable(conflict) = solver.assume([Fact::equal(web, 3)])?.explain()? {
        println!("web 3 cannot be installed:");
        for rule in conflict.rules() {
            println!("  {rule}");
        }
    }
    Ok(())
}
