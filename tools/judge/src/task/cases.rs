//! Gathers a task's cases: from its folder, from the folder of the key `tests`, and from a package.

use crate::package::Package;
use crate::settings::Settings;
use anyhow::{Result, bail, ensure};
use judge_files::shell_path;
use judge_project::nearest_names;
use judge_runner::Case;
use judge_runner::cases::{self, Found};
use std::path::Path;

/// Returns the cases, and the package that they are in. If a package or a folder cannot be read, the
/// cases that were found before that are returned all the same.
pub fn gather(folder: &Path, settings: &Settings) -> (Found, Result<Package>) {
    let mut found = match cases::find(folder, settings.score.is_some()) {
        Ok(found) => found,
        Err(error) => {
            return (Found { folder_for_new_cases: folder.into(), ..Found::default() }, Err(error));
        }
    };
    let package = read_package(&mut found, 0).and_then(|own| match &settings.tests {
        Some(tests) => add_tests(&mut found, own, tests, settings.score.is_some()),
        None => Ok(own),
    });
    for details in found.cases.iter_mut().flat_map(|case| &mut case.details) {
        details.comparison = details.comparison.map(|comparison| settings.adjusted(comparison));
    }
    (found, package)
}

/// The cases of `folder` are named after it, so that none has the name of one of the problem's own.
fn add_tests(found: &mut Found, own: Package, folder: &Path, is_scored: bool) -> Result<Package> {
    ensure!(folder.exists(), "`tests` names {}, which does not exist", shell_path(folder));
    let other = cases::find(folder, is_scored)?;
    let (own_count, is_package) = (found.cases.len(), !other.packages.is_empty());
    found.cases.extend(other.cases);
    found.near_misses.extend(other.near_misses);
    found.parked.extend(other.parked);
    found.packages.extend(other.packages);
    let package = if is_package { read_package(found, own_count)? } else { own };
    ensure!(
        found.cases.len() > own_count,
        "`tests` names {}, which has no cases",
        shell_path(folder)
    );
    let prefix = format!("{}/", folder.file_name().unwrap_or("tests".as_ref()).display());
    found.cases[own_count..].iter_mut().for_each(|case| case.name.insert_str(0, &prefix));
    Ok(package)
}

/// Reads the package that the cases from index `first` on are in, if there is one.
fn read_package(found: &mut Found, first: usize) -> Result<Package> {
    match &found.packages[..] {
        [] => Ok(Package::default()),
        [(format, folder)] => {
            let mut cases = found.cases.split_off(first);
            let package = Package::read(*format, folder, &mut cases);
            found.cases.append(&mut cases);
            package
        }
        [(_, one), (_, other), ..] => bail!(
            "{} and {} are packages with rules of their own; name one",
            shell_path(one),
            shell_path(other)
        ),
    }
}

/// Keeps only the case or subfolder `name`, and returns whether that is a case. A case may also be
/// named by the end of its input's path, with or without the extension, if only one has that.
pub fn narrow(found: &mut Found, folder: &Path, name: &str) -> Result<bool> {
    let cases = &mut found.cases;
    let prefix = format!("{}/", name.trim_end_matches('/'));
    let has_name = |case: &Case| case.name == name;
    let is_below = |case: &Case| case.name.starts_with(&prefix);
    let has_path =
        |case: &Case| case.input.ends_with(name) || case.input.with_extension("").ends_with(name);
    if cases.iter().any(has_name) {
        cases.retain(has_name);
    } else if cases.iter().any(is_below) {
        cases.retain(is_below);
        return Ok(false);
    } else if cases.iter().filter(|case| has_path(case)).count() == 1 {
        cases.retain(has_path);
    } else {
        bail!("{} has no case `{name}`; {}", shell_path(folder), hint_for(found, name));
    }
    Ok(true)
}

fn hint_for(found: &Found, unknown_name: &str) -> String {
    let subfolder = unknown_name.split('/').next().unwrap_or_default();
    if let Some(parked) = found.parked.iter().find(|folder| folder.ends_with(subfolder)) {
        return format!("that subfolder is judged only with `-d {}`", shell_path(parked));
    }
    match nearest_names(unknown_name, found.cases.iter().map(|case| case.name.as_str())) {
        names if names.is_empty() => "it has none".into(),
        names => format!("the nearest are: {names}"),
    }
}
