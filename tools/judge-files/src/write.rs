//! Changes files so that no other process sees half of a change.

use crate::paths::shell_path;
use anyhow::{Context, Result};
use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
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

/// Writes a file in one step. Any older file of that name is renamed to `NAME.old`, or `NAME.old2` and
/// so on, and its new path is returned. If the text cannot be written, nothing changes.
pub fn replace_keeping_old(path: &Path, content: impl Read) -> Result<Option<PathBuf>> {
    let write = || -> io::Result<Option<PathBuf>> {
        let draft = draft_beside(path, content)?;
        let old = path.symlink_metadata().is_ok().then(|| free_backup_name(path));
        old.iter().try_for_each(|old| fs::rename(path, old))?;
        draft.persist(path)?;
        Ok(old)
    };
    write().with_context(|| format!("cannot write {}", shell_path(path)))
}

fn free_backup_name(path: &Path) -> PathBuf {
    let mut names = (1..).map(|number: u64| {
        let mut name = path.to_owned();
        name.as_mut_os_string().push(if number == 1 {
            ".old".into()
        } else {
            format!(".old{number}")
        });
        name
    });
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not end")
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A reader that always fails, to imitate a disk that fills up during a copy.
    struct FullDisk;

    impl Read for FullDisk {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::StorageFull.into())
        }
    }

    #[test]
    fn the_old_file_is_renamed_only_once_the_new_one_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let [path, old, older] = ["a", "a.old", "a.old2"].map(|name| folder.path().join(name));
        assert_eq!(replace_keeping_old(&path, &b"1"[..]).unwrap(), None);
        assert!(replace_keeping_old(&path, b"2".chain(FullDisk)).is_err());
        assert_eq!(
            (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
            (b"1".into(), 1)
        );
        assert_eq!(replace_keeping_old(&path, &b"2"[..]).unwrap(), Some(old.clone()));
        assert_eq!(replace_keeping_old(&path, &b"3"[..]).unwrap(), Some(older.clone()));
        assert_eq!([old, older, path].map(|file| fs::read(file).unwrap()), [b"1", b"2", b"3"]);
    }
}
