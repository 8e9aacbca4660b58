//! Writes down a dialogue, with the speaker before each line.

use crate::captured::{Captured, Log};

/// An unfinished line is written to the transcript once it is longer than this.
const LONGEST_LINE: usize = 1 << 16;
/// Once the log is full, only this many lines of each burst are written, so a flood costs little.
const LINES_OF_A_FLOOD: usize = 64;

/// One of the two programs in a dialogue.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Solution,
    Interactor,
}

impl Side {
    /// Returns the label that starts each of this side's lines in a transcript.
    pub fn prefix(self) -> &'static [u8] {
        match self {
            Self::Solution => b"  solution: ",
            Self::Interactor => b"interactor: ",
        }
    }
}

/// The solution's stderr counts as a third speaker, whose index follows those of the two sides.
const SOLUTIONS_STDERR: usize = 2;
const STDERR_PREFIX: &[u8] = b"    stderr: ";

/// The lines of both sides and of the solution's stderr, in the order in which they were completed.
#[derive(Default)]
pub struct Transcript {
    log: Log,
    /// The unfinished line of each speaker.
    incomplete: [Vec<u8>; 3],
    /// The solution's lines alone, which is what a visualiser reads.
    solution_output: Log,
}

impl Transcript {
    /// Adds some output of `side`, which may begin and end in the middle of a line.
    pub fn record(&mut self, side: Side, bytes: &[u8]) {
        if side == Side::Solution {
            self.solution_output.push(bytes);
        }
        self.add(side as usize, bytes);
    }

    /// Adds the solution's stderr. The interactor's is left out, since the report shows it
    /// separately as the interactor's message.
    pub fn record_stderr(&mut self, side: Side, bytes: &[u8]) {
        if side == Side::Solution {
            self.add(SOLUTIONS_STDERR, bytes);
        }
    }

    /// Returns the dialogue, and the solution's output.
    pub fn finish(mut self) -> (Captured, Captured) {
        for speaker in [Side::Interactor as usize, Side::Solution as usize, SOLUTIONS_STDERR] {
            if !self.incomplete[speaker].is_empty() {
                self.write_line(speaker);
            }
        }
        (self.log.finish(), self.solution_output.finish())
    }

    fn add(&mut self, speaker: usize, mut bytes: &[u8]) {
        if self.log.is_full() {
            let pieces_backwards = bytes.split_inclusive(|&byte| byte == b'\n').rev();
            let kept: usize = pieces_backwards.take(LINES_OF_A_FLOOD).map(<[u8]>::len).sum();
            bytes = &bytes[bytes.len() - kept..];
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.incomplete[speaker];
            line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || line.len() > LONGEST_LINE {
                self.write_line(speaker);
            }
        }
    }

    fn write_line(&mut self, speaker: usize) {
        let line = &mut self.incomplete[speaker];
        if !line.ends_with(b"\n") {
            line.extend_from_slice(b" (no newline)\n");
        }
        self.log.push([Side::Solution.prefix(), Side::Interactor.prefix(), STDERR_PREFIX][speaker]);
        self.log.push(line);
        line.clear();
    }
}
