//! `judge new`, `judge checker` and `judge interactor`.

use super::choice;
use crate::editor::Editor;
use crate::problems::Templates;
use crate::report::Report;
use crate::scaffold::{self, ProblemDetails};
use anyhow::Result;
use judge_project::Workspace;
use judge_runner::Referee;

pub fn problem(
    workspace: &Workspace,
    name: &str,
    site: Option<&str>,
    editor: Editor,
    report: &mut Report,
) -> Result<()> {
    let site = site.map(|site| scaffold::known_site(workspace, site)).transpose()?;
    let details = ProblemDetails { site, ..ProblemDetails::default() };
    let source = scaffold::create_problem(workspace, name, &details)?;
    report.created_problem(&source, &workspace.testdata(name))?;
    editor.open(&source, |error| Report::to_terminal().editor_failed(error));
    Ok(())
}

pub fn referee(
    workspace: &Workspace,
    name: Option<&str>,
    referee: Referee,
    report: &mut Report,
) -> Result<()> {
    let problem = choice::problem(workspace, name, Templates::Count, report)?;
    let source = scaffold::create_example(&problem, referee.name())?;
    report.created_referee(&problem, referee, &source)?;
    if referee == Referee::Interactor && scaffold::stop_skipping(&problem)? {
        report.no_longer_skipped(&problem)?;
    }
    Ok(())
}
