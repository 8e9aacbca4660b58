//! Evaluates the condition of a `cfg`, as far as the values of its options are known.

use super::token::Token;

/// Gives the value of the option that starts at a token, such as `unix` or `feature = "std"`.
pub type OptionValues<'a, 't> = &'a mut dyn FnMut(Token<'t>) -> Option<bool>;

/// What is left of a condition once the known options have been filled in.
#[derive(PartialEq)]
pub enum Condition {
    Known(bool),
    /// The text of what remains to be decided.
    Undecided(String),
}

impl Condition {
    /// The condition that starts at `first`, exactly as it is written.
    pub fn unchanged(first: Token) -> Self {
        Self::Undecided(first.entry().text().into())
    }

    /// Evaluates the condition that starts at `first`. Returns `None` if no part of it is known.
    pub fn simplify<'t>(first: Token<'t>, value_of: OptionValues<'_, 't>) -> Option<Self> {
        if !first.exists() {
            return None;
        }
        let operands = first.next();
        if first.is_any(&["all", "any"]) && operands.is("(") {
            return Self::simplify_list(first.text(), operands, value_of);
        }
        if first.is("not") && operands.is("(") {
            return Self::simplify(operands.first_child(), value_of).map(Self::negated);
        }
        value_of(first).map(Self::Known)
    }

    pub fn into_text(self) -> String {
        match self {
            Self::Known(true) => "all()".into(),
            Self::Known(false) => "any()".into(),
            Self::Undecided(text) => text,
        }
    }

    fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Undecided(text) => Self::Undecided(format!("not({text})")),
        }
    }

    /// Evaluates `all(…)` or `any(…)`.
    fn simplify_list<'t>(
        operator: &str,
        operands: Token<'t>,
        value_of: OptionValues<'_, 't>,
    ) -> Option<Self> {
        // An operand with this value has no effect, and one with the other value decides the list.
        let neutral = operator == "all";
        let mut undecided = Vec::new();
        let mut has_changed = false;
        for operand in operands.entries() {
            let simplified = Self::simplify(operand, value_of);
            has_changed |= simplified.is_some();
            match simplified.unwrap_or_else(|| Self::unchanged(operand)) {
                Self::Known(value) if value == neutral => {}
                Self::Known(value) => return Some(Self::Known(value)),
                Self::Undecided(text) => undecided.push(text),
            }
        }
        match &undecided[..] {
            [] => Some(Self::Known(neutral)),
            _ if !has_changed => None,
            // A macro's repetition can stand for any number of operands, so it keeps its list.
            [only] if !only.contains('$') => Some(Self::Undecided(only.clone())),
            _ => Some(Self::Undecided(format!("{operator}({})", undecided.join(", ")))),
        }
    }
}
