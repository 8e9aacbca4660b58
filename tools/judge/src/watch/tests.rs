use super::choice::{self, Choice};
use super::*;
use std::fs;
use std::path::Path;

/// A workspace in which problem `a` has a second solution, and both problems use a library.
struct Fixture {
    root: PathBuf,
    index: Index,
    _folder: tempfile::TempDir,
}

impl Fixture {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let problem = |name| {
            format!(
                "package = {{ name = '{name}', metadata.judge = {{}} }}\ndependencies.lib.path = '../lib'"
            )
        };
        for (file, text) in [
            ("Cargo.toml", "workspace.members = ['crates/*']"),
            ("crates/lib/Cargo.toml", "package.name = 'lib'"),
            ("crates/b/Cargo.toml", &problem("b")),
            ("crates/b/src/main.rs", "b"),
            ("crates/a/Cargo.toml", &problem("a")),
            ("crates/a/src/bin/fast.rs", "fast"),
            ("crates/a/src/main.rs", "a"),
            ("testdata/a/1.in", "1"),
        ] {
            judge_files::replace(&root.join(file), text).unwrap();
        }
        for old in ["crates/b/src/main.rs", "crates/a/src/bin/fast.rs"] {
            fs::File::open(root.join(old)).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        Self { index: Index::new(&Workspace::around(&root).unwrap()), root, _folder: folder }
    }

    fn choice_after_saving(&mut self, file: &str, running: Option<&Path>) -> Choice {
        let path = self.root.join(file);
        judge_files::replace(&path, fs::read_to_string(&path).unwrap_or_default() + "\n").unwrap();
        let mut workspace = Workspace::around(&self.root).unwrap();
        workspace.target = self.root.join("target");
        let events = Events { were_lost: true, ..Events::default() };
        choice::worth_judging(&workspace, self.index.update(&workspace, &events, running))
    }

    fn judged_after_saving(&mut self, file: &str, running: Option<&Path>) -> String {
        let jobs = self.choice_after_saving(file, running).jobs;
        Vec::from_iter(jobs.into_iter().map(|job| job.label)).join(" ")
    }
}

#[test]
fn a_save_is_judged_with_the_solutions_that_it_may_change() {
    for (file, judged) in [
        ("crates/a/src/bin/fast.rs", "a:fast"),
        ("crates/a/src/module.rs", "a a:fast"),
        ("crates/a/helper.py", "a"),
        ("testdata/a/answers/1.2", "a"),
        ("crates/lib/src/lib.rs", "a b"),
        ("crates/a/src/.main.rs.swp", ""),
        ("crates/a/best-scores.txt", ""),
        ("notes.rs", ""),
    ] {
        assert_eq!(Fixture::new().judged_after_saving(file, None), judged, "{file}");
    }
}

#[test]
fn what_a_round_writes_starts_no_other() {
    let mut fixture = Fixture::new();
    let running = fixture.root.join("crates/a");
    for (file, judged) in [
        ("crates/a/vis.html", ""),
        ("testdata/a/1.in.svg", ""),
        ("testdata/a/2.in", "a"),
        ("crates/a/src/main.rs", "a"),
        ("crates/b/check.py", "b"),
    ] {
        assert_eq!(fixture.judged_after_saving(file, Some(&running)), judged, "{file}");
    }
}

#[test]
fn saves_that_go_on_put_the_round_off_and_the_one_in_hand_is_told_last() {
    let mut fixture = Fixture::new();
    let mut queue = Queue::default();
    let start = Instant::now();
    let at = |milliseconds| start + Duration::from_millis(milliseconds);
    queue.note_save(at(0), None);
    queue.add(fixture.choice_after_saving("crates/b/src/main.rs", None));
    let cancelled = queue.next_job(at(0)).unwrap();
    queue.note_save(at(100), Some(cancelled));
    queue.add(fixture.choice_after_saving("crates/a/src/main.rs", None));
    assert!(queue.next_job(at(299)).is_none());

    let mut events = Vec::new();
    while let Some(job) = queue.next_job(at(300)) {
        events.extend(queue.end(job, None));
    }
    events.extend(queue.closing_events());
    let told = events.iter().map(|event| match event {
        Event::RoundEnded { job, is_in_hand, .. } => (job.label.as_str(), *is_in_hand),
        _ => ("another event", false),
    });
    assert_eq!(Vec::from_iter(told), [("b", false), ("a", true)]);
}
