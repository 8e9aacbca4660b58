//! Compares two programs by their unoptimised LLVM IR.
//!
//! Removing unused items changes the hashes in symbols, the numbering of constants and attributes,
//! and the lines that panics name. All of those are left out. rustc writes the path of a function in
//! a comment above its definition and above each call, so the paths are still compared.

use crate::rustc::FILE_NAME;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Whether each function and each static of `smaller` is in `larger` too, and is the same there.
pub fn is_part_of(smaller: &str, larger: &str) -> bool {
    let (smaller, larger) = (count_definitions(smaller), count_definitions(larger));
    !smaller.is_empty() && smaller.iter().all(|(hash, count)| larger.get(hash) >= Some(count))
}

/// How often each function and each static occurs, by its hash.
fn count_definitions(ir: &str) -> HashMap<u64, usize> {
    let contents =
        ir.lines().filter(|line| is_anonymous(line)).filter_map(|line| line.split_once(" = "));
    let mut anonymous = Anonymous { contents: contents.collect(), hashes: HashMap::new() };
    let mut counts = HashMap::new();
    let mut hasher = DefaultHasher::new();
    for line in ir.lines().filter(|line| !is_anonymous(line)) {
        anonymous.hash_text(line, &mut hasher);
        if line == "}" || line.starts_with('@') {
            *counts.entry(std::mem::take(&mut hasher).finish()).or_default() += 1;
        } else if line.starts_with("target ") || line.starts_with("declare ") {
            // The heading and the declarations must stay out of the next definition's hash.
            hasher = DefaultHasher::new();
        }
    }
    counts
}

/// Whether the line defines a type or a constant, whose name says nothing.
fn is_anonymous(line: &str) -> bool {
    ["%", "@alloc_", "@anon.", "@vtable."].iter().any(|start| line.starts_with(start))
        || line
            .strip_prefix('@')
            .is_some_and(|name| name.starts_with(|first: char| first.is_ascii_digit()))
}

/// The types and constants of a program, which count by their contents.
struct Anonymous<'a> {
    contents: HashMap<&'a str, &'a str>,
    hashes: HashMap<&'a str, u64>,
}

impl<'a> Anonymous<'a> {
    fn hash_text(&mut self, text: &'a str, hasher: &mut DefaultHasher) {
        for word in words(text) {
            if self.contents.contains_key(word) {
                self.hash_of(word).hash(hasher);
            } else {
                stable_part(word).hash(hasher);
            }
        }
    }

    fn hash_of(&mut self, name: &'a str) -> u64 {
        if let Some(&hash) = self.hashes.get(name) {
            return hash;
        }
        let content = self.contents[name];
        let is_file_name = |word| {
            self.contents.get(word).is_some_and(|text| text.contains(&format!("c\"{FILE_NAME}")))
        };
        let is_place_of_panic = words(content).any(is_file_name);
        let mut hasher = DefaultHasher::new();
        if !is_place_of_panic {
            self.hash_text(content, &mut hasher);
        }
        self.hashes.insert(name, hasher.finish());
        hasher.finish()
    }
}

/// Splits at spaces and punctuation, but not between quotes. LLVM writes a quote in a text as `\22`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_gap = move |letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && matches!(letter, ' ' | ',' | '(' | ')' | '[' | ']')
    };
    text.split(is_gap).filter(|word| !word.is_empty())
}

/// The word without its hash or serial number.
fn stable_part(word: &str) -> &str {
    let symbol = word.strip_prefix('@').map(|name| name.trim_matches('"')).unwrap_or_default();
    if symbol.starts_with("_ZN") {
        // A symbol ends with `17h`, 16 digits and `E`.
        symbol.get(..symbol.len().saturating_sub(20)).unwrap_or(symbol)
    } else if symbol.starts_with("_R") || word.starts_with(['#', '!']) {
        ""
    } else {
        word
    }
}
