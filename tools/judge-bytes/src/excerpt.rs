//! The few bytes of two outputs that show how they differ.

use crate::compare::Position;
use std::io::{self, Read, Seek, SeekFrom};

/// How many bytes are kept on each side of a difference.
const EXCERPT_BYTES: usize = 4096;

/// The bytes around one place in an output.
pub struct Surroundings {
    pub position: Position,
    /// The bytes before the character at that place.
    pub before: Vec<u8>,
    /// The bytes from that character on.
    pub after: Vec<u8>,
}

impl Surroundings {
    pub fn read(file: &mut (impl Read + Seek), position: Position) -> io::Result<Self> {
        let start = position.offset.saturating_sub(EXCERPT_BYTES as u64);
        let distance = position.offset - start;
        let mut before = read_at(file, start, distance + EXCERPT_BYTES as u64)?;
        let split = start_of_character(&before, before.len().min(distance as usize));
        let after = before.split_off(split);
        Ok(Self { position, before, after })
    }

    /// Returns whether the output has more bytes before `before`.
    pub fn is_cut_at_start(&self) -> bool {
        self.position.offset > EXCERPT_BYTES as u64
    }

    /// Returns whether the output may have more bytes after `after`.
    pub fn is_cut_at_end(&self) -> bool {
        self.after.len() >= EXCERPT_BYTES
    }
}

/// The two outputs of a wrong answer, around their first difference.
pub struct Mismatch {
    pub expected: Surroundings,
    pub actual: Surroundings,
}

fn read_at(file: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Steps back from the middle of a UTF-8 character, which has at most three continuation bytes.
fn start_of_character(bytes: &[u8], index: usize) -> usize {
    let is_continuation = |index: usize| bytes.get(index).is_some_and(|byte| byte >> 6 == 0b10);
    let mut start = index;
    while start > index.saturating_sub(3) && is_continuation(start) {
        start -= 1;
    }
    start
}
