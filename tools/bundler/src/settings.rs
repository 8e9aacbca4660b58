//! What the site allows and how it builds, from flags and from `[package.metadata.bundle]`.

use crate::cargo::Package;
use crate::syntax::is_keyword;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Deserialize;

/// The limit of Codeforces.
const DEFAULT_MAX_BYTES: usize = 65_535;
/// Codeforces sets this `cfg`, and so do several other sites.
const DEFAULT_CFG: &str = "ONLINE_JUDGE";

/// The crates that the site has, the largest file that it takes, and how it builds the file.
#[derive(clap::Args, Clone, Default, Deserialize, Hash)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
#[command(next_help_heading = "What the site allows (override the package's metadata)")]
pub struct Settings {
    /// Leave these crates external, for a site that has them; '' for none
    #[arg(long, value_name = "CRATE[@VERSION],…", value_delimiter = ',')]
    keep: Option<Vec<String>>,
    /// Squeeze library whitespace above this size, and refuse if that is not enough [default: 65535]
    #[arg(long, value_name = "N")]
    max_bytes: Option<usize>,
    /// The cfgs that the site sets; '' for none [default: ONLINE_JUDGE]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    cfg: Option<Vec<String>>,
    /// The system that the site builds on [default: linux]
    #[arg(long, value_name = "OS")]
    os: Option<Os>,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, ValueEnum)]
pub enum Os {
    #[serde(rename = "linux", alias = "Linux")]
    Linux,
    #[serde(rename = "windows", alias = "Windows")]
    Windows,
}

/// A crate that the site has.
pub struct KeptCrate {
    /// The name of its package or of its library, with `_` for `-`.
    pub name: String,
    /// The site's version of the crate, if known.
    pub version: Option<String>,
}

impl Settings {
    /// These settings, with each missing one taken from the package's manifest.
    pub fn with_defaults_from(&self, package: &Package) -> Result<Self> {
        let table = &package.metadata["bundle"];
        let stored = Option::<Self>::deserialize(table).with_context(|| {
            format!("[package.metadata.bundle] in {}", package.manifest_path.display())
        })?;
        let stored = stored.unwrap_or_default();
        let settings = Self {
            keep: self.keep.clone().or(stored.keep),
            max_bytes: self.max_bytes.or(stored.max_bytes),
            cfg: self.cfg.clone().or(stored.cfg),
            os: self.os.or(stored.os),
        };
        for name in settings.cfgs() {
            ensure!(is_identifier(name), "the cfg {name:?} is not a plain name, such as atcoder");
        }
        Ok(settings)
    }

    /// The crates to leave external.
    pub fn kept_crates(&self) -> Vec<KeptCrate> {
        let mut crates = Vec::new();
        for entry in entries(self.keep.as_deref().unwrap_or_default()) {
            let (name, version) = match entry.split_once('@') {
                Some((name, version)) => (name, Some(version.into())),
                None => (entry, None),
            };
            crates.push(KeptCrate { name: name.replace('-', "_"), version });
        }
        crates
    }

    pub fn max_bytes(&self) -> usize {
        self.max_bytes.unwrap_or(DEFAULT_MAX_BYTES)
    }

    /// The `cfg`s that the site sets, and that the user's own builds lack.
    pub fn cfgs(&self) -> Vec<&str> {
        self.cfg.as_deref().map_or(vec![DEFAULT_CFG], entries)
    }

    pub fn os(&self) -> Os {
        self.os.unwrap_or(Os::Linux)
    }
}

/// An empty entry is dropped, so that a flag can give an empty list as `''`.
fn entries(list: &[String]) -> Vec<&str> {
    list.iter().map(|entry| entry.trim()).filter(|entry| !entry.is_empty()).collect()
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !is_keyword(name)
}
