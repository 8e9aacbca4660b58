//! Paths, as cargo resolves them and as a user types them.

use std::path::{Component, Path, PathBuf};

/// Quotes `word` for a POSIX shell, if it needs that.
pub fn shell_word(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// Returns `path` as the user would type it in the current folder.
pub fn shell_path(path: &Path) -> String {
    shell_word(&relative_path(path).to_string_lossy())
}

/// Returns `path` relative to the current folder if it is inside, and otherwise unchanged.
pub fn relative_path(path: &Path) -> &Path {
    path.strip_prefix(std::env::current_dir().unwrap_or_default()).unwrap_or(path)
}

/// Resolves `..` as cargo does, with no regard for symbolic links.
pub fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = result.pop(),
            _ => result.push(component),
        }
    }
    result
}
