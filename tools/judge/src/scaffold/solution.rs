//! Chooses and fills in the template that a solution starts from.

use crate::settings::Settings;
use crate::sites::{Facts, Site};
use anyhow::Result;
use judge_files::{Input, Inputs, read_text};
use judge_project::{Problem, Workspace};
use judge_runner::{FileName, NamedFiles};
use std::path::PathBuf;

/// How a solution gets its input and gives its answer. Each kind has a template.
pub enum SolutionKind {
    Standard,
    Interactive,
    NoInput,
    WithFiles(NamedFiles),
}

impl SolutionKind {
    pub fn new(is_interactive: bool, files: NamedFiles, site: &Facts) -> Self {
        if is_interactive {
            Self::Interactive
        } else if files.are_used() {
            Self::WithFiles(files)
        } else if site.no_input {
            Self::NoInput
        } else {
            Self::Standard
        }
    }

    fn template_name(&self) -> &'static str {
        match self {
            Self::Standard => "main.rs",
            Self::Interactive => "interactive.rs",
            Self::NoInput => "no-input.rs",
            Self::WithFiles(_) => "files.rs",
        }
    }

    /// Returns the name of this kind's template if the workspace lacks it. `main.rs` is then used.
    pub fn missing_template(&self, workspace: &Workspace) -> Option<&'static str> {
        let name = self.template_name();
        (!workspace.root.join("template").join(name).exists()).then_some(name)
    }

    pub(super) fn template_text(&self, workspace: &Workspace) -> Result<String> {
        let folder = workspace.root.join("template");
        if self.missing_template(workspace).is_some() {
            return read_text(&folder.join("main.rs"));
        }
        let mut text = read_text(&folder.join(self.template_name()))?;
        if let Self::WithFiles(NamedFiles { input, output }) = self {
            text = with_file(&text, "open", "input.txt", input.as_ref(), "std::io::stdin()");
            text = with_file(&text, "create", "output.txt", output.as_ref(), "std::io::stdout()");
        }
        Ok(text)
    }
}

/// Puts `name` into the template's call `File::function(placeholder)`. If there is no name,
/// `stream` replaces the whole call.
fn with_file(
    text: &str,
    function: &str,
    placeholder: &str,
    name: Option<&FileName>,
    stream: &str,
) -> String {
    let call = |name: &str| format!("{function}({name:?})");
    match name {
        Some(name) => text.replace(&call(placeholder), &call(name.as_str())),
        None => text.replace(&format!("std::fs::File::{}.unwrap()", call(placeholder)), stream),
    }
}

/// Records the new solution's file, so that it still counts as untouched after the template changes.
pub(super) fn note_creation(problem: &Problem) -> Result<()> {
    let mut inputs = Inputs::default();
    inputs.add(Input::File(problem.folder.join("src/main.rs")));
    inputs.write(&creation_record(problem))
}

fn creation_record(problem: &Problem) -> PathBuf {
    problem.main_solution().inputs_record("creation")
}

/// Returns whether the problem has one solution, which is the template with comments above it.
pub fn is_solution_untouched(problem: &Problem) -> bool {
    let metadata = Settings::of(problem).unwrap_or_default();
    let kind = SolutionKind::new(
        metadata.interactive,
        metadata.files(&Default::default()),
        &Site::facts_for(problem),
    );
    let template = kind.template_text(problem.workspace).unwrap_or_default();
    let source = read_text(&problem.folder.join("src/main.rs")).unwrap_or_default();
    let is_header = |text: &str| text.lines().all(|line| line.is_empty() || line.starts_with("//"));
    let is_as_created =
        Inputs::read(&creation_record(problem)).is_some_and(|inputs| inputs.are_current());
    (is_as_created || source.strip_suffix(&template).is_some_and(is_header))
        && problem.solutions().len() == 1
}
