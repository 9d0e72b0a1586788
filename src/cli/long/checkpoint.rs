//! A checkpoint on the disk: one process holds it, and replaces it whole or not at all.

use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use csp::Work;

use super::document::{Document, DocumentKind};
use super::lock::Lock;
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::files::{Kind, Output, resolved};

/// The file is read whole before it is first replaced, so this need only notice another's arrival.
const CHECKPOINT: Kind = Kind {
    name: "a checkpoint",
    begins: |text| text.contains("\"checkpoint\"") || text.contains("\"csp-work "),
};

/// Every file that `--checkpoint given` uses: its lock, and the checkpoint.
pub fn checkpoint_files(given: &Path) -> [PathBuf; 2] {
    let path = resolved(given).unwrap_or_else(|_| given.to_owned());
    let mut lock = path.clone().into_os_string();
    lock.push(".lock");
    [lock.into(), path]
}

/// A checkpoint file that this process alone may write. It need not exist yet.
pub struct Checkpoint {
    file: Output,
    _lock: Lock,
    /// Whether the last save failed.
    is_behind: bool,
}

/// What a checkpoint holds.
pub type Saved = (Document, Work);

impl Checkpoint {
    /// Takes the file for this process, and reads it unless it is missing or empty.
    pub fn open(given: &Path) -> Result<(Self, Option<Saved>), Failure> {
        let [lock, path] = checkpoint_files(given);
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(refusal(given, "it is not a regular file"));
        }
        let lock = Lock::take(lock)
            .map_err(|error| Failure::Other(format!("cannot write {}: {error}", given.display())))?
            .ok_or_else(|| refusal(given, "another process is using it"))?;
        let saved = read(&path).map_err(|why| refusal(given, why))?;
        let file = Output::new(given, CHECKPOINT)?;
        file.remove_stale_draft();
        Ok((Self { file, _lock: lock, is_behind: false }, saved))
    }

    /// The failure that says why the file cannot be used. The file is left as it is.
    pub fn refusal(&self, why: impl Display) -> Failure {
        refusal(self.file.path(), why)
    }

    pub fn save(&self, document: &Document) -> Result<(), Failure> {
        Ok(self.file.write(&document.lines())?)
    }

    /// A full disk may be freed, so the search goes on and the next save tries again.
    pub fn save_or_warn(&mut self, document: &Document) {
        let error = self.file.write(&document.lines()).err();
        if let Some(error) = error.as_ref().filter(|_| !self.is_behind) {
            output::note(&format!("warning: {error}; the search goes on"));
        }
        self.is_behind = error.is_some();
    }

    /// Ends the run, and says if the file does not hold this work or it is still to be finished.
    pub fn close(self, work: &Work) -> Result<(), Failure> {
        let name = self.file.path().display();
        if self.is_behind {
            return Err(Failure::Other(format!("the latest progress is not saved in {name}")));
        }
        if !work.is_finished() {
            output::note(&format!("progress is saved in {name}; the same command resumes"));
        }
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<Saved>, String> {
    let mut documents = match File::open(path) {
        Ok(file) => Document::read_all(DocumentKind::Checkpoint, file)?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(error.to_string()),
    };
    if documents.len() > 1 {
        return Err("it is damaged: it holds several checkpoints".to_owned());
    }
    Ok(documents.pop())
}

fn refusal(path: &Path, why: impl Display) -> Failure {
    Failure::Usage(format!("cannot use {} as the checkpoint: {why}", path.display()))
}
