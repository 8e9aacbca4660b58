//! Finds which functions a program consists of, from the debug info in its unoptimised LLVM IR.
//!
//! The IR has a line like the following for each function that is instantiated:
//!
//! ```text
//! !7 = distinct !DISubprogram(name: "f<u8>", file: !2, line: 3, …)
//! ```

use crate::rustc::{Compiler, Configuration, FILE_NAME, Goal};
use crate::source::{Edits, Source, line_starts};
use crate::syntax::{TokenKind, Tokens};
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// How many functions have each name. The names include their generic arguments.
type NameCounts = BTreeMap<String, usize>;

/// The functions that one version of the file compiles to, in any configuration.
#[derive(Default)]
pub struct Instances {
    /// The lines on which the file's own functions begin. Each line's end maps to its start.
    lines: BTreeMap<usize, usize>,
    /// The names of the file's own functions, without generic arguments.
    names: HashSet<String>,
    /// All functions, including those of the standard library.
    counts: HashMap<Configuration, NameCounts>,
    /// How often the file has the keyword `static`.
    statics: usize,
}

impl Instances {
    /// Compiles `file` to LLVM IR, and reads the result.
    pub fn of(compiler: &Compiler, file: &Source) -> Result<Self> {
        let tokens = Tokens::of(file)?;
        let spread = with_a_line_for_each_word(&tokens)?;
        let line_starts = line_starts(&spread.text);
        let statics = tokens.all().filter(|token| token.is("static")).count();
        let mut instances = Self { statics, ..Self::default() };
        for report in compiler.compile(&spread, Goal::LlvmIr)?.iter() {
            ensure!(!report.has_errors(), "the file does not compile unoptimised");
            let ir = std::fs::read(&report.output)?;
            let counts = instances
                .read(&String::from_utf8_lossy(&ir), &line_starts)
                .context("rustc's debug lines cannot be read")?;
            instances.counts.insert(report.configuration, counts);
        }
        Ok(instances)
    }

    /// Whether a function that may begin within these bytes of the file is instantiated.
    pub fn any_in(&self, bytes: Range<usize>) -> bool {
        let first_line_that_ends_later = self.lines.range(bytes.start + 1..).next();
        first_line_that_ends_later.is_some_and(|(_, &start)| start < bytes.end)
    }

    /// Whether any function of the file with this name is instantiated.
    pub fn any_named(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The functions that the program has gained or lost since an `earlier` version of the file.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> Vec<&'a str> {
        // The functions that a dead `static` points at are compiled too, and vanish with it.
        let may_have_fewer = self.statics < earlier.statics;
        let mut changed = Vec::new();
        for (configuration, counts) in &self.counts {
            // Removing code can only leave a file with fewer configurations.
            let earlier_counts = &earlier.counts[configuration];
            changed.extend(more_frequent(counts, earlier_counts));
            if !may_have_fewer {
                changed.extend(more_frequent(earlier_counts, counts));
            }
        }
        changed
    }

    /// Records the file's own functions in `ir`, and counts all functions. Returns `None` if the IR
    /// is not in the expected form, which is also assumed if it has no `main`.
    fn read(&mut self, ir: &str, line_starts: &[usize]) -> Option<NameCounts> {
        let definitions = || ir.lines().filter_map(|line| line.split_once(" = "));
        let mut own_files = HashSet::new();
        for (id, node) in definitions() {
            if node.starts_with("!DIFile(")
                && field(node, "filename").is_some_and(|name| name.ends_with(FILE_NAME))
            {
                own_files.insert(id);
            }
        }
        let mut counts = NameCounts::new();
        let mut has_main = false;
        for (_, node) in definitions() {
            if !node.starts_with("distinct !DISubprogram(") {
                continue;
            }
            let name = field(node, "name")?;
            *counts.entry(without_indices(name)).or_default() += 1;
            if field(node, "file").is_some_and(|file| own_files.contains(file)) {
                let line: usize = field(node, "line")?.parse().ok()?;
                let start = *line_starts.get(line.checked_sub(1)?)?;
                let end = *line_starts.get(line)?;
                self.lines.insert(end, start);
                self.names.insert(name.split('<').next()?.into());
                has_main |= name == "main";
            }
        }
        has_main.then_some(counts)
    }
}

/// The names that have a higher count in `counts` than in `others`.
fn more_frequent<'a>(counts: &'a NameCounts, others: &NameCounts) -> impl Iterator<Item = &'a str> {
    let higher = counts.iter().filter(|&(name, count)| others.get(name) < Some(count));
    higher.map(|(name, _)| name.as_str())
}

/// The name without the numbers of `{impl#3}` or `{closure#0}`, which change when an impl is removed.
fn without_indices(name: &str) -> String {
    name.split('#')
        .map(|part| part.trim_start_matches(|digit: char| digit.is_ascii_digit()))
        .collect()
}

/// The value of `key` in a node such as `!DIFile(filename: "a.rs", …)`, without any quotes.
fn field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    // The character before the key tells `name` from `filename`.
    let patterns = [format!("({key}: "), format!(" {key}: ")];
    let start = patterns.iter().filter_map(|pattern| node.find(pattern)).min()?;
    let value = &node[start + patterns[0].len()..];
    match value.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => value.split([',', ')']).next(),
    }
}

/// Debug info gives only the line of a function. So the blank before each word becomes a newline,
/// which puts functions on lines of their own and leaves every byte where it is.
fn with_a_line_for_each_word(tokens: &Tokens) -> Result<Source> {
    let mut edits = Edits::default();
    for token in tokens.all() {
        let can_start_item = token.kind() == TokenKind::Word || token.is_any(&["#", "$"]);
        if can_start_item && tokens.source.text[token.gap_before()].ends_with([' ', '\t']) {
            edits.replace(token.start() - 1..token.start(), "\n");
        }
    }
    tokens.source.edited(edits)
}
