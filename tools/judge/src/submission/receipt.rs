//! Remembers that a submission was verified, and on which inputs. While none of those has changed,
//! `copy` need not bundle and judge it again.

use crate::judging::Tally;
use anyhow::Result;
use judge_files::{Inputs, digest};
use judge_project::Solution;
use serde::{Deserialize, Serialize};
use std::ffi::{OsStr, OsString};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// A variable that starts with one of these may change what a compiler makes.
const BUILD_VARIABLES: &str =
    "CARGO_BUILD_ CARGO_ENCODED_ CARGO_PROFILE_ CARGO_TARGET_ RUSTC RUSTFLAGS";

/// What bundling and judging have shown of a file.
#[derive(Default, Deserialize, Serialize)]
pub struct Findings {
    /// Why the site is sure to reject the file. A warning says why the site may reject it.
    pub objections: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether the file could not be checked against the problem's `rust-version`.
    pub lacks_clippy: bool,
    pub tally: Tally,
}

/// The two files of one solution's receipt.
pub struct Receipt {
    inputs: PathBuf,
    /// This file has the findings, and a digest of the text and the inputs that they apply to.
    findings: PathBuf,
}

impl Receipt {
    pub fn of(solution: &Solution) -> Self {
        let findings =
            solution.problem.workspace.records_folder("receipts").join(digest(solution.label()));
        Self { inputs: solution.inputs_record("submission"), findings }
    }

    /// The inputs are written before judging, since the watch needs them even if the file fails.
    pub fn note_inputs(&self, inputs: &Inputs) -> Result<()> {
        inputs.write(&self.inputs)
    }

    /// `subject` is the file's text, and all else that decides it apart from the `inputs`.
    pub fn write(&self, subject: impl Hash, inputs: &Inputs, findings: &Findings) -> Result<()> {
        judge_files::replace(
            &self.findings,
            serde_json::to_vec(&(digest((subject, inputs)), findings))?,
        )
    }

    /// The receipt holds only if all that is `needed` now was among its inputs.
    pub fn findings_if_valid(&self, subject: impl Hash, needed: &Inputs) -> Option<Findings> {
        let inputs = Inputs::read(&self.inputs)
            .filter(|inputs| inputs.include(needed) && inputs.are_current())?;
        let (recorded, findings): (String, _) =
            serde_json::from_slice(&fs::read(&self.findings).ok()?).ok()?;
        (recorded == digest((subject, inputs))).then_some(findings)
    }
}

/// Returns a digest of the settings that affect a build and are not among the files that it lists.
pub fn circumstances(solution: &Solution, flags: &[OsString]) -> String {
    let workspace = solution.problem.workspace;
    let root = &workspace.root;
    // The rest of the lock file changes whenever a problem is added.
    let crates = workspace.published_crates();
    digest((flags, compiler_version(root), build_variables(), cargo_settings(root), crates))
}

fn compiler_version(root: &Path) -> Option<Vec<u8>> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    Some(rustc.arg("-vV").current_dir(root).stdin(Stdio::null()).output().ok()?.stdout)
}

fn build_variables() -> Vec<(OsString, OsString)> {
    let is_for_build = |name: &OsStr| {
        let mut prefixes = BUILD_VARIABLES.split(' ');
        prefixes.any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()))
    };
    let mut variables: Vec<_> = env::vars_os().filter(|(name, _)| is_for_build(name)).collect();
    variables.sort();
    variables
}

/// Returns the text of each file in which cargo looks for its settings.
fn cargo_settings(root: &Path) -> Vec<Option<Vec<u8>>> {
    let mut folders: Vec<PathBuf> = root.ancestors().map(|folder| folder.join(".cargo")).collect();
    let default_home = || env::home_dir().map(|home| home.join(".cargo"));
    folders.extend(env::var_os("CARGO_HOME").map(PathBuf::from).or_else(default_home));
    let files =
        folders.iter().flat_map(|folder| ["config", "config.toml"].map(|name| folder.join(name)));
    files.map(|file| fs::read(file).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use judge_files::Input;

    #[test]
    fn a_receipt_holds_only_for_its_subject_and_while_all_inputs_are_known_and_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        let [inputs, findings, answer] =
            ["inputs", "findings", "1.2"].map(|name| folder.path().join(name));
        let receipt = Receipt { inputs, findings };
        let issue = |input: Input| {
            let mut inputs = Inputs::default();
            inputs.add(input);
            receipt.note_inputs(&inputs).unwrap();
            let findings =
                Findings { warnings: vec!["mind the site".into()], ..Findings::default() };
            receipt.write("text", &inputs, &findings).unwrap();
        };
        let (nothing, mut new_case) = (&Inputs::default(), Inputs::default());
        new_case.add(Input::File(folder.path().join("2.in")));
        issue(Input::File(answer.clone()));
        assert!(receipt.findings_if_valid("text", &new_case).is_none());
        assert_eq!(receipt.findings_if_valid("text", nothing).unwrap().warnings, ["mind the site"]);
        assert!(receipt.findings_if_valid("other text", nothing).is_none());
        fs::write(answer, "new").unwrap();
        assert!(receipt.findings_if_valid("text", nothing).is_none());
        issue(Input::Unknown);
        assert!(receipt.findings_if_valid("text", nothing).is_none());
    }
}
