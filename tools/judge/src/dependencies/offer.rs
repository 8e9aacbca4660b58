//! The crates on offer: the root manifest's `[workspace.dependencies]`, and the members' libraries.

use super::manifest::{Dependency, Section};
use judge_files::read_text;
use judge_project::{Problem, Snapshot, Solution};
use std::path::PathBuf;
use toml_edit::{Key, Value};

/// Only examples may depend on this, so that it never reaches a submission.
const LIBRARY_OF_EXAMPLES: &str = "jury";

/// Returns the crate that code calls `name`, if a problem may have it in `section`.
pub fn named(problem: &Problem, name: &str, section: Section) -> Option<Dependency> {
    if is_own_module(problem, name)
        || name == LIBRARY_OF_EXAMPLES && section == Section::Dependencies
    {
        return None;
    }
    let published_or_listed = in_root_manifest(problem, name);
    let Some((package, folder)) = library_among_members(problem, name) else {
        return published_or_listed;
    };
    // The user's own library wins over a published crate of the same name, such as `counter`.
    let keys = ["workspace", "dependencies", &package, "path"];
    if problem.workspace.manifest.get(&keys).is_some() {
        return Some(inherited(problem, &package));
    }
    let path = Value::from(pathdiff::diff_paths(&folder, &problem.folder)?.to_str()?);
    Some(Dependency {
        line: format!("{}.path = {path}", Key::new(&package)),
        key: package,
        is_member: true,
    })
}

/// An entry's key must be the crate's name in code, apart from `-` for `_`. So a package whose
/// library has another name is listed under that one, with `package = "…"`.
pub fn in_root_manifest(problem: &Problem, name: &str) -> Option<Dependency> {
    let keys = problem.workspace.manifest.keys(&["workspace", "dependencies"]);
    keys.into_iter().find(|key| key.replace('-', "_") == name).map(|key| inherited(problem, key))
}

fn inherited(problem: &Problem, key: &str) -> Dependency {
    let workspace = problem.workspace;
    let path = workspace.manifest.string(&["workspace", "dependencies", key, "path"]);
    let is_member =
        path.is_some_and(|path| workspace.member_folders().contains(&workspace.root.join(path)));
    Dependency { key: key.into(), line: format!("{}.workspace = true", Key::new(key)), is_member }
}

/// Code that names one of the problem's own modules lacks a `mod` or a `crate::`, and not a crate.
fn is_own_module(problem: &Problem, name: &str) -> bool {
    let programs = Vec::from_iter(problem.solutions().iter().map(Solution::source));
    let endings = [format!("{name}.rs"), format!("{name}/mod.rs")];
    let declares_it = |text: String| {
        let code = text.lines().filter_map(|line| line.split("//").next());
        let words = Vec::from_iter(code.flat_map(|line| line.split([' ', '\t', ';', '{'])));
        words.windows(2).any(|pair| pair == ["mod", name])
    };
    Snapshot::of(&problem.folder.join("src")).rust_files().any(|(_, file)| {
        endings.iter().any(|ending| file.ends_with(ending)) && !programs.contains(file)
            || read_text(file).is_ok_and(declares_it)
    })
}

/// Returns the package's name and folder.
fn library_among_members(problem: &Problem, name: &str) -> Option<(String, PathBuf)> {
    for folder in problem.workspace.member_folders() {
        let Ok(manifest) = problem.workspace.manifest_in(&folder) else { continue };
        if folder != problem.folder && manifest.library_name().as_deref() == Some(name) {
            return Some((manifest.name()?.into(), folder));
        }
    }
    None
}
