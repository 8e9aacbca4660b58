//! Reads `template/sites.toml`, which says what each site's problems need and how the site judges.

use crate::address::Address;
use anyhow::{Context, Result, bail};
use judge_project::{Problem, Workspace, read_toml};
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table};

const SITES_FILE: &str = "template/sites.toml";
const OTHER_SITES: &str = "other";

/// One entry of the file. A site that has none gets the entry `other`, if there is that.
#[derive(Default)]
pub struct Site {
    /// The entry's key, such as `atcoder`.
    pub name: Option<String>,
    pub facts: Facts,
    /// These tables are laid over a new problem's manifest.
    pub manifest: Table,
}

/// The table `facts` of an entry, which goes into no manifest. `None` means that it is not known.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Facts {
    /// The site's problems have names that start with one of these and a digit, as `cf1999a` does.
    prefixes: Vec<String>,
    /// Whether the site accepts a real number that is near the expected one.
    pub tolerance: Option<bool>,
    /// Whether the site accepts yes and no in either letter case.
    pub any_case: Option<bool>,
    /// Whether the site's problems ask for one number, and have no input.
    pub no_input: bool,
}

impl Site {
    /// Returns the site that the user has typed. Fails if the file has no such site.
    pub fn named(workspace: &Workspace, typed: &str) -> Result<Self> {
        let sites = read_sites(workspace)?;
        let keys: Vec<&str> = sites.iter().map(|(key, _)| key).collect();
        match keys.iter().find(|key| key.eq_ignore_ascii_case(typed)) {
            Some(key) => Self::entry(&sites, key),
            None if keys.is_empty() => bail!("{SITES_FILE} is missing, or has no site"),
            None => bail!("{SITES_FILE} has no site `{typed}`; it has {}", keys.join(", ")),
        }
    }

    /// Returns the site that a page is on.
    pub fn at(workspace: &Workspace, url: &str) -> Result<Self> {
        let (sites, address) = (read_sites(workspace)?, Address::parse(url));
        Self::entry(
            &sites,
            address.site().filter(|key| sites.contains_key(key)).unwrap_or(OTHER_SITES),
        )
    }

    /// Returns the site whose problems the import gives such a name, as `abc300a` or `kattis-hello`.
    pub fn going_by_name(workspace: &Workspace, problem: &str) -> Result<Option<Self>> {
        let sites = read_sites(workspace)?;
        let follows = |start: &str, is_next: fn(char) -> bool| {
            problem.strip_prefix(start).is_some_and(|rest| rest.starts_with(is_next))
        };
        for (key, _) in sites.iter().filter(|(key, _)| *key != OTHER_SITES) {
            let site = Self::entry(&sites, key)?;
            if follows(key, |next| next == '-' || next.is_numeric())
                || site.facts.prefixes.iter().any(|prefix| follows(prefix, char::is_numeric))
            {
                return Ok(Some(site));
            }
        }
        Ok(None)
    }

    /// Returns what is known of the site of an existing problem.
    pub fn facts_for(problem: &Problem) -> Facts {
        let site = match (problem.metadata_string("site"), problem.metadata_string("url")) {
            (Some(name), _) => Self::named(problem.workspace, &name),
            (_, Some(url)) => Self::at(problem.workspace, &url),
            _ => return Facts::default(),
        };
        site.unwrap_or_default().facts
    }

    fn entry(sites: &DocumentMut, key: &str) -> Result<Self> {
        let Some(entry) = sites.get(key) else { return Ok(Self::default()) };
        let read = || -> Result<Self> {
            let mut manifest = entry.clone().into_table().ok().context("it is not a table")?;
            let facts = manifest.remove("facts").map(Item::into_table).and_then(Result::ok);
            let facts = toml_edit::de::from_document(DocumentMut::from(facts.unwrap_or_default()))?;
            Ok(Self { name: Some(key.into()), facts, manifest })
        };
        read().with_context(|| format!("`{key}` in {SITES_FILE}"))
    }
}

/// The file is optional.
fn read_sites(workspace: &Workspace) -> Result<DocumentMut> {
    let path = workspace.root.join(SITES_FILE);
    if path.exists() { read_toml(&path) } else { Ok(DocumentMut::new()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_name_that_the_import_gives_tells_the_site() {
        let workspace = Folder::with_problems(&[]);
        for (name, site) in [
            ("cf1999a", Some("codeforces")),
            ("acmsguru100", Some("codeforces")),
            ("abc300a", Some("atcoder")),
            ("pe6", Some("projecteuler")),
            ("kattis-hello", Some("kattis")),
            ("cses1068", Some("cses")),
            ("permutations", None),
            ("cfg", None),
            ("abc", None),
            ("other-1", None),
        ] {
            let found = Site::going_by_name(&workspace.workspace(), name).unwrap();
            assert_eq!(found.and_then(|site| site.name).as_deref(), site, "{name}");
        }
    }
}
