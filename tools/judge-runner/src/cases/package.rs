//! Recognises a problem package, and holds what one says of a single case.

use crate::score::Score;
use judge_bytes::compare::Comparison;
use std::path::{Path, PathBuf};

/// A format in which problems are published with their rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// The format of Kattis and the ICPC.
    Kattis,
    /// The format of Codeforces' Polygon.
    Polygon,
    LibraryChecker,
}

impl Format {
    const ALL: [Self; 3] = [Self::Kattis, Self::Polygon, Self::LibraryChecker];

    /// Returns the format of the package that `folder` is, if it is one.
    pub(super) fn of(folder: &Path) -> Option<Self> {
        // A rules file alone does not always prove the format, since other systems use the same
        // names.
        let has_any = |names: &[&str]| names.iter().any(|name| folder.join(name).exists());
        Self::ALL.into_iter().find(|format| match format {
            // DOMjudge takes a package with only its own file of settings.
            Self::Kattis if has_any(&["domjudge-problem.ini"]) => true,
            Self::Kattis => has_any(&[format.rules_file()]) && has_any(&["data", "submissions"]),
            Self::Polygon => has_any(&[format.rules_file()]),
            Self::LibraryChecker => has_any(&[format.rules_file()]) && has_any(&["checker.cpp"]),
        })
    }

    /// Returns the package whose tests `folder` is a part of.
    pub(super) fn around(folder: &Path) -> Option<(Self, PathBuf)> {
        std::path::absolute(folder).ok()?.ancestors().find_map(|tests| {
            let format =
                Self::ALL.into_iter().find(|format| tests.ends_with(format.tests_folder()))?;
            let package = tests.parent()?;
            (Self::of(package) == Some(format)).then(|| (format, package.into()))
        })
    }

    /// Returns the name of the file that has a package's rules.
    pub fn rules_file(self) -> &'static str {
        match self {
            Self::Kattis => "problem.yaml",
            Self::Polygon => "problem.xml",
            Self::LibraryChecker => "info.toml",
        }
    }

    /// Returns the name of the folder that has its inputs.
    pub fn tests_folder(self) -> &'static str {
        match self {
            Self::Kattis => "data",
            Self::Polygon => "tests",
            Self::LibraryChecker => "in",
        }
    }
}

/// What a package says of one of its cases.
#[derive(Clone, Default)]
pub struct Details {
    /// The expected output, which overrides any file beside the input.
    pub answer: Option<PathBuf>,
    /// The solution's arguments.
    pub arguments: Vec<String>,
    /// The arguments of the package's validator, in place of its usual ones.
    pub validator_arguments: Option<Vec<String>>,
    /// The comparison that `validator_arguments` ask for, if the package uses the default
    /// validator.
    pub comparison: Option<Comparison>,
    /// The points that the case is worth.
    pub points: Option<Score>,
    /// Whether CRLF in its files stands for LF.
    pub may_be_for_windows: bool,
    /// Why the case cannot be judged, if it cannot.
    pub obstacle: Option<String>,
}
