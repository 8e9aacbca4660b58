//! Reads text files as editors save them. Only this file knows of byte-order marks.

use crate::paths::shell_path;
use crate::scratch::cannot_write_temporary_file;
use anyhow::{Context, Result, bail};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

const UTF8_MARK: &[u8] = "\u{feff}".as_bytes();
/// Windows PowerShell's `>` writes UTF-16, with one of these marks.
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

/// Returns how many bytes at the start of a text are a byte-order mark.
pub fn mark_length(text: &[u8]) -> usize {
    if text.starts_with(UTF8_MARK) { UTF8_MARK.len() } else { 0 }
}

/// A file as a site would have it: the file itself, or a temporary copy without its mark.
pub struct TextFile {
    /// The absolute path. A temporary copy is removed when this value is dropped.
    pub path: PathBuf,
    _copy: Option<NamedTempFile>,
}

impl TextFile {
    /// Fails if the file cannot be read, or is in UTF-16.
    pub fn new(path: &Path) -> Result<Self> {
        let (mut file, has_mark) = open_past_mark(path)?;
        if !has_mark {
            return Ok(Self { path: std::path::absolute(path)?, _copy: None });
        }
        Self::written_by(|copy| io::copy(&mut file, copy).map(drop))
    }

    /// Returns a temporary file, which `write` fills.
    pub fn written_by(write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Self> {
        let mut copy = NamedTempFile::new().with_context(cannot_write_temporary_file)?;
        write(copy.as_file_mut()).with_context(cannot_write_temporary_file)?;
        Ok(Self { path: copy.path().into(), _copy: Some(copy) })
    }
}

/// Opens a file without its byte-order mark. A file with a mark is copied, so that a program that
/// seeks in it or maps it cannot find the mark.
pub fn open_text(path: &Path) -> Result<File> {
    match open_past_mark(path)? {
        (file, false) => Ok(file),
        (_, true) => Ok(File::open(&TextFile::new(path)?.path)?),
    }
}

/// Reads a UTF-8 file without its mark, and turns CRLF into LF.
pub fn read_text(path: &Path) -> Result<String> {
    let text = io::read_to_string(open_past_mark(path)?.0).with_context(|| cannot_read(path))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Opens a file just after its byte-order mark, and also returns whether it had one.
fn open_past_mark(path: &Path) -> Result<(File, bool)> {
    if path.is_dir() {
        let what = if path.is_symlink() { "a link to a folder" } else { "a folder" };
        bail!("{} is {what}, not a file", shell_path(path));
    }
    let mut file = File::open(path).with_context(|| cannot_read(path))?;
    let mut start = Vec::new();
    (&file).take(UTF8_MARK.len() as u64).read_to_end(&mut start)?;
    if UTF16_MARKS.iter().any(|mark| start.starts_with(mark)) {
        bail!("{} is in UTF-16; save it as UTF-8", shell_path(path));
    }
    let length = mark_length(&start);
    file.seek(SeekFrom::Start(length as u64))?;
    Ok((file, length > 0))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", shell_path(path))
}
