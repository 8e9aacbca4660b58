//! Writes down a dialogue, with the speaker before each line.

use crate::captured::{Captured, Log};

/// A side that prints this much with no newline has it written down all the same.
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
    /// Returns what stands before each of its lines.
    pub fn prefix(self) -> &'static [u8] {
        match self {
            Self::Solution => b"  solution: ",
            Self::Interactor => b"interactor: ",
        }
    }
}

/// The lines of both sides, in the order in which they were completed.
#[derive(Default)]
pub struct Transcript {
    log: Log,
    /// The line that each side is in the middle of.
    incomplete: [Vec<u8>; 2],
    /// The solution's lines alone, which is what a visualiser reads.
    solution_output: Log,
}

impl Transcript {
    /// Adds some output of `side`, which may begin and end in the middle of a line.
    pub fn record(&mut self, side: Side, mut bytes: &[u8]) {
        if side == Side::Solution {
            self.solution_output.push(bytes);
        }
        if self.log.is_full() {
            let pieces_backwards = bytes.split_inclusive(|&byte| byte == b'\n').rev();
            let kept: usize = pieces_backwards.take(LINES_OF_A_FLOOD).map(<[u8]>::len).sum();
            bytes = &bytes[bytes.len() - kept..];
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let line = &mut self.incomplete[side as usize];
            line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || line.len() > LONGEST_LINE {
                self.write_line(side);
            }
        }
    }

    /// Returns the dialogue, and the solution's output.
    pub fn finish(mut self) -> (Captured, Captured) {
        for side in [Side::Interactor, Side::Solution] {
            if !self.incomplete[side as usize].is_empty() {
                self.write_line(side);
            }
        }
        (self.log.finish(), self.solution_output.finish())
    }

    fn write_line(&mut self, side: Side) {
        let line = &mut self.incomplete[side as usize];
        if !line.ends_with(b"\n") {
            line.extend_from_slice(b" (no newline)\n");
        }
        self.log.push(side.prefix());
        self.log.push(line);
        line.clear();
    }
}
