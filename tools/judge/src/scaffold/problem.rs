//! Creates a problem's crate, whole or not at all.

use super::manifest::{Key, put_keys};
use super::names::TakenNames;
use super::sites::{overlay, site_table};
use super::solution::{SolutionKind, note_creation};
use crate::settings::Settings;
use crate::text::visible;
use anyhow::{Context, Result, bail, ensure};
use judge_files::{ScratchFolder, shell_path};
use judge_project::{BuildRoot, Problem, Workspace, read_toml};
use std::fs;
use std::path::PathBuf;
use toml_edit::Item;

/// A new crate is put together in a folder with this prefix, in the workspace's root.
const STAGING_PREFIX: &str = ".new-problem-";

/// What is known of a new problem beyond its name.
#[derive(Default)]
pub struct ProblemDetails {
    /// The lines of the comment that the solution starts with.
    pub header: Vec<String>,
    /// The site's key in `template/sites.toml`.
    pub site: Option<String>,
    /// Keys for `[package.metadata.judge]`.
    pub metadata: Vec<Key>,
    pub kind: SolutionKind,
}

impl ProblemDetails {
    fn solution_text(&self, workspace: &Workspace) -> Result<String> {
        let mut text: String =
            self.header.iter().map(|line| format!("// {}\n", visible(line))).collect();
        if !text.is_empty() {
            text.push('\n');
        }
        Ok(text + &self.kind.template_text(workspace)?)
    }
}

/// Returns the path of the new solution.
pub fn create_problem(
    workspace: &Workspace,
    name: &str,
    details: &ProblemDetails,
) -> Result<PathBuf> {
    TakenNames::of(workspace)?.check(name)?;
    let mut manifest = read_toml(&workspace.root.join("template/manifest.toml"))?;
    let mut origin = String::from("template/manifest.toml");
    if let Some(site) = &details.site
        && let Some((site, table)) = site_table(workspace, site)?
    {
        overlay(manifest.as_table_mut(), &table);
        origin += &format!(", with `{site}` of template/sites.toml,");
    }
    let table = manifest.get("package").and_then(|package| package.get("metadata")?.get("judge"));
    ensure!(table.is_some_and(Item::is_table_like), "{origin} has no [package.metadata.judge]");
    manifest["package"]["name"] = name.into();
    put_keys(&mut manifest["package"]["metadata"]["judge"], &details.metadata);
    let solution = details.solution_text(workspace)?;

    // A half-made member of `crates/` would break plain cargo, so the crate is moved in whole.
    let staging = ScratchFolder::new(&workspace.root, STAGING_PREFIX)?;
    let staged = staging.path().join(name);
    fs::create_dir_all(staged.join("src"))?;
    fs::write(staged.join("Cargo.toml"), manifest.to_string())?;
    fs::write(staged.join("src/main.rs"), &solution)?;
    let folder = workspace.root.join("crates").join(name);
    fs::rename(&staged, &folder)
        .with_context(|| format!("cannot create {}", shell_path(&folder)))?;
    if let Err(error) = check_problem(workspace, name) {
        fs::rename(&folder, &staged)?;
        return Err(error.context(format!("{origin} does not give a working problem")));
    }
    fs::create_dir_all(workspace.testdata(name))?;
    note_creation(&Problem::named(workspace, name)?)?;
    Ok(folder.join("src/main.rs"))
}

/// Adds what an existing problem lacks if its creation was cut short.
pub fn complete_problem(problem: &Problem, details: &ProblemDetails) -> Result<()> {
    ScratchFolder::remove_abandoned(&problem.workspace.root, STAGING_PREFIX);
    let has_source =
        fs::read_dir(problem.folder.join("src")).is_ok_and(|mut entries| entries.next().is_some());
    if !has_source && problem.manifest().is_ok_and(|manifest| manifest.get(&["bin"]).is_none()) {
        let solution = details.solution_text(problem.workspace)?;
        judge_files::create(&problem.folder.join("src/main.rs"), solution.as_bytes())?;
    }
    Ok(fs::create_dir_all(problem.testdata())?)
}

/// Fails unless both the judge and cargo can read the problem's manifest.
fn check_problem(workspace: &Workspace, name: &str) -> Result<()> {
    let problem = Problem::named(workspace, name)?;
    Settings::of(&problem)?;
    if let Some(complaint) = BuildRoot::isolated(&[&problem])?.check_manifests()? {
        bail!("{complaint}");
    }
    Ok(())
}
