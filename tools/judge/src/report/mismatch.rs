//! Shows the first difference of a wrong answer, with the expected output beside the actual one.

use super::block::Part;
use super::excerpt::Excerpt;
use crate::text::{clip, visible};
use judge_bytes::excerpt::{Mismatch, Surroundings};

const COLUMN_WIDTH: usize = 32;
/// How many lines are shown before the line that differs, and after it.
const CONTEXT_LINES: usize = 2;

/// Describes the difference in one line.
pub fn summary(mismatch: &Mismatch) -> String {
    let [expected, actual] = columns(mismatch);
    format!(
        "{}: expected {}, got {}",
        place(mismatch),
        expected.differing_line(),
        actual.differing_line()
    )
}

/// Shows the difference as a table, in which `>` marks the line that differs.
pub fn table(mismatch: &Mismatch) -> Vec<Part> {
    let [expected, actual] = columns(mismatch);
    let last_number = expected.line_number.max(actual.line_number) + CONTEXT_LINES as u64;
    let digits = last_number.to_string().len();
    let text_widths = expected.rows.iter().flatten().map(|text| text.chars().count());
    let left_width = digits + 1 + text_widths.fold("expected".len(), usize::max);
    let table_row = |mark: char, left: &str, right: &str| {
        format!("{mark} {left:left_width$} | {right}").trim_end().to_owned()
    };

    let note = if expected.is_cut() || actual.is_cut() { " (… marks a cut)" } else { "" };
    let mut lines = Vec::new();
    for row in 0..=2 * CONTEXT_LINES {
        if expected.rows[row].is_some() || actual.rows[row].is_some() {
            let mark = if row == CONTEXT_LINES { '>' } else { ' ' };
            lines.push(table_row(mark, &expected.cell(row, digits), &actual.cell(row, digits)));
        }
    }
    let focus = lines.iter().position(|line| line.starts_with('>')).unwrap_or(0);
    vec![
        Part::Line(format!("first difference at {}{note}:", place(mismatch))),
        Part::Line(table_row(
            ' ',
            &format!("{:digits$} expected", ""),
            &format!("{:digits$} actual", ""),
        )),
        Part::Rows(Excerpt { lines, cut: None, focus }),
    ]
}

/// Returns whether the table shows both outputs whole.
pub fn shows_all(mismatch: &Mismatch) -> bool {
    let is_within_context = |output: &Surroundings| {
        let lines_below =
            output.after.trim_ascii_end().iter().filter(|&&byte| byte == b'\n').count();
        output.position.line <= 1 + CONTEXT_LINES as u64 && lines_below <= CONTEXT_LINES
    };
    is_within_context(&mismatch.expected)
        && is_within_context(&mismatch.actual)
        && !columns(mismatch).iter().any(Column::is_cut)
}

/// Names the place in the actual output, or in the expected one if the actual has ended.
fn place(mismatch: &Mismatch) -> String {
    let actual = mismatch.actual.position;
    let position = if actual.byte.is_some() { actual } else { mismatch.expected.position };
    format!("line {}, column {}", position.line, position.column)
}

fn columns(mismatch: &Mismatch) -> [Column; 2] {
    let sides = [&mismatch.expected, &mismatch.actual];
    // Blanks are drawn only if one of them is the difference.
    let shows_blanks =
        sides.iter().any(|side| side.position.byte.is_some_and(|byte| byte.is_ascii_whitespace()));
    sides.map(|side| Column::new(side, shows_blanks))
}

/// One output's side of the table.
struct Column {
    /// The line that differs is in the middle. A row is `None` where the output has no line.
    rows: Vec<Option<String>>,
    /// The number of the line that differs.
    line_number: u64,
}

impl Column {
    fn new(output: &Surroundings, shows_blanks: bool) -> Self {
        // Both lists lead away from the difference, and start with a part of its own line.
        let mut above: Vec<&[u8]> = output.before.rsplit(|&byte| byte == b'\n').collect();
        let mut below: Vec<&[u8]> = output.after.split_inclusive(|&byte| byte == b'\n').collect();
        // Going by the column leaves out a byte-order mark that the solution has printed.
        let bytes_before = output.position.column as usize - 1;
        let start_of_line = &above[0][above[0].len().saturating_sub(bytes_before)..];
        let rest_of_line = below.first().copied().unwrap_or_default();
        // The outermost lines of an excerpt may be incomplete.
        if output.is_cut_at_start() {
            above.pop();
        }
        if output.is_cut_at_end() {
            below.pop();
        }

        let context_row = |lines: &[&[u8]], distance: usize| {
            lines.get(distance).map(|line| clip(&visible(line.trim_ascii_end()), COLUMN_WIDTH))
        };
        let mut rows = Vec::new();
        rows.extend((1..=CONTEXT_LINES).rev().map(|distance| context_row(&above, distance)));
        rows.push(Some(differing_row(start_of_line, rest_of_line, shows_blanks)));
        rows.extend((1..=CONTEXT_LINES).map(|distance| context_row(&below, distance)));
        Self { rows, line_number: output.position.line }
    }

    fn differing_line(&self) -> &str {
        self.rows[CONTEXT_LINES].as_deref().unwrap_or_default()
    }

    fn is_cut(&self) -> bool {
        self.rows.iter().flatten().any(|text| text.contains('…'))
    }

    /// Returns a row's text behind its line number, which is padded to `digits`.
    fn cell(&self, row: usize, digits: usize) -> String {
        let Some(text) = &self.rows[row] else { return String::new() };
        format!("{:digits$} {text}", self.line_number + row as u64 - CONTEXT_LINES as u64)
    }
}

/// Joins the parts of a line before and after the difference, scrolled so that it is in view.
fn differing_row(start: &[u8], rest: &[u8], shows_blanks: bool) -> String {
    if start.is_empty() && rest.is_empty() {
        return "(end of output)".into();
    }
    let mut line = visible(start);
    let excess = line.chars().count().saturating_sub(COLUMN_WIDTH * 2 / 3);
    if excess > 0 {
        line = ['…'].into_iter().chain(line.chars().skip(excess + 1)).collect();
    }
    line += &visible(if shows_blanks { rest } else { rest.trim_ascii_end() });
    if rest.is_empty() {
        line += "(end)";
    }
    if shows_blanks {
        line = line.replace(' ', "·");
    }
    clip(&line, COLUMN_WIDTH)
}
