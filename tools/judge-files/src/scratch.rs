//! Temporary folders and files.

use crate::paths::shell_path;
use crate::write::remove;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::Mutex;
use tempfile::TempDir;

/// A folder that is removed when it is dropped, or by the next run if this one is killed.
///
/// Its owner holds a lock on it, which the system releases however the process ends. A folder
/// with the same prefix and no lock is therefore abandoned. Its name ends in a random number and
/// that number's checksum, so that no folder of the user's is taken for one.
pub struct ScratchFolder {
    folder: TempDir,
    _lock: File,
}

impl ScratchFolder {
    /// Creates a folder in `parent`, and removes the abandoned ones with the same `prefix`.
    pub fn new(parent: &Path, prefix: &str) -> Result<Self> {
        Self::remove_abandoned(parent, prefix);
        Self::create(parent, prefix)
            .with_context(|| format!("cannot create a folder in {}", shell_path(parent)))
    }

    /// Creates a folder among the system's temporary files.
    pub fn temporary(prefix: &'static str) -> Result<Self> {
        // The temporary folder may be huge, so it is searched for abandoned folders only once for
        // each prefix.
        static SEARCHED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let parent = std::env::temp_dir();
        if SEARCHED.lock().is_ok_and(|mut prefixes| prefixes.insert(prefix)) {
            Self::remove_abandoned(&parent, prefix);
        }
        Self::create(&parent, prefix).with_context(cannot_write_temporary_file)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes the scratch folders in `parent` with this `prefix` that no run has locked.
    pub fn remove_abandoned(parent: &Path, prefix: &str) {
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if is_scratch_name(&entry.file_name().to_string_lossy(), prefix)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
                && let Ok(handle) = File::open(entry.path())
                && handle.try_lock().is_ok()
            {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    fn create(parent: &Path, prefix: &str) -> io::Result<Self> {
        loop {
            let name = scratch_name(prefix, RandomState::new().hash_one(()));
            let folder = tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in(parent)?;
            // Until the folder is locked, another run may take it for abandoned and remove it.
            match File::open(&folder).and_then(|handle| handle.lock().map(|()| handle)) {
                Ok(lock) if folder.path().exists() => return Ok(Self { folder, _lock: lock }),
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
}

fn scratch_name(prefix: &str, number: u64) -> String {
    let checksum = (!number).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    format!("{prefix}{number:x}-{checksum:08x}")
}

fn is_scratch_name(name: &str, prefix: &str) -> bool {
    let digits = name.strip_prefix(prefix).and_then(|rest| rest.split('-').next());
    let number = digits.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    number.is_some_and(|number| name == scratch_name(prefix, number))
}

/// Writes a file in a folder from [`ScratchFolder::temporary`], in place of any earlier one.
pub fn write_temporary_file(path: &Path, content: &mut dyn Read) -> Result<()> {
    // Truncating the old file would be slow, since ext4 then writes the new text to the disk.
    remove(path)?;
    let copied = File::create(path).and_then(|mut file| io::copy(content, &mut file));
    copied.map(drop).with_context(cannot_write_temporary_file)
}

/// Returns the message for any failure to write among the system's temporary files.
pub fn cannot_write_temporary_file() -> String {
    let note = if std::env::var_os("TMPDIR").is_some() { ", which TMPDIR names" } else { "" };
    format!("cannot write a temporary file in {}{note}", shell_path(&std::env::temp_dir()))
}
