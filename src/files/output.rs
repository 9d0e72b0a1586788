//! A file that csp writes. It replaces only a file of its own kind, is tried before the work that
//! it is to hold, and is written whole or not at all.
//!
//! The text goes to a draft in the same folder, which is then renamed. A pipe, a device or standard
//! output holds nothing that could be lost, and is written directly.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{self, Path, PathBuf};

use same_file::Handle;

use super::text::read_text;
use crate::random::QuickHash;

/// How many bytes of a file show its kind.
const HEAD_SIZE: u64 = 1 << 16;
/// How many symbolic links in a row are followed. Linux gives up after as many.
const MOST_LINKS: usize = 40;

/// A kind of file that csp writes.
#[derive(Clone, Copy)]
pub struct Kind {
    /// As in "it is not ...".
    pub name: &'static str,
    /// Whether a file that begins with this text is one.
    pub begins: fn(&str) -> bool,
}

/// Why a file is not written. Whatever had its name is left as it was.
#[derive(Debug)]
pub struct OutputError {
    /// Whether a file of another kind is in the way. Otherwise the system has failed.
    pub is_refusal: bool,
    message: String,
}

impl Display for OutputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

/// A place that has been found fit for a file of one kind.
pub struct Output {
    given: PathBuf,
    kind: Kind,
}

impl Output {
    /// Checks that the file could be written now, and changes nothing.
    pub fn new(path: &Path, kind: Kind) -> Result<Self, OutputError> {
        let output = Self { given: path.to_owned(), kind };
        if let Some(target) = output.target()? {
            let trial = create_draft(&target).and_then(|(draft, _)| fs::remove_file(draft));
            trial.map_err(|error| output.failure(error))?;
        }
        Ok(output)
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.given
    }

    /// Makes `text` the whole file, unless one of another kind has taken its place meanwhile.
    pub fn write(&self, text: &str) -> Result<(), OutputError> {
        let written = match self.target()? {
            Some(target) => replace(&target, text),
            None => File::options()
                .append(true)
                .open(&self.given)
                .and_then(|mut stream| stream.write_all(text.as_bytes())),
        };
        written.map_err(|error| self.failure(error))
    }

    /// Removes the draft of a writer that was killed. Only the file's sole writer may call this.
    pub fn remove_stale_draft(&self) {
        let _ = resolved(&self.given).and_then(|target| fs::remove_file(draft_path(&target, 0)));
    }

    /// The file to replace, which need not exist, or `None` for a stream.
    fn target(&self) -> Result<Option<PathBuf>, OutputError> {
        let failure = |error| self.failure(error);
        match fs::metadata(&self.given) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(failure(error)),
            Ok(found) if found.is_dir() => return Err(failure(ErrorKind::IsADirectory.into())),
            Ok(found) if !found.is_file() || is_standard_output(&self.given) => return Ok(None),
            Ok(_) => {
                let head = head(&self.given).map_err(failure)?;
                if !head.trim().is_empty() && !(self.kind.begins)(&head) {
                    let (path, kind) = (self.given.display(), self.kind.name);
                    let message =
                        format!("will not replace {path}: it is not {kind}; move it away first");
                    return Err(OutputError { is_refusal: true, message });
                }
            }
        }
        resolved(&self.given).map(Some).map_err(failure)
    }

    fn failure(&self, error: io::Error) -> OutputError {
        let message = format!("cannot write {}: {error}", self.given.display());
        OutputError { is_refusal: false, message }
    }
}

/// The file that `path` leads to, even through a link to one that is yet to be made.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    if path.as_os_str().as_encoded_bytes().ends_with(path::MAIN_SEPARATOR_STR.as_bytes()) {
        return Err(ErrorKind::IsADirectory.into());
    }
    Ok(path)
}

fn is_standard_output(path: &Path) -> bool {
    Handle::stdout().is_ok_and(|out| Handle::from_path(path).is_ok_and(|file| file == out))
}

/// It is opened for writing too, since a rename would pass over a file's being read-only.
fn head(path: &Path) -> io::Result<String> {
    read_text(File::options().read(true).write(true).open(path)?.take(HEAD_SIZE), 0)
}

/// The name is a hash of the target's, which may itself be as long as a name can be.
fn draft_path(target: &Path, number: u32) -> PathBuf {
    let hash = QuickHash::default().hash_one(target.file_name());
    target.with_file_name(format!(".csp-draft-{hash:016x}-{number}"))
}

/// A new, empty file beside `target`.
fn create_draft(target: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0;
    loop {
        let path = draft_path(target, number);
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => return Ok((path, file?)),
        }
    }
}

fn replace(target: &Path, text: &str) -> io::Result<()> {
    let (draft, mut file) = create_draft(target)?;
    // Not every file system has permissions.
    let _ = fs::metadata(target).and_then(|old| file.set_permissions(old.permissions()));
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&draft, target))
        .inspect_err(|_| _ = fs::remove_file(&draft))?;
    // Not every system can sync a folder. Without it, a power cut may bring back the last file.
    let _ = target.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}
