//! Flexible job shops against CP-SAT, on one worker.
//!
//! The instances are random ones of 120 and 240 steps, or the `.fjs` files that `FLEXSHOPS` lists,
//! with spaces between.

use std::fmt::Write;

use crate::Result;
use crate::jobshop::compare;
use crate::search::scrambled;

const SECONDS: u32 = 10;
/// Jobs, steps in each, machines, and choices for each step.
const SIZES: [[usize; 4]; 3] = [[15, 8, 8, 3], [20, 6, 6, 3], [20, 12, 10, 4]];

pub fn run() -> Result {
    let Ok(paths) = std::env::var("FLEXSHOPS") else {
        return SIZES.into_iter().try_for_each(|size @ [jobs, steps, machines, _]| {
            let name = format!("random shop, {} steps on {machines} machines", jobs * steps);
            compare("flexshop", SECONDS, &name, &random(size)?)
        });
    };
    paths.split_whitespace().try_for_each(|path| {
        let text = std::fs::read_to_string(path)?;
        let (header, jobs) = text.split_once('\n').unwrap_or_default();
        let size = header.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
        let name = path.rsplit('/').next().unwrap_or(path);
        compare("flexshop", SECONDS, name, &format!("{size}\n{jobs}"))
    })
}

fn random([jobs, steps, machines, choices]: [usize; 4]) -> Result<String> {
    let mut text = format!("{jobs} {machines}");
    for step in 0..jobs * steps {
        if step % steps == 0 {
            write!(text, "\n{steps}")?;
        }
        let draw = |machine: usize| scrambled(step * machines + machine);
        let mut shuffled: Vec<_> = (1..=machines).collect();
        shuffled.sort_by_key(|&machine| draw(machine));
        write!(text, " {choices}")?;
        for &machine in &shuffled[..choices] {
            write!(text, " {machine} {}", 1 + draw(machine) % 20)?;
        }
    }
    Ok(text)
}
