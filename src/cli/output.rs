//! Standard output and standard error.
//!
//! Output is buffered, and yet never waits more than a moment to appear. When the reader has gone,
//! as `head` does, the program ends quietly.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use crate::puzzle::printable;

/// Large enough that a long listing spends next to nothing on system calls.
const BUFFER_SIZE: usize = 1 << 16;
/// How long printed text may stay in the buffer.
const LONGEST_DELAY: Duration = Duration::from_millis(20);
const ERASE_LINE: &str = "\r\x1b[K";

static STREAMS: Mutex<Streams> = Mutex::new(Streams { buffer: String::new(), status_shown: false });

struct Streams {
    buffer: String,
    status_shown: bool,
}

impl Streams {
    fn lock() -> MutexGuard<'static, Self> {
        STREAMS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn erase_status(&mut self) {
        if std::mem::take(&mut self.status_shown) {
            write_error(ERASE_LINE);
        }
    }

    fn flush(&mut self) {
        if self.buffer.is_empty() {
            return;
        }
        self.erase_status();
        let mut out = io::stdout().lock();
        match out.write_all(self.buffer.as_bytes()).and_then(|()| out.flush()) {
            Ok(()) => self.buffer.clear(),
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
            Err(error) => {
                write_error(&format!("error: cannot write to standard output: {error}\n"));
                process::exit(1)
            }
        }
    }
}

fn write_error(text: &str) {
    // There is nowhere left to report a failure to write here.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Adds `text` to standard output.
pub fn print(text: &str) {
    let mut streams = Streams::lock();
    streams.buffer.push_str(text);
    if streams.buffer.len() >= BUFFER_SIZE {
        streams.flush();
    }
}

/// Writes out what has been printed.
pub fn flush() {
    Streams::lock().flush();
}

/// From now on, writes out what is printed without being asked.
pub fn keep_flushing() {
    thread::spawn(|| {
        loop {
            thread::sleep(LONGEST_DELAY);
            flush();
        }
    });
}

/// Writes one line to standard error, after all that has been printed. It cannot steer a terminal.
pub fn note(line: &str) {
    let mut streams = Streams::lock();
    streams.flush();
    streams.erase_status();
    write_error(&format!("{}\n", printable(line)));
}

/// Shows `line` at the foot of the terminal until anything else is written.
pub fn show_status(line: &str) {
    let mut streams = Streams::lock();
    streams.status_shown = true;
    write_error(&format!("{ERASE_LINE}{line}"));
}

/// Takes the status line away.
pub fn erase_status() {
    Streams::lock().erase_status();
}

/// Lines of two columns.
pub fn columns<'a>(rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    /// A longer name pushes its own text to the right, and not the whole column.
    const WIDEST: usize = 48;
    let width = rows.clone().map(|(name, _)| name.chars().count().min(WIDEST)).max().unwrap_or(0);
    rows.map(|(name, text)| format!("{:width$}  {}\n", printable(name), printable(text))).collect()
}
