//! Tells variables and labels from other names, by the tokens around them.

use crate::syntax::{NO_TOKEN, Token, TokenKind};

const PRIMITIVE_TYPES: [&str; 17] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "str", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

/// Whether `token` may be the declaration or a use of a variable or a label.
pub fn may_be_variable(token: Token) -> bool {
    if token.kind() == TokenKind::Lifetime {
        return declares_label(token) || token.previous().is_any(&["break", "continue"]);
    }
    token.name().is_some_and(|name| !PRIMITIVE_TYPES.contains(&name))
        && !token.previous().is_any(&[".", "::", "fn", "mod"])
        && !token.next().is("::")
        && token.macro_arguments().is_none()
        && !is_field_name(token)
        && !token.ancestors().any(|group| group.as_attribute_brackets().is_some())
}

/// Whether `token` may declare a variable or a label.
pub fn may_declare_variable(token: Token) -> bool {
    if token.kind() == TokenKind::Lifetime {
        return declares_label(token);
    }
    if !may_be_variable(token) || token.next().is_any(&["(", "{", "."]) {
        return false;
    }
    // Deeper in a pattern, a capitalised name is a constant or a variant.
    if token.text().starts_with(char::is_uppercase) {
        let before = if token.previous().is("mut") { token.previous() } else { token }.previous();
        return before.is_any(&["let", "for"])
            && follows_let_or_for(token)
            && !before.previous().is_any(&["if", "while"]);
    }
    // Another macro may make a pattern of any of its arguments.
    token.is_in_macro_arguments()
        || [token].into_iter().chain(token.ancestors()).any(may_be_pattern)
}

/// If `name` stands for both a field and a variable, as in `Point { ref name }`, the number of words
/// before it in its entry.
pub fn field_shorthand(name: Token) -> Option<usize> {
    let before = name.previous().backwards();
    let modifiers = before.take_while(|token| token.is_any(&["ref", "mut"])).count();
    let first = name.backwards().nth(modifiers)?;
    let is_whole_entry = first.starts_entry() && name.next().is_any(&[",", NO_TOKEN]);
    (is_whole_entry && holds_fields(name.parent())).then_some(modifiers)
}

fn declares_label(lifetime: Token) -> bool {
    lifetime.next().is(":") && lifetime.next().next().is_any(&["loop", "while", "for", "{"])
}

/// Whether `token`, which may be a group, stands where a pattern does.
fn may_be_pattern(token: Token) -> bool {
    let is_parameter_list = token.is("(") && statement_before(token).any(|token| token.is("fn"));
    let is_arm =
        token.onwards().take_while(|token| !token.is_any(&[",", ";"])).any(|token| token.is("=>"));
    follows_let_or_for(token) || is_between_bars(token) || is_parameter_list || is_arm
}

fn follows_let_or_for(token: Token) -> bool {
    match token.backwards().find(|token| token.is_any(&["let", "for", "=", "in", ";"])) {
        // The `for` of an impl has no `in`.
        Some(keyword) if keyword.is("for") => {
            token.rest_of_statement().tokens().any(|token| token.is("in"))
        }
        Some(keyword) => keyword.is("let"),
        None => false,
    }
}

/// Whether `token` may be among the parameters of a closure.
fn is_between_bars(token: Token) -> bool {
    let is_bar = |token: Token| token.is("|");
    token.backwards().take_while(|token| !token.is(";")).any(is_bar)
        && token.onwards().take_while(|token| !token.is(";")).any(is_bar)
}

/// Whether `name` is the `name` of `{ name: … }`.
fn is_field_name(name: Token) -> bool {
    name.next().is(":")
        && name.parent().is("{")
        && name.parent().called_macro().is_none()
        && (name.starts_entry() || name.previous().is_any(&["pub", "(", "["]))
        && !is_between_bars(name)
}

/// Whether `group` is the braces of `Point { … }`, and not the block of `if a == MAX { … }`.
fn holds_fields(group: Token) -> bool {
    let follows_type = group.previous().text().starts_with(char::is_uppercase);
    let may_be_block =
        statement_before(group).any(|token| token.is_any(&["fn", "if", "in", "while", "->"]));
    group.is("{") && follows_type && (!may_be_block || group.next().is("="))
}

/// The tokens before `token`, back to the end of the last statement, block or arm's pattern.
fn statement_before(token: Token) -> impl Iterator<Item = Token> {
    token.previous().backwards().take_while(|token| !token.is_any(&[";", "{", "=>"]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;
    use crate::syntax::Tokens;

    /// Whether `holds` is true for any token of `code` that is spelt `t`, `T` or `'t`.
    fn holds_in(code: &str, holds: impl Fn(Token) -> bool) -> bool {
        let source = Source::from(code);
        let tokens = Tokens::of(&source).unwrap();
        tokens.all().any(|token| token.is_any(&["t", "T", "'t"]) && holds(token))
    }

    #[test]
    fn every_kind_of_pattern_declares_a_variable() {
        for code in [
            "let [a, t @ ..] = b;",
            "let &S { field: t } = b;",
            "let mut T = 1;",
            "if let Some(&t) = a {}",
            "for S { t } in a {}",
            "match a { t => 1 }",
            "match a { 0 => {} t if b => 1 }",
            "f(|a, &t: &u8| 1)",
            "fn f<A>(a: A, t: u8) {}",
            "input! { t: usize }",
            "'t: loop {}",
        ] {
            assert!(holds_in(code, may_declare_variable), "{code}");
        }
        for code in [
            "let a = f(t);",
            "a.map(t)",
            "let S { t: a } = b;",
            "for a in t {}",
            "impl A for B { const C: F = t; }",
            "if let T = a {}",
            "match a { T => t }",
            "#[cfg(t)] fn f<'t>(a: &'t u8) {}",
        ] {
            assert!(!holds_in(code, may_declare_variable), "{code}");
        }
    }

    #[test]
    fn a_field_shorthand_differs_from_a_block() {
        let is_shorthand = |token: Token| field_shorthand(token).is_some();
        for code in ["S { a, t }", "if let S { ref mut t, .. } = a {}", "if a { Self { t } }"] {
            assert!(holds_in(code, is_shorthand), "{code}");
        }
        for code in ["{ t }", "S { a: t }", "fn f() -> S { t }", "if a == MAX { t }", "S(t)"] {
            assert!(!holds_in(code, is_shorthand), "{code}");
        }
    }
}
