//! Finds code that compiles here and may fail on the site. A sure failure is an objection, and a
//! possible one is a warning.
//!
//! Each check reads the finished file, so code that was pruned draws no warning. Each gives
//! sentences of one line, which start with the original file and line where there is one.

mod dbg_calls;
mod newer_syntax;
mod rust_version;
mod windows;

use crate::resolve::CrateGraph;
use crate::rustc::Compiler;
use crate::syntax::Tokens;
use anyhow::Result;
use judge_shared::BundleSummary;

/// Adds the warnings and objections of the file that has just been built to `summary`.
pub fn check(
    graph: &CrateGraph,
    compiler: &Compiler,
    tokens: &Tokens,
    summary: &mut BundleSummary,
) -> Result<()> {
    summary.warnings.extend(dbg_calls::live_dbg_calls(compiler, tokens.source)?);
    let named = graph.external_crates_named_in(tokens);
    let mismatches = graph.version_mismatches.iter().filter(|(_, name)| named.contains_key(*name));
    summary.warnings.extend(mismatches.map(|(warning, _)| warning.clone()));
    summary.objections.extend(windows::unix_only_paths(&graph.settings, tokens));
    summary.objections.extend(rust_version::unstable_features(graph, compiler, tokens)?);
    rust_version::check(graph, compiler, tokens, summary);
    Ok(())
}
