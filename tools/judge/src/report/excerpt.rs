//! Chooses the lines of a text that are shown.

use crate::text::{clip, visible_lines};
use judge_bytes::Captured;
use std::io::{self, Read};

const NARROW: usize = 74;
/// A text that is cut anyway gets only this many of its first lines.
const FIRST_LINES: usize = 10;
const FIRST_BYTES: usize = 4 << 10;
/// No ordinary sample has more lines than this, nor wider ones.
const SAMPLE_LINES: usize = 50;
const WIDE: usize = 400;
const SAMPLE_BYTES: usize = 32 << 10;
const WHOLE_BYTES: usize = 4 << 20;

/// How much of a case is shown.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// A few lines of each text, among several problems.
    Short,
    /// All of a text of a sample's size, and a screen of stderr.
    Long,
    /// All of a case that was asked for by name.
    Whole,
}

/// Some lines of a text. They are safe to print.
pub struct Excerpt {
    pub lines: Vec<String>,
    /// The title's remark if a part is left out, such as `last lines`.
    pub cut: Option<&'static str>,
    /// The index of the line that matters most.
    pub focus: usize,
}

impl Excerpt {
    /// Takes all of a text that is small enough for `detail`, and otherwise its first lines.
    pub fn head(text: impl Read, detail: Detail) -> io::Result<Self> {
        let limit = match detail {
            Detail::Short => FIRST_BYTES,
            Detail::Long => SAMPLE_BYTES,
            Detail::Whole => WHOLE_BYTES,
        };
        let mut start = Vec::new();
        text.take(limit as u64 + 1).read_to_end(&mut start)?;
        if start.len() <= limit {
            let lines = visible_lines(&start);
            let is_small = match detail {
                Detail::Short => fits(&lines, FIRST_LINES, NARROW),
                Detail::Long => fits(&lines, SAMPLE_LINES, WIDE),
                Detail::Whole => true,
            };
            if is_small {
                return Ok(Self { lines, cut: None, focus: 0 });
            }
        }
        let lines = visible_lines(&start[..start.len().min(FIRST_BYTES)]);
        let lines = lines.iter().take(FIRST_LINES).map(|line| clip(line, NARROW)).collect();
        Ok(Self { lines, cut: Some("cut"), focus: 0 })
    }

    /// Takes the last `count` lines, or all for [`Detail::Whole`].
    pub fn tail(text: &Captured, count: usize, detail: Detail) -> Self {
        if detail == Detail::Whole && text.size() <= WHOLE_BYTES as u64 {
            return Self::of_last(visible_lines(text.end(WHOLE_BYTES).trim_ascii_end()), None);
        }
        let mut lines = visible_lines(text.end(SAMPLE_BYTES).trim_ascii_end());
        lines.drain(..lines.iter().take_while(|line| line.is_empty()).count());
        let width = if detail == Detail::Short { 2 * NARROW } else { WIDE };
        let cut = if lines.len() > count || text.size() > SAMPLE_BYTES as u64 {
            Some("last lines")
        } else {
            (!fits(&lines, count, width)).then_some("cut")
        };
        let last_lines = &lines[lines.len().saturating_sub(count)..];
        Self::of_last(last_lines.iter().map(|line| clip(line, width)).collect(), cut)
    }

    /// Takes the last `count` lines of a stderr. A backtrace is cut to its start, below those lines.
    pub fn of_stderr(text: &Captured, count: usize, detail: Detail) -> Self {
        let mut excerpt = Self::tail(text, usize::MAX, detail);
        let backtrace = excerpt.lines.iter().rposition(|line| line == "stack backtrace:");
        let Some(backtrace) = backtrace.filter(|_| detail != Detail::Whole) else {
            return Self::tail(text, count, detail);
        };
        let shown = backtrace.saturating_sub(count)..excerpt.lines.len().min(backtrace + count);
        if shown.len() < excerpt.lines.len() {
            excerpt = Self::of_last(excerpt.lines[shown].into(), Some("cut"));
        }
        excerpt
    }

    /// Puts the focus on a panic's message, or else on the last line.
    fn of_last(lines: Vec<String>, cut: Option<&'static str>) -> Self {
        let last = lines.len().saturating_sub(1);
        let panic = lines.iter().rposition(|line| line.contains("panicked at "));
        Self { focus: panic.map_or(last, |place| last.min(place + 1)), lines, cut }
    }

    /// Drops the line that is farthest from the focus. Of two such lines, it drops the later.
    pub fn shorten(&mut self) {
        if 2 * self.focus >= self.lines.len() {
            self.lines.remove(0);
            self.focus -= 1;
        } else {
            self.lines.pop();
        }
        self.cut = self.cut.or(Some("cut"));
    }

    /// Returns the lines under a title, which says if they are cut.
    pub fn titled(&self, title: &str) -> Vec<String> {
        let title = match self.cut {
            Some(cut) => format!("{title} ({cut})"),
            None if self.lines.is_empty() => format!("{title} (empty)"),
            None => title.into(),
        };
        let indented = self.lines.iter().map(|line| format!("  {line}"));
        [format!("{title}:")].into_iter().chain(indented).collect()
    }
}

fn fits(lines: &[String], count: usize, width: usize) -> bool {
    lines.len() <= count && lines.iter().all(|line| line.chars().nth(width).is_none())
}
