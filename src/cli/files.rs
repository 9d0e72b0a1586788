//! Refuses an output that is also an input or another output, before anything is written.
//!
//! Files are compared by identity, so links, other spellings of a path and redirected streams all
//! count. Only regular files are at risk: a terminal, a pipe or `/dev/null` may be shared.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::failure::Failure;
use crate::files::resolved;

/// The files that a command uses.
#[derive(Default)]
pub struct Files {
    /// They are opened one at a time, since there may be more than a process can hold open.
    inputs: Vec<PathBuf>,
    /// Each with the flag or the stream that writes it.
    outputs: Vec<(&'static str, Identity)>,
}

#[derive(PartialEq)]
enum Identity {
    /// A file that exists.
    File(Handle),
    /// A name in a folder, for a file that is yet to be made or may not be read.
    Name(Handle, OsString),
}

impl Files {
    /// Adds an input. `-` is standard input.
    pub fn read(&mut self, path: impl Into<PathBuf>) {
        self.inputs.push(path.into());
    }

    /// Adds the file that `flag` has written, unless it is in use already.
    pub fn write(&mut self, flag: &'static str, path: &Path) -> Result<(), Failure> {
        self.add_output(flag, Identity::of_path(path))
    }

    /// Adds the file to which standard output is redirected, unless it is in use already.
    pub fn write_standard_output(&mut self) -> Result<(), Failure> {
        self.add_output("standard output", Handle::stdout().ok().and_then(Identity::of_handle))
    }

    fn add_output(&mut self, writer: &'static str, file: Option<Identity>) -> Result<(), Failure> {
        let Some(file) = file else { return Ok(()) };
        let refusal =
            |what| Failure::Usage(format!("{writer} would overwrite {what}; choose another file"));
        if self.inputs.iter().any(|input| Identity::of_input(input).as_ref() == Some(&file)) {
            return Err(refusal("the input".to_owned()));
        }
        if let Some((other, _)) = self.outputs.iter().find(|(_, other)| *other == file) {
            return Err(refusal(format!("the file of {other}")));
        }
        self.outputs.push((writer, file));
        Ok(())
    }
}

impl Identity {
    fn of_input(path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            Self::of_handle(Handle::stdin().ok()?)
        } else {
            Self::of_path(path)
        }
    }

    fn of_handle(handle: Handle) -> Option<Self> {
        handle.as_file().metadata().ok()?.is_file().then_some(Self::File(handle))
    }

    fn of_path(path: &Path) -> Option<Self> {
        // Opening a named pipe would wait for its other end.
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return None;
        }
        if let Ok(handle) = Handle::from_path(path) {
            return Some(Self::File(handle));
        }
        let path = resolved(path).ok()?;
        Some(Self::Name(Handle::from_path(path.parent()?).ok()?, path.file_name()?.to_owned()))
    }
}
