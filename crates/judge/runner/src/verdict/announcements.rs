//! Reads what a program announces about a case in the lines that it prints.

use crate::captured::Captured;
use crate::score::Score;
use std::io;

/// How testlib announces `_pc(N)`. Its exit status is N, and so says nothing.
const PARTIAL_SCORE: &[u8] = b"partially correct (";

/// All that one stream announces. Of several lines of one kind, the last counts.
#[derive(Default)]
pub struct Announcements {
    /// The N of `Score = N`, which is AtCoder's convention.
    pub score: Option<Score>,
    /// The N of `points N`, which testlib's `quitp` prints.
    pub points: Option<Score>,
    pub is_partially_correct: bool,
}

impl Announcements {
    /// Reads the lines of `printed` that start with `prefix`.
    pub fn read(printed: &Captured, prefix: &[u8]) -> io::Result<Self> {
        let mut found = Self::default();
        printed.for_each_line(|line| {
            if let Some(line) = line.strip_prefix(prefix) {
                found.add(line.trim_ascii());
            }
        })?;
        Ok(found)
    }

    fn add(&mut self, line: &[u8]) {
        // testlib puts its verdict before a checker's message.
        let message = line.strip_prefix(b"ok ").unwrap_or(line);
        let after_score = message.strip_prefix(b"Score").map(<[u8]>::trim_ascii_start);
        if let Some(rest) = after_score.and_then(|rest| rest.strip_prefix(b"=")) {
            self.score = first_number(rest);
        }
        // The checker may have printed something of its own before testlib's words.
        self.points = after(b"points ", line).and_then(first_number).or(self.points);
        self.is_partially_correct |= after(PARTIAL_SCORE, line).is_some();
    }
}

/// Returns what follows the first `phrase` in `line`.
fn after<'a>(phrase: &[u8], line: &'a [u8]) -> Option<&'a [u8]> {
    let start = line.windows(phrase.len()).position(|bytes| bytes == phrase)?;
    Some(&line[start + phrase.len()..])
}

fn first_number(text: &[u8]) -> Option<Score> {
    Score::parse(String::from_utf8_lossy(text).split_whitespace().next()?.trim_end_matches(','))
}
