//! Reads `problem.xml` of Codeforces' Polygon, which has no public specification.

use super::Package;
use crate::values::{Mebibytes, Seconds};
use anyhow::{Error, Result, anyhow};
use judge_files::shell_path;
use judge_runner::cases::Details;
use judge_runner::{Case, Check, CommandLine, NamedFiles, Protocol, Score, TwoRuns};
use roxmltree::{Document, Node};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MOST_TESTS: usize = 100_000;

/// An element, which can name its own line in an error.
#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a Path,
}

pub fn read(package: &mut Package, file: &Path, cases: &mut Vec<Case>) -> Result<()> {
    let text = package.text_of(file)?;
    let document = Document::parse(&text).map_err(|error| {
        // Where the text ends too soon, the parser gives no position of its own.
        let is_cut = matches!(
            error,
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream
        );
        let line = if is_cut { text.lines().count() } else { error.pos().row as usize };
        anyhow!("{}:{line}: {error}", shell_path(file))
    })?;
    let root = Element { node: document.root_element(), file };
    let judging = root.required("judging")?;
    let main_testset =
        judging.children("testset").find(|set| set.attribute("name") == Some("tests"));
    let testset = main_testset.map_or_else(|| judging.required("testset"), Ok)?;
    let milliseconds = testset.required("time-limit")?;
    let time = Seconds::new(milliseconds.number()? as f64 / 1000.0)
        .ok_or_else(|| milliseconds.error("is out of range"))?;
    let bytes = testset.required("memory-limit")?;
    let Mebibytes(memory) = Mebibytes::new(bytes.number()?.div_ceil(1 << 20))
        .ok_or_else(|| bytes.error("is out of range"))?;
    (package.time, package.memory_mib) = (Some(Duration::from(time)), Some(memory));
    package.include_folders = vec![package.folder.join("files")];

    for resource in root.find(&["files", "resources"]).iter().flat_map(|all| all.children("file")) {
        if resource
            .children("assets")
            .flat_map(|all| all.children("asset"))
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            return Err(resource.error("is a grader, which the judge cannot add to a solution"));
        }
    }
    package.check = program(package, root, "checker")?.map(Check::Checker);
    package.protocol = Some(protocol(root, judging, program(package, root, "interactor")?)?);
    let tests = tests(package, testset)?;
    // The user's own cases are in subfolders, or beside `tests/`.
    cases.retain(|case| {
        package.path_of(case).is_none_or(|path| {
            path.parent() != Some("tests".as_ref()) || path.extension().is_some()
        })
    });
    cases.extend(tests);
    Ok(())
}

fn program(package: &Package, root: Element, role: &str) -> Result<Option<CommandLine>> {
    let Some(asset) = root.find(&["assets", role]) else { return Ok(None) };
    let source = asset.required("source")?;
    let path = source.attribute("path").ok_or_else(|| source.error("has no path"))?;
    package.program(role, path.as_ref()).map(Some)
}

fn protocol(root: Element, judging: Element, interactor: Option<CommandLine>) -> Result<Protocol> {
    let file_name = |attribute, stream| {
        let name = judging.attribute(attribute).filter(|&name| !name.is_empty() && name != stream);
        name.map(|name| {
            name.parse().map_err(|error| judging.error(&format!("{attribute}: {error}")))
        })
        .transpose()
    };
    let files = NamedFiles {
        input: file_name("input-file", "stdin")?,
        output: file_name("output-file", "stdout")?,
    };
    let runs = root.find(&["assets", "interactor", "runs"]);
    let talks_in =
        |number| runs.is_some_and(|runs| runs.children("run").any(|run| run.text() == number));
    match (judging.attribute("run-count").unwrap_or("1"), interactor) {
        ("1", None) => Ok(Protocol::Batch(files)),
        (_, Some(_)) if files.are_used() => Err(judging.error("has named files, which do not go with an interactor")),
        ("1", Some(interactor)) => Ok(Protocol::Dialogue(interactor)),
        ("2", Some(interactor)) if runs.is_none() || talks_in("1") => {
            Ok(Protocol::TwoRuns(TwoRuns { interactor, talks_in_second: talks_in("2") }))
        }
        // Other judges disagree on what passes between two such runs.
        ("2", _) => Err(judging.error("has a run-count of 2 and no interactor for the first run, which the judge cannot follow")),
        (count, _) => Err(judging.error(&format!("has a run-count of {count}, and the judge knows only 1 and 2"))),
    }
}

/// Each test is named by its group, which makes that a subtask, and then by its file.
fn tests(package: &Package, testset: Element) -> Result<Vec<Case>> {
    let count_element = testset.required("test-count")?;
    let count = count_element.number()? as usize;
    if count > MOST_TESTS {
        return Err(count_element.error(&format!("is over {MOST_TESTS}")));
    }
    let mut listed = testset.children("tests").flat_map(|tests| tests.children("test"));
    let [inputs, answers] =
        [testset.required("input-path-pattern")?, testset.required("answer-path-pattern")?];
    let mut cases = Vec::new();
    for number in 1..=count {
        let input = package.folder.join(inputs.path_for(number)?);
        let answer = package.folder.join(answers.path_for(number)?);
        let test = listed.next();
        let group = test.and_then(|test| test.attribute("group"));
        let prefix =
            group.map(|group| format!("{}/", group.replace(['/', '.'], "_"))).unwrap_or_default();
        let name = format!("{prefix}{}", input.file_name().unwrap_or_default().display());
        let lacking = [(&input, "test"), (&answer, "the answer to test")]
            .into_iter()
            .find(|(file, _)| !file.exists());
        let obstacle = lacking.map(|(_, what)| {
            format!("{what} {number} of {count} is missing; run the package's doall.sh, or take the full package")
        });
        let details = Details {
            answer: Some(answer),
            obstacle,
            points: test.and_then(|test| Score::parse(test.attribute("points")?)),
            may_be_for_windows: true,
            ..Details::default()
        };
        cases.push(Case { name, input, details: Some(Box::new(details)) });
    }
    Ok(cases)
}

impl<'a> Element<'a> {
    fn children(self, name: &str) -> impl Iterator<Item = Self> {
        let nodes = self.node.children().filter(move |node| node.has_tag_name(name));
        nodes.map(move |node| Self { node, file: self.file })
    }

    fn find(self, names: &[&str]) -> Option<Self> {
        names.iter().try_fold(self, |element, name| element.children(name).next())
    }

    fn required(self, name: &str) -> Result<Self> {
        self.find(&[name]).ok_or_else(|| self.error(&format!("has no <{name}>")))
    }

    fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    fn number(self) -> Result<u64> {
        self.text().parse().map_err(|_| self.error("holds no whole number"))
    }

    /// Fills in a pattern such as `tests/%02d.a`.
    fn path_for(self, number: usize) -> Result<PathBuf> {
        let fill = || {
            let (before, rest) = self.text().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = if width.is_empty() { 0 } else { usize::from(width.parse::<u8>().ok()?) };
            Some(format!("{before}{number:0width$}{after}").into())
        };
        fill().ok_or_else(|| self.error("holds no pattern such as tests/%02d"))
    }

    fn error(self, complaint: &str) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        anyhow!("{}:{line}: <{}> {complaint}", shell_path(self.file), self.node.tag_name().name())
    }
}
