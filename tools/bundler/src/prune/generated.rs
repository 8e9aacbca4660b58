//! Works out which names a macro call may define, without expanding the call.

use super::names::{Bindings, Resolver};
use super::scan::Scanner;
use super::tree::NodeId;
use crate::syntax::{Import, Token, TokenKind, TokenRange};
use std::collections::{BTreeSet, HashMap};

/// The keywords that are followed by the name of a new item.
const ITEM_KEYWORDS: [&str; 9] =
    ["const", "enum", "fn", "mod", "static", "struct", "trait", "type", "union"];

/// The macro calls that may define a trait.
pub type GeneratedTraits<'a> = HashMap<NodeId, GeneratedTrait<'a>>;

/// The names that a generated trait and its methods may have.
pub struct GeneratedTrait<'a> {
    pub names: BTreeSet<&'a str>,
    pub methods: BTreeSet<&'a str>,
}

/// Gives `scanner` a new resolver, which also knows what each macro call in a module may define.
pub fn bind_generated_names<'a>(scanner: &mut Scanner<'a>) -> GeneratedTraits<'a> {
    let tree = scanner.tree;
    let mut bindings = Bindings::of(tree);
    let mut traits = GeneratedTraits::new();
    for call in tree.ids() {
        if !tree.is_macro_call_or_extern_block(call) || tree.is_member(call) {
            continue;
        }
        let scan = scanner.scan(call);
        let definitions = Definitions::in_code(&scan.code(tree));
        let arguments = definitions.arguments.iter().filter_map(|word| word.name()).collect();
        let names = definitions.item_names();
        for name in &names {
            bindings.add_generated(tree, call, name);
        }
        for name in definitions.macros.with_arguments(&arguments) {
            bindings.add_textual_macro(tree, call, name);
        }
        for import in scan.fill_in(&definitions.imports) {
            bindings.add_import(tree, call, &import);
        }
        let is_unknown_macro = !scan.calls_known_macro() && names.is_empty();
        if definitions.is_incomplete || is_unknown_macro {
            bindings.add_unlisted(tree, call);
        }
        if definitions.has_trait {
            let methods = definitions.methods.with_arguments(&arguments);
            traits.insert(call, GeneratedTrait { names, methods });
        }
    }
    scanner.resolver = Resolver::new(tree, bindings);
    traits
}

/// The definitions in the text of a macro call and of the macros that it uses.
#[derive(Default)]
struct Definitions<'a> {
    items: DefinedNames<'a>,
    macros: DefinedNames<'a>,
    /// The functions and constants at any depth, since any may be a member of a trait.
    methods: DefinedNames<'a>,
    imports: Vec<Import<'a>>,
    has_trait: bool,
    /// Whether the code may bring names into scope that are not listed here.
    is_incomplete: bool,
    /// The names among the arguments of the calls.
    arguments: Vec<Token<'a>>,
    /// The `name` of each `$name:ident` and `$name:tt`. No other fragment can name an item.
    fragments: Vec<Token<'a>>,
    /// The metavariables that name an item, or that are passed on to a macro in which they may.
    naming_metavariables: BTreeSet<&'a str>,
}

/// The names of one kind of definition.
#[derive(Default)]
struct DefinedNames<'a> {
    written: BTreeSet<&'a str>,
    /// Whether a metavariable gives a name, as in `struct $name;`.
    has_metavariable: bool,
}

impl<'a> DefinedNames<'a> {
    /// All possible names. A metavariable may stand for any of the macro's `arguments`.
    fn with_arguments(&self, arguments: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let mut names = self.written.clone();
        if self.has_metavariable {
            names.extend(arguments);
        }
        names
    }
}

impl<'a> Definitions<'a> {
    fn in_code(code: &[TokenRange<'a>]) -> Self {
        let mut definitions = Self::default();
        for &range in code {
            definitions.read(range);
        }
        definitions
    }

    /// The names that the items may have. An argument that is only a type, such as `u64`, must not
    /// count, since any use of that type would then keep the call.
    fn item_names(&self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for &fragment in &self.fragments {
            if self.naming_metavariables.contains(fragment.text()) {
                let matched = self.arguments.iter().filter(|&&word| may_match(fragment, word));
                names.extend(matched.filter_map(|word| word.name()));
            }
        }
        self.items.with_arguments(&names)
    }

    fn read(&mut self, code: TokenRange<'a>) {
        // What is defined inside the body of an item does not come into the module's scope.
        let mut body = 0..0;
        for token in code.tokens() {
            if token.is_any(&["fn", "const"]) {
                self.methods.written.extend(token.next().name());
                self.methods.has_metavariable |= token.next().is("$");
            }
            if let Some("ident" | "tt") = token.fragment_specifier() {
                self.fragments.push(token.previous().previous());
            }
            if body.contains(&token.start()) || token.fragment_specifier().is_some() {
                continue;
            }
            if token.is_metavariable() {
                self.naming_metavariables
                    .extend(token.word().filter(|_| token.is_in_macro_arguments()));
                continue;
            }
            if token.is_in_macro_arguments() && token.name().is_some() {
                self.arguments.push(token);
            }
            // The first token of a called macro's code is the group of its own rules.
            if token != code.first {
                self.read_macro_definition(token);
            }
            if token.is_any(&["use", "macro_export"]) {
                self.imports.extend(Import::all_after(token));
                self.is_incomplete = true;
            } else if token.is_any(&ITEM_KEYWORDS) {
                self.read_item_name(token);
            }
            if token.is_any(&["fn", "impl", "mod", "trait"])
                && let Some(last) = token.onwards().find(|token| token.is_any(&["{", ";"]))
            {
                body = last.bytes();
            }
        }
    }

    fn read_macro_definition(&mut self, rules: Token<'a>) {
        match rules.defined_macro() {
            Some(name) if name.is_metavariable() => self.macros.has_metavariable = true,
            Some(name) => self.macros.written.extend(name.name()),
            None => {}
        }
    }

    fn read_item_name(&mut self, keyword: Token<'a>) {
        self.has_trait |= keyword.is("trait");
        let name = keyword.next().onwards().find(|token| !token.is_any(&["mut", "ref"]));
        match name {
            // A constant has a `:` after its name, and `*const $type` or `const fn` has none.
            Some(name) if keyword.is("const") && !is_followed_by_colon(name) => {}
            Some(name) if name.is("$") => {
                self.items.has_metavariable = true;
                self.naming_metavariables.extend(name.next().flattened().filter_map(Token::word));
            }
            Some(name) if name.kind() == TokenKind::Word => self.items.written.extend(name.name()),
            // `fn(…)` is a type.
            Some(name) if keyword.is("fn") && name.is("(") => {}
            // `union` is also an ordinary name.
            _ if keyword.is("union") => {}
            _ => self.is_incomplete = true,
        }
    }
}

/// Whether `first` starts `NAME:` or `$name:`.
fn is_followed_by_colon(first: Token) -> bool {
    first.onwards().take(3).any(|token| token.is(":"))
}

/// Whether the metavariable `fragment` of a matcher may take `word`, going by the tokens next to
/// each. A `tt` may be a group, and so may hold any word.
fn may_match(fragment: Token, word: Token) -> bool {
    let specifier = fragment.next().next();
    let is_fixed = |neighbour: Token, of: Token| match neighbour.kind() {
        TokenKind::Missing => !of.parent().is_metavariable(),
        TokenKind::Punctuation => !neighbour.is_any(&["$", "*", "+", "?"]),
        _ => false,
    };
    let differ = |expected: Token, found: Token| {
        is_fixed(expected, fragment) && is_fixed(found, word) && expected.text() != found.text()
    };
    specifier.is("tt")
        || !differ(fragment.previous().previous(), word.previous())
            && !differ(specifier.next(), word.next())
}
