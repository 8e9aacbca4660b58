//! Reads a problem of github.com/yosupo06/library-checker-problems.

use super::Package;
use crate::values::Seconds;
use anyhow::{Context, Result, bail, ensure};
use judge_files::shell_path;
use judge_runner::{Case, Check};
use serde::Deserialize;
use std::path::Path;

/// The site gives every problem this much.
const MEMORY_MIB: u64 = 1024;

/// What the judge needs of `info.toml`.
#[derive(Deserialize)]
struct Info {
    timelimit: Seconds,
}

pub fn read(package: &mut Package, file: &Path, cases: &[Case]) -> Result<()> {
    let text = package.text_of(file)?;
    let info: Info = toml_edit::de::from_str(&text).with_context(|| shell_path(file))?;
    let is_its_own = |case: &Case| package.path_of(case).is_some_and(|path| path.starts_with("in"));
    let advice = "the repository's generate.py makes them";
    ensure!(
        cases.iter().any(is_its_own),
        "{} has no tests yet; {advice}",
        shell_path(&package.folder)
    );
    // With an empty answer, the checker would reject a right output.
    if let Some(case) = cases.iter().find(|case| is_its_own(case) && case.answer().is_none()) {
        let answer = package.folder.join("out").join(case.input.file_name().unwrap_or_default());
        bail!(
            "answers such as {} are missing; {advice}",
            shell_path(&answer.with_extension("out"))
        );
    }
    (package.time, package.memory_mib) = (Some(info.timelimit.into()), Some(MEMORY_MIB));
    package.check = Some(Check::Checker(package.program("checker", "checker.cpp".as_ref())?));
    // The problem's folder may be a link into the repository.
    let real_folder = package.folder.canonicalize()?;
    let common =
        real_folder.ancestors().map(|folder| folder.join("common")).find(|folder| folder.is_dir());
    package.include_folders.extend(common);
    Ok(())
}
