//! Gives each case of a Kattis package the settings of its own file, or of its nearest group.

use super::Package;
use super::yaml::YamlFile;
use anyhow::Result;
use judge_bytes::compare::{Comparison, Mode};
use judge_files::shell_path;
use judge_runner::Case;
use judge_runner::cases::Details;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The settings that a case or a group has, with those that it inherits.
#[derive(Clone, Default)]
struct Inherited {
    arguments: Vec<String>,
    /// These follow the `validator_flags` of the whole problem.
    validator_arguments: Vec<String>,
}

/// The groups that have been read so far.
pub struct Groups {
    validator_flags: Vec<String>,
    has_default_validator: bool,
    by_folder: HashMap<PathBuf, Inherited>,
}

impl Groups {
    pub fn new(problem: &YamlFile, has_default_validator: bool) -> Result<Self> {
        let validator_flags = problem.words(&["validator_flags"])?.unwrap_or_default();
        let groups = Self { validator_flags, has_default_validator, by_folder: HashMap::new() };
        groups.check(&Inherited::default(), problem, "validator_flags")?;
        Ok(groups)
    }

    /// Returns the details for an input that is in no group, such as one of the user's own.
    pub fn usual(&mut self, package: &mut Package) -> Result<Details> {
        let secret = self.of_folder(package, Path::new("data/secret"))?;
        Ok(self.details(secret))
    }

    pub fn describe(&mut self, package: &mut Package, cases: &mut [Case]) -> Result<()> {
        for case in cases {
            let Some(path) = package.path_of(case) else { continue };
            if !path.starts_with("data/sample") && !path.starts_with("data/secret") {
                continue;
            }
            let mut settings = self.of_folder(package, &path.with_file_name(""))?;
            self.read_file(package, &path.with_extension("yaml"), &mut settings)?;
            let files = case.input.with_extension("files");
            case.details = Some(Box::new(Details {
                // A sample's `.out` is only for the statement.
                answer: Some(case.input.with_extension("ans")),
                obstacle: files.is_dir().then(|| {
                    format!("the judge cannot give a solution the files in {}", shell_path(&files))
                }),
                ..self.details(settings)
            }));
        }
        Ok(())
    }

    /// `folder` is a path from the package's own.
    fn of_folder(&mut self, package: &mut Package, folder: &Path) -> Result<Inherited> {
        let Some(parent) = folder.parent() else { return Ok(Inherited::default()) };
        if let Some(settings) = self.by_folder.get(folder) {
            return Ok(settings.clone());
        }
        let mut settings = self.of_folder(package, parent)?;
        for name in ["testdata.yaml", "test_group.yaml"] {
            self.read_file(package, &folder.join(name), &mut settings)?;
        }
        self.by_folder.insert(folder.into(), settings.clone());
        Ok(settings)
    }

    fn read_file(
        &self,
        package: &mut Package,
        path: &Path,
        settings: &mut Inherited,
    ) -> Result<()> {
        let path = package.folder.join(path);
        let text = package.text_of(&path)?;
        let yaml = YamlFile::parse(&path, &package.with_constants(&text))?;
        if let Some(arguments) = yaml.words(&["args"])? {
            settings.arguments = arguments;
        }
        for key in ["output_validator_flags", "output_validator_args"] {
            let is_map = yaml.get(&[key])?.is_some_and(|value| value.entries().next().is_some());
            let keys = if is_map { &[key, "flags"][..] } else { &[key] };
            if let Some(arguments) = yaml.words(keys)? {
                settings.validator_arguments = arguments;
                self.check(settings, &yaml, key)?;
            }
        }
        Ok(())
    }

    /// Fails at the line of `key` if the default validator would not take the arguments.
    fn check(&self, settings: &Inherited, file: &YamlFile, key: &str) -> Result<()> {
        match comparison_for(&[&self.validator_flags[..], &settings.validator_arguments].concat()) {
            Err(complaint) if self.has_default_validator => Err(file.error(&[key], &complaint)),
            _ => Ok(()),
        }
    }

    fn details(&self, settings: Inherited) -> Details {
        let words = [self.validator_flags.clone(), settings.validator_arguments].concat();
        let comparison = comparison_for(&words).ok().filter(|_| self.has_default_validator);
        Details {
            arguments: settings.arguments,
            validator_arguments: Some(words),
            comparison,
            ..Details::default()
        }
    }
}

/// Returns what the default validator does with these arguments.
fn comparison_for(arguments: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: true,
        tolerates_integers: true,
        ..Comparison::LINES
    };
    let (mut absolute, mut relative) = (None, None);
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let mut error = || {
            let number = words.next().and_then(|number| number.parse().ok());
            number
                .filter(|error: &f64| *error >= 0.0)
                .map(Some)
                .ok_or(format!("`{word}` needs a number after it"))
        };
        match word.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = Mode::Exact,
            "float_absolute_tolerance" => absolute = error()?,
            "float_relative_tolerance" => relative = error()?,
            "float_tolerance" => [absolute, relative] = [error()?; 2],
            _ => return Err(format!("the default validator has no argument `{word}`")),
        }
    }
    if absolute.or(relative).is_some() {
        comparison.tolerance = absolute.or(Some(0.0));
        comparison.relative_tolerance = relative.or(Some(0.0));
    }
    Ok(comparison)
}
