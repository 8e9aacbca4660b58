//! Adds one dependency to a problem's manifest, and leaves every other byte as it is.

use anyhow::{Context, Result, bail};
use judge_files::{read_text, shell_path};
use judge_project::{BuildRoot, Problem};
use toml_edit::{Document, Item, Value};

/// A table of dependencies.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Dependencies,
    DevDependencies,
}

impl Section {
    fn name(self) -> &'static str {
        match self {
            Self::Dependencies => "dependencies",
            Self::DevDependencies => "dev-dependencies",
        }
    }
}

/// An entry for a table of dependencies.
pub struct Dependency {
    pub key: String,
    /// The whole entry, such as `rand.workspace = true`.
    pub line: String,
    /// Whether it is a member of the workspace, which cargo has resolved already.
    pub is_member: bool,
}

/// Returns whether the programs that use `section` have a dependency with this key already.
pub fn has(problem: &Problem, section: Section, key: &str) -> Result<bool> {
    let manifest = problem.manifest()?;
    let is_in = |section: Section| manifest.get(&[section.name(), key]).is_some();
    Ok(is_in(section) || is_in(Section::Dependencies))
}

/// Returns cargo's complaint, if the problem or the workspace would not load with the dependency.
pub fn try_out(
    problem: &Problem,
    section: Section,
    dependency: &Dependency,
) -> Result<Option<String>> {
    if dependency.is_member {
        return Ok(None);
    }
    let text = read_text(&problem.folder.join("Cargo.toml"))?;
    BuildRoot::try_manifest(problem, &text_with(problem, &text, section, dependency)?)
}

pub fn add(problem: &Problem, section: Section, dependency: &Dependency) -> Result<()> {
    problem.edit_manifest(|text| text_with(problem, text, section, dependency))
}

fn text_with(
    problem: &Problem,
    text: &str,
    section: Section,
    dependency: &Dependency,
) -> Result<String> {
    with_dependency(text, section.name(), dependency).with_context(|| {
        let path = shell_path(&problem.folder.join("Cargo.toml"));
        format!("cannot add `{}` to [{}] in {path}", dependency.line, section.name())
    })
}

/// Makes the entry the first of its table, in whichever of TOML's three ways that table is written.
/// A table that is not written yet is started at the end.
fn with_dependency(text: &str, table_name: &str, dependency: &Dependency) -> Result<String> {
    let document = Document::parse(text)?;
    let table = document.get(table_name);
    if table.is_some_and(|table| table.get(&dependency.key).is_some()) {
        return Ok(text.into());
    }
    let entry = &dependency.line;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let end_of_last_line = if text.ends_with('\n') { "" } else { newline };
    let start = table.and_then(Item::span).map_or(0, |span| span.start);
    let (position, addition) = match table {
        Some(Item::Value(Value::InlineTable(table))) => {
            (start + 1, format!(" {entry}{}", if table.is_empty() { " " } else { "," }))
        }
        // Dotted keys must stand above all headers, so the entry becomes the file's first line.
        Some(Item::Table(table)) if table.is_dotted() => {
            let first_line = judge_files::mark_length(text.as_bytes());
            (first_line, format!("{table_name}.{entry}{newline}"))
        }
        Some(Item::Table(table)) if !table.is_implicit() => match text[start..].find('\n') {
            Some(header_length) => (start + header_length + 1, format!("{entry}{newline}")),
            None => (text.len(), format!("{newline}{entry}{newline}")),
        },
        Some(Item::Table(_)) | None => {
            let header = format!("{end_of_last_line}{newline}[{table_name}]{newline}");
            (text.len(), format!("{header}{entry}{newline}"))
        }
        Some(_) => bail!("that is not a table"),
    };
    Ok([&text[..position], &addition, &text[position..]].concat())
}

#[cfg(test)]
mod tests {
    use super::{Dependency, Document, with_dependency};

    fn with_rand(text: &str) -> Option<String> {
        let line = "rand.workspace = true".into();
        let rand = Dependency { key: "rand".into(), line, is_member: false };
        with_dependency(text, "dependencies", &rand).ok()
    }

    #[test]
    fn only_the_one_line_is_new() {
        // The new text is what stands between the two bars.
        for marked in [
            "[package]\nb.x=1\na = 2\nb.y=3\n[dependencies]\n|rand.workspace = true\n|z = '1'",
            "\u{feff}# é\r\n [ \"dependencies\" ] # mine\r\n|rand.workspace = true\r\n|\n[lib]\n",
            "a = '''\n[dependencies]\n'''\n|\n[dependencies]\nrand.workspace = true\n|",
            "[dependencies.z]\npath = 'z'|\n\n[dependencies]\nrand.workspace = true\n|",
            "[dependencies.z]\npath = 'z'\n[dependencies]\n|rand.workspace = true\n|",
            "[dependencies]|\nrand.workspace = true\n|",
            "[dependencies]\nrand = '0.8'||",
            "\u{feff}dependencies = {| rand.workspace = true,| z = '1' }",
            "dependencies = {| rand.workspace = true |}",
            "\u{feff}|dependencies.rand.workspace = true\n|dependencies.z = '1'\n[package]",
        ] {
            let parts: Vec<&str> = marked.split('|').collect();
            assert_eq!(with_rand(&[parts[0], parts[2]].concat()), Some(parts.concat()));
            assert!(Document::parse(parts.concat()).unwrap()["dependencies"].get("rand").is_some());
        }
    }

    #[test]
    fn what_is_no_table_is_refused() {
        for text in ["dependencies = 1", "[[dependencies]]", "[dependencies"] {
            assert_eq!(with_rand(text), None);
        }
    }
}
