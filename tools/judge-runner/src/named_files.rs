//! Runs programs that read and write files, such as `input.txt`, in place of stdin and stdout.

use crate::cases::Case;
use crate::process::{self, CommandLine, Fault, Limits, Run};
use anyhow::{Context, Result};
use judge_files::{ScratchFolder, cannot_write_temporary_file};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::Stdio;
use std::str::FromStr;

/// The name of a file. It is not a path, so it cannot lead out of its folder.
#[derive(Clone)]
pub struct FileName(String);

impl FileName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for FileName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_plain = !name.contains(['/', '\\']) && !name.contains(char::is_control);
        if is_plain && !["", ".", ".."].contains(&name) && name.len() <= 255 {
            return Ok(Self(name.into()));
        }
        Err("expected a plain file name, such as input.txt, and not a path")
    }
}

/// The files that a problem's solutions use. With neither, they use the standard streams.
#[derive(Clone, Default)]
pub struct NamedFiles {
    /// The file that is read in place of stdin.
    pub input: Option<FileName>,
    /// The file that is written in place of stdout.
    pub output: Option<FileName>,
}

/// A run whose `stdout` holds the output file, if the problem has one and the program wrote it.
pub(crate) struct RunWithFiles {
    pub run: Run,
    /// The name of the output file, if the program failed to write it.
    pub missing_file: Option<FileName>,
}

impl NamedFiles {
    /// Returns whether either stream is replaced by a file.
    pub fn are_used(&self) -> bool {
        self.input.is_some() || self.output.is_some()
    }

    /// Runs a solution. If the problem has an input file, stdin is empty, as it is on the site.
    pub(crate) fn run_solution(
        &self,
        solution: &CommandLine,
        case: &Case,
        limits: Limits,
    ) -> Result<RunWithFiles> {
        let stdin = if self.input.is_some() { Stdio::null() } else { case.open_input()?.into() };
        self.run(solution, case, stdin, limits)
    }

    /// Runs a brute force, which may use either the files or the streams.
    /// The run's `stdout` holds its answer in both cases.
    pub fn run_brute(&self, brute: &CommandLine, case: &Case, limits: Limits) -> Result<Run> {
        Ok(self.run(brute, case, case.open_input()?.into(), limits)?.run)
    }

    fn run(
        &self,
        program: &CommandLine,
        case: &Case,
        stdin: Stdio,
        limits: Limits,
    ) -> Result<RunWithFiles> {
        if !self.are_used() {
            let run = process::run(program, stdin, limits)?;
            return Ok(RunWithFiles { run, missing_file: None });
        }
        let folder = self.prepare_folder(&mut case.open_input()?)?;
        let limits = Limits { caps_files: true, ..limits };
        let mut run = process::run(&program.moved_to(folder.path())?, stdin, limits)?;
        let Some(mut output) = self.open_output(&folder)? else {
            return Ok(RunWithFiles { run, missing_file: self.output.clone() });
        };
        if output.metadata()?.len() > limits.output_mib << 20 {
            run.fault = Some(Fault::Output { limit_mib: limits.output_mib });
        } else {
            run.stdout.set_len(0)?;
            io::copy(&mut output, &mut run.stdout).with_context(cannot_write_temporary_file)?;
            run.stdout.rewind()?;
        }
        Ok(RunWithFiles { run, missing_file: None })
    }

    /// Creates the folder for one run, and writes `input` to the input file if there is one.
    pub fn prepare_folder(&self, input: &mut dyn Read) -> Result<ScratchFolder> {
        let folder = ScratchFolder::temporary("judge-run-")?;
        if let Some(FileName(name)) = &self.input {
            let file = File::create(folder.path().join(name));
            let copied = file.and_then(|mut file| io::copy(input, &mut file));
            copied.with_context(|| format!("cannot copy the input to {name}"))?;
        }
        Ok(folder)
    }

    /// Opens the output file in `folder`. Returns `None` if the problem has no output file, or the
    /// program did not write it.
    pub fn open_output(&self, folder: &ScratchFolder) -> Result<Option<File>> {
        let Some(FileName(name)) = &self.output else { return Ok(None) };
        let path = folder.path().join(name);
        if !path.is_file() {
            return Ok(None);
        }
        File::open(path).map(Some).with_context(|| format!("cannot read {name}"))
    }
}
