//! Makes other programs' bytes safe and short enough for a terminal.

/// Escapes everything that would not print as itself, newlines and invalid UTF-8 included.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                ' '..='~' => text.push(character),
                _ if character.is_ascii() => {
                    text.extend((character as u8).escape_ascii().map(char::from))
                }
                _ => text.extend(character.escape_debug()),
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

/// Splits `bytes` into lines, and makes each visible, without its trailing whitespace.
pub fn visible_lines(bytes: &[u8]) -> Vec<String> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    lines.map(|line| visible(line.trim_ascii_end())).collect()
}

/// Returns at most `width` characters, of which the last is `…` if any were cut.
pub fn clip(text: &str, width: usize) -> String {
    match text.chars().nth(width) {
        Some(_) => text.chars().take(width - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
