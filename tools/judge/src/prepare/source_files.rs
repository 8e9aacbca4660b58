//! Makes a command runnable whose first word is a source: an example of the problem, or a file or
//! folder in C, C++, Python or Rust.

use super::{Event, Tell, package_sources};
use crate::task::Task;
use judge_files::{Input, Inputs, relative_path, shell_path};
use judge_project::{Build, BuildFailure, Compilation, Language};
use judge_runner::CommandLine;
use judge_runner::cases::Format;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

const PYTHON: &str = "python3";
/// Python exits with 1 on a syntax error, which from a checker would be WA. So this is run first.
const CHECK_SYNTAX: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

/// Returns `command` with a program in place of its source, or unchanged if it has none.
/// The `inputs` are complete only for a program that is compiled here and has no arguments.
pub fn runnable(
    command: &CommandLine,
    task: &Task,
    build: &Build,
    inputs: &mut Inputs,
    tell: &mut Tell,
) -> Result<CommandLine, BuildFailure> {
    let source = command.first_word_as_file();
    if source.is_none() || !command.is_one_word() {
        inputs.add(Input::Unknown);
    }
    let Some(source) = source else { return Ok(command.clone()) };
    let problem = task.solution.as_ref().map(|solution| &solution.problem);
    if let Some((problem, example)) =
        problem.and_then(|problem| Some((problem, problem.example_at(&source)?)))
    {
        return Ok(command
            .with_first_word_replaced(CommandLine::pinned(build.executable(problem, &example)?)));
    }
    tell(Event::Compiling(&source));
    let program = program_from(&source, task, inputs);
    tell(Event::Built);
    Ok(program?
        .map_or_else(|| command.clone(), |program| command.with_first_word_replaced(program)))
}

/// Returns `None` for a file that is a program already.
fn program_from(
    source: &Path,
    task: &Task,
    inputs: &mut Inputs,
) -> Result<Option<CommandLine>, BuildFailure> {
    let package = Some(&task.package).filter(|package| package.has(source));
    let sources = package_sources::sources_of(source, package, &task.target, inputs);
    let sources = sources.map_err(|error| BuildFailure::CannotStart(format!("{error:#}")))?;
    let main = &sources[0];
    let program = match Language::of(main) {
        None if main == source && (package.is_none() || can_run_itself(main)) => None,
        None if main.ends_with("run") => Some(if can_run_itself(main) {
            CommandLine::program(main)
        } else {
            CommandLine::script("sh", main)
        }),
        _ if can_run_itself(main) => Some(CommandLine::program(main)),
        None => {
            let file = shell_path(source);
            return Err(BuildFailure::CannotStart(format!(
                "{file} is not in C, C++, Python or Rust"
            )));
        }
        Some(Language::Python) => Some(interpreted(main)?),
        Some(_) => {
            let mut include_folders =
                package.map(|package| package.include_folders.clone()).unwrap_or_default();
            // A file that was copied still includes what is beside the original.
            include_folders
                .extend(source.parent().filter(|_| !main.starts_with(source)).map(Into::into));
            let compilation = Compilation {
                sources: &sources,
                include_folders: &include_folders,
                is_for_codeforces: task.package.format == Some(Format::Polygon),
                debug: task.request.debug,
            };
            let (program, of_compiler) = compilation.run(&task.target)?;
            inputs.extend(&of_compiler);
            return Ok(Some(CommandLine::pinned(program)));
        }
    };
    inputs.add(Input::Unknown);
    Ok(program)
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

/// An archive from Windows makes every file executable, so the file's first bytes must agree.
fn can_run_itself(file: &Path) -> bool {
    let is_executable = file.metadata().is_ok_and(|found| found.permissions().mode() & 0o111 != 0);
    let mut start = Vec::new();
    _ = File::open(file).and_then(|file| file.take(256).read_to_end(&mut start));
    // The system cannot read a `#!` line that ends in CRLF.
    let is_script =
        start.starts_with(b"#!") && !start.starts_with(b"#![") && !start.contains(&b'\r');
    // A compiled program has a zero byte in its header, whichever system it is for.
    is_executable && (is_script || start.contains(&0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_compiled_program_of_any_system_is_left_to_the_system_to_start() {
        for (start, runs_itself) in [
            (&b"\x7fELF\x02\x01\x01\0"[..], true),
            (b"\xcf\xfa\xed\xfe\x0c\0\0\x01", true),
            (b"#!/bin/sh\n", true),
            (b"#!/bin/sh\r\n", false),
            (b"exit 42\n", false),
        ] {
            let folder = Folder::with(&[]);
            folder.write("run", start);
            std::fs::set_permissions(folder.root.join("run"), PermissionsExt::from_mode(0o755))
                .unwrap();
            assert_eq!(can_run_itself(&folder.root.join("run")), runs_itself, "{start:?}");
        }
    }
}
