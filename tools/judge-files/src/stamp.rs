//! Stamps of files and digests of values, which show a change without storing the content.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file's identity and dates. They differ after a save, and after another file is moved in.
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct FileStamp {
    inode: u64,
    pub(crate) size: u64,
    /// The modification time, which `mv` and `cp -p` carry over from an older file.
    pub modified: SystemTime,
    /// When the file was last written, moved or given a date. No program can set this.
    pub(crate) changed: SystemTime,
}

impl FileStamp {
    /// Follows links. A folder's stamp has no dates, since an editor's swap file would change them.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let inode = metadata.ino();
        if metadata.is_dir() {
            return Some(Self { inode, size: 0, modified: UNIX_EPOCH, changed: UNIX_EPOCH });
        }
        let changed =
            UNIX_EPOCH + Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
        Some(Self { inode, size: metadata.len(), modified: metadata.modified().ok()?, changed })
    }

    /// Returns when the file was written. For a file that is dated in the future, this is the time
    /// at which it was given that date.
    pub fn saved(self) -> SystemTime {
        self.modified.min(self.changed)
    }
}

/// Returns a short text that is the same for equal values, also in another run.
pub fn digest(value: impl Hash) -> String {
    format!("{:016x}", hash_of(value))
}

/// Returns whether `file` holds the [`digest`] of `value`.
pub fn has_digest_of(file: &Path, value: impl Hash) -> bool {
    std::fs::read_to_string(file).is_ok_and(|recorded| recorded == digest(value))
}

pub(crate) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
