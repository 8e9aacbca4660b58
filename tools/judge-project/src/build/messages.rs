//! Collects from cargo's JSON messages what was built, and why the rest was not.

use super::dep_info::DepInfo;
use super::missing::{MissingCrate, missing_crate_names};
use super::root::BuildRoot;
use anyhow::Result;
use judge_files::{Inputs, PinFolder, PinnedFile, normalized};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Cargo's message for a finished target, or for one of the compiler's diagnostics.
#[derive(Deserialize)]
struct Message {
    package_id: String,
    manifest_path: PathBuf,
    target: Target,
    executable: Option<PathBuf>,
    #[serde(default)]
    filenames: Vec<PathBuf>,
    #[serde(default)]
    fresh: bool,
    #[serde(rename = "message")]
    diagnostic: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

/// Cargo's message for a build script that has been run.
#[derive(Deserialize)]
struct ScriptMessage {
    out_dir: PathBuf,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    message: String,
    rendered: Option<String>,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    is_primary: bool,
}

/// A library, program or build script of a local crate.
pub struct Artifact {
    pub package_id: String,
    /// The folder of the crate's manifest.
    pub folder: PathBuf,
    /// The file that the compiler is given.
    pub source: PathBuf,
    /// The built file, or `None` if the target does not compile.
    pub file: Option<PathBuf>,
    /// Whether cargo took it from an earlier build.
    pub was_up_to_date: bool,
    /// Whether it is a build script or a procedural macro, either of which may read anything.
    pub runs_while_building: bool,
}

/// What became of a binary or an example.
#[derive(Default)]
struct Executable {
    is_example: bool,
    pinned: Option<PinnedFile>,
    errors: String,
    warnings: Vec<String>,
}

/// All that cargo has said in one call.
#[derive(Default)]
pub struct Messages {
    /// The binaries and examples, by their crate's folder and then by their name.
    executables: BTreeMap<PathBuf, BTreeMap<String, Executable>>,
    library_errors: BTreeSet<String>,
    pub artifacts: Vec<Artifact>,
    /// What each run of rustc has read, by the file that it was given.
    pub dep_infos: BTreeMap<PathBuf, Vec<DepInfo>>,
    /// The folders in which build scripts write.
    pub generated_folders: Vec<PathBuf>,
    /// What the local crates were built from.
    pub inputs: Inputs,
    pub finished_targets: usize,
    pub cargo_stderr: String,
    /// Whether an error names a path in a mirror, where not all of the user's files are.
    pub blames_mirror: bool,
}

impl Messages {
    /// Takes in one line of cargo's stdout. A program is pinned, since a later build may write one
    /// of the same name.
    pub fn add(&mut self, line: &str, root: &BuildRoot, pins: &mut PinFolder) -> Result<()> {
        // Of the other lines, only a build script's output folder matters. A procedural macro may
        // print lines here too.
        let Ok(message) = serde_json::from_str::<Message>(line) else {
            let script = serde_json::from_str::<ScriptMessage>(line);
            self.generated_folders.extend(script.map(|script| script.out_dir));
            return Ok(());
        };
        let is_a = |kind: &str| message.target.kind.iter().any(|own| own == kind);
        let folder = root.real_path(&message.manifest_path.with_file_name(""));
        let mut error = String::new();
        let mut warning = None;
        match message.diagnostic {
            None => self.finished_targets += 1,
            Some(diagnostic) if diagnostic.level.starts_with("error") => {
                error =
                    self.with_real_paths(&diagnostic.rendered.unwrap_or(diagnostic.message), root);
            }
            Some(diagnostic) => warning = one_line(&diagnostic),
        }
        let file = message.executable.as_ref().or(message.filenames.last());
        let source = normalized(&message.target.src_path);
        let is_first_error =
            !error.is_empty() && self.artifacts.last().is_none_or(|last| last.source != source);
        if message.package_id.starts_with("path+") && (file.is_some() || is_first_error) {
            self.artifacts.push(Artifact {
                package_id: message.package_id,
                folder: folder.clone(),
                source,
                file: file.cloned(),
                was_up_to_date: message.fresh,
                runs_while_building: is_a("custom-build") || is_a("proc-macro"),
            });
        }
        let is_example = is_a("example");
        if !is_example && !is_a("bin") {
            self.library_errors.insert(error);
            return Ok(());
        }
        let targets = self.executables.entry(folder).or_default();
        let executable = targets.entry(message.target.name).or_default();
        executable.is_example = is_example;
        executable.errors += &error;
        executable.warnings.extend(warning);
        if let Some(path) = &message.executable {
            executable.pinned = Some(pins.pin(path)?);
        }
        Ok(())
    }

    /// Reads cargo's verbose stderr, for the runs of rustc and for cargo's own errors.
    pub fn set_stderr(&mut self, stderr: &str, root: &BuildRoot) {
        for dep_info in stderr.lines().filter_map(DepInfo::of_rustc_run) {
            let Some(source) = dep_info.sources.first() else { continue };
            self.dep_infos.entry(normalized(&root.path().join(source))).or_default().push(dep_info);
        }
        let lines = stderr.split_inclusive('\n').skip_while(|line| !line.starts_with("error"));
        let errors: String = lines.filter(|line| !is_status(line)).collect();
        self.cargo_stderr = self.with_real_paths(&errors, root);
    }

    fn with_real_paths(&mut self, error: &str, root: &BuildRoot) -> String {
        let mended = root.with_real_paths(error);
        self.blames_mirror |= mended != error;
        mended
    }

    /// Returns a program's warnings, unless it has errors to read first.
    pub fn warnings(&self, folder: &Path, target: &str) -> &[String] {
        match self.executables.get(folder).and_then(|targets| targets.get(target)) {
            Some(executable) if executable.errors.is_empty() => &executable.warnings,
            _ => &[],
        }
    }

    /// Returns the crates that the binaries and examples of the crate in `folder` name, and that the
    /// compiler cannot find.
    pub fn missing_crates(&self, folder: &Path) -> BTreeSet<MissingCrate> {
        let mut missing = BTreeSet::new();
        for executable in self.executables.get(folder).into_iter().flat_map(BTreeMap::values) {
            for name in missing_crate_names(&executable.errors) {
                let is_for_example = executable.is_example;
                missing.insert(MissingCrate { is_for_example, name: name.into() });
            }
        }
        missing
    }

    /// Returns a program, or the most telling reason why there is none.
    pub fn executable(&self, folder: &Path, target: &str) -> Result<PinnedFile, String> {
        let library_errors: String = self.library_errors.iter().map(String::as_str).collect();
        match self.executables.get(folder).and_then(|targets| targets.get(target)) {
            Some(Executable { pinned: Some(file), .. }) => Ok(file.clone()),
            Some(Executable { errors, .. }) if !errors.is_empty() => Err(errors.clone()),
            _ if !library_errors.is_empty() => Err(library_errors),
            _ => Err(format!("no binary named `{target}` was built\n{}", self.cargo_stderr)),
        }
    }
}

/// Cargo starts a line of progress with a verb that ends in column 12, such as `   Compiling`.
fn is_status(line: &str) -> bool {
    let verb = line.get(..13).and_then(|start| start.trim_start().strip_suffix(' '));
    verb.is_some_and(|verb| {
        verb.starts_with(char::is_uppercase) && verb.chars().all(char::is_alphabetic)
    })
}

fn one_line(warning: &Diagnostic) -> Option<String> {
    let span = warning.spans.iter().find(|span| span.is_primary)?;
    Some(format!("{}:{}: {}", span.file_name, span.line_start, warning.message))
}
