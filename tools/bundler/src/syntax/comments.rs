//! Finds comments in text that is known to lex.

use std::ops::Range;

/// The bytes of each comment in `gap`, which must hold only whitespace and comments.
pub fn comments_in(text: &str, gap: Range<usize>) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut position = gap.start;
    while let Some(offset) = text[position..gap.end].find('/') {
        let start = position + offset;
        position = start + comment_length(&text[start..gap.end]);
        comments.push(start..position);
    }
    comments
}

pub fn is_doc_comment(text: &str) -> bool {
    matches!(text.as_bytes(), [b'/', b'/' | b'*', b'!', ..])
        || text.starts_with("///") && !text.starts_with("////")
        || text.starts_with("/**") && !text.starts_with("/***") && !text.starts_with("/**/")
}

/// The length of the comment that `text` starts with. A line comment excludes its newline.
pub fn comment_length(text: &str) -> usize {
    if text.starts_with("//") {
        return text.find('\n').unwrap_or(text.len());
    }
    // Block comments nest.
    let mut depth = 1;
    let mut length = "/*".len();
    while depth > 0 {
        match &text.as_bytes()[length..length + 2] {
            b"/*" => {
                depth += 1;
                length += 2;
            }
            b"*/" => {
                depth -= 1;
                length += 2;
            }
            _ => length += 1,
        }
    }
    length
}
