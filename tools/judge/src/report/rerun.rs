//! Writes the commands that a report tells the user to type, in the current folder.

use crate::task::Task;
use crate::text::visible;
use judge_files::{shell_path, shell_word};
use judge_project::Solution;
use judge_runner::{Case, CommandLine};
use std::path::Path;

/// Returns the command that makes `target` for this solution.
pub fn make(solution: &Solution, target: &str) -> String {
    let root = &solution.problem.workspace.root;
    let mut words = vec!["make".into()];
    if std::env::current_dir().is_ok_and(|folder| folder != *root) {
        words.push(format!("-sC {}", shell_path(root)));
    }
    words.push(format!("{target} P={}", shell_word(&solution.problem.name)));
    words.extend(solution.second.iter().map(|name| format!("BIN={}", shell_word(name))));
    words.join(" ")
}

/// Returns the line that says how to see all of one case, if make can show that.
pub fn see_all(task: &Task, case: &Case) -> Option<String> {
    let command = make(task.solution_for_make()?, "test");
    Some(visible(format!("to see all of it: {command} CASE={}", shell_word(&case.name))))
}

/// Returns the command that judges the task's solution on `folder`, with all the task's flags.
pub fn test_on(task: &Task, folder: &Path, debug: bool) -> String {
    let mut words = judge(task, "test", debug);
    words.extend(
        task.request
            .command
            .iter()
            .map(|command| format!("-c {}", shell_word(&command.to_string()))),
    );
    words.extend_from_slice(&task.request.flags.words);
    format!("{} -d {}", words.join(" "), shell_path(folder))
}

/// Returns the command that runs the task's solution on `input`. The judge ran it as `program`.
pub fn run_on(task: &Task, program: &CommandLine, input: &Path, debug: bool) -> String {
    let input = shell_path(input);
    let input_file = task.plan.as_ref().ok().and_then(|plan| plan.rules.protocol.files().input);
    // `make run` and `judge run` build the solution again, and copy stdin to any input file.
    match (task.own_solution(), input_file) {
        (Some(solution), _) if solution.problem.workspace.root.join("Makefile").exists() => {
            format!("{}{} < {input}", make(solution, "run"), if debug { " DEBUG=1" } else { "" })
        }
        (Some(_), _) => format!("{} < {input}", judge(task, "run", debug).join(" ")),
        (None, Some(name)) => format!("cp {input} {} && {program}", shell_word(name.as_str())),
        (None, None) => format!("{program} < {input}"),
    }
}

/// Returns `flags` as they are added to the present command, which make may have started.
pub fn flags(flags: &str) -> String {
    if std::env::var_os("MAKELEVEL").is_some() {
        format!("ARGS={}", shell_word(flags))
    } else {
        flags.into()
    }
}

fn judge(task: &Task, subcommand: &str, debug: bool) -> Vec<String> {
    let script = task.workspace.map(|workspace| workspace.root.join("scripts/judge"));
    let program =
        script.filter(|script| script.exists()).map_or("judge".into(), |path| shell_path(&path));
    let mut words = vec![program, subcommand.into()];
    if let Some(Solution { problem, second }) = &task.solution {
        words.push(shell_word(&problem.name));
        words.extend(second.iter().map(|name| format!("--solution {}", shell_word(name))));
    }
    words.extend(debug.then(|| "--debug".into()));
    words
}
