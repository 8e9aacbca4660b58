//! Finds the external crates of which the site has another version.

use crate::resolve::CrateGraph;
use crate::syntax::Tokens;

/// A warning for each crate that the file names, and that the site has at another version.
pub fn other_kept_versions(graph: &CrateGraph, tokens: &Tokens) -> Vec<String> {
    let named = graph.external_crates_named_in(tokens);
    let mut warnings = Vec::new();
    for mismatch in &graph.version_mismatches {
        if named.contains_key(&mismatch.library) {
            warnings.push(format!(
                "the file was checked with {} {}, and the site has {}",
                mismatch.package, mismatch.resolved, mismatch.on_site
            ));
        }
    }
    warnings
}
