//! The Python package against CP-SAT's and python-constraint, as `python3` has them installed.

use std::process::Command;

use crate::measure::{Program, Usage, Work, race};
use crate::{Result, report};

/// Each one's name in the script, its module, and what `pip install` takes.
type Package = (&'static str, &'static str, &'static str);

const CSP: Package = ("csp", "csp_engine", "./python");
const CP_SAT: Package = ("cp-sat", "ortools", "ortools");
const PYTHON_CONSTRAINT: Package = ("python-constraint", "constraint", "python-constraint2");

pub fn run() -> Result {
    if !is_installed(CSP) {
        return Ok(());
    }
    for (title, work, peer, rounds, target) in [
        ("state 100,000 rules", "rules", CP_SAT, 3, Some(1.0)),
        ("count 12 queens", "queens", CP_SAT, 1, None),
        ("count 12 queens", "queens", PYTHON_CONSTRAINT, 1, None),
    ] {
        if is_installed(peer) {
            let [ours, theirs] = race(rounds, [&mut Script(CSP, work), &mut Script(peer, work)])?;
            report::ratio(&format!("{title} : {}", peer.0), ours.cpu, theirs.cpu, target);
        }
    }
    Ok(())
}

fn is_installed((name, module, source): Package) -> bool {
    let import = Command::new("python3").args(["-c", &format!("import {module}")]).output();
    let is_found = import.is_ok_and(|output| output.status.success());
    if !is_found {
        report::skipped(name, &format!("`pip install {source}` installs it"));
    }
    is_found
}

/// It times itself, to leave out the start of Python and the imports.
struct Script(Package, &'static str);

impl Work for Script {
    fn measure(&mut self) -> Result<Usage> {
        let mut command = Command::new("python3");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/in_python.py"));
        command.args([self.0.0, self.1]);
        let usage = Program::new(command).measure()?;
        let (answer, seconds) = usage.answer.split_once(' ').ok_or("no time was printed")?;
        Ok(Usage { cpu: seconds.parse()?, answer: answer.into(), ..usage })
    }
}
