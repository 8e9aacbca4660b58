//! Reads `problem.yaml` of Kattis and the ICPC, in the versions `legacy` and `2025-09` of
//! github.com/Kattis/problem-package-format. No key means two things, so one reader serves both.

use super::Package;
use super::kattis_cases::Groups;
use super::yaml::{Node, YamlFile};
use crate::values::{Mebibytes, Seconds};
use anyhow::{Context, Result, anyhow, bail, ensure};
use judge_files::{Input, shell_path};
use judge_project::Language;
use judge_runner::{Case, Check, Goal, Protocol, Validator};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

const VERSIONS: [&str; 6] =
    ["legacy", "legacy-icpc", "2023-07", "2023-07-draft", "2025-09", "draft"];
/// The words of `type` and of `validation` that the judge can follow.
const KINDS: [&str; 7] =
    ["pass-fail", "scoring", "interactive", "multi-pass", "default", "custom", "score"];
/// These limits are the format's typical defaults.
const USUAL_MEMORY_MIB: u64 = 2048;
const USUAL_OUTPUT_MIB: u64 = 8;
const USUAL_VALIDATION_TIME: Duration = Duration::from_secs(60);
const USUAL_PASSES: u32 = 2;

pub fn read(package: &mut Package, file: &Path, cases: &mut [Case]) -> Result<()> {
    let yaml = &YamlFile::parse(file, &package.text_of(file)?)?;
    let version = yaml.value(&["problem_format_version"])?.unwrap_or(String::from("legacy"));
    if !VERSIONS.contains(&version.as_str()) {
        return Err(yaml.error(
            &["problem_format_version"],
            &format!("the judge does not know the version `{version}`"),
        ));
    }
    let kinds = kinds(yaml)?;
    let is = |kind: &str| kinds.iter().any(|word| word == kind);
    package.included = entries(&package.folder.join("include"));
    read_limits(package, yaml, cases)?;
    package.constants = constants(yaml)?;
    package.has_group_points = is("scoring");

    let needs_validator = ["custom", "interactive", "multi-pass", "score"].into_iter().any(is);
    let source = if needs_validator || !version.starts_with("legacy") {
        validator_source(package)?
    } else {
        None
    };
    let mut groups = Groups::new(yaml, source.is_none())?;
    groups.describe(package, cases)?;
    let usual = groups.usual(package)?;
    let Some(source) = source else {
        ensure!(
            !needs_validator,
            "{} asks for a validator, and the package has none",
            shell_path(file)
        );
        package.check = usual.comparison.map(Check::DefaultValidator);
        return Ok(());
    };
    let passes =
        yaml.value::<NonZeroU32>(&["limits", "validation_passes"])?.map_or(USUAL_PASSES, u32::from);
    let validator = Validator {
        command: package.program("validator", &source)?,
        arguments: usual.validator_arguments.unwrap_or_default(),
        time: yaml
            .value::<Seconds>(&["limits", "validation_time"])?
            .map_or(USUAL_VALIDATION_TIME, Duration::from),
        is_interactive: is("interactive"),
        most_passes: if is("multi-pass") { passes } else { 1 },
        gives_scores: is("score") || is("scoring") && !version.starts_with("legacy"),
        must_give_scores: is("score"),
    };
    let is_minimised =
        yaml.value::<String>(&["grading", "objective"])?.is_some_and(|goal| goal == "min");
    package.goal =
        validator.gives_scores.then_some(if is_minimised { Goal::Min } else { Goal::Max });
    if validator.is_interactive || validator.most_passes > 1 {
        package.protocol = Some(Protocol::Passes(validator));
    } else {
        package.check = Some(Check::Validator(validator));
    }
    Ok(())
}

fn kinds(yaml: &YamlFile) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    for key in ["type", "validation"] {
        // In the draft of 2023-07, `validation` may be a map such as `{interactive: true}`.
        let switches = Vec::from_iter(yaml.get(&[key])?.into_iter().flat_map(Node::entries));
        let is_on = |node: &Node| node.text().is_some_and(|text| text.eq_ignore_ascii_case("true"));
        let words = match switches[..] {
            [] => yaml.words(&[key])?.unwrap_or_default(),
            _ => switches
                .iter()
                .filter(|(_, value)| is_on(value))
                .filter_map(|(name, _)| name.text().map(String::from))
                .collect(),
        };
        for word in words {
            if !KINDS.contains(&word.as_str()) {
                return Err(yaml
                    .error(&[key], &format!("the judge cannot judge a problem that is `{word}`")));
            }
            kinds.push(word);
        }
    }
    Ok(kinds)
}

/// The legacy version has no time limit, so DOMjudge and BAPCtools keep one in files of their own.
fn read_limits(package: &mut Package, yaml: &YamlFile, cases: &[Case]) -> Result<()> {
    let mebibytes =
        |key| Ok::<_, anyhow::Error>(yaml.value(&["limits", key])?.map(|Mebibytes(size)| size));
    package.memory_mib = mebibytes("memory")?.or(Some(USUAL_MEMORY_MIB));
    package.output_mib = mebibytes("output")?.or_else(|| {
        // A right output may be longer than the answer, as with more digits.
        let answers = cases.iter().filter_map(|case| case.answer()?.metadata().ok());
        let needed = answers.map(|answer| (2 * answer.len()).div_ceil(1 << 20)).max();
        needed.max(Some(USUAL_OUTPUT_MIB))
    });
    let mut time = yaml.value::<Seconds>(&["limits", "time_limit"])?;
    for name in [".timelimit", "domjudge-problem.ini"] {
        let file = package.folder.join(name);
        for (index, line) in package.text_of(&file)?.lines().enumerate() {
            let (key, value) = line
                .split_once('=')
                .unwrap_or((if name == ".timelimit" { "timelimit" } else { "" }, line));
            let value = value.trim().trim_matches(['\'', '"']);
            let place = || format!("{}:{}", shell_path(&file), index + 1);
            match key.trim() {
                _ if value.is_empty() => {}
                "timelimit" if time.is_none() => {
                    time = Some(value.parse().map_err(|error| anyhow!("{}: {error}", place()))?)
                }
                "special_run" | "special_compare" if validator_source(package)?.is_none() => {
                    bail!(
                        "{}: `{value}` is a program of DOMjudge, and is not in the package",
                        place()
                    );
                }
                _ => {}
            }
        }
    }
    package.time = time.map(Duration::from);
    Ok(())
}

/// Returns each `{{name}}` and `{{name.variant}}` with its value.
fn constants(yaml: &YamlFile) -> Result<Vec<(String, String)>> {
    let mut constants = Vec::new();
    for (name, node) in yaml.get(&["constants"])?.into_iter().flat_map(Node::entries) {
        let name = name.text().unwrap_or_default();
        let main = match node.text() {
            Some(text) => text.into(),
            None => yaml
                .value::<String>(&["constants", name, "value"])?
                .with_context(|| yaml.error(&["constants", name], "expected a value"))?,
        };
        constants.extend([name.into(), format!("{name}.value")].map(|name| (name, main.clone())));
        for (variant, value) in node.entries() {
            constants.extend(
                variant
                    .text()
                    .map(|variant| format!("{name}.{variant}"))
                    .zip(value.text().map(String::from)),
            );
        }
    }
    Ok(constants.into_iter().map(|(name, value)| (["{{", &name, "}}"].concat(), value)).collect())
}

/// Returns the validator's file or folder, if there is one.
fn validator_source(package: &mut Package) -> Result<Option<PathBuf>> {
    let [only, several] =
        ["output_validator", "output_validators"].map(|name| package.folder.join(name));
    package.inputs.add(Input::File(only.clone()));
    match (&entries(&only)[..], &programs_in(&several)[..]) {
        ([], []) => Ok(None),
        ([source], _) | ([], [source]) => Ok(Some(source.clone())),
        // Several files there, such as two sources, are often meant as one program.
        ([], sources) if sources.iter().all(|source| source.is_file()) => Ok(Some(several)),
        ([], _) => {
            bail!("the judge runs only one validator, and {} has several", shell_path(&several))
        }
        _ => Ok(Some(only)),
    }
}

/// Leaves out what contests keep beside their one validator, such as a README or a template.
fn programs_in(folder: &Path) -> Vec<PathBuf> {
    let all = entries(folder);
    let is_template = |path: &Path| {
        path.file_name().unwrap_or_default().to_string_lossy().to_lowercase().contains("template")
    };
    let is_program =
        |path: &&PathBuf| (path.is_dir() || Language::of(path).is_some()) && !is_template(path);
    let programs = Vec::from_iter(all.iter().filter(is_program).cloned());
    if programs.is_empty() { all } else { programs }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_shown = |entry: &std::fs::DirEntry| {
        !matches!(entry.file_name().as_encoded_bytes(), [b'.', ..] | b"__pycache__")
    };
    entries.filter(is_shown).map(|entry| entry.path()).collect()
}
