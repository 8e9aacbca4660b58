//! Guesses, from the words in rustc's output, which removed candidates the program needs after all.

use super::candidate::Candidate;
use crate::rustc::Diagnostic;
use crate::syntax::Tokens;
use std::collections::HashSet;

/// How closely a candidate has to match an error in order to be restored.
#[derive(Clone, Copy)]
enum Evidence {
    /// One error has the candidate's name and, if the candidate has owners, one of those.
    NameAndOwner,
    Name,
    Owner,
    /// The last resort leaves all macros as they were, since errors say least about their contents.
    BeingInMacro,
}

impl Evidence {
    /// Whether this evidence holds for `candidate`, given the words of one error.
    fn holds(self, candidate: &Candidate, words: &HashSet<&str>) -> bool {
        let has_name = || candidate.names.iter().any(|name| words.contains(name));
        let has_owner = || candidate.owners.iter().any(|owner| words.contains(owner));
        match self {
            Self::NameAndOwner => has_name() && (candidate.owners.is_empty() || has_owner()),
            Self::Name => has_name(),
            Self::Owner => has_owner(),
            Self::BeingInMacro => candidate.is_in_macro(),
        }
    }
}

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
    let count = candidates.len();
    for evidence in
        [Evidence::NameAndOwner, Evidence::Name, Evidence::Owner, Evidence::BeingInMacro]
    {
        candidates.retain(|candidate| {
            !words_by_error.iter().any(|words| evidence.holds(candidate, words))
        });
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
