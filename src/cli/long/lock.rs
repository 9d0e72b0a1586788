//! A lock that ends with the process, however that ends. It is on a file of its own, since every
//! save replaces the checkpoint.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::cli::output;

/// What csp writes in a lock's file, so that it knows one that a kill has left behind.
const MARK: &str = "csp's lock on the checkpoint of this name\n";

pub struct Lock {
    path: PathBuf,
    file: File,
    /// Anyone else's file of this name is locked, and neither changed nor removed.
    is_own: bool,
}

impl Lock {
    /// `None` if another process has it.
    pub fn take(path: PathBuf) -> io::Result<Option<Self>> {
        loop {
            let (mut file, is_new) = match File::create_new(&path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    (File::options().read(true).append(true).create(true).open(&path)?, false)
                }
                file => (file?, true),
            };
            match file.try_lock() {
                // Its last holder removed it just after it was opened here.
                Ok(()) if is_at(&file, &path) == Some(false) => continue,
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                // Some clusters' file systems have no locks. Each save is still whole.
                Err(TryLockError::Error(error)) => output::note(&format!(
                    "warning: cannot lock {}: {error}; a second process would go unnoticed",
                    path.display()
                )),
            }
            let mut text = String::new();
            let _ = match is_new {
                true => file.write(MARK.as_bytes()),
                false => (&file).take(2 * MARK.len() as u64).read_to_string(&mut text),
            };
            return Ok(Some(Self { path, file, is_own: is_new || text == MARK }));
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_own && is_at(&self.file, &self.path) == Some(true) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Whether `path` leads to this very file, if the system can tell.
fn is_at(file: &File, path: &Path) -> Option<bool> {
    let open = file.try_clone().and_then(Handle::from_file).ok()?;
    match Handle::from_path(path) {
        Ok(named) => Some(named == open),
        Err(error) => (error.kind() == ErrorKind::NotFound).then_some(false),
    }
}
