//! A checkpoint on the disk: one process holds it, and replaces it whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use csp::Work;

use super::document::{Document, Kind};
use super::subject::Subject;
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::record::Stats;

/// The right to a checkpoint file, which need not exist yet.
pub struct Checkpoint {
    /// As the user gave it.
    name: String,
    /// With links followed, so that they are kept.
    path: PathBuf,
    _lock: Lock,
    /// Whether the last save failed.
    is_behind: bool,
}

impl Checkpoint {
    /// Takes the file for this process, unless another has it.
    pub fn claim(given: &Path) -> Result<Self, Failure> {
        let name = given.display().to_string();
        let refusal = |why: &dyn Display| refusal(&name, why);
        let path = fs::canonicalize(given).or_else(|_| path::absolute(given));
        let path = path.map_err(|error| refusal(&error))?;
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(refusal(&"it is not a regular file"));
        }
        let lock = match Lock::take(with_suffix(&path, ".lock")) {
            Ok(Some(lock)) => lock,
            Ok(None) => return Err(refusal(&"another process is using it")),
            Err(error) => return Err(cannot_write(&name, &error)),
        };
        // A limit on the size of files is then an error to report, and not the end of the process.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())
            .map_err(|error| cannot_write(&name, &error))?;
        Ok(Self { name, path, _lock: lock, is_behind: false })
    }

    /// The saved work and what it has taken, or `None` if the file is missing or empty.
    pub fn load(&self, subject: &Subject) -> Result<Option<(Work, Stats)>, Failure> {
        let mut documents = match File::open(&self.path) {
            Ok(file) => {
                Document::read_all(Kind::Checkpoint, file).map_err(|why| self.refusal(why))?
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(self.refusal(error)),
        };
        let Some((saved, work)) = documents.pop() else { return Ok(None) };
        if !documents.is_empty() {
            return Err(self.refusal("it is damaged: it holds several checkpoints"));
        }
        saved.subject.check_beside(subject).map_err(|why| self.refusal(why))?;
        if saved.subject.shard != subject.shard {
            let (found, expected) = (saved.subject.shard, subject.shard);
            return Err(self.refusal(format_args!("it is for shard {found}, not {expected}")));
        }
        Ok(Some((work, saved.stats)))
    }

    /// Why the file is left as it is.
    pub fn refusal(&self, why: impl Display) -> Failure {
        refusal(&self.name, &why)
    }

    pub fn save(&self, document: &Document) -> Result<(), Failure> {
        self.replace(document).map_err(|error| cannot_write(&self.name, &error))
    }

    /// A full disk may be freed, so the search goes on and the next save tries again.
    pub fn save_or_warn(&mut self, document: &Document) {
        let error = self.replace(document).err();
        if let Some(error) = error.as_ref().filter(|_| !self.is_behind) {
            let name = &self.name;
            output::note(&format!("warning: cannot write {name}: {error}; the last one is kept"));
        }
        self.is_behind = error.is_some();
    }

    fn replace(&self, document: &Document) -> io::Result<()> {
        let draft = with_suffix(&self.path, ".saving");
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(document.lines().as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        };
        write().inspect_err(|_| _ = fs::remove_file(&draft))?;
        // Not every system can sync a folder. Without it, a power cut may bring back the last save.
        let _ = self.path.parent().map(|folder| File::open(folder)?.sync_all());
        Ok(())
    }

    /// Ends the run, and says if the file does not hold this work or it is still to be finished.
    pub fn close(self, work: &Work) -> Result<(), Failure> {
        let name = &self.name;
        if self.is_behind {
            return Err(Failure::Other(format!("the latest progress is not saved in {name}")));
        }
        if !work.is_finished() {
            output::note(&format!("progress is saved in {name}; the same command resumes"));
        }
        Ok(())
    }
}

fn refusal(name: &str, why: &dyn Display) -> Failure {
    Failure::Usage(format!("cannot use {name} as the checkpoint: {why}"))
}

fn cannot_write(name: &str, error: &io::Error) -> Failure {
    Failure::Other(format!("cannot write {name}: {error}"))
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(suffix);
    longer.into()
}

/// A lock that ends with the process, however that ends. It is on a file of its own, since every
/// save replaces the checkpoint.
struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// `None` if another process has it.
    fn take(path: PathBuf) -> io::Result<Option<Self>> {
        loop {
            let file = File::options().append(true).create(true).open(&path)?;
            match file.try_lock() {
                // Its last holder removed it just after it was opened here.
                Ok(()) if is_at(&file, &path) == Some(false) => continue,
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                // Some clusters' file systems have no locks.
                Err(TryLockError::Error(error)) => output::note(&format!(
                    "warning: cannot lock {}: {error}; a second process would go unnoticed",
                    path.display()
                )),
            }
            return Ok(Some(Self { path, file }));
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let is_empty = self.file.metadata().is_ok_and(|file| file.len() == 0);
        if is_empty && is_at(&self.file, &self.path) == Some(true) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether `path` leads to this very file, if the system can tell.
#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;

    let open = file.metadata().ok()?;
    Some(
        fs::metadata(path)
            .is_ok_and(|named| (named.dev(), named.ino()) == (open.dev(), open.ino())),
    )
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> Option<bool> {
    None
}
