//! Keeps a run's texts under `target/`, for what the screen has no room for and for visualisers.

use anyhow::{Context, Result};
use judge_bytes::Captured;
use judge_files::shell_path;
use judge_runner::{Cause, Outcome, Verdict};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A message with more lines than this may be cut on a small screen.
const SHORT_MESSAGE_LINES: usize = 8;
/// Only the start of an output that has broken the limit is worth reading.
const KEPT_OF_OLE_BYTES: u64 = 1 << 20;
/// A text with no more bytes and lines than these is always shown whole.
const SHORT_BYTES: usize = 74;
const SHORT_LINES: usize = 3;
/// AtCoder's visualisers expect a name such as `0000.txt`.
const OUTPUT_EXTENSION: &str = "txt";

/// The files that hold one outcome's long texts. Each is a path `stem` with an extension.
#[derive(Default)]
pub struct Kept {
    pub output: Option<PathBuf>,
    pub stderr: Option<PathBuf>,
    pub dialogue: Option<PathBuf>,
    pub remark: Option<PathBuf>,
}

impl Kept {
    pub fn long_texts(outcome: &Outcome, stem: &Path) -> Self {
        let mut start = Vec::new();
        if outcome.verdict() == Verdict::OutputLimit {
            _ = outcome.output.reader().take(KEPT_OF_OLE_BYTES).read_to_end(&mut start);
        }
        let start = Some(Captured::from(start)).filter(|start| start.size() > 0);
        Self {
            output: if_long(start.as_ref().unwrap_or(&outcome.output), stem, OUTPUT_EXTENSION),
            dialogue: outcome.transcript.as_ref().and_then(|text| if_long(text, stem, "dialogue")),
            remark: outcome
                .remark
                .as_ref()
                .and_then(|remark| if_long(&remark.text, stem, "remark")),
            ..Self::long_stderr(outcome, stem)
        }
    }

    pub fn long_stderr(outcome: &Outcome, stem: &Path) -> Self {
        Self { stderr: if_long(&outcome.stderr, stem, "stderr"), ..Self::default() }
    }

    pub fn bytes(&self) -> u64 {
        let files =
            [&self.output, &self.stderr, &self.dialogue, &self.remark].into_iter().flatten();
        files.flat_map(fs::metadata).map(|metadata| metadata.len()).sum()
    }
}

/// Removes what an earlier run has kept of a case.
pub fn remove(stem: &Path) {
    for extension in [OUTPUT_EXTENSION, "stderr", "dialogue", "remark"] {
        _ = fs::remove_file(path_of(stem, extension));
    }
}

/// Keeps the output, however short it is.
pub fn for_visualiser(outcome: &Outcome, stem: &Path) -> Result<()> {
    keep(&outcome.output, stem, OUTPUT_EXTENSION).map(drop)
}

/// Keeps a long message about the whole solution, such as the compiler's, and returns its path.
pub fn long_message(outcome: &Outcome, folder: &Path) -> Option<PathBuf> {
    let (Cause::CompileError(message) | Cause::Error(message)) = &outcome.cause else {
        return None;
    };
    message.lines().nth(SHORT_MESSAGE_LINES)?;
    let path = folder.join("errors.log");
    judge_files::replace(&path, message).ok().map(|()| path)
}

/// Keeps a long text. A full disk must not prevent a verdict, so a failure to write is ignored.
fn if_long(text: &Captured, stem: &Path, extension: &str) -> Option<PathBuf> {
    let lines = || text.end(SHORT_BYTES).split_inclusive(|&byte| byte == b'\n').count();
    let is_long = text.size() > SHORT_BYTES as u64 || lines() > SHORT_LINES;
    is_long.then(|| keep(text, stem, extension).ok())?
}

fn keep(text: &Captured, stem: &Path, extension: &str) -> Result<PathBuf> {
    let path = path_of(stem, extension);
    // Truncating the old file would be slow, since ext4 then writes the new text to the disk.
    if fs::remove_file(&path).is_err() {
        _ = fs::create_dir_all(path.with_file_name(""));
    }
    File::create(&path)
        .and_then(|mut file| io::copy(&mut text.reader(), &mut file))
        .with_context(|| format!("cannot write {}", shell_path(&path)))?;
    Ok(path)
}

/// A case's name may have a dot of its own, so the extension is only appended.
fn path_of(stem: &Path, extension: &str) -> PathBuf {
    let mut path = stem.to_owned();
    path.as_mut_os_string().push(format!(".{extension}"));
    path
}
