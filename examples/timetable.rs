//! A conference timetable: planned, re-planned after a change, and explained when it is impossible.

use csp::{Error, Fact, IntVar, Model, Verdict, all_different, lookup, min_of, sum};

const SEATS: [i64; 2] = [200, 60];
/// Each talk's title, speaker, track and audience.
const TALKS: [(&str, &str, &str, i64); 7] = [
    ("Keynote", "Ada", "systems", 190),
    ("Borrowing", "Ada", "languages", 50),
    ("Macros", "Ben", "languages", 120),
    ("Async", "Ben", "systems", 40),
    ("Parsers", "Cy", "languages", 30),
    ("Kernels", "Cy", "systems", 90),
    ("Drivers", "Di", "systems", 55),
];

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let (hours, rooms) = (model.ints(TALKS.len(), 9..=12), model.ints(TALKS.len(), 0..2));
    let places = hours.iter().zip(&rooms).map(|(&hour, &room)| 2 * hour + room);
    model.require_named("one talk at a time in a room", all_different(places));
    for (((title, _, _, audience), hour), room) in TALKS.iter().zip(&hours).zip(&rooms) {
        model.name(format!("hour of {title}"), hour);
        model.require_named(format!("{title} has seats"), lookup(SEATS, room).at_least(audience));
    }
    let hours_of = |key| -> Vec<IntVar> {
        TALKS.iter().zip(&hours).filter(|(t, _)| t.1 == key || t.2 == key).map(|t| *t.1).collect()
    };
    for who in ["Ada", "Ben", "Cy"] {
        model.require_named(format!("{who} is in one place"), all_different(hours_of(who)));
    }
    for track in ["systems", "languages"] {
        model.prefer(format!("all of {track} can be heard"), 10, all_different(hours_of(track)));
    }
    model.require_named("the keynote opens", hours[0].equals(9));
    let plan = model.solver()?.optimize()?.solution().expect("a plan").values(&hours);
    println!("planned: {plan:?}");

    // Ben's train is late. Start from the plan, and move as few talks as will do.
    model.require_named("Ben comes at 11", min_of(hours_of("Ben")).at_least(11));
    model.hint(hours.iter().zip(plan.clone()));
    model.minimize(sum(hours.iter().zip(&plan).map(|(hour, old)| hour.differs_from(old))));
    let mut solver = model.solver()?;
    println!("re-planned: {:?}", solver.optimize()?.solution().expect("a plan").values(&hours));

    if let Verdict::Unsolvable(why) = solver.assume([Fact::equal(hours[5], 9)])?.explain()? {
        println!("impossible:\n{why}");
    }
    Ok(())
}
