//! Make, the scripts and the tools together, in a temporary copy of this workspace. It has none of
//! the workspace's problems, which are the user's to change.

mod choosing;
mod dependencies;
mod explaining;
mod freshness;
mod import;
mod isolation;
mod judging;
mod kinds;
mod largest;
mod links;
mod lock_file;
mod opening;
mod packages;
mod released;
mod reusing;
mod scores;
mod sites;
mod starting;
mod submitting;
#[cfg(target_os = "linux")]
mod terminal;
mod watching;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use tempfile::TempDir;

const COPIED: &str = "Cargo.toml Cargo.lock Makefile rustfmt.toml scripts template \
    crates/bit-utils crates/contest-io crates/jury";
const RIGHT: &str = "n * 2";
const WRONG: &str = "n * 3";

/// This workspace's own build of both tools. Each copy links to it, and cargo finds it up to date.
static BUILT_TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/judge"));
    script.args(["bundle", "--help"]).env("CARGO_TARGET_DIR", target).stdout(Stdio::null());
    assert!(script.status().unwrap().success());
    target.join("tools")
});

/// Takes the place of `build` in `scripts/tool.sh`. Asking cargo whether the tools are up to date, at
/// each of several hundred commands, would add a fifth to these tests' time.
const TRUST_BUILT_TOOLS: &str = "build() { for binary; do built=$target/tools/$binary; done; }";

/// A workspace in a temporary folder, whose path has a space and a quote in it.
struct Copy {
    root: PathBuf,
    target: PathBuf,
    _folder: TempDir,
    _turn: Option<File>,
}

/// Reads `n`, and prints the value of `expression`.
fn solution(expression: &str) -> String {
    let read = "std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap()";
    format!("fn main() {{\n    let n: u64 = {read};\n    println!(\"{{}}\", {expression});\n}}\n")
}

#[track_caller]
fn wait_until(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(300), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Copy {
    /// Returns a copy with a target folder of its own.
    fn new() -> Self {
        Self::with_target(|folder| folder.join("a user's target"), None)
    }

    /// Returns a copy for a test that builds the template's published crates. Such tests take
    /// turns with one target folder, so that those crates are built only once.
    fn for_published_crates() -> Self {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let turn = File::create(cache.join("turn")).unwrap();
        turn.lock().unwrap();
        let target = cache.join("copies' target");
        _ = fs::remove_dir_all(target.join("submissions"));
        Self::with_target(|_| target, Some(turn))
    }

    fn with_target(target_for: impl FnOnce(&Path) -> PathBuf, turn: Option<File>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().canonicalize().unwrap();
        let root = path.join("a user's copy");
        fs::create_dir_all(root.join("crates")).unwrap();
        let copy = Self { root, target: target_for(&path), _folder: folder, _turn: turn };
        for name in COPIED.split_whitespace() {
            copy.take(&format!("../../{name}"), name);
        }
        fs::create_dir_all(&copy.target).unwrap();
        let link = copy.target.join("tools");
        _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(&*BUILT_TOOLS, link).unwrap();
        copy.append("scripts/tool.sh", TRUST_BUILT_TOOLS);
        copy
    }

    /// Returns a copy with these problems, each of which is to double a number.
    fn with(names: &[&str]) -> Self {
        let copy = Self::new();
        // An idle watch builds the template's crates, which no such problem needs.
        copy.write("template/manifest.toml", "[package]\nedition = '2024'\nmetadata.judge = {}\n");
        for name in names {
            let package = format!("[package]\nname = '{name}'\nedition.workspace = true\n");
            copy.write(
                &format!("crates/{name}/Cargo.toml"),
                &(package + "[package.metadata.judge]\n"),
            );
            copy.solve(name, RIGHT);
            copy.add_doubling_case(name);
        }
        copy
    }

    fn add_doubling_case(&self, name: &str) {
        self.write(&format!("testdata/{name}/one.in"), "21\n");
        self.write(&format!("testdata/{name}/one.out"), "42\n");
    }

    /// Copies a path of this crate. Its dates are kept, so that the tools stay fresh.
    fn take(&self, original: &str, name: &str) {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join(original);
        let status = Command::new("cp").arg("-Rp").arg(original).arg(self.root.join(name)).status();
        assert!(status.unwrap().success());
    }

    fn solve(&self, name: &str, expression: &str) {
        self.write(&format!("crates/{name}/src/main.rs"), &solution(expression));
    }

    /// Gives `problem` the library `factor`, at `path` from its crate, and has it use that.
    fn use_library(&self, problem: &str, path: &str) {
        let folder = format!("crates/{problem}/{path}");
        self.write(&format!("{folder}/Cargo.toml"), "[package]\nname = 'factor'\nedition = '2021'");
        self.write(&format!("{folder}/src/lib.rs"), "pub const FACTOR: u64 = 2;");
        let dependency = format!("[dependencies]\nfactor.path = '{path}'");
        self.append(&format!("crates/{problem}/Cargo.toml"), &dependency);
        self.solve(problem, "n * factor::FACTOR");
    }

    /// Replaces the template by one with no dependency to build.
    fn use_bare_template(&self) {
        self.write("template/manifest.toml", "[package]\nedition = '2024'\nmetadata.judge = {}\n");
        self.write("template/main.rs", "fn main() {}");
    }

    /// Has the scripts ask cargo for this workspace's own tools.
    fn use_real_build(&self) {
        self.take("../../scripts/tool.sh", "scripts/tool.sh");
        let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("Cargo.toml");
        let manifest = shlex::try_quote(manifest.to_str().unwrap()).unwrap();
        self.replace("scripts/tool.sh", "tools/Cargo.toml", &manifest);
    }

    /// Gives the copy tools of its own, for a test that builds them afresh. Like the real judge, the
    /// stand-in depends on `jury`. It prints "started".
    fn use_stand_in_for_judge(&self) {
        self.take("../../scripts/tool.sh", "scripts/tool.sh");
        for name in ["bench", "bundler", "judge", "judge-part"] {
            let manifest =
                format!("[package]\nname = '{name}'\nedition = '2024'\n[dependencies]\n");
            self.write(&format!("tools/{name}/Cargo.toml"), &manifest);
            self.write(&format!("tools/{name}/src/main.rs"), "fn main() { println!(\"started\") }");
        }
        self.append("tools/judge/Cargo.toml", "jury.workspace = true");
        self.take("../Cargo.toml", "tools/Cargo.toml");
    }

    /// Runs a shell line as on a fresh clone, where the scripts have built no tool yet.
    #[track_caller]
    fn run_first(&self, line: &str, parts: &[&str]) -> String {
        let script = self.read("scripts/tool.sh");
        self.append("scripts/tool.sh", "is_built() { false; }");
        let text = self.run(line, 0, parts);
        self.write("scripts/tool.sh", &script);
        text
    }

    fn submission(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.target.join(format!("submissions/{name}.rs"))).ok()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        // The solutions and their libraries then build much sooner.
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        // Rustup's proxies would delay each of a thousand starts of cargo and rustc.
        let toolchain = Path::new(env!("CARGO")).with_file_name("");
        command.env("PATH", format!("{}:{}", toolchain.display(), std::env::var("PATH").unwrap()));
        for inherited in [
            "ARGS",
            "BIN",
            "CLICOLOR_FORCE",
            "CLIPBOARD",
            "DEBUG",
            "MAKEFLAGS",
            "MAKELEVEL",
            "OPEN",
            "P",
        ] {
            command.env_remove(inherited);
        }
        command
    }

    /// Runs a shell line, and returns its stdout followed by its stderr.
    #[track_caller]
    fn run(&self, line: &str, status: i32, parts: &[&str]) -> String {
        let output = self.command(line).stdin(Stdio::null()).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}\n{text}");
        for part in parts {
            assert!(text.contains(part), "{line}: no {part:?} in\n{text}");
        }
        text
    }

    fn has(&self, file: &str) -> bool {
        self.root.join(file).exists()
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    fn write(&self, file: &str, text: &str) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn append(&self, file: &str, text: &str) {
        writeln!(File::options().append(true).open(self.root.join(file)).unwrap(), "{text}")
            .unwrap();
    }

    #[track_caller]
    fn replace(&self, file: &str, old: &str, new: &str) {
        assert!(self.read(file).contains(old), "no {old:?} in {file}");
        self.write(file, &self.read(file).replace(old, new));
    }
}
