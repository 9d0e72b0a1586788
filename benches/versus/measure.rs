//! Times child processes and closures.
#![allow(unsafe_code)] // The standard library cannot tell what a process has used.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use crate::Result;

/// What a piece of work used, and what it answered.
#[derive(Clone)]
pub struct Usage {
    /// Seconds of CPU time, user and system.
    pub cpu: f64,
    /// Seconds by the clock.
    pub wall: f64,
    /// The most memory that was resident, in bytes.
    pub memory: u64,
    /// Standard output, without the white space around it.
    pub answer: String,
}

/// Something that can be measured again and again.
pub trait Work {
    fn measure(&mut self) -> Result<Usage>;
}

/// A closure is timed in this process, and returns its answer.
impl<F: FnMut() -> Result<String>> Work for F {
    fn measure(&mut self) -> Result<Usage> {
        let (start, before) = (Instant::now(), own_usage());
        let answer = self()?;
        let (wall, after) = (start.elapsed().as_secs_f64(), own_usage());
        Ok(Usage { cpu: cpu(&after) - cpu(&before), wall, memory: memory(&after), answer })
    }
}

/// A command line, which must exit with status 0.
pub struct Program {
    command: Command,
    input: Option<PathBuf>,
    keep_output: bool,
    allowed_status: i32,
}

impl Program {
    pub fn new(command: Command) -> Program {
        Program { command, input: None, keep_output: true, allowed_status: 0 }
    }

    /// Feeds it a file on standard input.
    pub fn reading(self, input: impl Into<PathBuf>) -> Program {
        Program { input: Some(input.into()), ..self }
    }

    /// Lets it exit with this status too.
    pub fn allowing(self, status: i32) -> Program {
        Program { allowed_status: status, ..self }
    }

    /// Throws its output away.
    pub fn unheard(self) -> Program {
        Program { keep_output: false, ..self }
    }
}

impl Work for Program {
    fn measure(&mut self) -> Result<Usage> {
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let input = self.input.as_ref().map(File::open).transpose()?;
        self.command.stdin(input.map_or_else(Stdio::null, Stdio::from));
        self.command.stdout(if self.keep_output {
            output.try_clone()?.into()
        } else {
            Stdio::null()
        });
        self.command.stderr(errors.try_clone()?);
        let start = Instant::now();
        let (status, used) = wait(self.command.spawn()?.id())?;
        let wall = start.elapsed().as_secs_f64();
        if !status.success() && status.code() != Some(self.allowed_status) {
            return Err(format!("{:?} ended with {status}: {}", self.command, text(errors)?).into());
        }
        Ok(Usage { cpu: cpu(&used), wall, memory: memory(&used), answer: text(output)? })
    }
}

/// Measures each piece of work `rounds` times, taking turns so that all meet the same noise, and
/// keeps the least times and the most memory of each.
pub fn best_of<const N: usize>(rounds: usize, mut works: [&mut dyn Work; N]) -> Result<[Usage; N]> {
    let mut best = works.iter_mut().map(|work| work.measure()).collect::<Result<Vec<_>>>()?;
    for _ in 1..rounds {
        for (work, best) in works.iter_mut().zip(&mut best) {
            let usage = work.measure()?;
            best.cpu = best.cpu.min(usage.cpu);
            best.wall = best.wall.min(usage.wall);
            best.memory = best.memory.max(usage.memory);
        }
    }
    Ok(std::array::from_fn(|index| best[index].clone()))
}

/// Like [`best_of`], for pieces of work that must all give the same answer.
pub fn race<const N: usize>(rounds: usize, works: [&mut dyn Work; N]) -> Result<[Usage; N]> {
    let best = best_of(rounds, works)?;
    match best.iter().find(|usage| usage.answer != best[0].answer) {
        Some(other) => {
            Err(format!("answers differ: {:.200} and {:.200}", best[0].answer, other.answer).into())
        }
        None => Ok(best),
    }
}

fn text(mut file: File) -> io::Result<String> {
    let mut text = String::new();
    file.rewind()?;
    file.read_to_string(&mut text)?;
    Ok(text.trim().to_owned())
}

fn wait(child: u32) -> io::Result<(ExitStatus, libc::rusage)> {
    let (mut status, mut used) = (0, own_usage());
    // SAFETY: both pointers are to live values of the types that the call fills in.
    match unsafe { libc::wait4(child as libc::pid_t, &mut status, 0, &mut used) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok((ExitStatus::from_raw(status), used)),
    }
}

fn own_usage() -> libc::rusage {
    // SAFETY: `rusage` is plain integers, and the pointer is to a live one.
    unsafe {
        let mut used = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut used);
        used
    }
}

fn cpu(used: &libc::rusage) -> f64 {
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    seconds(used.ru_utime) + seconds(used.ru_stime)
}

fn memory(used: &libc::rusage) -> u64 {
    used.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}
