//! Renames a macro's private variables and labels where they would clash with the caller's.
//!
//! rustc keeps the two apart by their spans. Once the output is text, only their names can do that.

use super::output::OutputToken;
use super::variables::{field_shorthand, may_be_variable, may_declare_variable};
use crate::source::Source;
use crate::syntax::{Token, Tokens};
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};

/// Adds `_` to each private variable in `output` whose name is also used without hygiene, either in
/// `output` itself or among `caller_words`, the words of the calling crate.
pub fn rename_variables(output: &mut [OutputToken], caller_words: &HashSet<&str>) -> Result<()> {
    let mut source = Source::default();
    let mut starts = Vec::new();
    for token in output.iter() {
        starts.push(source.text.len());
        source.text += &token.text;
        source.text += if token.is_joint { "" } else { " " };
    }
    let tokens = Tokens::of(&source)?;
    let places: Vec<Token> = starts.into_iter().map(|start| tokens.at_byte(start)).collect();

    for name in clashing_variables(output, &places, caller_words) {
        let mut fresh = format!("{name}_");
        while caller_words.contains(fresh.as_str())
            || output.iter().any(|token| token.text == fresh)
        {
            fresh.push('_');
        }
        rename(output, &places, &name, &fresh);
    }
    Ok(())
}

/// `places` has a cursor for each token of `output`, by which to look at the code around it.
fn clashing_variables(
    output: &[OutputToken],
    places: &[Token],
    caller_words: &HashSet<&str>,
) -> BTreeSet<String> {
    let unhygienic = output.iter().filter(|token| !token.is_hygienic);
    let shared_words: HashSet<&str> = unhygienic.map(|token| token.text.as_str()).collect();
    let mut variables = BTreeSet::new();
    for (token, &place) in output.iter().zip(places) {
        let name = token.text.as_str();
        // The quote of a label is a token of its own.
        if token.is_hygienic
            && name != "'"
            && (caller_words.contains(name) || shared_words.contains(name))
            && may_declare_variable(place)
        {
            variables.insert(name.into());
        }
    }
    variables
}

fn rename(output: &mut [OutputToken], places: &[Token], name: &str, fresh: &str) {
    for (index, &place) in places.iter().enumerate() {
        let token = &mut output[index];
        if !token.is_hygienic || place.is_in_stringify() {
            continue;
        }
        if token.text == name && may_be_variable(place) {
            token.text = fresh.into();
            if let Some(modifiers) = field_shorthand(place) {
                output[index - modifiers].text.insert_str(0, &format!("{name}: "));
            }
        } else if token.text.starts_with('"') {
            // A format string captures the variable as `{name}`, `{name:…}` or `{:name$}`.
            for (before, after) in [('{', '}'), ('{', ':'), (':', '$')] {
                let capture = |variable: &str| format!("{before}{variable}{after}");
                token.text = token.text.replace(&capture(name), &capture(fresh));
            }
        }
    }
}
