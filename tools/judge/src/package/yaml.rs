//! Reads values from a YAML file. An error names the file and the line.
//!
//! The parser's own loader keeps no positions, and refuses a whole file for one repeated key. So this
//! collects the parser's events, and a repeated key is an error only if it is read.

use anyhow::{Error, Result, anyhow};
use judge_files::shell_path;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use yaml_rust2::parser::{Event, MarkedEventReceiver, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

/// A file that holds a map. Its keys are given as paths, such as `["limits", "memory"]`.
pub struct YamlFile {
    path: PathBuf,
    root: Node,
}

#[derive(Clone, Default)]
pub struct Node {
    line: usize,
    value: Value,
}

#[derive(Clone, Default)]
enum Value {
    #[default]
    Null,
    Text(String),
    List(Vec<Node>),
    /// Keys and values alternate.
    Map(Vec<Node>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = &self.value { Some(text) } else { None }
    }

    /// Returns each key of a map with its value, and nothing for any other node.
    pub fn entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        let nodes = if let Value::Map(nodes) = &self.value { &nodes[..] } else { &[] };
        nodes.as_chunks().0.iter().map(|[key, value]| (key, value))
    }
}

/// The anchor and the node of each collection that is still open. The first is the list of documents.
struct Loader {
    open: Vec<(usize, Node)>,
    anchored: Vec<(usize, Node)>,
}

impl MarkedEventReceiver for Loader {
    fn on_event(&mut self, event: Event, mark: Marker) {
        let node = |value| Node { line: mark.line(), value };
        let (anchor, node) = match event {
            Event::SequenceStart(anchor, _) => {
                return self.open.push((anchor, node(Value::List(Vec::new()))));
            }
            Event::MappingStart(anchor, _) => {
                return self.open.push((anchor, node(Value::Map(Vec::new()))));
            }
            Event::SequenceEnd | Event::MappingEnd => self.open.pop().unwrap_or_default(),
            Event::Scalar(text, TScalarStyle::Plain, anchor, _)
                if ["", "~", "null"].contains(&&*text) =>
            {
                (anchor, node(Value::Null))
            }
            Event::Scalar(text, _, anchor, _) => (anchor, node(Value::Text(text))),
            Event::Alias(wanted) => (
                0,
                self.anchored
                    .iter()
                    .find(|(anchor, _)| *anchor == wanted)
                    .cloned()
                    .unwrap_or_default()
                    .1,
            ),
            _ => return,
        };
        self.anchored.extend((anchor > 0).then(|| (anchor, node.clone())));
        if let Some((_, Node { value: Value::List(nodes) | Value::Map(nodes), .. })) =
            self.open.last_mut()
        {
            nodes.push(node);
        }
    }
}

impl YamlFile {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let documents = Node { line: 1, value: Value::List(Vec::new()) };
        let mut loader = Loader { open: vec![(0, documents)], anchored: Vec::new() };
        Parser::new_from_str(text).load(&mut loader, false).map_err(|error| {
            anyhow!("{}:{}: {}", shell_path(path), error.marker().line(), error.info())
        })?;
        let root = match loader.open.swap_remove(0).1.value {
            Value::List(documents) => documents.into_iter().next(),
            _ => None,
        };
        Ok(Self { path: path.into(), root: root.unwrap_or_default() })
    }

    /// Returns `None` if the key is missing or has no value.
    pub fn get(&self, keys: &[&str]) -> Result<Option<&Node>> {
        let mut node = &self.root;
        for (depth, &key) in keys.iter().enumerate() {
            if matches!(node.value, Value::Text(_) | Value::List(_)) {
                return Err(self.error(&keys[..depth], "expected keys with values"));
            }
            let mut found = node.entries().filter(|(name, _)| name.text() == Some(key));
            let Some((_, value)) = found.next() else { return Ok(None) };
            if found.next().is_some() {
                return Err(self.error(&keys[..=depth], "this key stands twice"));
            }
            node = value;
        }
        Ok(Some(node).filter(|node| !matches!(node.value, Value::Null)))
    }

    /// Reads a single value as a flag's value is read.
    pub fn value<T: FromStr<Err: ToString>>(&self, keys: &[&str]) -> Result<Option<T>> {
        let Some(node) = self.get(keys)? else { return Ok(None) };
        let text = node.text().ok_or_else(|| self.error(keys, "expected a single value"))?;
        text.parse().map(Some).map_err(|error: T::Err| self.error(keys, &error.to_string()))
    }

    /// Reads a list, or a text of words.
    pub fn words(&self, keys: &[&str]) -> Result<Option<Vec<String>>> {
        let Some(node) = self.get(keys)? else { return Ok(None) };
        let words = match &node.value {
            Value::List(items) => items.iter().map(|item| item.text().map(String::from)).collect(),
            _ => node.text().map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words.map(Some).ok_or_else(|| self.error(keys, "expected a list of words"))
    }

    pub fn error(&self, keys: &[&str], complaint: &str) -> Error {
        let (mut line, mut node) = (1, &self.root);
        for &key in keys {
            if let Some((name, value)) =
                node.entries().filter(|(name, _)| name.text() == Some(key)).last()
            {
                (line, node) = (name.line, value);
            }
        }
        let key = keys.last().map(|key| format!("{key}: ")).unwrap_or_default();
        anyhow!("{}:{line}: {key}{complaint}", shell_path(&self.path))
    }
}
