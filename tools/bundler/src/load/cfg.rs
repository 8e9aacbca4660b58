//! Evaluates the `cfg`s that cargo decides: features, `test`, and those of build scripts.
//!
//! Any other condition, such as the target or `ONLINE_JUDGE`, is the site's to decide, and
//! stays in the text. So `all(feature = "std", unix)` becomes either `unix` or false.

use super::build_scripts::BuildContext;
use super::own_code::own_code;
use crate::refusal::Refusal;
use crate::source::Edits;
use crate::syntax::{Attribute, Condition, Item, Token, Tokens};
use anyhow::{Result, bail};
use std::ops::Range;

/// The contents of a `cfg` attribute that is false everywhere.
const NEVER: &str = "cfg(any())";

/// The edits that evaluate each `#[cfg]`, `#[cfg_attr]` and `cfg!` as far as `context` allows.
pub fn evaluate(tokens: &Tokens, context: BuildContext) -> Result<Edits> {
    let mut evaluator = Evaluator { context, edits: Edits::default() };
    for token in own_code(tokens) {
        if evaluator.edits.last_covers(token.start()) {
            continue;
        }
        if let Some(attribute) = token.as_attribute() {
            evaluator.edit_attribute(attribute)?;
        } else if let Some(arguments) = token.std_macro_arguments("cfg") {
            evaluator.edit_macro_call(token, arguments)?;
        }
    }
    Ok(evaluator.edits)
}

struct Evaluator<'a> {
    context: BuildContext<'a>,
    edits: Edits,
}

impl Evaluator<'_> {
    fn edit_macro_call(&mut self, name: Token, arguments: Token) -> Result<()> {
        let text = match self.simplify(arguments.first_child())? {
            None => return Ok(()),
            // The `std::` of `std::cfg!` stays in the text, and needs a macro after it.
            Some(Condition::Known(value)) if !name.is_qualified() => value.to_string(),
            Some(condition) => format!("cfg!({})", condition.into_text()),
        };
        self.edits.replace(name.through(arguments).bytes(), text);
        Ok(())
    }

    fn edit_attribute(&mut self, attribute: Attribute) -> Result<()> {
        let Some(contents) = self.rewrite_attribute(attribute.name())? else { return Ok(()) };
        if contents.iter().any(|content| content == NEVER)
            && let Some(disabled) = removable_code(attribute)
        {
            self.edits.remove(disabled);
            return Ok(());
        }
        let bang = if attribute.is_inner() { "!" } else { "" };
        let attributes: Vec<String> =
            contents.iter().map(|content| format!("#{bang}[{content}]")).collect();
        self.edits.replace(attribute.bytes(), attributes.join(" "));
        Ok(())
    }

    /// The contents of the attributes that replace the one whose contents start at `name`. There can
    /// be any number of them. Returns `None` if the attribute stays as it is.
    fn rewrite_attribute(&self, name: Token) -> Result<Option<Vec<String>>> {
        let arguments = name.next();
        match name.text() {
            "cfg" if arguments.is("(") => Ok(match self.simplify(arguments.first_child())? {
                None => None,
                // A macro may match on attributes, so inside one a true `cfg` is not removed.
                Some(Condition::Known(true)) if !name.is_in_macro() => Some(Vec::new()),
                Some(condition) => Some(vec![format!("cfg({})", condition.into_text())]),
            }),
            "cfg_attr" if arguments.is("(") => self.rewrite_cfg_attr(arguments),
            _ => Ok(None),
        }
    }

    fn rewrite_cfg_attr(&self, arguments: Token) -> Result<Option<Vec<String>>> {
        let condition = arguments.first_child();
        let simplified = self.simplify(condition)?;
        let mut has_changed = simplified.is_some();
        let mut contents = Vec::new();
        for entry in arguments.entries().skip(1) {
            match self.rewrite_attribute(entry)? {
                Some(rewritten) => {
                    contents.extend(rewritten);
                    has_changed = true;
                }
                None => contents.push(entry.entry().text().into()),
            }
        }
        if !has_changed {
            return Ok(None);
        }
        Ok(Some(match simplified.unwrap_or_else(|| Condition::unchanged(condition)) {
            Condition::Undecided(text) => {
                vec![format!("cfg_attr({text}, {})", contents.join(", "))]
            }
            Condition::Known(true) => contents,
            Condition::Known(false) => Vec::new(),
        }))
    }

    /// Evaluates the condition that starts at `first`. Returns `None` if cargo decides no part of it.
    fn simplify(&self, first: Token) -> Result<Option<Condition>> {
        let mut has_variable_feature = false;
        let simplified = Condition::simplify(first, &mut |option| {
            let value = self.value_of_option(option);
            let is_feature = |token: Token| token.is("feature") && token.next().is("=");
            has_variable_feature |= value.is_none() && option.entry().tokens().any(is_feature);
            value
        });
        if has_variable_feature {
            let refusal =
                Refusal::at(&first.location(), "a `cfg`", "its feature is a macro variable");
            bail!(refusal.with_edit("write the feature's name in the `cfg`"));
        }
        Ok(simplified)
    }

    /// The value of `name` or of `name = "value"`, if cargo decides it.
    fn value_of_option(&self, name: Token) -> Option<bool> {
        if self.context.script_sets_cfg(name.entry().text()) {
            return Some(true);
        }
        match name.text() {
            "feature" => {
                let feature = name.next().next().string_value()?;
                Some(self.context.krate.features.contains(&feature))
            }
            "test" | "doc" | "doctest" | "docsrs" => Some(false),
            _ => None,
        }
    }
}

/// The bytes of the item, `let` or module contents that a false `cfg` attribute disables. Returns
/// `None` for other code, such as a field or a match arm, which is left for rustc to drop.
fn removable_code(attribute: Attribute) -> Option<Range<usize>> {
    let hash = attribute.hash;
    // A macro may match on the code, and a repetition may need the metavariables in the code.
    let is_repetition_or_matcher = |group: Token| group.is_metavariable() || group.next().is("=>");
    if hash.is_in_macro_arguments()
        || hash.is_in_macro() && hash.ancestors().any(is_repetition_or_matcher)
    {
        return None;
    }
    if attribute.is_inner() {
        let is_in_module = !hash.parent().exists() || hash.parent().is_module_body();
        if !is_in_module || hash.is_in_macro() {
            return None;
        }
        return Some(hash.through(hash.onwards().last()?).bytes());
    }
    let head = hash.after_attributes();
    let last = match Item::around(hash) {
        // What looks like an item here is a macro call at the start of an expression or a pattern.
        Some(item) if item.last.next().is_any(&[",", ".", "?", "=>", "|"]) => return None,
        Some(item) => item.last.with_semicolon(),
        None if head.is("let") => head.find_onwards(";")?,
        None => return None,
    };
    Some(hash.start_of_attributes().through(last).bytes())
}
