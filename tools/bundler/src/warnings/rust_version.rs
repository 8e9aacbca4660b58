//! Finds what the site's Rust lacks. The site has the stable release in the package's `rust-version`.

use super::newer_syntax::{self, Novelty};
use crate::command;
use crate::resolve::CrateGraph;
use crate::rustc::{Compiler, Diagnostic, Report, VERSION_LINT, VersionReport};
use crate::site_cfg::Platform;
use crate::source::{Location, Source};
use crate::syntax::Tokens;
use anyhow::{Result, bail};
use judge_shared::BundleSummary;
use std::collections::BTreeSet;
use std::ops::Range;

const FEATURE_LINT: &str = "unstable_features";
const ERRORS_SHOWN: usize = 3;

/// An objection for each `#![feature]` that the site's build would see.
pub fn unstable_features(
    graph: &CrateGraph,
    compiler: &Compiler,
    tokens: &Tokens,
) -> Result<Vec<String>> {
    if !tokens.all().any(|token| token.is("feature") && token.next().is("(")) {
        return Ok(Vec::new());
    }
    let file = tokens.source;
    let report = compiler.lint(file, graph.solution().edition(), &[FEATURE_LINT])?;
    let findings = report.diagnostics.iter().filter(|finding| finding.code() == FEATURE_LINT);
    let describe = |bytes: Range<usize>| {
        let location = file.location(bytes.start);
        format!(
            "{location}: the feature `{}` needs a nightly Rust, and the site has a stable one",
            &file.text[bytes]
        )
    };
    Ok(findings.flat_map(Diagnostic::primary_bytes).map(describe).collect())
}

/// Goes by the site's own rustc if that has seen the file. Otherwise looks for newer syntax, and asks
/// clippy for the newer items of the standard library.
pub fn check(
    graph: &CrateGraph,
    compiler: &Compiler,
    tokens: &Tokens,
    summary: &mut BundleSummary,
) {
    let Some(version) = &graph.solution().package.rust_version else { return };
    let of_clippy = match compiler.take_version_report() {
        None => return,
        Some(VersionReport::OfSitesRustc(report)) => {
            return summary.objections.extend(errors_in(&report, tokens.source, version));
        }
        Some(VersionReport::OfClippy(report)) => report,
    };
    summary.objections.extend(syntax_too_new(tokens, &Platform::of_site(&graph.settings), version));
    match of_clippy.and_then(|report| items_too_new(&report, tokens.source, version)) {
        Ok(objections) => summary.objections.extend(objections),
        // rustup has a `clippy-driver` even without clippy, so only running it shows which.
        Err(_) if command::stdout(graph.cargo.clippy_driver().arg("--version")).is_err() => {
            summary.lacks_clippy = true;
        }
        Err(error) => {
            let reason = format!("{error:#}");
            let reason = reason.lines().next().unwrap_or_default();
            summary
                .warnings
                .push(format!("the file was not checked against Rust {version}: {reason}"));
        }
    }
}

fn syntax_too_new(tokens: &Tokens, site: &Platform, version: &str) -> Vec<String> {
    let on_site: Vec<u32> = version.split('.').filter_map(|number| number.parse().ok()).collect();
    let mut objections = Vec::new();
    for Novelty { token, what, since } in newer_syntax::find(tokens, site) {
        if since[..] > on_site[..] {
            let (location, since) = (token.location(), format!("{}.{}", since[0], since[1]));
            objections.push(too_new(&location, &what, &since, version));
        }
    }
    objections.dedup();
    objections
}

fn too_new(location: &Location, what: &str, since: &str, on_site: &str) -> String {
    format!("{location}: {what} needs Rust {since}, and the site has {on_site}")
}

fn errors_in(report: &Report, file: &Source, version: &str) -> Vec<String> {
    let describe = |error: &Diagnostic| {
        let place =
            error.primary_bytes().next().map(|bytes| format!("{}: ", file.location(bytes.start)));
        let message = error.message.lines().next().unwrap_or_default();
        format!("{}the site's Rust {version} says: {message}", place.unwrap_or_default())
    };
    report.errors().take(ERRORS_SHOWN).map(describe).collect()
}

fn items_too_new(report: &Report, file: &Source, version: &str) -> Result<Vec<String>> {
    if let Some(error) = report.errors().next() {
        bail!("clippy says: {}", error.message);
    }
    let mut uses = BTreeSet::new();
    for finding in report.diagnostics.iter().filter(|finding| finding.code() == VERSION_LINT) {
        let Some(bytes) = finding.primary_bytes().next() else { continue };
        let name = item_name(&file.text[bytes.clone()]);
        uses.insert((file.location(bytes.start), name, stable_since(finding)));
    }
    let describe =
        |(location, name, since)| too_new(&location, &format!("`{name}`"), since, version);
    Ok(uses.into_iter().map(describe).collect())
}

/// Clippy points at a method together with its arguments.
fn item_name(code: &str) -> &str {
    code.split(['(', '\n']).next().unwrap_or(code).trim()
}

/// The message ends with "this item is stable since `1.82.0`".
fn stable_since(finding: &Diagnostic) -> &str {
    let version = finding.message.rsplit('`').nth(1).unwrap_or("of a later version");
    version.strip_suffix(".0").unwrap_or(version)
}
