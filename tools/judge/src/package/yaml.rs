//! Reads values from a YAML file. An error names the file and the line.

use anyhow::{Error, Result, anyhow};
use judge_files::shell_path;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use yaml_rust2::{Yaml, YamlLoader};

/// A file that holds a map. Its keys are given as paths, such as `["limits", "memory"]`.
pub struct YamlFile {
    path: PathBuf,
    text: String,
    root: Yaml,
}

impl YamlFile {
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let documents = YamlLoader::load_from_str(&text);
        let documents = documents.map_err(|error| {
            anyhow!("{}:{}: {}", shell_path(path), error.marker().line(), error.info())
        })?;
        Ok(Self {
            path: path.into(),
            text,
            root: documents.into_iter().next().unwrap_or(Yaml::Null),
        })
    }

    /// Returns `None` if the key is missing or has no value.
    pub fn get(&self, keys: &[&str]) -> Result<Option<&Yaml>> {
        let mut value = &self.root;
        for (depth, &key) in keys.iter().enumerate() {
            value = match value {
                Yaml::Hash(_) => &value[key],
                Yaml::Null | Yaml::BadValue => return Ok(None),
                _ => return Err(self.error(&keys[..depth], "expected keys with values")),
            };
        }
        Ok(Some(value).filter(|value| !value.is_null() && !value.is_badvalue()))
    }

    /// Reads a single value as a flag's value is read.
    pub fn value<T: FromStr<Err: ToString>>(&self, keys: &[&str]) -> Result<Option<T>> {
        let Some(value) = self.get(keys)? else { return Ok(None) };
        let text = scalar(value).ok_or_else(|| self.error(keys, "expected a single value"))?;
        text.parse().map(Some).map_err(|error: T::Err| self.error(keys, &error.to_string()))
    }

    /// Reads a list, or a text of words.
    pub fn words(&self, keys: &[&str]) -> Result<Option<Vec<String>>> {
        let words = match self.get(keys)? {
            None => return Ok(None),
            Some(Yaml::Array(items)) => items.iter().map(scalar).collect(),
            Some(value) => {
                scalar(value).map(|text| text.split_whitespace().map(String::from).collect())
            }
        };
        words.map(Some).ok_or_else(|| self.error(keys, "expected a list of words"))
    }

    /// The parser keeps no positions, so the line is found by looking for each key in turn.
    pub fn error(&self, keys: &[&str], complaint: &str) -> Error {
        let lines = Vec::from_iter(
            self.text.lines().map(|line| line.split('#').next().unwrap_or_default()),
        );
        let mut index = 0;
        for key in keys {
            let has_key = |line: &&str| {
                line.split([' ', '{', ',', '"', '\''])
                    .any(|word| word.trim_end_matches(':') == *key)
            };
            index += lines[index..].iter().position(has_key).unwrap_or(0);
        }
        let key = keys.last().map(|key| format!("{key}: ")).unwrap_or_default();
        anyhow!("{}:{}: {key}{complaint}", shell_path(&self.path), index + 1)
    }
}

pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
