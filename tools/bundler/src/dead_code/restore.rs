//! Guesses, from the words in rustc's output, which removed candidates the program needs after all.

use super::candidate::{Candidate, Removal};
use crate::rustc::Diagnostic;
use crate::syntax::Tokens;
use std::collections::HashSet;

/// Whether an error with these words asks for the candidate.
type Evidence<'a> = &'a dyn Fn(&Candidate, &HashSet<&str>) -> bool;

/// Drops from `candidates` those that `errors` ask for, and returns whether there were any. `tokens`
/// are those of the file that has the errors.
pub fn restore_for_errors(
    candidates: &mut Vec<Candidate>,
    errors: &[&Diagnostic],
    tokens: &Tokens,
) -> bool {
    let mut words_by_error = Vec::new();
    for error in errors {
        let mut words = quoted_words(error);
        words.extend(next_segment(error, tokens));
        words_by_error.push(words);
    }
    restore(candidates, &words_by_error)
}

/// Drops from `candidates` those named by `functions`, which the program has gained or lost. A name
/// may have generic arguments, as in `f<Type>`. Returns whether any candidate was dropped.
pub fn restore_for_functions(candidates: &mut Vec<Candidate>, functions: &[&str]) -> bool {
    restore(candidates, &Vec::from_iter(functions.iter().map(|name| words_in(name).collect())))
}

/// Weaker evidence counts only if no candidate has stronger evidence, because a vague error is often
/// the consequence of a precise one.
fn restore(candidates: &mut Vec<Candidate>, words_by_error: &[HashSet<&str>]) -> bool {
    let has_any =
        |names: &[&str], words: &HashSet<&str>| names.iter().any(|name| words.contains(name));
    let strongest_first: [Evidence; 4] = [
        &|Candidate { names, owners, .. }, words| {
            has_any(names, words) && (owners.is_empty() || has_any(owners, words))
        },
        &|candidate, words| has_any(&candidate.names, words),
        &|candidate, words| has_any(&candidate.owners, words),
        // The last resort leaves all macros as they were, since errors say least about their contents.
        &|candidate, _| matches!(candidate.removal, Removal::InMacro(_)),
    ];
    let count = candidates.len();
    for holds in strongest_first {
        candidates.retain(|candidate| !words_by_error.iter().any(|words| holds(candidate, words)));
        if candidates.len() < count {
            return true;
        }
    }
    false
}

/// The words that an error has between backticks, and the names of the macros that it occurs in.
fn quoted_words(error: &Diagnostic) -> HashSet<&str> {
    let notes = error.children.iter().map(|child| child.message.as_str());
    let labels = error.spans.iter().filter_map(|span| span.label.as_deref());
    let mut texts = vec![error.message.as_str()];
    texts.extend(notes.chain(labels).filter(|text| !lists_alternatives(text)));
    let mut quotes = Vec::new();
    for text in texts {
        quotes.extend(text.split('`').skip(1).step_by(2));
    }
    for expansion in error.spans.iter().filter_map(|span| span.expansion.as_ref()) {
        quotes.push(&expansion.macro_decl_name);
    }
    quotes.into_iter().flat_map(words_in).collect()
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
}

/// The `method` of `Trait::method`, if the error points at `Trait`. When that method is missing,
/// rustc complains that the trait is no type, and names neither.
fn next_segment<'a>(error: &Diagnostic, tokens: &'a Tokens) -> Option<&'a str> {
    let last = tokens.at_byte(error.primary_bytes().next()?.end.checked_sub(1)?);
    last.next().next().name().filter(|_| last.next().is("::"))
}

/// Whether a note names things that exist, such as similar methods, and not the thing that is missing.
fn lists_alternatives(note: &str) -> bool {
    ["similar", "following", "consider"].iter().any(|word| note.contains(word))
}
