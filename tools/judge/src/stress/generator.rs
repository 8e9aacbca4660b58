//! Runs the generator. Its inputs stay on disk, since one may have hundreds of megabytes.

use super::events::Obstacle;
use anyhow::{Context, Result};
use fastrand::Rng;
use judge_bytes::scan::{self, InputDigest};
use judge_files::{ScratchFolder, cannot_write_temporary_file, write_temporary_file};
use judge_runner::process::{self, Limits};
use judge_runner::{Case, CommandLine, Rules};
use jury::tape::{LENGTHS_VARIABLE, RECORD_VARIABLE, REPLAY_VARIABLE, Size, Tape};
use std::fs;
use std::io::Read;
use std::process::Stdio;
use std::time::Duration;
use tempfile::TempDir;

/// Seeds are below this, so that they fit an `int` in any language.
pub const SEED_COUNT: u32 = 1 << 31;
/// For a largest input, the generator gets this many times its usual time.
const TIME_FACTOR_FOR_LARGEST: u32 = 5;
const SHORTEST_TIME_LIMIT: Duration = Duration::from_secs(2);
const TAPE_FILE: &str = "tape";

/// Returns the limits of the generator and of the brute force.
pub fn helper_limits(rules: &Rules) -> Limits {
    let cpu = rules.limits.cpu.max(SHORTEST_TIME_LIMIT);
    rules.limits.for_helper(cpu, 2 * cpu)
}

/// The `SEED SIZE` that a generator is called with.
#[derive(Clone)]
pub struct GeneratorArguments {
    pub seed: u32,
    pub size: Size,
    /// The cap on each length of a largest input. The generator gets the caps in an environment variable.
    pub length_caps: Vec<usize>,
}

impl GeneratorArguments {
    pub fn with_random_seed(size: usize, random: &mut Rng) -> Self {
        Self { seed: random.u32(..SEED_COUNT), size: Size::UpTo(size), length_caps: Vec::new() }
    }

    /// A length with no cap is left blank.
    fn caps_text(&self) -> String {
        let text = |&cap: &usize| if cap == usize::MAX { String::new() } else { cap.to_string() };
        Vec::from_iter(self.length_caps.iter().map(text)).join(",")
    }
}

/// Returns a size up to `cap`. Half of the draws are uniform, and the others favour small sizes.
pub fn random_size(cap: usize, random: &mut Rng) -> usize {
    let ceiling = if random.bool() { cap } else { cap >> random.u32(..=cap.ilog2()) };
    random.usize(1..=ceiling)
}

/// A generated input, with its answer and its tape once those exist.
pub struct Input {
    pub case: Case,
    pub arguments: GeneratorArguments,
    pub digest: InputDigest,
    /// The folder of its files, which are removed with this value.
    folder: TempDir,
}

impl Input {
    /// A generator that uses `jury` always leaves a tape file, even if that is empty.
    pub fn is_from_jury(&self) -> bool {
        self.folder.path().join(TAPE_FILE).exists()
    }

    /// Returns the generator's choices, if it uses `jury` and made few enough of them to keep.
    pub fn tape(&self) -> Option<Tape> {
        let tape = Tape::parse(&fs::read_to_string(self.folder.path().join(TAPE_FILE)).ok()?)?;
        (!tape.0.is_empty()).then_some(tape)
    }

    pub fn set_answer(&self, answer: &mut dyn Read) -> Result<()> {
        write_temporary_file(&self.case.input.with_extension("out"), answer)
    }
}

/// The program that prints inputs, and the folder that those are kept in.
pub struct Generator {
    program: CommandLine,
    limits: Limits,
    scratch: ScratchFolder,
}

impl Generator {
    pub fn new(program: CommandLine, rules: &Rules) -> Result<Self> {
        let scratch = ScratchFolder::temporary("judge-stress-scratch-")?;
        Ok(Self { program, limits: helper_limits(rules), scratch })
    }

    /// Returns what the user would type to get the same input.
    pub fn command(&self, arguments: &GeneratorArguments) -> String {
        let command = format!("{} {} {}", self.program, arguments.seed, arguments.size);
        match arguments.length_caps[..] {
            [] => command,
            _ => format!("{LENGTHS_VARIABLE}={} {command}", arguments.caps_text()),
        }
    }

    pub fn generate(&self, arguments: GeneratorArguments) -> Result<Input> {
        self.run(self.program.clone(), arguments)
    }

    /// Has the generator take its choices from `tape`.
    pub fn replay(&self, arguments: GeneratorArguments, tape: &Tape) -> Result<Input> {
        let file = self.scratch.path().join("replay");
        write_temporary_file(&file, &mut tape.to_string().as_bytes())?;
        self.run(self.program.clone().with_variable(REPLAY_VARIABLE, file), arguments)
    }

    fn run(&self, program: CommandLine, arguments: GeneratorArguments) -> Result<Input> {
        let folder =
            TempDir::new_in(self.scratch.path()).with_context(cannot_write_temporary_file)?;
        let case = Case::new("stress".into(), folder.path().join("stress.in"));
        let program = program
            .with_variable(LENGTHS_VARIABLE, arguments.caps_text())
            .with_variable(RECORD_VARIABLE, folder.path().join(TAPE_FILE))
            .with_arguments([arguments.seed.to_string(), arguments.size.to_string()]);
        let is_largest = arguments.size == Size::Largest;
        let factor = if is_largest { TIME_FACTOR_FOR_LARGEST } else { 1 };
        let limits = self.limits.for_helper(factor * self.limits.cpu, factor * self.limits.wall);
        let mut run =
            process::run(&program, Stdio::null(), limits).context("the generator failed")?;
        if let Some(fault) = run.fault {
            let (command, is_too_large) =
                (self.command(&arguments), is_largest && fault.is_over_limit());
            return Err(Obstacle::Generator { command, run: Box::new(run), is_too_large }.into());
        }
        let digest = scan::write_input(&case.input, &mut run.stdout)
            .with_context(cannot_write_temporary_file)?;
        Ok(Input { case, arguments, digest, folder })
    }
}
