//! Creates a problem's brute force, generator, checker and interactor.

use crate::dependencies;
use crate::settings::Settings;
use crate::values::Runs;
use anyhow::{Context, Result, ensure};
use judge_files::{read_text, shell_path};
use judge_project::Problem;
use judge_runner::Referee;
use std::path::PathBuf;

/// Copies the template for `role`, such as `checker`, and returns the new file's path.
pub fn create_example(problem: &Problem, role: &str) -> Result<PathBuf> {
    let path = example_path(problem, role);
    ensure!(!path.exists(), "{} already exists", shell_path(&path));
    let source = read_text(&template_path(problem, role))
        .with_context(|| format!("no template for {}", shell_path(&path)))?;
    dependencies::add_for_example(problem, &source)?;
    judge_files::create(&path, source.as_bytes())?;
    Ok(path)
}

/// Returns whether the example for `role` is still the template, apart from its layout.
pub fn is_example_untouched(problem: &Problem, role: &str) -> bool {
    let Ok(template) = read_text(&template_path(problem, role)) else { return false };
    let Ok(source) = read_text(&example_path(problem, role)) else { return false };
    template.split_whitespace().eq(source.split_whitespace())
}

fn template_path(problem: &Problem, role: &str) -> PathBuf {
    let runs_twice =
        || Settings::of(problem).is_ok_and(|settings| matches!(settings.runs, Some(Runs(2))));
    let name = if role == Referee::Interactor.name() && runs_twice() { "two-runs" } else { role };
    problem.workspace.root.join(format!("template/{name}.rs"))
}

fn example_path(problem: &Problem, role: &str) -> PathBuf {
    problem.folder.join(format!("examples/{}.rs", problem.example_name(role)))
}
