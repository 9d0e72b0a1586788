//! A week's roster with soft rules, and the explanation when too much is asked of it.

use csp::{Error, Fact, Model, Verdict, sum};

const STAFF: [&str; 3] = ["Ada", "Ben", "Cy"];
const DAYS: [&str; 5] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let works = STAFF.map(|_| model.bools(DAYS.len()));
    for (day, name) in DAYS.iter().enumerate() {
        let present = sum(works.iter().map(|week| week[day]));
        model.require_named(format!("two work on {name}"), present.equals(2));
    }
    for (week, name) in works.iter().zip(STAFF) {
        model.require_named(format!("{name} works at most four days"), sum(week).at_most(4));
    }
    let [ada, ben, cy] = &works;
    model.prefer("Ada is off on Friday", 3, !ada[4]);
    model.prefer("Ben is off on Friday", 2, !ben[4]);
    model.prefer("Cy works at most two days", 1, sum(cy).at_most(2));

    let mut solver = model.solver()?;
    if let Some(roster) = solver.optimize()?.solution() {
        for (week, name) in works.iter().zip(STAFF) {
            let marks = week.iter().map(|day| if roster.value(day) { '#' } else { '.' });
            println!("{name:4}{}", String::from_iter(marks));
        }
        for (wish, weight) in model.broken(roster) {
            println!("broken, at a cost of {weight}: {wish}");
        }
    }

    // The same solver, now with Cy on leave for the first four days.
    let leave: Vec<Fact> = cy[..4].iter().map(|&day| (!day).into()).collect();
    if let Verdict::Unsolvable(conflict) = solver.assume(leave)?.explain()? {
        println!("no roster, because of {} days of leave and these:", conflict.givens().len());
        for rule in conflict.rules() {
            println!("  {rule}");
        }
    }
    Ok(())
}
