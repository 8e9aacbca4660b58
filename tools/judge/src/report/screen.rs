//! Keeps the report on one problem within the terminal, so that its first failure stays in view.

/// These rows are for the typed command, the totals, an overflow, make's own error and the next prompt.
const RESERVED_ROWS: usize = 7;
/// The first failure has at least so many rows, below its verdict.
const FAILURE_ROWS: usize = 11;
/// The explanation of a failure leaves a row each for up to so many later cases.
const ROWS_FOR_LATER_CASES: usize = 4;

/// A terminal, and how much of it has been filled.
#[derive(Default)]
pub struct Screen {
    rows: usize,
    columns: usize,
    used_rows: usize,
    cases_left: usize,
    pub has_explained_failure: bool,
    /// The cases that there was no room for: whether each has failed, and its line.
    held_back: Vec<(bool, String)>,
}

/// The space that one explanation may take.
#[derive(Clone, Copy)]
pub struct Room {
    pub rows: usize,
    pub columns: usize,
}

impl Screen {
    pub fn new((rows, columns): (usize, usize)) -> Self {
        Self { rows, columns, ..Self::default() }
    }

    /// Counts the rows of a text that is printed. An open line counts once its end is printed.
    pub fn add(&mut self, text: &str) {
        let text = anstream::adapter::strip_str(text).to_string();
        let lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        self.used_rows += lines.map(|line| rows_of(line, self.columns)).sum::<usize>();
    }

    pub fn start_solution(&mut self, cases: usize) {
        (self.cases_left, self.has_explained_failure) = (cases, false);
    }

    /// Returns the `line` of the next case if it is to be printed now, and otherwise holds it back.
    pub fn admit(&mut self, line: String, is_failure: bool) -> Option<String> {
        self.cases_left = self.cases_left.saturating_sub(1);
        let needed = match (self.has_explained_failure, is_failure) {
            (false, true) => return Some(line),
            (true, true) => self.cases_left.min(1),
            (true, false) => self.cases_left,
            (false, false) if self.cases_left == 0 => 0,
            (false, false) => FAILURE_ROWS + self.cases_left.min(ROWS_FOR_LATER_CASES),
        };
        if self.rows_left() > needed && (is_failure || self.held_back.is_empty()) {
            return Some(line);
        }
        self.held_back.push((is_failure, line));
        None
    }

    /// Returns the room for a failure, or for any other text that ends the report.
    pub fn room(&self) -> Room {
        let for_cases = (self.cases_left + self.held_back.len()).min(ROWS_FOR_LATER_CASES);
        Room {
            rows: self.rows_left().saturating_sub(for_cases).max(FAILURE_ROWS),
            columns: self.columns,
        }
    }

    /// Returns the room for what a case that has not failed has printed. The later cases get as much.
    pub fn share(&self) -> Room {
        let rows = self.rows_left().saturating_sub(self.cases_left) / (self.cases_left + 1);
        Room { rows, columns: self.columns }
    }

    /// Returns the lines that were held back. If they do not fit, the failures come first.
    pub fn finish_solution(&mut self) -> String {
        let (mut lines, rows) = (std::mem::take(&mut self.held_back), self.rows_left().max(1));
        let count = lines.len();
        if count > rows {
            lines.sort_by_key(|(is_failure, _)| !is_failure);
            lines.truncate(rows - 1);
            lines.push((false, format!("… and {} more cases\n", count - lines.len())));
        }
        lines.into_iter().map(|(_, line)| line).collect()
    }

    fn rows_left(&self) -> usize {
        self.rows.saturating_sub(RESERVED_ROWS + self.used_rows)
    }
}

impl Room {
    pub fn holds(self, lines: &[String]) -> bool {
        lines.iter().map(|line| rows_of(line, self.columns)).sum::<usize>() <= self.rows
    }
}

fn rows_of(line: &str, columns: usize) -> usize {
    line.chars().count().div_ceil(columns).max(1)
}
