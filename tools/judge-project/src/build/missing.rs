//! Reads from the compiler's errors which crates a program names without depending on them.

/// An error line with one of these phrases may name a missing crate between backticks. Error codes
/// cannot be used, since a missing type or module of `std` has the same codes.
const PHRASES: [&str; 4] =
    ["unresolved import", "unlinked crate", "can't find crate for", "list of imported crates"];

/// A crate that a problem's code names, and that its manifest lacks. The crates that a solution
/// lacks sort before those that an example lacks.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct MissingCrate {
    /// Whether an example names it, and not a solution.
    pub is_for_example: bool,
    /// The name as code spells it, with underscores.
    pub name: String,
}

/// Returns the names of the crates that the compiler's `messages` cannot find.
pub fn missing_crate_names(messages: &str) -> Vec<&str> {
    let lines = messages.lines().filter(|line| PHRASES.iter().any(|phrase| line.contains(phrase)));
    let quotes = lines.flat_map(|line| line.split('`').skip(1).step_by(2));
    // Rustc quotes an import up to its first unknown segment, so a path with `::` starts with a
    // known crate.
    quotes.filter(|quote| !quote.contains("::")).collect()
}
