//! Edits the keys of an existing problem, and keeps its manifest's comments and layout.

use crate::settings::Settings;
use anyhow::{Result, ensure};
use judge_bytes::compare::{Mode, Relaxation};
use judge_project::Problem;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

/// A key of `[package.metadata.judge]`, with its value.
pub type Key = (&'static str, Value);

/// Returns the keys that loosen a comparison in this way.
pub fn keys_for(relaxation: Relaxation) -> Vec<Key> {
    let mode = relaxation.mode.map(|mode| if mode == Mode::Lines { "lines" } else { "tokens" });
    let mut keys = Vec::from_iter(mode.map(|name| ("compare", name.into())));
    keys.extend(relaxation.ignore_case.then(|| ("ignore-case", true.into())));
    keys.extend(
        relaxation.tolerance.map(|error| ("tolerance", error_value(&format!("{error:e}")))),
    );
    keys
}

/// Returns a number such as `1e-6`, which keeps that spelling in the manifest.
pub fn error_value(number: &str) -> Value {
    number.parse().expect("a number is a value")
}

pub fn set_keys(problem: &Problem, keys: &[Key]) -> Result<()> {
    edit_keys(problem, |table| put_keys(table, keys))
}

/// A key keeps the comment that it has, unless its new value brings one.
pub(super) fn put_keys(table: &mut Item, keys: &[Key]) {
    for (key, mut value) in keys.iter().cloned() {
        // A comment inside an inline table would hide the rest of the table.
        if table.is_inline_table() {
            value.decor_mut().clear();
        }
        if let Some(old) = table.get(key).and_then(Item::as_value)
            && value.decor().suffix().is_none()
        {
            *value.decor_mut() = old.decor().clone();
        }
        table[key] = Item::Value(value);
    }
}

/// Removes the `skip` that an interactive problem is imported with. Returns whether it had one.
pub fn stop_skipping(problem: &Problem) -> Result<bool> {
    if !Settings::of(problem).is_ok_and(|settings| settings.interactive && settings.skip) {
        return Ok(false);
    }
    edit_keys(problem, |table| table["skip"] = Item::None).map(|()| true)
}

fn edit_keys(problem: &Problem, edit: impl FnOnce(&mut Item)) -> Result<()> {
    edit_manifest(problem, |manifest| edit(&mut manifest["package"]["metadata"]["judge"]))
}

/// Edits the problem's `Cargo.toml` as TOML, and keeps the file's line endings.
pub(super) fn edit_manifest(problem: &Problem, edit: impl FnOnce(&mut DocumentMut)) -> Result<()> {
    problem.edit_manifest(|text| {
        let mut document: DocumentMut = text.replace("\r\n", "\n").parse()?;
        ensure!(has_keys(&document), "[package.metadata.judge] is not a table");
        edit(&mut document);
        let line_ending = if text.contains('\r') { "\r\n" } else { "\n" };
        Ok(document.to_string().replace('\n', line_ending))
    })
}

/// Returns whether the manifest has the table `[package.metadata.judge]`.
pub(super) fn has_keys(manifest: &DocumentMut) -> bool {
    manifest
        .get("package")
        .and_then(|package| package.get("metadata")?.get("judge"))
        .is_some_and(Item::is_table_like)
}

/// Sets each value of `changes` in `table`, at any depth. Without `replaces`, existing values stay.
pub(super) fn overlay(table: &mut dyn TableLike, changes: &dyn TableLike, replaces: bool) {
    for (key, change) in changes.iter() {
        if change.is_table_like() && !table.contains_key(key) {
            let mut inner = Table::new();
            inner.set_implicit(true);
            table.insert(key, Item::Table(inner));
        }
        let is_set = replaces || !table.contains_key(key);
        match (table.get_mut(key).and_then(Item::as_table_like_mut), change.as_table_like()) {
            (Some(inner), Some(inner_changes)) => overlay(inner, inner_changes, replaces),
            _ if is_set => _ = table.insert(key, change.clone()),
            _ => {}
        }
    }
}
