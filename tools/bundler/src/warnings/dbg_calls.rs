//! Finds the `dbg!` calls that the site's build would run.

use crate::rustc::{Compiler, FILE_NAME, Goal};
use crate::source::{Source, line_starts};
use anyhow::Result;
use std::collections::BTreeSet;

/// A warning for each `dbg!` that the site will run. Each prints `[file:line:column]`, so a call is
/// live if the linked program has that text.
pub fn live_dbg_calls(compiler: &Compiler, file: &Source) -> Result<Vec<String>> {
    if !file.text.contains("dbg") {
        return Ok(Vec::new());
    }
    let program = std::fs::read(&compiler.compile(file, Goal::Program)?[0].output)?;
    let lines = line_starts(&file.text);
    let mut locations = BTreeSet::new();
    for rest in String::from_utf8_lossy(&program).split(&format!("{FILE_NAME}:")).skip(1) {
        locations.extend(parse_position(rest, &lines).map(|byte| file.location(byte)));
    }
    let describe = |location| {
        format!("{location}: the site will run this `dbg!`, which can cost the time limit")
    };
    Ok(locations.into_iter().map(describe).collect())
}

/// The byte that `text` points at, if `text` starts with `line:column]`.
fn parse_position(text: &str, line_starts: &[usize]) -> Option<usize> {
    let (position, _) = text.split_once(']')?;
    let (line, column) = position.split_once(':')?;
    let line_start = line_starts.get(line.parse::<usize>().ok()?.checked_sub(1)?)?;
    Some(line_start + column.parse::<usize>().ok()?.saturating_sub(1))
}
