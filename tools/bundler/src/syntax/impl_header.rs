//! Reads which trait and which types an impl is about.

use super::item::Item;
use super::path::Path;
use super::token::{Token, TokenKind};
use std::collections::HashSet;

/// The part of `impl<Parameters> Trait for Type where … { … }` before the `where`.
///
/// `type Name<Parameters> = Type;` has the same shape, so this also reads the types in an alias.
#[derive(Default)]
pub struct ImplHeader<'a> {
    /// The tokens of `Trait for Type`.
    tokens: Vec<Token<'a>>,
    /// The names of the type and const parameters.
    parameters: Vec<&'a str>,
}

impl<'a> ImplHeader<'a> {
    /// The header of an impl or of a type alias.
    pub fn of(item: Item<'a>) -> Self {
        let start = item.name_token().unwrap_or(item.keyword).next();
        let mut header = Self::default();
        let mut rest =
            start.onwards().take_while(|&token| token != item.last && !token.is("where"));
        if start.is("<") {
            let mut open_angles = 0;
            for token in rest.by_ref() {
                if open_angles == 1 && token.previous().is_any(&["<", ",", "const"]) {
                    header.parameters.extend(token.name());
                }
                open_angles += i32::from(token.is("<")) - i32::from(token.is(">"));
                if open_angles == 0 {
                    break;
                }
            }
        }
        header.tokens.extend(rest);
        header
    }

    pub fn is_trait_impl(&self) -> bool {
        self.position_of_for().is_some()
    }

    /// The trait's path. `None` for an inherent impl, and where a metavariable gives the trait.
    pub fn trait_path(&self) -> Option<Path<'a>> {
        let first = *self.tokens[..self.position_of_for()?].first()?;
        let (path, last) = Path::read(first);
        (last.name().is_some() && last.next().is_any(&["for", "<"])).then_some(path)
    }

    /// The path of `Self`, looking through references. `None` for a type parameter, a metavariable,
    /// or a type with no name, such as a tuple.
    pub fn self_type(&self) -> Option<Path<'a>> {
        self.type_at(self.start_of_self_type()?)
    }

    /// The types and traits that must exist for the impl to apply.
    pub fn named_types(&self) -> Vec<Path<'a>> {
        let tokens = || self.tokens.iter().flat_map(|token| token.flattened());
        // `<A as B>::C` or `name!(A)` stands for another type than those that it names.
        if tokens().any(|token| token.is("as") || token.macro_arguments().is_some()) {
            return self.trait_path().into_iter().collect();
        }
        let mut types = Vec::new();
        // The `N` of `[T; N]` or of `A<{ N }>` is a constant.
        let mut constant = 0..0;
        for token in tokens() {
            if constant.contains(&token.start()) {
                continue;
            }
            match token.text() {
                "{" => constant = token.bytes(),
                ";" => constant = token.start()..token.parent().end(),
                _ => types.extend(self.type_at(token)),
            }
        }
        types
    }

    /// The trait and `Self` alone. Code can leave their generic arguments to inference.
    pub fn outer_types(&self) -> Vec<Path<'a>> {
        self.trait_path().into_iter().chain(self.self_type()).collect()
    }

    fn start_of_self_type(&self) -> Option<Token<'a>> {
        let start = self.position_of_for().map_or(0, |position| position + 1);
        let is_prefix = |token: &Token| {
            token.is_any(&["=", "&", "mut", "dyn"]) || token.kind() == TokenKind::Lifetime
        };
        self.tokens[start..].iter().copied().find(|token| !is_prefix(token))
    }

    /// The path that starts at `token`, if it names a type or a trait that is not a parameter.
    fn type_at(&self, token: Token<'a>) -> Option<Path<'a>> {
        let starts_path = token.is_leading_colons()
            || token.kind() == TokenKind::Word && !token.is_qualified() && !token.is_metavariable();
        if !starts_path {
            return None;
        }
        let (path, last) = Path::read(token);
        // The `Item` of `Iterator<Item = T>` is an associated type's name.
        let is_label = last.next().is_any(&["=", ":"]);
        let is_type = last.name().is_some() && !last.is("dyn") && !is_label;
        (is_type && !self.parameters.contains(&path.first())).then_some(path)
    }

    /// The index of the `for` between the trait and the type. The `for` of `for<'a>` is skipped.
    fn position_of_for(&self) -> Option<usize> {
        self.tokens.iter().position(|token| {
            let binds_lifetime =
                token.next().is("<") && token.next().next().kind() == TokenKind::Lifetime;
            token.is("for") && !binds_lifetime
        })
    }
}

/// The impls among `tokens` that can affect code elsewhere.
///
/// An impl is left out if its type or trait is declared in the same code, or in the same rule of a
/// macro. Other code can reach such a type only by using the code that declares it.
pub fn non_local_impls<'a>(tokens: &[Token<'a>]) -> Vec<Item<'a>> {
    let mut declared = HashSet::new();
    for keyword in tokens {
        if keyword.is_any(&["struct", "enum", "trait"]) && keyword.next().exists() {
            declared.insert(LocalName::at(keyword.next()));
        }
    }
    let is_declared =
        |name: Token| !name.next().is("::") && declared.contains(&LocalName::at(name));
    let mut impls = Vec::new();
    for &keyword in tokens.iter().filter(|token| token.is("impl")) {
        let Some(item) = Item::with_keyword(keyword) else { continue };
        let header = ImplHeader::of(item);
        let has_local_type = header.start_of_self_type().is_some_and(is_declared);
        let has_local_trait = header.tokens.first().copied().is_some_and(is_declared);
        if !has_local_type && !has_local_trait {
            impls.push(item);
        }
    }
    impls
}

/// A name or a metavariable, which means different things in different rules of a macro.
#[derive(PartialEq, Eq, Hash)]
struct LocalName<'a> {
    spelling: &'a str,
    /// The first byte of the enclosing rule's transcriber. `None` outside a `macro_rules!`.
    rule: Option<usize>,
}

impl<'a> LocalName<'a> {
    fn at(first: Token<'a>) -> Self {
        let last = if first.is("$") { first.next() } else { first };
        let rule = first.ancestors().find(|group| group.parent().defined_macro().is_some());
        Self { spelling: first.through(last).text(), rule: rule.map(Token::start) }
    }
}
