//! Hashes, copies and searches a text.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

/// The facts about a generated input that are collected while it is written.
#[derive(Clone, Copy)]
pub struct InputDigest {
    pub length: u64,
    pub hash: u64,
    /// Whether the input has nothing but whitespace.
    pub is_blank: bool,
}

/// Writes `content` to the file `path`, and describes it.
pub fn write_input(path: &Path, content: &mut dyn Read) -> io::Result<InputDigest> {
    let mut file = File::create(path)?;
    let mut hasher = DefaultHasher::new();
    let mut length = 0;
    let mut is_blank = true;
    let mut buffer = [0; 1 << 14];
    while let count @ 1.. = content.read(&mut buffer)? {
        let bytes = &buffer[..count];
        file.write_all(bytes)?;
        hasher.write(bytes);
        length += count as u64;
        is_blank &= bytes.trim_ascii().is_empty();
    }
    Ok(InputDigest { length, hash: hasher.finish(), is_blank })
}

/// Returns a hash that is the same on any machine, and for any line endings.
pub fn portable_hash(text: File) -> io::Result<u64> {
    // This is 64-bit FNV-1a. The hasher of `std` may change with Rust's version.
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in without_carriage_returns(text) {
        hash = (hash ^ u64::from(byte?)).wrapping_mul(0x100_0000_01b3);
    }
    Ok(hash)
}

/// Copies a text, and turns CRLF into LF.
pub fn copy_with_plain_line_ends(text: File, copy: &mut File) -> io::Result<()> {
    let mut copy = BufWriter::new(copy);
    for byte in without_carriage_returns(text) {
        copy.write_all(&[byte?])?;
    }
    copy.flush()
}

fn without_carriage_returns(text: File) -> impl Iterator<Item = io::Result<u8>> {
    BufReader::new(text).bytes().filter(|byte| !matches!(byte, Ok(b'\r')))
}

/// Returns what follows the first `phrase` in `line`.
pub fn after<'a>(phrase: &[u8], line: &'a [u8]) -> Option<&'a [u8]> {
    let start = line.windows(phrase.len()).position(|bytes| bytes == phrase)?;
    Some(&line[start + phrase.len()..])
}

/// Returns a key under which `2` sorts before `10`: each number gets its length put before it.
pub fn natural_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let leading_zeros = run.iter().take_while(|&&digit| digit == b'0').count();
            let digits = &run[leading_zeros..];
            // The `0` keeps numbers in their place among other characters.
            key.extend([b'0', digits.len() as u8]);
            key.extend(digits);
        } else {
            key.extend(run);
        }
    }
    // The name itself breaks the tie between `1` and `01`.
    key.push(0);
    key.extend(name.as_bytes());
    key
}

/// Returns the lines of `text`, without their trailing blanks.
pub fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim_end).collect()
}
