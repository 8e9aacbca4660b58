//! Times the commands that a user types most often, through make.

use crate::copy::Copy;
use crate::measure::{print_ratio, race};
use anyhow::{Context, Result, bail, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

const EDIT: &str = "echo '// edited' >>crates/cf106068c/src/main.rs";
const TEST: &str = "make test P=cf106068c";

pub fn edit(scratch: &Path) -> Result<()> {
    let copy = Copy::new(scratch)?;
    copy.run("make test")?;
    let [(time, _)] = race(7, [&|| copy.run("make test")])?;
    println!("  make test, nothing to build: {:.0} ms", time.wall);
    let [(time, _)] = race(7, [&|| copy.run(&format!("{EDIT}; {TEST}"))])?;
    println!("  {TEST} after a one-line edit: {:.0} ms", time.wall);
    let wrong_rules = [
        ("cf106068c", "is_all_ones(pile)", "pile.is_power_of_two()", "1\n2\n"),
        (
            "cf105454l",
            "sweets.is_multiple_of(3)",
            "sweets > 1 && sweets & sweets.wrapping_add(1) == 0",
            "6\n",
        ),
    ];
    for (problem, right, wrong, smallest) in wrong_rules {
        let source = copy.root.join(format!("crates/{problem}/src/main.rs"));
        fs::write(&source, fs::read_to_string(&source)?.replace(right, wrong))?;
        let caught = copy.run(&format!("make test P={problem} | grep ^WA"));
        caught.with_context(|| format!("the cases of {problem} pass a wrong solution"))?;
        let cases = format!("testdata/{problem}");
        let stress = format!("rm -rf {cases}; make stress P={problem} >&2 || cat {cases}/*.in");
        let [(time, saved)] = race(7, [&|| copy.run(&stress)])?;
        ensure!(saved == smallest, "stress saved {saved:?} for {problem}");
        println!("  make stress P={problem} on a wrong solution: {:.0} ms", time.wall);
    }
    Ok(())
}

pub fn copy(scratch: &Path) -> Result<()> {
    let copy = Copy::new(scratch)?;
    // A large library slows bundling down, but not the reuse of a verified file.
    copy.run("echo 'fn _unused() { ac_library::Dsu::new(1); }' >>crates/cf106068c/src/main.rs")?;
    let line = "make copy P=cf106068c CLIPBOARD='cat >pasted'";
    copy.run(line)?;
    let afresh = format!("rm \"$CARGO_TARGET_DIR/submissions/cf106068c.rs\"; {line}");
    let [(bundled, _), (reused, _), (test, _)] =
        race(11, [&|| copy.run(&afresh), &|| copy.run(line), &|| copy.run(TEST)])?;
    print_ratio(&format!("make copy of a verified file, against {TEST}"), reused.wall, test.wall);
    print_ratio("the same, against bundling it with ac-library", reused.wall, bundled.wall);
    Ok(())
}

pub fn first_run(scratch: &Path) -> Result<()> {
    let copy = Copy::at(&scratch.join("clone"), scratch.join("clone/target"))?;
    let cold = |line: &str| copy.run(&format!("rm -rf target; echo 6 | {line}"));
    let [(ours, answer), (cargos, expected)] =
        race(5, [&|| cold("make run P=cf105454l"), &|| cold("cargo run --release -p cf105454l")])?;
    ensure!(answer == expected, "make run and cargo run differ");
    print_ratio("the first make run, against cargo run", ours.wall, cargos.wall);
    Ok(())
}

pub fn first_build(scratch: &Path) -> Result<()> {
    let copy = Copy::at(&scratch.join("clone"), scratch.join("clone/target"))?;
    let cold = |line: &str| copy.run(&format!("rm -rf target; {line}"));
    let solutions = "cargo build --release -p cf105454l -p cf106068c -p pe391";
    let [(alone, _), (test, _), (bundle, _)] =
        race(3, [&|| cold(solutions), &|| cold("make test"), &|| cold("make bundle")])?;
    for (line, time) in [("make test", test), ("make bundle", bundle)] {
        println!(
            "  the first {line}: {:.1} times the CPU time of building the solutions \
             ({:.1} s, {:.1} s), and a wait of {:.0} s",
            time.cpu / alone.cpu,
            time.cpu / 1e3,
            alone.cpu / 1e3,
            time.wall / 1e3
        );
    }
    Ok(())
}

pub fn scale(scratch: &Path) -> Result<()> {
    let few = Copy::new(scratch)?;
    let bundle = "make bundle P=cf106068c";
    few.run(bundle)?;
    let many = few.crowded(scratch)?;
    for line in [TEST, bundle] {
        for (before, when) in [(":", "with no edit"), (EDIT, "after an edit")] {
            let run = |copy: &Copy| copy.run(&format!("{before}; {line}"));
            run(&few).and(run(&many))?;
            let [(crowded, _), (sparse, _)] = race(11, [&|| run(&many), &|| run(&few)])?;
            print_ratio(
                &format!("{line} {when}, among 1,000 problems against 3"),
                crowded.wall,
                sparse.wall,
            );
        }
    }
    Ok(())
}

pub fn watch(scratch: &Path) -> Result<()> {
    let few = Copy::new(scratch)?;
    few.run(&format!("{TEST}; make bundle P=cf106068c"))?;
    let many = few.crowded(scratch)?;
    for (copy, count) in [(&few, "3"), (&many, "1,000")] {
        let (mut watched, mut typed) = (Vec::new(), Vec::new());
        for _ in 0..11 {
            // Each round has its own watch, since one that kept running would also build the next
            // edit.
            watched.push(Watch::start(copy)?.time_a_save(copy)?);
            copy.run(EDIT)?;
            let start = Instant::now();
            copy.run(TEST)?;
            typed.push(start.elapsed());
        }
        let [watched, typed] = [watched, typed].map(|mut times| {
            times.sort();
            times[times.len() / 2].as_secs_f64() * 1e3
        });
        print_ratio(
            &format!("save to verdict among {count} problems, against {TEST}"),
            watched,
            typed,
        );
    }
    Ok(())
}

struct Watch {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Watch {
    fn start(copy: &Copy) -> Result<Self> {
        let mut child =
            copy.command("exec scripts/judge watch --port 0").stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().context("no pipe")?).lines();
        let mut watch = Self { child, lines };
        watch.line_with("watching")?;
        Ok(watch)
    }

    fn time_a_save(mut self, copy: &Copy) -> Result<Duration> {
        let start = Instant::now();
        copy.run(EDIT)?;
        let score = self.line_with(" passed, ")?;
        let time = start.elapsed();
        ensure!(score.ends_with(" 0 failed"), "the watch says {score}");
        Ok(time)
    }

    fn line_with(&mut self, part: &str) -> Result<String> {
        for line in &mut self.lines {
            let line = line?;
            if line.contains(part) {
                return Ok(line);
            }
        }
        bail!("the watch has ended")
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = kill(Pid::from_raw(self.child.id() as i32), Signal::SIGTERM);
        _ = self.child.wait();
    }
}
