//! Runs the `csp` program as a user would.

pub mod random;

use std::ffi::OsStr;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// A command line that has not been run yet.
pub struct Csp {
    command: Command,
    shown: String,
    stdin: Vec<u8>,
}

/// The program with these arguments.
pub fn csp<Word: AsRef<OsStr>>(arguments: &[Word]) -> Csp {
    with_arguments(Command::new(env!("CARGO_BIN_EXE_csp")), arguments)
}

/// One of the package's examples, with the arguments that spaces separate in `line`.
pub fn example(name: &str, line: &str) -> Csp {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--example", name, "--"]);
    cargo.current_dir(env!("CARGO_MANIFEST_DIR"));
    with_arguments(cargo, &line.split_whitespace().collect::<Vec<_>>())
}

fn with_arguments<Word: AsRef<OsStr>>(mut command: Command, arguments: &[Word]) -> Csp {
    command.args(arguments).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let shown = arguments.iter().map(|word| format!(" {}", word.as_ref().display())).collect();
    Csp { command, shown, stdin: Vec::new() }
}

/// The program with the arguments that spaces separate in `line`.
pub fn words(line: &str) -> Csp {
    csp(&line.split_whitespace().collect::<Vec<_>>())
}

/// The transcripts of several command lines, for one snapshot.
pub fn session(lines: &[&str]) -> String {
    lines.iter().map(|line| words(line).run().transcript()).collect()
}

impl Csp {
    /// Gives the program this standard input.
    pub fn stdin(self, bytes: impl AsRef<[u8]>) -> Self {
        Self { stdin: bytes.as_ref().to_vec(), ..self }
    }

    /// Adds an argument that may hold spaces.
    pub fn arg(mut self, word: impl AsRef<OsStr>) -> Self {
        self.command.arg(word);
        self
    }

    /// Starts the program, with a pipe for each of its three streams.
    pub fn spawn(mut self) -> Child {
        self.command.spawn().unwrap()
    }

    /// Runs the program to its end.
    pub fn run(mut self) -> Ran {
        let mut child = self.command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        // The program may rightly end without reading all its input.
        std::thread::spawn(move || stdin.write_all(&self.stdin));
        Ran { shown: self.shown, ..Ran::wait_for(child) }
    }
}

/// What a run printed, and how it ended.
#[derive(Debug)]
pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    pub status: i32,
    shown: String,
}

impl Ran {
    /// Waits for a program that was started with [`Csp::spawn`].
    pub fn wait_for(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        Self {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            status: output.status.code().expect("the program was killed by a signal"),
            shown: String::new(),
        }
    }

    /// The standard output of a run that must have answered.
    pub fn answer(self) -> String {
        assert_eq!(self.status, 0, "csp{}: {}", self.shown, self.stderr);
        self.stdout
    }

    /// Each line of standard output, as JSON.
    pub fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The `values` of each JSON line that has them.
    pub fn values(&self) -> Vec<Vec<i64>> {
        let values = |line: Value| serde_json::from_value(line["values"].clone()).ok();
        self.json().into_iter().filter_map(values).collect()
    }

    /// The last JSON line, which must be a result.
    pub fn result(&self) -> Value {
        let last = self.json().pop().filter(|line| line["type"] == "result");
        last.unwrap_or_else(|| panic!("no result line in {self:?}"))
    }

    /// The command and all that it did, for a snapshot. Statistics, which may vary, are left out.
    pub fn transcript(&self) -> String {
        let steady = |line: &str| match line.split_once(r#""stats":{"#) {
            Some((before, stats)) => {
                format!("{before}\"stats\":{{...}}{}\n", stats.split_once('}').unwrap().1)
            }
            None => format!("{line}\n"),
        };
        let stdout: String = self.stdout.lines().map(steady).collect();
        let stderr: String = self
            .stderr
            .lines()
            .map(|line| format!("! {line}").trim_end().to_owned() + "\n")
            .collect();
        let status =
            if self.status == 0 { String::new() } else { format!("[exit {}]\n", self.status) };
        format!("$ csp{}\n{stdout}{stderr}{status}\n", self.shown)
    }
}
