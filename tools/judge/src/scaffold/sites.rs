//! Reads `template/sites.toml`, whose tables are laid over a new problem's manifest.

use anyhow::{Result, bail};
use judge_project::{Workspace, read_toml};
use toml_edit::{DocumentMut, Item, Table, TableLike};

const SITES_FILE: &str = "template/sites.toml";
const OTHER_SITES: &str = "other";

/// Returns the key of the site that the user has typed. Fails if the file has no such site.
pub fn known_site(workspace: &Workspace, typed: &str) -> Result<String> {
    let sites = read_sites(workspace)?;
    let keys: Vec<&str> = sites.iter().map(|(key, _)| key).collect();
    match keys.iter().find(|key| key.eq_ignore_ascii_case(typed)) {
        Some(key) => Ok(key.to_string()),
        None if keys.is_empty() => bail!("{SITES_FILE} is missing, or has no site"),
        None => bail!("{SITES_FILE} has no site `{typed}`; it has {}", keys.join(", ")),
    }
}

/// Returns the site's table or else that for all others, after its key.
pub fn site_table<'a>(workspace: &Workspace, site: &'a str) -> Result<Option<(&'a str, Table)>> {
    let mut sites = read_sites(workspace)?;
    let key = if sites.contains_key(site) { site } else { OTHER_SITES };
    match sites.remove(key).map(Item::into_table) {
        Some(Ok(table)) => Ok(Some((key, table))),
        Some(Err(_)) => bail!("`{key}` in {SITES_FILE} is not a table"),
        None => Ok(None),
    }
}

/// The file is optional.
fn read_sites(workspace: &Workspace) -> Result<DocumentMut> {
    let path = workspace.root.join(SITES_FILE);
    if path.exists() { read_toml(&path) } else { Ok(DocumentMut::new()) }
}

/// Sets each value of `changes` in `table`, at any depth, and leaves the rest as it is.
pub fn overlay(table: &mut dyn TableLike, changes: &dyn TableLike) {
    for (key, change) in changes.iter() {
        let Some(inner_changes) = change.as_table_like() else {
            table.insert(key, change.clone());
            continue;
        };
        if !table.get(key).is_some_and(Item::is_table_like) {
            let mut inner = Table::new();
            inner.set_implicit(true);
            table.insert(key, Item::Table(inner));
        }
        if let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) {
            overlay(inner, inner_changes);
        }
    }
}
