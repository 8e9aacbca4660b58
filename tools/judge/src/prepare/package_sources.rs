//! Gets a program ready that is a folder, or that a package has to fill in or build first.

use crate::package::Package;
use anyhow::{Context, Result, bail, ensure};
use judge_files::{Input, Inputs, digest, has_digest_of, lock_folder, read_text, shell_path};
use judge_project::{Language, Snapshot};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A folder with either of these scripts builds and runs itself.
const BUILD_SCRIPT: &str = "build";
const RUN_SCRIPT: &str = "run";

/// Returns the files to compile together, or else the one file to run. `package` is the one that
/// `program` is in, if any. A program that must be changed or built is first copied under `target`.
pub fn sources_of(
    program: &Path,
    package: Option<&Package>,
    target: &Path,
    inputs: &mut Inputs,
) -> Result<Vec<PathBuf>> {
    let mut files = Snapshot::of(program).files;
    files.retain(|file, _| file.is_file() && !file.iter().any(|name| name == "__pycache__"));
    files.keys().for_each(|file| inputs.add(Input::File(file.clone())));
    let filled_in = |file: &Path| {
        let package = package.filter(|package| !package.constants.is_empty())?;
        read_text(file)
            .ok()
            .and_then(|text| Some(package.with_constants(&text)).filter(|filled| *filled != text))
    };
    let has_script = [BUILD_SCRIPT, RUN_SCRIPT].iter().any(|name| program.join(name).is_file());
    if !has_script && !files.keys().any(|file| filled_in(file).is_some()) {
        return main_files(program);
    }

    let home = target.join("compiled").join(digest(program));
    let _lock = lock_folder(&home)?;
    let (folder, record) = (home.join("copy"), home.join("copied"));
    let state = (&files, package.map(|package| &package.constants));
    if !has_digest_of(&record, state) {
        judge_files::remove(&record)?;
        _ = fs::remove_dir_all(&folder);
        for file in files.keys() {
            let copy = folder.join(file.strip_prefix(program.parent().unwrap_or(program))?);
            judge_files::replace(
                &copy,
                filled_in(file).map_or_else(|| fs::read(file), |text| Ok(text.into()))?,
            )?;
            // An archive may have lost a script's executable bit.
            fs::set_permissions(copy, Permissions::from_mode(0o755))?;
        }
        build(&folder.join(program.file_name().unwrap_or_default()))?;
        fs::write(&record, digest(state))?;
    }
    main_files(&folder.join(program.file_name().unwrap_or_default()))
}

fn build(folder: &Path) -> Result<()> {
    let script = folder.join(BUILD_SCRIPT);
    if script.is_file() {
        // The shell runs a script with no `#!` line too.
        let output = Command::new("sh")
            .args(["-c", "./build 2>&1"])
            .current_dir(folder)
            .stdin(Stdio::null())
            .output()?;
        let messages = String::from_utf8_lossy(&output.stdout);
        ensure!(
            output.status.success(),
            "its script `build` failed, with {}\n{messages}",
            output.status
        );
    }
    Ok(())
}

fn main_files(program: &Path) -> Result<Vec<PathBuf>> {
    if !program.is_dir() {
        return Ok(vec![program.into()]);
    }
    let entries =
        fs::read_dir(program).with_context(|| format!("cannot list {}", shell_path(program)))?;
    let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
    files.retain(|file| {
        file.is_file() && !file.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b".")
    });
    files.sort();
    let is_main = |name: &&str| files.contains(&program.join(name));
    if let Some(name) = [RUN_SCRIPT, "__main__.py", "main.py", "main.rs"].into_iter().find(is_main)
    {
        return Ok(vec![program.join(name)]);
    }
    let in_language = |languages: &[Language]| {
        Vec::from_iter(
            files
                .iter()
                .filter(|file| Language::of(file).is_some_and(|own| languages.contains(&own)))
                .cloned(),
        )
    };
    match (
        in_language(&[Language::C, Language::Cpp]),
        in_language(&[Language::Python, Language::Rust]),
    ) {
        (compiled, _) if !compiled.is_empty() => Ok(compiled),
        (_, others) if others.len() == 1 => Ok(others),
        _ => {
            let names = Vec::from_iter(
                files.iter().map(|file| file.file_name().unwrap_or_default().to_string_lossy()),
            );
            bail!(
                "{} needs one program in C, C++, Python or Rust, or a script `run`; it has: {}",
                shell_path(program),
                names.join(", ")
            )
        }
    }
}
