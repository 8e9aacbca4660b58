//! Chooses which of a package's binaries is the solution. Both tools ask here, so that the
//! binary that is judged is always the one that is bundled.

/// Returns the only binary, or else the one that `default-run` names, or else the one that is named
/// after the package.
pub fn solution_among<'a>(
    binaries: &[&'a str],
    default_run: Option<&str>,
    package: &str,
) -> Option<&'a str> {
    match binaries {
        [only] => Some(only),
        _ => binaries.iter().copied().find(|&name| name == default_run.unwrap_or(package)),
    }
}
