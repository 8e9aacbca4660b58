//! Reads one `Cargo.toml`, without asking cargo.

use anyhow::{Context, Result};
use judge_files::{Input, Inputs, normalized, read_text, shell_path};
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use toml_edit::{Document, DocumentMut, Item};

/// A parsed `Cargo.toml`. Its keys are given as paths, such as `["package", "name"]`.
pub struct Manifest {
    folder: PathBuf,
    document: Document<String>,
    /// The state of the manifest's file when it was read.
    pub inputs: Inputs,
    /// Whether this text is only proposed, and is not what the file holds.
    pub(crate) is_draft: bool,
}

/// A binary or an example.
pub struct Target {
    pub name: String,
    /// The file that has its `main`.
    pub source: PathBuf,
}

/// Reads any TOML file, to be edited with its comments and layout kept.
pub fn read_toml(path: &Path) -> Result<DocumentMut> {
    Ok(parse(path)?.into_mut())
}

fn parse(path: &Path) -> Result<Document<String>> {
    Document::parse(read_text(path)?).with_context(|| format!("cannot parse {}", shell_path(path)))
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("Cargo.toml");
        let mut inputs = Inputs::default();
        inputs.add(Input::File(path.clone()));
        Ok(Self { folder: folder.into(), document: parse(&path)?, inputs, is_draft: false })
    }

    pub(crate) fn draft(folder: &Path, text: &str) -> Result<Self> {
        let document = Document::parse(text.into())?;
        Ok(Self { folder: folder.into(), document, inputs: Inputs::default(), is_draft: true })
    }

    /// Reads the manifest of the workspace around `folder`, or of a package that stands alone.
    pub(crate) fn read_root(folder: &Path) -> Result<Self> {
        let mut fallback = None;
        for candidate in folder.ancestors().filter(|path| path.join("Cargo.toml").is_file()) {
            match Self::read(candidate) {
                Ok(manifest) if manifest.get(&["workspace"]).is_some() => return Ok(manifest),
                Ok(manifest) => fallback = fallback.or(Some(Ok(manifest))),
                // A manifest that cannot be read may be the root, so its error is reported if no
                // root is found.
                Err(error) => fallback = Some(Err(error)),
            }
        }
        fallback.with_context(|| format!("no Cargo.toml in {} or above", folder.display()))?
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join("Cargo.toml")
    }

    pub fn to_editable(&self) -> DocumentMut {
        self.document.clone().into_mut()
    }

    /// Reads the item at `keys` as a `T`. An error quotes the line at fault.
    pub fn deserialize<T: DeserializeOwned>(&self, keys: &[&str]) -> Result<T> {
        let value = self.get(keys).and_then(|item| item.clone().into_value().ok());
        T::deserialize(value.context("it is missing")?.into_deserializer()).map_err(|mut error| {
            error.set_input(Some(self.document.raw()));
            error.into()
        })
    }

    pub fn get(&self, keys: &[&str]) -> Option<&Item> {
        keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key))
    }

    /// Returns the item at `keys`, if it is a string.
    pub fn string(&self, keys: &[&str]) -> Option<&str> {
        self.get(keys)?.as_str()
    }

    /// Returns the strings of the array at `keys`.
    pub(crate) fn strings(&self, keys: &[&str]) -> Vec<&str> {
        let values = self.get(keys).and_then(Item::as_array).into_iter().flatten();
        values.filter_map(|value| value.as_str()).collect()
    }

    /// Returns the keys of the table at `keys`.
    pub fn keys(&self, keys: &[&str]) -> Vec<&str> {
        table_entries(self.get(keys)).map(|(key, _)| key).collect()
    }

    pub fn name(&self) -> Option<&str> {
        self.string(&["package", "name"])
    }

    /// Returns the name by which code refers to the package's library, if it has one.
    pub fn library_name(&self) -> Option<String> {
        if self.get(&["lib"]).is_none() && !self.folder.join("src/lib.rs").is_file() {
            return None;
        }
        Some(self.string(&["lib", "name"]).or(self.name())?.replace('-', "_"))
    }

    /// Returns the binaries, sorted by name.
    pub fn binaries(&self) -> Vec<Target> {
        let mut binaries = self.targets("bin", "src/bin");
        let source = self.folder.join("src/main.rs");
        if let Some(name) = self.name()
            && source.is_file()
            && !binaries.iter().any(|binary| binary.source == source)
        {
            binaries.retain(|binary| binary.name != name || binary.source.exists());
            binaries.push(Target { name: name.into(), source });
        }
        if self.get(&["package", "autobins"]).and_then(Item::as_bool) == Some(false) {
            let declared: Vec<&str> = self.declared("bin").map(|(name, _)| name).collect();
            binaries.retain(|binary| declared.contains(&binary.name.as_str()));
        }
        binaries.sort_by(|a, b| a.name.cmp(&b.name));
        binaries
    }

    pub fn examples(&self) -> Vec<Target> {
        self.targets("example", "examples")
    }

    /// Lists the targets that cargo finds in `folder`, and those that are declared under `key`.
    fn targets(&self, key: &str, folder: &str) -> Vec<Target> {
        let folder = self.folder.join(folder);
        let mut sources = BTreeMap::new();
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let main = entry.path().join("main.rs");
            match name.strip_suffix(".rs") {
                _ if name.starts_with('.') => {}
                Some(stem) => _ = sources.insert(stem.to_owned(), entry.path()),
                None if main.is_file() => _ = sources.insert(name, main),
                None => {}
            }
        }
        for (name, target) in self.declared(key) {
            let source = match target.get("path").and_then(Item::as_str) {
                Some(path) => self.folder.join(path),
                None => sources.remove(name).unwrap_or_else(|| folder.join(format!("{name}.rs"))),
            };
            sources.retain(|_, found| *found != source);
            sources.insert(name.into(), source);
        }
        sources.into_iter().map(|(name, source)| Target { name, source }).collect()
    }

    /// Returns the tables `[[key]]`, each with its name.
    fn declared(&self, key: &str) -> impl Iterator<Item = (&str, &Item)> {
        let tables = self.get(&[key]);
        let tables = (0..).map_while(move |index: usize| tables?.get(index));
        tables.filter_map(|table| Some((table.get("name")?.as_str()?, table)))
    }

    /// Returns the folders of the path dependencies that cargo will load. For a crate that is not
    /// a member, those exclude optional and dev-dependencies. `root` is this crate's workspace.
    pub(crate) fn path_dependencies(&self, root: &Self, is_member: bool) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for (table_name, table) in self.dependency_tables() {
            for (name, dependency) in table_entries(Some(table)) {
                let is_set = |key| dependency.get(key).and_then(Item::as_bool) == Some(true);
                if !is_member && (table_name.starts_with("dev") || is_set("optional")) {
                    continue;
                }
                let folder = if is_set("workspace") {
                    let path = root.string(&["workspace", "dependencies", name, "path"]);
                    path.map(|path| root.folder.join(path))
                } else {
                    let path = dependency.get("path").and_then(Item::as_str);
                    path.map(|path| self.folder.join(path))
                };
                folders.extend(folder.as_deref().map(normalized));
            }
        }
        folders
    }

    /// Returns each table of dependencies with its name, including those under `[target.*]`.
    fn dependency_tables(&self) -> Vec<(&str, &Item)> {
        let mut tables = Vec::from_iter(table_entries(Some(self.document.as_item())));
        for (_, platform) in table_entries(self.get(&["target"])) {
            tables.extend(table_entries(Some(platform)));
        }
        tables.retain(|(name, _)| name.ends_with("dependencies"));
        tables
    }
}

fn table_entries(table: Option<&Item>) -> impl Iterator<Item = (&str, &Item)> {
    table.and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
}
