//! The lines below a verdict, in parts that can be shortened to fit a screen.

use super::excerpt::Excerpt;
use super::screen::Room;
use crate::text::clip;

/// The block stands this far from the left edge, and an excerpt's lines this far.
const INDENT: usize = 4;
const EXCERPT_INDENT: usize = 6;

#[derive(Default)]
pub struct Block {
    pub parts: Vec<Part>,
}

pub enum Part {
    /// A line that is never left out.
    Line(String),
    /// The line that says in which file the rest of a text is.
    Path(String),
    /// A text under its title.
    Text(String, Excerpt),
    /// A text that the other parts can do without.
    Extra(String, Excerpt),
    /// The rows of the table of a difference.
    Rows(Excerpt),
}

impl Block {
    pub fn extend(&mut self, lines: impl IntoIterator<Item = String>) {
        self.parts.extend(lines.into_iter().map(Part::Line));
    }

    pub fn lines(&self) -> Vec<String> {
        let lines_of = |part: &Part| match part {
            Part::Line(line) | Part::Path(line) => vec![line.clone()],
            Part::Text(title, excerpt) | Part::Extra(title, excerpt) => excerpt.titled(title),
            Part::Rows(excerpt) => excerpt.lines.clone(),
        };
        self.parts.iter().flat_map(lines_of).collect()
    }

    /// Returns the lines, shortened to fit any `room`. The `way_to_see_all` is added if they had to be.
    pub fn lines_within(
        mut self,
        room: Option<Room>,
        way_to_see_all: Option<String>,
    ) -> Vec<String> {
        let Some(room) =
            room.map(|room| Room { columns: room.columns.saturating_sub(INDENT).max(1), ..room })
        else {
            return self.lines();
        };
        if room.holds(&self.lines()) {
            return self.lines();
        }
        self.parts.retain(|part| matches!(part, Part::Line(_) | Part::Text(..) | Part::Rows(_)));
        self.extend(way_to_see_all);
        let width = room.columns.saturating_sub(EXCERPT_INDENT - INDENT).max(1);
        for line in self.excerpts().flat_map(|excerpt| &mut excerpt.lines) {
            *line = clip(line, width);
        }
        while !room.holds(&self.lines()) {
            match self.excerpts().max_by_key(|excerpt| excerpt.lines.len()) {
                Some(longest) if longest.lines.len() > 1 => longest.shorten(),
                _ => break,
            }
        }
        self.lines()
    }

    fn excerpts(&mut self) -> impl Iterator<Item = &mut Excerpt> {
        self.parts.iter_mut().filter_map(|part| match part {
            Part::Text(_, excerpt) | Part::Rows(excerpt) => Some(excerpt),
            _ => None,
        })
    }
}
