//! Lists what a piece of code may refer to, from its tokens alone. Listing too much only keeps more.

use super::names::Namespace;
use crate::syntax::{Import, Path, Token, TokenKind, TokenRange};
use std::collections::HashSet;

/// `write!` and `writeln!` call this method by name alone, so it may be a library type's own method.
/// An import can rename those macros, so every macro call counts as a use of the method.
const METHOD_OF_STD_MACROS: &str = "write_fmt";

/// What the position of a path says about the thing that it names.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// A type or a value, in ordinary code.
    TypeOrValue,
    /// The path of `path!(…)`.
    MacroCall,
    /// The start of an import, or of `path::$name`. Even a single word may be a crate here.
    Prefix,
    /// A path in a macro or an attribute, which could end up in any position.
    Unknown,
}

impl Usage {
    /// The namespaces in which the path has to be looked up.
    pub fn namespaces(self) -> &'static [Namespace] {
        match self {
            Self::TypeOrValue => &[Namespace::Type, Namespace::Value],
            Self::MacroCall => &[Namespace::Macro],
            Self::Prefix => &[Namespace::TypeOrCrate],
            Self::Unknown => &[Namespace::Type, Namespace::Value, Namespace::Macro],
        }
    }
}

/// A path in code.
pub struct Reference<'a> {
    pub path: Path<'a>,
    pub usage: Usage,
    /// The path's last token.
    pub token: Token<'a>,
    /// The braces of the module around the path, if that module is declared inside a function or a
    /// macro. Such a module is not a node of the tree.
    pub inner_module: Option<Token<'a>>,
}

/// All that one node's own code refers to.
#[derive(Default)]
pub struct References<'a> {
    pub paths: Vec<Reference<'a>>,
    /// The words that may be names of methods or of associated constants.
    pub methods: HashSet<&'a str>,
    /// The `use` items inside the code. `path::$name` counts as a glob import of `path`.
    pub imports: Vec<Import<'a>>,
    /// Whether a path starts with a metavariable, as `$module::name` does.
    pub has_metavariable_prefix: bool,
}

impl<'a> References<'a> {
    /// Reads `code`. `own_name` is the token that declares the item, and so refers to nothing.
    pub fn of(code: TokenRange<'a>, own_name: Option<Token<'a>>) -> Self {
        let mut collector = Collector::default();
        for token in code.tokens().filter(|&token| Some(token) != own_name) {
            collector.visit(token);
        }
        collector.references
    }
}

#[derive(Default)]
struct Collector<'a> {
    references: References<'a>,
    /// Each path that is listed, with its usage and the first byte of its inner module.
    listed: HashSet<(Path<'a>, Usage, Option<usize>)>,
    /// The braces of the inner modules around the current token, outermost first.
    inner_modules: Vec<Token<'a>>,
    /// The byte at which the last attribute ends.
    attribute_end: usize,
}

impl<'a> Collector<'a> {
    fn visit(&mut self, token: Token<'a>) {
        match token.kind() {
            TokenKind::Word => self.visit_word(token),
            TokenKind::Literal if token.is_in_macro() => self.visit_format_string(token),
            TokenKind::Open if token.as_attribute_brackets().is_some() => {
                self.attribute_end = self.attribute_end.max(token.end());
            }
            TokenKind::Open if token.is_module_body() => self.inner_modules.push(token),
            TokenKind::Close => {
                self.inner_modules.pop_if(|body| body.closing() == token);
            }
            _ => {}
        }
    }

    fn visit_word(&mut self, word: Token<'a>) {
        if word.is("use") {
            for mut import in Import::all_after(word) {
                import.path = import.path.seen_from_outside(self.inner_modules.len());
                self.references.imports.push(import);
            }
        }
        if word.is_metavariable() {
            self.references.has_metavariable_prefix |= word.next().is("::");
            return;
        }
        if may_be_method(word) {
            self.references.methods.extend(word.name());
        }
        if word.macro_arguments().is_some() {
            self.references.methods.insert(METHOD_OF_STD_MACROS);
        }
        if starts_path(word) {
            self.visit_path(word);
        }
    }

    fn visit_path(&mut self, first: Token<'a>) {
        let (path, last) = Path::read(first);
        let path = path.seen_from_outside(self.inner_modules.len());
        let continues = last.next().is("::");
        if continues && last.next().next().is("$") {
            self.references.imports.push(Import::glob(path.clone(), first.through(last)));
        }
        let is_in_attribute = first.start() < self.attribute_end;
        let usage = if last.macro_arguments().is_some() {
            Usage::MacroCall
        } else if continues && !last.next().next().is("<") || first.previous().is("use") {
            Usage::Prefix
        } else if is_in_attribute || first.is_in_macro() {
            Usage::Unknown
        } else {
            Usage::TypeOrValue
        };
        // A procedural macro is expanded at each call, so every possible call is listed.
        let may_be_call = usage == Usage::MacroCall || is_in_attribute;
        if self.is_new(&path, usage) || may_be_call {
            self.add(path, usage, last);
        }
    }

    /// Any string in a macro may be a format string, where `{NAME}` and `{:WIDTH$}` capture names.
    fn visit_format_string(&mut self, literal: Token<'a>) {
        for after_brace in literal.text().split('{').skip(1) {
            let Some((placeholder, _)) = after_brace.split_once('}') else { continue };
            for word in placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            {
                // The zero of `{:0WIDTH$}` is a flag.
                let path = Path::single(word.trim_start_matches('0'));
                if !path.last().is_empty() && self.is_new(&path, Usage::TypeOrValue) {
                    self.add(path, Usage::TypeOrValue, literal);
                }
            }
        }
    }

    /// Returns true the first time that it is asked about a path, for each usage and inner module.
    fn is_new(&mut self, path: &Path<'a>, usage: Usage) -> bool {
        let inner_module = self.inner_modules.last().map(|body| body.start());
        self.listed.insert((path.clone(), usage, inner_module))
    }

    fn add(&mut self, path: Path<'a>, usage: Usage, token: Token<'a>) {
        let inner_module = self.inner_modules.last().copied();
        self.references.paths.push(Reference { path, usage, token, inner_module });
    }
}

/// The `name` of `$module::name` counts as a start, because the module is unknown.
fn starts_path(word: Token) -> bool {
    let is_first_segment = !word.is_qualified() || word.previous().previous().is_metavariable();
    // A keyword can start a path only as in `self::` or `crate::`.
    let can_be_segment = word.name().is_some() || word.next().is("::");
    is_first_segment && can_be_segment && !word.follows_dot()
}

fn may_be_method(word: Token) -> bool {
    let is_method_call = word.follows_dot() && word.next().is_any(&["(", "::"]);
    // A macro can put any of its words after a dot.
    let is_macro_input = word.is_in_macro() && word.macro_arguments().is_none();
    // A declaration may implement a member of a library's trait, which then has to stay.
    let is_declaration = word.previous().is_any(&["fn", "const"]);
    is_method_call || word.is_qualified() || is_macro_input || is_declaration
}
