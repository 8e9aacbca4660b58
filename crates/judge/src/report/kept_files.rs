//! Keeps a run's outputs under `target/`, for what the screen has no room for and for visualisers.

use anyhow::{Context, Result};
use judge_files::shell_path;
use judge_runner::Captured;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;

/// Once one problem's cut texts have filled this many bytes, no more of them are kept.
const BUDGET: u64 = 256 << 20;

/// What a file holds.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Stderr,
    Dialogue,
    Remark,
}

/// The folder that has one solution's files, each named as its case.
pub struct KeptFiles {
    pub folder: PathBuf,
    cut_bytes: u64,
}

impl KeptFiles {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, cut_bytes: 0 }
    }

    /// Writes a text that is shown only in part, and returns its path if there was room for it.
    pub fn keep_cut(&mut self, case: &str, stream: Stream, text: &Captured) -> Option<PathBuf> {
        if self.cut_bytes >= BUDGET {
            return None;
        }
        self.cut_bytes += text.size();
        self.keep(case, stream, text).ok()
    }

    /// Writes a message about the whole solution, such as the compiler's, and returns its path.
    pub fn keep_message(&self, message: &str) -> Option<PathBuf> {
        let path = self.folder.join("errors.log");
        judge_files::replace(&path, message).ok().map(|()| path)
    }

    /// Writes a text in place of an earlier run's, and returns its path.
    pub fn keep(&self, case: &str, stream: Stream, text: &Captured) -> Result<PathBuf> {
        let extension = match stream {
            // AtCoder's visualisers expect a name such as `0000.txt`.
            Stream::Output => "txt",
            Stream::Stderr => "stderr",
            Stream::Dialogue => "dialogue",
            Stream::Remark => "remark",
        };
        let path = self.folder.join(format!("{case}.{extension}"));
        // Truncating the old file would be slow, since ext4 then writes the new text to the disk.
        if fs::remove_file(&path).is_err() {
            _ = fs::create_dir_all(path.with_file_name(""));
        }
        File::create(&path)
            .and_then(|mut file| io::copy(&mut text.reader(), &mut file))
            .with_context(|| format!("cannot write {}", shell_path(&path)))?;
        Ok(path)
    }
}
