//! Reads and writes string literals.

use rustc_literal_escaper::unescape_str;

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
    let mut pieces = Vec::new();
    unescape_str(content, |_, piece| pieces.push(piece));
    // An error that is not fatal is only a warning about skipped whitespace.
    pieces.retain(|piece| !piece.as_ref().is_err_and(|error| !error.is_fatal()));
    pieces.into_iter().map(Result::ok).collect()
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
