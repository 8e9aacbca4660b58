//! The bundler's sizes and times.

use crate::measure::{print_ratio, race, shell};
use anyhow::{Result, ensure};
use std::fs;
use std::path::Path;

const MANIFEST: &str =
    "[workspace]\n[package]\nname = 'solution'\nedition = '2024'\n[dependencies]\n";

pub fn solved(scratch: &Path) -> Result<()> {
    for problem in ["cf105454l", "pe391", "cf106068c"] {
        let file = shell(&format!("scripts/bundle {problem}"), scratch)?;
        println!("  {problem}: {} bytes", file.len());
        fs::write(scratch.join("main.rs"), file)?;
        let check = "rustc --edition $edition -D warnings --emit metadata main.rs";
        shell(&format!("cd \"$1\"; for edition in 2021 2024; do {check}; done"), scratch)?;
    }
    let rustc = "rustc -O --edition 2024 \"$1/main.rs\" -o \"$1/main\"";
    let [(ours, _), (theirs, _)] =
        race(11, [&|| shell("scripts/bundle cf106068c", scratch), &|| shell(rustc, scratch)])?;
    print_ratio("scripts/bundle cf106068c, against a rustc -O", ours.wall, theirs.wall);
    Ok(())
}

pub fn write_package(folder: &Path, dependency: &str, main: &str) -> Result<()> {
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), format!("{MANIFEST}{dependency}"))?;
    Ok(fs::write(folder.join("src/main.rs"), main)?)
}

/// Runs one of the bundler's long tests, which check each file before they count it.
pub fn figures_of(test: &str, scratch: &Path) -> Result<()> {
    let line = format!(
        "cargo test -q --manifest-path tools/Cargo.toml --profile tools -p bundler --test bundles \
         -- --ignored --nocapture {test}"
    );
    let report = shell(&line, scratch)?;
    let figures: Vec<_> = report.lines().filter_map(|line| line.split_once("figure: ")).collect();
    ensure!(!figures.is_empty(), "no test is called {test}");
    figures.iter().for_each(|(_, figure)| println!("  {figure}"));
    Ok(())
}
