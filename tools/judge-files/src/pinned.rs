//! Keeps a program as it is for the length of a run, whatever is built in its place meanwhile.

use crate::paths::shell_path;
use crate::scratch::ScratchFolder;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A second name for a file, which no other run knows. A compiler replaces its output and does not
/// write into it, so this name keeps the old content.
#[derive(Clone)]
pub struct PinnedFile {
    /// The second name. It lasts until this and all its clones are dropped.
    pub path: PathBuf,
    /// The name that the user knows.
    pub original: PathBuf,
    _folder: Arc<ScratchFolder>,
}

/// The folder that holds one run's [`PinnedFile`]s.
pub struct PinFolder {
    folder: Arc<ScratchFolder>,
    count: usize,
}

impl PinFolder {
    /// Creates the folder in `parent`, which should be on the files' own disk.
    pub fn new(parent: &Path) -> Result<Self> {
        fs::create_dir_all(parent)?;
        Ok(Self { folder: Arc::new(ScratchFolder::new(parent, ".pinned-")?), count: 0 })
    }

    /// Gives `original` a second name.
    pub fn pin(&mut self, original: &Path) -> Result<PinnedFile> {
        self.count += 1;
        let name = original.file_name().unwrap_or_default().display();
        let path = self.folder.path().join(format!("{name}-{}", self.count));
        // macOS may kill a program that is run through a fresh hard link (rust-lang/cargo#10060),
        // and some file systems have none.
        if cfg!(target_os = "macos") || fs::hard_link(original, &path).is_err() {
            fs::copy(original, &path)
                .with_context(|| format!("cannot copy {}", shell_path(original)))?;
        }
        Ok(PinnedFile { path, original: original.into(), _folder: Arc::clone(&self.folder) })
    }
}
