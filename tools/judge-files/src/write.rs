//! Changes files so that no other process sees half of a change.

use crate::paths::shell_path;
use anyhow::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use tempfile::NamedTempFile;

/// Writes a file in one step, so that a reader sees either the old text or the new. Creates its
/// folder if that is missing.
pub fn replace(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    let write = || -> io::Result<File> { Ok(draft_beside(path, text.as_ref())?.persist(path)?) };
    write().map(drop).with_context(|| format!("cannot write {}", shell_path(path)))
}

/// Creates a file in one step, along with its folder. Fails if the file exists.
pub fn create(path: &Path, content: impl Read) -> Result<()> {
    let write =
        || -> io::Result<File> { Ok(draft_beside(path, content)?.persist_noclobber(path)?) };
    write().map(drop).with_context(|| format!("cannot create {}", shell_path(path)))
}

/// A rename is atomic only within one file system, so the draft goes in the same folder.
fn draft_beside(path: &Path, mut content: impl Read) -> io::Result<NamedTempFile> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut builder = tempfile::Builder::new();
    builder.permissions(Permissions::from_mode(0o666));
    let mut file = builder.tempfile_in(folder)?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

/// Removes a file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", shell_path(path))),
    }
}

/// Creates `folder`, and keeps other judges from locking it until the result is dropped.
pub fn lock_folder(folder: &Path) -> Result<File> {
    let lock = || -> io::Result<File> {
        fs::create_dir_all(folder)?;
        let handle = File::open(folder)?;
        handle.lock()?;
        Ok(handle)
    };
    lock().with_context(|| format!("cannot write in {}", shell_path(folder)))
}
