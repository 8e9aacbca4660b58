//! Reads from the compiler's errors which crates a program names without depending on them.

/// A line with one of these phrases may name such a crate between backticks. The errors' codes are
/// no guide, since a missing type or a missing module of `std` has the same ones.
const PHRASES: [&str; 4] =
    ["unresolved import", "unlinked crate", "can't find crate for", "list of imported crates"];

/// A crate that a problem's code names, and that its manifest lacks. A solution's sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct MissingCrate {
    /// Whether an example names it, and not a solution.
    pub is_for_example: bool,
    /// Its name in code.
    pub name: String,
}

/// Returns the names of the crates that the compiler's `messages` cannot find.
pub fn missing_crate_names(messages: &str) -> Vec<&str> {
    let lines = messages.lines().filter(|line| PHRASES.iter().any(|phrase| line.contains(phrase)));
    let quotes = lines.flat_map(|line| line.split('`').skip(1).step_by(2));
    // An import is quoted up to its unknown segment, so a longer path starts with something known.
    quotes.filter(|quote| !quote.contains("::")).collect()
}
