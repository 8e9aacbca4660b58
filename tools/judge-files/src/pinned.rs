//! Keeps a program unchanged during a run, even if another build replaces its file.

use crate::paths::shell_path;
use crate::scratch::ScratchFolder;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A private hard link to a file, or a copy of it. A compiler replaces its output and does not
/// write into it, so the link keeps the old content.
#[derive(Clone)]
pub struct PinnedFile {
    /// The path of the link, which is removed when the last clone of this value is dropped.
    pub path: PathBuf,
    /// The path to show in messages.
    pub original: PathBuf,
    _folder: Arc<ScratchFolder>,
}

/// The folder that holds one run's [`PinnedFile`]s.
pub struct PinFolder {
    folder: Arc<ScratchFolder>,
    count: usize,
}

impl PinFolder {
    /// Creates the folder in `parent`, which should be on the same disk as the files to pin.
    pub fn new(parent: &Path) -> Result<Self> {
        fs::create_dir_all(parent)?;
        Ok(Self { folder: Arc::new(ScratchFolder::new(parent, ".pinned-")?), count: 0 })
    }

    pub fn pin(&mut self, original: &Path) -> Result<PinnedFile> {
        self.count += 1;
        let name = original.file_name().unwrap_or_default().display();
        let path = self.folder.path().join(format!("{name}-{}", self.count));
        // macOS may kill a program that is run through a fresh hard link (rust-lang/cargo#10060),
        // and some file systems have no hard links.
        if cfg!(target_os = "macos") || fs::hard_link(original, &path).is_err() {
            fs::copy(original, &path)
                .with_context(|| format!("cannot copy {}", shell_path(original)))?;
        }
        Ok(PinnedFile { path, original: original.into(), _folder: Arc::clone(&self.folder) })
    }
}
