//! Saves a failing input: as a case if it is small and can be judged, and otherwise aside.

use super::generator::Input;
use crate::task::Task;
use anyhow::{Context, Result};
use judge_bytes::compare::Comparison;
use judge_files::{open_text, shell_path};
use judge_runner::cases::{self, Source};
use judge_runner::{Case, CommandLine};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// A larger input does not become a case, since it would weigh on the repository and `make test`.
const LARGEST_CASE_BYTES: u64 = 100 << 10;

/// An input that has been saved, and the program that fails on it.
pub struct Saved {
    pub input: PathBuf,
    pub place: Place,
    pub solution: CommandLine,
}

#[derive(Debug, PartialEq)]
pub enum Place {
    NewCase,
    /// A case had this input, and no expected output.
    CaseGivenAnswer,
    KnownCase,
    /// A case has this input, and expects another output than the brute force's.
    DisputedCase,
    AsideAsLarge,
    AsideWithNoAnswer,
}

/// Returns the folder for what does not become a case.
pub fn spare_folder(task: &Task) -> PathBuf {
    task.target.join("stress").join(task.solution.as_ref().map_or("", |_| &task.name))
}

/// An input with no answer becomes a case only if it `stands_alone`: if no checker needs the answer.
pub fn save(
    task: &Task,
    solution: &CommandLine,
    input: &Input,
    stands_alone: bool,
) -> Result<Saved> {
    let (input, place) = if input.case.answer().is_none() && !stands_alone {
        (aside(task, input)?, Place::AsideWithNoAnswer)
    } else if input.digest.length > LARGEST_CASE_BYTES {
        (aside(task, input)?, Place::AsideAsLarge)
    } else {
        as_case(task, &input.case)?
    };
    Ok(Saved { input, place, solution: solution.clone() })
}

fn as_case(task: &Task, failing: &Case) -> Result<(PathBuf, Place)> {
    let answer = failing.answer();
    let has_same_input =
        |case: &&Case| are_equal(Comparison::LINES, &case.input, &failing.input).unwrap_or(false);
    let Some(case) = task.found.cases.iter().find(has_same_input) else {
        let folder = &task.found.folder_for_new_cases;
        let mut answer = answer.as_deref().map(open_text).transpose()?;
        let answer = answer.as_mut().map(|file| file as _);
        let case = cases::add(folder, Source::StressTest, &mut failing.open_input()?, answer)?;
        return Ok((case.input, Place::NewCase));
    };
    let place = match (answer, case.answer(), task.plan()?.rules.deciding_comparison()) {
        (Some(answer), None, _) => {
            judge_files::create(&case.place_for_answer(), open_text(&answer)?)?;
            Place::CaseGivenAnswer
        }
        (Some(answer), Some(expected), Some(comparison))
            if !are_equal(comparison, &expected, &answer)? =>
        {
            Place::DisputedCase
        }
        _ => Place::KnownCase,
    };
    Ok((case.input.clone(), place))
}

fn are_equal(comparison: Comparison, expected: &Path, actual: &Path) -> Result<bool> {
    Ok(comparison.first_difference(&mut open_text(expected)?, &mut open_text(actual)?)?.is_none())
}

/// Each input gets a folder that is named for its hash.
fn aside(task: &Task, input: &Input) -> Result<PathBuf> {
    let folder = spare_folder(task).join(format!("{:08x}", input.digest.hash >> 32));
    let case = Case::new("stress".into(), folder.join("stress.in"));
    let save = || -> io::Result<()> {
        fs::create_dir_all(&folder)?;
        fs::copy(&input.case.input, &case.input)?;
        if let (Some(answer), None) = (input.case.answer(), case.answer()) {
            fs::copy(answer, case.input.with_extension("out"))?;
        }
        Ok(())
    };
    save().with_context(|| format!("cannot save the input in {}", shell_path(&folder)))?;
    Ok(case.input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::Request;

    #[test]
    fn an_input_becomes_a_case_once_and_no_expected_output_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let request = Request { directory: Some(path("cases")), ..Request::default() };
        let failing = Case::new("1".into(), path("1.in"));
        fs::write(&failing.input, "1 2\n").unwrap();
        let place_with = |answer: &str| {
            fs::write(path("1.out"), answer).unwrap();
            let task = Task::resolve(None, None, &request).unwrap();
            let (input, place) = as_case(&task, &failing).unwrap();
            assert_eq!(input, path("cases/stress-1.in"));
            (place, fs::read_to_string(path("cases/stress-1.out")).unwrap())
        };
        assert_eq!(place_with("3"), (Place::NewCase, "3".into()));
        assert_eq!(place_with("3\r\n"), (Place::KnownCase, "3".into()));
        assert_eq!(place_with("4"), (Place::DisputedCase, "3".into()));
        fs::remove_file(path("cases/stress-1.out")).unwrap();
        assert_eq!(place_with("4"), (Place::CaseGivenAnswer, "4".into()));
    }
}
