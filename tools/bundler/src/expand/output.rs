//! Reads the file in which an instrumented macro has recorded its output.

use crate::source::line_starts;
use crate::syntax::string_value;

/// One token of a macro's output. Each delimiter, and each character of an operator, is a token.
#[derive(PartialEq)]
pub struct OutputToken {
    pub text: String,
    /// The byte of the probe's text that the token's span points at, if it points into that text.
    pub span_start: Option<usize>,
    /// Whether the token forms one operator or lifetime with the next token.
    pub is_joint: bool,
    /// Whether the token has `mixed_site` hygiene, which keeps a variable apart from the caller's.
    pub is_hygienic: bool,
}

/// Parses a `recording` in the format of `recorder.rs.in`. The spans in it refer to a file in which
/// `probe_text` starts on line `first_line`. Returns `None` if the recording is malformed.
pub fn parse(recording: &str, probe_text: &str, first_line: usize) -> Option<Vec<OutputToken>> {
    let lines = line_starts(probe_text);
    // Lines and columns count from one, and a column counts characters.
    let byte_at = |line: usize, column: usize| {
        let line_start = *lines.get(line.checked_sub(first_line)?)?;
        let (offset, _) = probe_text[line_start..].char_indices().nth(column.checked_sub(1)?)?;
        Some(line_start + offset)
    };
    let mut tokens = Vec::new();
    for record in recording.lines() {
        let fields: Vec<&str> = record.splitn(4, ' ').collect();
        let [line, column, flags, quoted_text] = fields[..] else { return None };
        tokens.push(OutputToken {
            text: string_value(quoted_text)?,
            span_start: byte_at(line.parse().ok()?, column.parse().ok()?),
            is_joint: flags.contains('j'),
            is_hygienic: flags.contains('m'),
        });
    }
    Some(tokens)
}
