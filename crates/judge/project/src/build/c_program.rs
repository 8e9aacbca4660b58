//! Compiles a C or C++ file, once for as long as it and its headers stay as they are.

use super::BuildFailure;
use crate::dep_info;
use crate::digest::{digest, is_recorded, record};
use crate::snapshot::Snapshot;
use anyhow::{Context, Result, ensure};
use judge_files::{PinFolder, PinnedFile, lock_folder, relative_path};
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

/// The variables that tell a compiler where else to look for headers.
const INCLUDE_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

/// A compiled C or C++ file.
pub struct CProgram {
    /// The program.
    pub file: PinnedFile,
    /// The file itself, and all the headers that it includes.
    pub sources: BTreeSet<PathBuf>,
}

/// The compiler that the environment names for one language, with its flags.
struct Compiler {
    /// The variable that names it.
    variable: &'static str,
    words: Vec<String>,
}

impl CProgram {
    /// Compiles `source` into a folder of its own under `target`, unless that has been done.
    pub fn compile(source: &Path, target: &Path) -> Result<Self, BuildFailure> {
        let result =
            Compiler::for_source(source).and_then(|compiler| compiler.build(source, target));
        result.unwrap_or_else(|error| Err(BuildFailure::CannotStart(format!("{error:#}"))))
    }
}

impl Compiler {
    fn for_source(source: &Path) -> Result<Self> {
        let (variable, default, flags_variable) = match source.extension() {
            Some(extension) if extension == "c" => ("CC", "cc", "CFLAGS"),
            _ => ("CXX", "c++", "CXXFLAGS"),
        };
        let mut words = words_in(variable)?;
        if words.is_empty() {
            words.push(default.into());
        }
        words.push("-O2".into());
        words.extend(words_in(flags_variable)?);
        Ok(Self { variable, words })
    }

    fn build(&self, source: &Path, target: &Path) -> Result<Result<CProgram, BuildFailure>> {
        // A flag may hold a relative path, and so may mean something else in another folder.
        let setting = (&self.words, INCLUDE_VARIABLES.map(env::var_os), env::current_dir()?);
        let folder = target.join("compiled").join(digest((source, setting)));
        let _lock = lock_folder(&folder)?;
        let program = folder.join(source.file_stem().unwrap_or_default());
        let dep_info = folder.join(".d");
        let record_file = folder.join(".sources");
        let mut sources = sources_in(&dep_info);
        if !program.exists() || !is_recorded(&record_file, Snapshot::of_files(&sources)) {
            judge_files::remove(&record_file)?;
            // A run that has pinned the old program must keep it.
            judge_files::remove(&program)?;
            let started = SystemTime::now();
            if let Some(errors) = self.run(source, &program, &dep_info)? {
                return Ok(Err(BuildFailure::CompileError(errors)));
            }
            sources = sources_in(&dep_info);
            let snapshot = Snapshot::of_files(&sources);
            if !sources.is_empty() && !snapshot.has_changed_since(started) {
                record(&record_file, snapshot)?;
            }
        }
        let file = PinFolder::new(&folder)?.pin(&program)?;
        Ok(Ok(CProgram { file, sources }))
    }

    /// Returns the compiler's errors, if it has any.
    fn run(&self, source: &Path, program: &Path, dep_info: &Path) -> Result<Option<String>> {
        let name = &self.words[0];
        let mut command = Command::new(name);
        // The source comes first, so that the flags may name libraries.
        let first_flag = self.words.iter().position(|word| word.starts_with('-')).unwrap_or(1);
        command.args(&self.words[1..first_flag]).arg(Path::new(".").join(relative_path(source)));
        command.args(&self.words[first_flag..]).arg("-lm");
        command.args(["-MD", "-MF"]).arg(dep_info).arg("-o").arg(program).stdin(Stdio::null());
        let output = command.output().with_context(|| {
            format!(
                "cannot run the compiler `{name}`; install it, or name one in {}",
                self.variable
            )
        })?;
        ensure!(output.status.code().is_some(), "`{name}` was ended by {}", output.status);
        Ok((!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into()))
    }
}

fn words_in(variable: &str) -> Result<Vec<String>> {
    let value = env::var(variable).unwrap_or_default();
    shlex::split(&value).with_context(|| format!("a quote in {variable} is not closed"))
}

fn sources_in(dep_info: &Path) -> BTreeSet<PathBuf> {
    let sources = dep_info::sources_in(dep_info).unwrap_or_default();
    sources.iter().flat_map(std::path::absolute).collect()
}
