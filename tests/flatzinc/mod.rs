//! `csp fzn` and `csp minizinc`, as their users meet them.

mod explaining;
mod floats;
mod generator;
mod globals;
mod instance;
mod limits;
mod minizinc;
mod optimizing;
mod overflow;
mod predicates;
mod random;
mod reading;
mod solving;
mod writing;

use std::io::Write;
use std::process::{Child, Command, Stdio};

const CSP: &str = env!("CARGO_BIN_EXE_csp");
const SEPARATOR: &str = "----------\n";
const COMPLETE: &str = "==========\n";
const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====\n";

struct Run {
    code: Option<i32>,
    out: String,
    err: String,
}

/// Starts `csp fzn` with `model` on its standard input.
fn start(flags: &[&str], model: impl AsRef<[u8]>) -> Child {
    let mut command = Command::new(CSP);
    command.arg("fzn").args(flags).arg("-");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(model.as_ref()).unwrap();
    child
}

fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, err }
}

fn run(flags: &[&str], model: impl AsRef<[u8]>) -> Run {
    finish(start(flags, model))
}

/// The output of a run that must succeed without a word on standard error.
#[track_caller]
fn solve(flags: &[&str], model: impl AsRef<[u8]>) -> String {
    let Run { code, out, err } = run(flags, &model);
    assert_eq!((code, &*err), (Some(0), ""), "{}", String::from_utf8_lossy(model.as_ref()));
    out
}

/// The solutions in `output`, in order, and what follows them.
fn split(output: &str) -> (Vec<&str>, &str) {
    let mut solutions: Vec<_> = output.split(SEPARATOR).collect();
    let ending = solutions.pop().unwrap();
    (solutions, ending)
}
