//! A copy of the workspace with a target folder of its own, for sections that edit solutions.

use crate::measure::{command, shell};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};

const CRATES: &str = "bit-utils contest-io jury cf105454l cf106068c pe391";
const MANY: usize = 1000;

/// A workspace with the three solved problems.
pub struct Copy {
    pub root: PathBuf,
    target: PathBuf,
}

impl Copy {
    /// Makes a copy whose target folder outlives it, so that the tools are built only once.
    pub fn new(scratch: &Path) -> Result<Self> {
        Self::at(&scratch.join("copy"), crate::target_folder()?.join("bench"))
    }

    pub fn at(root: &Path, target: PathBuf) -> Result<Self> {
        shell(
            "rm -rf \"$1\"; mkdir -p \"$1/crates\"; cp -Rp Cargo.* Makefile scripts testdata tools \"$1\"",
            root,
        )?;
        shell(&format!("cd crates; cp -Rp {CRATES} \"$1/crates\""), root)?;
        Ok(Self { root: root.into(), target })
    }

    /// Makes a second copy that has `MANY` problems, and starts with this copy's builds.
    pub fn crowded(&self, scratch: &Path) -> Result<Self> {
        let copy = Self::at(&scratch.join("crowded"), scratch.join("crowded/target"))?;
        self.run("cp -Rp \"$CARGO_TARGET_DIR\" ../crowded/target")?;
        let original = self.root.join("crates/cf106068c");
        let manifest = fs::read_to_string(original.join("Cargo.toml"))?;
        for name in (3..MANY).map(|number| format!("old{number}")) {
            let (folder, cases) =
                (copy.root.join("crates").join(&name), copy.root.join("testdata").join(&name));
            fs::create_dir_all(folder.join("src"))?;
            fs::write(folder.join("Cargo.toml"), manifest.replace("cf106068c", &name))?;
            fs::copy(original.join("src/main.rs"), folder.join("src/main.rs"))?;
            fs::create_dir(&cases)?;
            fs::write(cases.join("sample.in"), "1 2")?;
            fs::write(cases.join("sample.out"), "First")?;
        }
        copy.run("cargo update --workspace")?;
        Ok(copy)
    }

    pub fn command(&self, line: &str) -> std::process::Command {
        let mut command = command("sh");
        command.args(["-ec", line]).current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target);
        command
    }

    pub fn run(&self, line: &str) -> Result<String> {
        crate::measure::stdout(&mut self.command(line))
    }
}
