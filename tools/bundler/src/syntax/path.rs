//! Reads paths such as `a::b::c`.

use super::token::{Token, TokenKind};

/// The segments of a path, without generics or `r#`. A leading `::` is a segment of its own.
#[derive(Clone, Default, PartialEq, Eq, Hash, Debug)]
pub struct Path<'a>(Vec<&'a str>);

impl<'a> Path<'a> {
    /// The first segment of a path that starts with `::`.
    pub const LEADING_COLONS: &'static str = "::";

    /// A segment of an import that a macro's argument gives, as in `use $module::name;`.
    pub const METAVARIABLE: &'static str = "$";

    /// The path of one segment.
    pub fn single(name: &'a str) -> Self {
        Self(vec![name])
    }

    /// The path that starts at `first`, and the path's last token.
    pub fn read(first: Token<'a>) -> (Self, Token<'a>) {
        let mut path = Self::default();
        let mut last = first;
        if first.is("::") {
            path.push(Self::LEADING_COLONS);
            last = first.next();
        }
        path.0.extend(last.word());
        while last.next().is("::")
            && let Some(segment) = last.next().next().word()
        {
            path.push(segment);
            last = last.next().next();
        }
        (path, last)
    }

    pub fn push(&mut self, segment: &'a str) {
        self.0.push(segment);
    }

    pub fn segments(&self) -> &[&'a str] {
        &self.0
    }

    /// The first segment, which may be [`Self::LEADING_COLONS`].
    pub fn first(&self) -> &'a str {
        self.0.first().copied().unwrap_or_default()
    }

    /// The first segment that is a word.
    pub fn first_word(&self) -> Option<&'a str> {
        self.0.iter().copied().find(|&segment| segment != Self::LEADING_COLONS)
    }

    pub fn last(&self) -> &'a str {
        self.0.last().copied().unwrap_or_default()
    }

    pub fn is_single(&self) -> bool {
        self.0.len() == 1
    }

    /// The path to the same thing from `depth` modules further out: `super::a` becomes `self::a`.
    pub fn seen_from_outside(mut self, depth: usize) -> Self {
        for segment in self.0.iter_mut().take(depth).take_while(|segment| **segment == "super") {
            *segment = "self";
        }
        self
    }
}

impl Token<'_> {
    /// Whether this is the `::` of `::name`, as opposed to that of `path::name`.
    pub fn is_leading_colons(self) -> bool {
        if !self.is("::") {
            return false;
        }
        let before = self.previous();
        let follows_segment = before.is_any(&["self", "Self", "super", "crate"])
            || before.is_metavariable()
            || before.name().is_some() && !before.is("dyn");
        !follows_segment && !ends_type(before)
    }

    /// The first token of the path that ends with this token.
    pub fn start_of_path(self) -> Self {
        let mut first = self;
        while first.is_qualified() {
            first = first.previous();
            if first.is_leading_colons() || first.previous().kind() != TokenKind::Word {
                break;
            }
            first = first.previous();
        }
        if first.previous().is("$") { first.previous() } else { first }
    }
}

/// Whether `token` is the `>` of `<T as Trait>` or of `Vec<T>`, after which a path can go on. That of
/// `impl<T>`, of `for<'a>` or of `a > b` is not.
fn ends_type(token: Token) -> bool {
    let Some(opening) = opening_angle(token) else { return false };
    let binds_lifetime =
        opening.previous().is("for") && opening.next().kind() == TokenKind::Lifetime;
    !binds_lifetime && !opening.previous().is("impl")
}

/// The `<` that `closing` matches, if `closing` is a `>` and not an operator.
fn opening_angle(closing: Token) -> Option<Token> {
    if !closing.is(">") {
        return None;
    }
    let mut open_angles = 0;
    for token in closing.backwards() {
        let follows_operand =
            token.previous().name().is_some() || token.previous().kind() == TokenKind::Literal;
        match token.text() {
            ">" => open_angles += 1,
            "<" if open_angles == 1 => return Some(token),
            "<" => open_angles -= 1,
            // No type has these tokens.
            ";" | "|" | "." | "=>" | "if" | "let" | "while" => return None,
            "&" if follows_operand => return None,
            _ => {}
        }
    }
    None
}
