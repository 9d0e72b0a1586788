//! A checkpoint on the disk: one process holds it, and replaces it whole or not at all.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

use csp::Work;
use same_file::Handle;

use super::document::{Document, DocumentKind};
use super::subject::Subject;
use crate::cli::failure::Failure;
use crate::cli::output;
use crate::cli::record::Stats;

/// The endings of the two files beside a checkpoint: its lock, and a save that is being written.
const LOCK_SUFFIX: &str = ".lock";
const DRAFT_SUFFIX: &str = ".saving";

/// Every file that `--checkpoint given` writes.
pub fn checkpoint_files(given: &Path) -> [PathBuf; 3] {
    let path = resolved(given).unwrap_or_else(|_| given.to_owned());
    [with_suffix(&path, LOCK_SUFFIX), with_suffix(&path, DRAFT_SUFFIX), path]
}

fn resolved(given: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(given).or_else(|_| path::absolute(given))
}

/// A checkpoint file that this process alone may write. It need not exist yet.
pub struct Checkpoint {
    /// The path as the user gave it.
    name: String,
    /// Links are followed, so that a save replaces their target and not them.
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
        let path = resolved(given).map_err(|error| refusal(&error))?;
        if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(refusal(&"it is not a regular file"));
        }
        let lock = match Lock::take(with_suffix(&path, LOCK_SUFFIX)) {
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
            Ok(file) => Document::read_all(DocumentKind::Checkpoint, file)
                .map_err(|why| self.refusal(why))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(self.refusal(error)),
        };
        let Some((saved, work)) = documents.pop() else { return Ok(None) };
        if !documents.is_empty() {
            return Err(self.refusal("it is damaged: it holds several checkpoints"));
        }
        saved.subject.check_same_question(subject).map_err(|why| self.refusal(why))?;
        if saved.subject.shard != subject.shard {
            let (found, expected) = (saved.subject.shard, subject.shard);
            return Err(self.refusal(format_args!("it is for shard {found}, not {expected}")));
        }
        Ok(Some((work, saved.stats)))
    }

    /// The failure that says why the file cannot be used. The file is left as it is.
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
        let draft = with_suffix(&self.path, DRAFT_SUFFIX);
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
fn is_at(file: &File, path: &Path) -> Option<bool> {
    let open = file.try_clone().and_then(Handle::from_file).ok()?;
    match Handle::from_path(path) {
        Ok(named) => Some(named == open),
        Err(error) => (error.kind() == io::ErrorKind::NotFound).then_some(false),
    }
}
