//! `judge new`, `judge checker` and `judge interactor`.

use crate::editor::Editor;
use crate::exit_status::SUCCESS;
use crate::problems;
use crate::scaffold::{self, ProblemDetails};
use anyhow::Result;
use judge_files::shell_path;
use judge_project::Workspace;
use judge_runner::Referee;
use std::io::{self, Write};
use std::path::Path;

pub fn problem(folder: &Path, name: &str, site: Option<&str>, editor: Editor) -> Result<u8> {
    let workspace = Workspace::around(folder)?;
    let site = site.map(|site| scaffold::known_site(&workspace, site)).transpose()?;
    let details = ProblemDetails { site, ..ProblemDetails::default() };
    let source = scaffold::create_problem(&workspace, name, &details)?;
    let cases = shell_path(&workspace.testdata(name));
    writeln!(io::stdout(), "created {}", shell_path(&source))?;
    writeln!(io::stdout(), "cases go in {cases}, as NAME.in and NAME.out")?;
    editor.open(&source);
    Ok(SUCCESS)
}

pub fn referee(folder: &Path, name: Option<&str>, referee: Referee) -> Result<u8> {
    let workspace = Workspace::around(folder)?;
    let problem = problems::named_or_saved_last(&workspace, name)?;
    let role = referee.name();
    let path = scaffold::create_example(&problem, role)?;
    let mut stdout = io::stdout();
    writeln!(stdout, "created {}", shell_path(&path))?;
    if problem.metadata_string(role).is_some() {
        writeln!(stdout, "it is not used while the manifest has the key `{role}`")?;
    }
    if referee == Referee::Interactor {
        let cases = shell_path(&problem.testdata());
        writeln!(stdout, "cases go in {cases}, as NAME.in, which the interactor reads")?;
        if scaffold::stop_skipping(&problem)? {
            writeln!(stdout, "`make test` no longer skips {}", problem.name)?;
        }
    }
    Ok(SUCCESS)
}
