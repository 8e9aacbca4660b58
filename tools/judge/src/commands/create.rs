//! `judge new`, `judge checker` and `judge interactor`.

use super::choice;
use crate::editor::Editor;
use crate::problems::Templates;
use crate::report::Report;
use crate::scaffold::{self, ProblemDetails, SolutionKind};
use crate::sites::Site;
use anyhow::Result;
use judge_project::{Problem, Workspace};
use judge_runner::{NamedFiles, Referee};

pub fn problem(
    workspace: &Workspace,
    name: &str,
    site: Option<&str>,
    editor: Editor,
    report: &mut Report,
) -> Result<()> {
    let site_by_name = if site.is_none() { Site::going_by_name(workspace, name)? } else { None };
    let is_by_name = site_by_name.is_some();
    let site = site
        .map(|typed| Site::named(workspace, typed))
        .transpose()?
        .or(site_by_name)
        .unwrap_or_default();
    let details = ProblemDetails {
        header: Vec::new(),
        metadata: site.name.iter().map(|name| ("site", name.into())).collect(),
        kind: SolutionKind::new(false, NamedFiles::default(), &site.facts),
        site,
    };
    let source = scaffold::create_problem(workspace, name, &details)?;
    report.created_problem(&Problem::named(workspace, name)?, &details.site, is_by_name)?;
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
