//! Reads what a program announces about a case in the lines that it prints.

use crate::score::Score;
use judge_bytes::Captured;
use judge_bytes::scan::after;
use std::io;

/// Testlib prints this for `_pc(N)`. The exit status is then N, which could mean any verdict.
const PARTIAL_SCORE: &[u8] = b"partially correct (";
/// When a script fails, Python, Java, Node and dash exit with 1 or 2, as a referee that rejects
/// does. The failure shows in a line that contains one of `CRASH_PHRASES`, or starts with one of
/// `CRASH_PREFIXES`.
const CRASH_PHRASES: [&str; 3] =
    ["Traceback (most recent call last):", ": can't open file '", ": Syntax error: "];
const CRASH_PREFIXES: [&str; 5] =
    ["SyntaxError: ", "IndentationError: ", "TabError: ", "Exception in thread ", "Node.js v"];

/// All that one stream announces. Of several lines of one kind, the last counts.
#[derive(Default)]
pub struct Announcements {
    /// The N of `Score = N`, which is AtCoder's convention.
    pub score: Option<Score>,
    /// The N of `points N`, which testlib's `quitp` prints.
    pub points: Option<Score>,
    pub is_partially_correct: bool,
    /// Whether the score came after `ok`, with which testlib and `jury` accept.
    is_score_accepted: bool,
    has_other_lines: bool,
}

/// Returns whether a referee that has printed this was ended by an error of its own.
pub fn tells_of_crash(printed: &Captured) -> io::Result<bool> {
    let mut has_crashed = false;
    printed.for_each_line(|line| {
        has_crashed |= CRASH_PHRASES.iter().any(|phrase| after(phrase.as_bytes(), line).is_some())
            || CRASH_PREFIXES.iter().any(|prefix| line.starts_with(prefix.as_bytes()));
    })?;
    Ok(has_crashed)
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

    /// Returns whether the stream rejects the output as AtCoder's `vis` and `tester` do: they print
    /// a complaint and a score of 0, and exit with success.
    pub fn marks_invalid_output(&self) -> bool {
        self.score.is_some_and(Score::is_zero) && self.has_other_lines && !self.is_score_accepted
    }

    fn add(&mut self, line: &[u8]) {
        // testlib puts its verdict before a checker's message.
        let message = line.strip_prefix(b"ok ").unwrap_or(line);
        let after_score = message.strip_prefix(b"Score").map(<[u8]>::trim_ascii_start);
        if let Some(rest) = after_score.and_then(|rest| rest.strip_prefix(b"=")) {
            self.score = first_number(rest);
            self.is_score_accepted = message != line;
        } else {
            self.has_other_lines |= !line.is_empty();
        }
        // The checker may have printed something of its own before testlib's words.
        self.points = after(b"points ", line).and_then(first_number).or(self.points);
        self.is_partially_correct |= after(PARTIAL_SCORE, line).is_some();
    }
}

fn first_number(text: &[u8]) -> Option<Score> {
    Score::parse(String::from_utf8_lossy(text).split_whitespace().next()?.trim_end_matches(','))
}
