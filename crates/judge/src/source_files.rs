//! Makes a command runnable whose first word is a source file in C, C++ or Python.

use crate::terminal::Progress;
use anyhow::Result;
use judge_files::{relative_path, shell_path};
use judge_project::{BuildFailure, CProgram, Problem};
use judge_runner::{CommandLine, Referee, Rules};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

const PYTHON: &str = "python3";
/// Python exits with 1 on a syntax error, which from a checker would be WA. So this is run first.
const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

/// Where compiled files go, and the problem that they are for.
#[derive(Clone, Copy)]
pub struct SourceFiles<'a> {
    pub target: &'a Path,
    pub problem: Option<&'a Problem<'a>>,
}

impl<'a> SourceFiles<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        Self { target: &problem.workspace.target, problem: Some(problem) }
    }

    /// Returns `command` with a program in place of its source file, or unchanged if it has none.
    pub fn runnable(self, command: &CommandLine) -> Result<CommandLine, BuildFailure> {
        let Some(source) = command.first_word_as_file().filter(|file| !can_run_itself(file)) else {
            return Ok(command.clone());
        };
        let program = match source.extension().and_then(|extension| extension.to_str()) {
            Some("c" | "cc" | "cpp") => self.compiled(&source)?,
            Some("py") => interpreted(&source)?,
            _ => return Ok(command.clone()),
        };
        Ok(command.with_first_word_replaced(program))
    }

    /// Does the same for a program that is not the solution, such as "the brute force".
    pub fn runnable_helper(self, command: &CommandLine, subject: &str) -> Result<CommandLine> {
        self.runnable(command).map_err(|failure| failure.into_error(subject))
    }

    /// Does the same for the checker and the interactor.
    pub fn with_runnable_referees(self, mut rules: Rules) -> Result<Rules> {
        let referees =
            [(Referee::Checker, &mut rules.checker), (Referee::Interactor, &mut rules.interactor)];
        for (referee, command) in referees {
            if let Some(command) = command {
                *command = self.runnable_helper(command, &format!("the {}", referee.name()))?;
            }
        }
        Ok(rules)
    }

    fn compiled(self, source: &Path) -> Result<CommandLine, BuildFailure> {
        let _progress = Progress::start(format!("compiling {}", shell_path(source)));
        let CProgram { file, mut sources } = CProgram::compile(source, self.target)?;
        if let Some(problem) = self.problem {
            // The system's hundreds of headers are not worth watching.
            sources.retain(|source| !source.starts_with("/usr"));
            let noted = problem.note_sources(sources);
            noted.map_err(|error| BuildFailure::CannotStart(format!("{error:#}")))?;
        }
        Ok(CommandLine::pinned(file))
    }
}

fn interpreted(source: &Path) -> Result<CommandLine, BuildFailure> {
    let mut python = Command::new(PYTHON);
    python.args(["-c", CHECK_SYNTAX]).arg(relative_path(source)).stdin(Stdio::null());
    match python.output() {
        Ok(output) if output.status.success() => Ok(CommandLine::script(PYTHON, source)),
        Ok(output) => {
            Err(BuildFailure::CompileError(String::from_utf8_lossy(&output.stderr).into()))
        }
        Err(error) => Err(BuildFailure::CannotStart(format!("cannot run `{PYTHON}`: {error}"))),
    }
}

/// An archive from Windows marks every file as executable, so the mark alone is no proof.
fn can_run_itself(file: &Path) -> bool {
    let is_executable = file.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 != 0);
    let mut start = [0; 2];
    _ = File::open(file).and_then(|mut file| file.read(&mut start));
    is_executable && matches!(&start, b"#!" | b"\x7fE")
}
