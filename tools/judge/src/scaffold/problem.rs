//! Creates a problem's crate, whole or not at all.

use super::manifest::{Key, edit_manifest, has_keys, overlay, put_keys};
use super::names::TakenNames;
use super::solution::{SolutionKind, note_creation};
use crate::settings::Settings;
use crate::sites::Site;
use crate::text::visible;
use anyhow::{Context, Result, bail, ensure};
use judge_files::{ScratchFolder, shell_path};
use judge_project::{BuildRoot, Problem, Workspace, read_toml};
use judge_runner::cases::{self, Source};
use std::fs;
use std::path::PathBuf;
use toml_edit::{DocumentMut, Item};

/// A new crate is put together in a folder with this prefix, in the workspace's root.
const STAGING_PREFIX: &str = ".new-problem-";

/// What is known of a new problem beyond its name.
pub struct ProblemDetails {
    /// The lines of the comment that the solution starts with.
    pub header: Vec<String>,
    pub site: Site,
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
    TakenNames::of(workspace).check(name)?;
    let mut manifest = read_toml(&workspace.root.join("template/manifest.toml"))?;
    let mut origin = String::from("template/manifest.toml");
    if let Some(site) = &details.site.name {
        overlay(manifest.as_table_mut(), &details.site.manifest, true);
        origin += &format!(", with `{site}` of template/sites.toml,");
    }
    ensure!(has_keys(&manifest), "{origin} has no [package.metadata.judge]");
    put_keys(&mut manifest["package"]["metadata"]["judge"], &details.metadata);
    let solution = details.solution_text(workspace)?;

    // A half-made member of `crates/` would break plain cargo, so the crate is moved in whole.
    let (_staging, staged) = stage(workspace, name, manifest, &solution)?;
    let folder = workspace.root.join("crates").join(name);
    fs::rename(&staged, &folder)
        .with_context(|| format!("cannot create {}", shell_path(&folder)))?;
    if let Err(error) = check_problem(workspace, name) {
        fs::rename(&folder, &staged)?;
        return Err(error.context(format!("{origin} does not give a working problem")));
    }
    fs::create_dir_all(workspace.testdata(name))?;
    if details.site.facts.no_input {
        cases::add(&workspace.testdata(name), Source::User, &mut std::io::empty(), None)?;
    }
    note_creation(&Problem::named(workspace, name)?)?;
    Ok(folder.join("src/main.rs"))
}

/// Returns a problem from the template that is no member of the workspace. It lasts as long as the folder.
pub fn trial_problem(workspace: &Workspace) -> Result<(ScratchFolder, Problem<'_>)> {
    let manifest = read_toml(&workspace.root.join("template/manifest.toml"))?;
    let solution = SolutionKind::Standard.template_text(workspace)?;
    let (staging, folder) = stage(workspace, "trial-of-the-template", manifest, &solution)?;
    Ok((staging, Problem::at(workspace, &folder).context("the template gives no problem")?))
}

/// Writes a crate into a new staging folder, and returns both folders.
fn stage(
    workspace: &Workspace,
    name: &str,
    mut manifest: DocumentMut,
    solution: &str,
) -> Result<(ScratchFolder, PathBuf)> {
    let staging = ScratchFolder::new(&workspace.root, STAGING_PREFIX)?;
    let folder = staging.path().join(name);
    manifest["package"]["name"] = name.into();
    fs::create_dir_all(folder.join("src"))?;
    fs::write(folder.join("Cargo.toml"), manifest.to_string())?;
    fs::write(folder.join("src/main.rs"), solution)?;
    Ok((staging, folder))
}

/// Adds what an existing problem lacks, if it was started by hand or its creation was cut short.
/// Returns the names of the keys that were copied from `details.metadata` into the manifest.
pub fn complete_problem(problem: &Problem, details: &ProblemDetails) -> Result<Vec<&'static str>> {
    let mut added = Vec::new();
    if problem.manifest().is_ok() && problem.metadata_string("url").is_none() {
        edit_manifest(problem, |manifest| added = add_missing_keys(manifest, details))?;
    }
    ScratchFolder::remove_abandoned(&problem.workspace.root, STAGING_PREFIX);
    let has_source =
        fs::read_dir(problem.folder.join("src")).is_ok_and(|mut entries| entries.next().is_some());
    if !has_source && problem.manifest().is_ok_and(|manifest| manifest.get(&["bin"]).is_none()) {
        let solution = details.solution_text(problem.workspace)?;
        judge_files::create(&problem.folder.join("src/main.rs"), solution.as_bytes())?;
    }
    fs::create_dir_all(problem.testdata())?;
    Ok(added)
}

/// A key that only repeats its site's value is not the user's own, so what the page shows replaces it.
fn add_missing_keys(manifest: &mut DocumentMut, details: &ProblemDetails) -> Vec<&'static str> {
    overlay(manifest.as_table_mut(), &details.site.manifest, false);
    let of_site = details
        .site
        .manifest
        .get("package")
        .and_then(|package| package.get("metadata")?.get("judge"));
    let table = &mut manifest["package"]["metadata"]["judge"];
    let is_free = |(key, _): &&Key| match table.get(key) {
        Some(own) => {
            own.is_str()
                && own.as_str() == of_site.and_then(|keys| keys.get(key)).and_then(Item::as_str)
        }
        None => true,
    };
    let keys = Vec::from_iter(details.metadata.iter().filter(is_free).cloned());
    put_keys(table, &keys);
    keys.into_iter().map(|(key, _)| key).collect()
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
