//! Reads and writes string literals.

use std::str::Chars;

/// The value of `literal`, such as `"a\n"` or `r#"a"#`. `None` for any other kind of literal.
pub fn string_value(literal: &str) -> Option<String> {
    let (prefix, rest) = literal.split_once('"')?;
    let (content, _) = rest.rsplit_once('"')?;
    match prefix.trim_end_matches('#') {
        "" => unescape(content),
        "r" => Some(content.into()),
        _ => None,
    }
}

/// The literal, such as `b"a\n"`, whose value is `bytes`.
pub fn byte_string_literal(bytes: &[u8]) -> String {
    // Tables are often full of zeroes, and `\0` is half as long as `\x00`.
    let parts = bytes.split(|&byte| byte == 0).map(|part| part.escape_ascii().to_string());
    format!("b\"{}\"", Vec::from_iter(parts).join("\\0"))
}

fn unescape(content: &str) -> Option<String> {
    let mut value = String::new();
    let mut rest = content.chars();
    while let Some(character) = rest.next() {
        if character != '\\' {
            value.push(character);
        } else if rest.as_str().starts_with('\n') {
            // A backslash at the end of a line skips the whitespace that follows.
            rest = rest.as_str().trim_start_matches([' ', '\t', '\n', '\r']).chars();
        } else {
            value.push(read_escape(&mut rest)?);
        }
    }
    Some(value)
}

/// Consumes what follows a backslash, and returns the character that the escape stands for.
fn read_escape(rest: &mut Chars) -> Option<char> {
    let (digits, after) = match rest.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '0' => return Some('\0'),
        quoted @ ('\\' | '\'' | '"') => return Some(quoted),
        'x' => rest.as_str().split_at_checked(2)?,
        'u' => rest.as_str().strip_prefix('{')?.split_once('}')?,
        _ => return None,
    };
    *rest = after.chars();
    char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares with the value that rustc gives the same literal.
    macro_rules! assert_read_like_rustc {
        ($($literal:literal)*) => {$(
            assert_eq!(string_value(stringify!($literal)).as_deref(), Some($literal));
        )*};
    }

    #[test]
    fn escapes_and_raw_strings_have_rustcs_values() {
        assert_read_like_rustc! {
            "" "plain é" "\n\r\t\0\\\'\"" "\x41\x7f1" "\u{e9}\u{1_F600}}" "\\n"
            r"\n" r#"a "quoted" word"# r##""#"##
            "one \
             line"
        }
    }

    #[test]
    fn bytes_are_written_as_rustc_reads_them() {
        macro_rules! assert_written_back {
            ($($literal:literal)*) => {$(
                assert_eq!(byte_string_literal($literal), stringify!($literal));
            )*};
        }
        assert_written_back! { b"" b"\0" b"a\0\0b\xff" b"\\x00\"\r\n" }
    }

    #[test]
    fn other_literals_have_no_value() {
        for literal in ["1", "'\"'", "b\"a\"", "br\"a\"", "c\"a\"", "\"\\q\"", "\"\\u{d800}\""] {
            assert_eq!(string_value(literal), None, "{literal}");
        }
    }
}
