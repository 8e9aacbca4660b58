//! Compiles files in C, C++ or Rust without cargo, and reuses the program until an input changes.

use super::BuildFailure;
use super::dep_info::DepInfo;
use anyhow::{Context, Result, anyhow};
use judge_files::{Input, Inputs, PinFolder, PinnedFile, digest, lock_folder, relative_path};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};
use std::time::SystemTime;

/// The variables that tell a compiler where else to look for headers.
const INCLUDE_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];
/// Apple's compiler has a far older default, and packages' validators use new features.
const CPP_STANDARD: &str = "-std=gnu++20";
/// A file does not say which edition it is in, so these are tried in turn.
const RUST_EDITIONS: [&str; 2] = ["--edition=2024", "--edition=2021"];

/// A language in which the judge takes source files.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Python,
    Rust,
}

impl Language {
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_str()? {
            "c" => Some(Self::C),
            "cc" | "cpp" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "py" | "py3" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// The files of one program: one in Rust, or any number in C and C++.
#[derive(Hash)]
pub struct Compilation<'a> {
    /// The source files, of which there is at least one.
    pub sources: &'a [PathBuf],
    /// Further folders with headers.
    pub include_folders: &'a [PathBuf],
    /// Whether C and C++ get `-DONLINE_JUDGE`.
    pub is_for_codeforces: bool,
    /// Whether Rust gets overflow checks and debug assertions.
    pub debug: bool,
}

/// The compiler that the environment names for one language.
#[derive(Hash)]
struct Compiler {
    /// The environment variables for the compiler and its flags, such as `CC` and `CFLAGS`.
    variables: [&'static str; 2],
    program: Vec<String>,
    flags: Vec<String>,
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> Self {
        Self::CannotStart(format!("{error:#}"))
    }
}

impl Compilation<'_> {
    /// Returns the program, which is kept in a folder of its own under `target`, with its inputs.
    pub fn run(&self, target: &Path) -> Result<(PinnedFile, Inputs), BuildFailure> {
        let compiler = self.compiler()?;
        // The current folder is part of the key, since a flag may hold a relative path.
        let current = env::current_dir().context("cannot read the current folder")?;
        let folder = target.join("compiled").join(digest((self, &compiler, current)));
        let _lock = lock_folder(&folder)?;
        let program = folder.join(self.sources[0].file_stem().unwrap_or_default());
        let record = folder.join(".inputs");
        if let Some(inputs) = Inputs::read(&record).filter(Inputs::are_current)
            && program.exists()
        {
            return Ok((PinFolder::new(&folder)?.pin(&program)?, inputs));
        }
        judge_files::remove(&record)?;
        // The old program is removed and not overwritten, since another run may have pinned it.
        judge_files::remove(&program)?;
        let mut inputs = Inputs::default();
        inputs.add(Input::Program(compiler.program[0].clone().into()));
        for name in INCLUDE_VARIABLES.into_iter().chain(compiler.variables) {
            inputs.add(Input::Variable(name.into()));
        }
        let started = SystemTime::now();
        let dep_infos =
            Vec::from_iter((0..self.sources.len()).map(|index| folder.join(format!(".{index}.d"))));
        match self.has(Language::Rust) {
            true => self.compile_rust(&compiler, &program, &dep_infos[0])?,
            false => self.compile_c(&compiler, &program, &dep_infos)?,
        }
        for dep_info in dep_infos {
            let Some(DepInfo { sources, variables }) = DepInfo::read(&dep_info) else {
                inputs.add(Input::Unknown);
                continue;
            };
            sources
                .iter()
                .flat_map(absolute)
                .for_each(|file| inputs.add_file_read_since(file, started));
            variables.into_iter().for_each(|name| inputs.add(Input::Variable(name)));
        }
        inputs.write(&record)?;
        Ok((PinFolder::new(&folder)?.pin(&program)?, inputs))
    }

    fn has(&self, language: Language) -> bool {
        self.sources.iter().any(|source| Language::of(source) == Some(language))
    }

    /// Chooses the compiler and its flags. The user's flags come last, so that they override ours.
    fn compiler(&self) -> Result<Compiler> {
        let (variables, default, usual_flags) = if self.has(Language::Rust) {
            (["RUSTC", "RUSTFLAGS"], "rustc", &["-O", "--crate-name=main", "--cap-lints=allow"][..])
        } else if self.has(Language::Cpp) {
            (["CXX", "CXXFLAGS"], "c++", &["-O2", CPP_STANDARD][..])
        } else {
            (["CC", "CFLAGS"], "cc", &["-O2"][..])
        };
        let mut program = words_in(variables[0])?;
        let first_flag =
            program.iter().position(|word| word.starts_with('-')).unwrap_or(program.len());
        let mut flags = Vec::from_iter(usual_flags.iter().map(|&flag| flag.into()));
        if self.is_for_codeforces && !self.has(Language::Rust) {
            flags.push("-DONLINE_JUDGE".into());
        }
        flags.extend(program.split_off(first_flag).into_iter().chain(words_in(variables[1])?));
        if program.is_empty() {
            program.push(default.into());
        }
        Ok(Compiler { variables, program, flags })
    }

    /// Tries each edition in turn. If all of them fail, returns the errors of the first.
    fn compile_rust(
        &self,
        compiler: &Compiler,
        program: &Path,
        dep_info: &Path,
    ) -> Result<(), BuildFailure> {
        let mut emit = OsString::from("--emit=link,dep-info=");
        emit.push(dep_info);
        let mut result = Ok(());
        for edition in RUST_EDITIONS {
            let mut rustc = compiler.command(&self.sources[..1]);
            rustc
                .args(self.debug.then_some("-Cdebug-assertions"))
                .arg(edition)
                .arg(&emit)
                .arg("-o")
                .arg(program);
            match compiler.finish(&mut rustc) {
                errors @ Err(BuildFailure::CompileError(_)) => result = result.and(errors),
                other => return other,
            }
        }
        result
    }

    /// Compiles each source separately, since one call lists the headers of only one source.
    fn compile_c(
        &self,
        compiler: &Compiler,
        program: &Path,
        dep_infos: &[PathBuf],
    ) -> Result<(), BuildFailure> {
        let objects = Vec::from_iter(dep_infos.iter().map(|file| file.with_extension("o")));
        for ((source, dep_info), object) in self.sources.iter().zip(dep_infos).zip(&objects) {
            let mut command = compiler.command(std::slice::from_ref(source));
            self.include_folders.iter().for_each(|folder| _ = command.arg("-I").arg(folder));
            command.args(["-MD", "-MF"]).arg(dep_info);
            if self.sources.len() == 1 {
                return compiler.finish(command.args(["-lm", "-o"]).arg(program));
            }
            compiler.finish(command.args(["-c", "-o"]).arg(object))?;
        }
        compiler.finish(compiler.command(&objects).args(["-lm", "-o"]).arg(program))
    }
}

impl Compiler {
    /// Puts the files before the flags, since the linker needs `-l` flags after the files.
    fn command(&self, files: &[PathBuf]) -> Command {
        let mut command = Command::new(&self.program[0]);
        command
            .args(&self.program[1..])
            .args(files.iter().map(|file| Path::new(".").join(relative_path(file))));
        command.args(&self.flags).stdin(Stdio::null());
        command
    }

    /// Runs `command`, and fails with the compiler's errors if it has any.
    fn finish(&self, command: &mut Command) -> Result<(), BuildFailure> {
        let (name, variable) = (&self.program[0], self.variables[0]);
        let output = command.output().with_context(|| {
            format!("cannot run the compiler `{name}`; install it, or name one in {variable}")
        })?;
        match output.status.code() {
            Some(0) => Ok(()),
            Some(_) => {
                Err(BuildFailure::CompileError(String::from_utf8_lossy(&output.stderr).into()))
            }
            None => Err(anyhow!("`{name}` was ended by {}", output.status).into()),
        }
    }
}

fn words_in(variable: &str) -> Result<Vec<String>> {
    let value = env::var(variable).unwrap_or_default();
    shlex::split(&value).with_context(|| format!("a quote in {variable} is not closed"))
}
