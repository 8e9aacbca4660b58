//! Turns `extern crate a as b;` into an import, and records what the item adds to the preludes.

use super::nesting::{MacroUseCrate, NestedCrate, Nesting, import_as};
use crate::resolve::{CrateId, Dependency, SOLUTION};
use crate::source::Edits;
use crate::syntax::{Attribute, Item, Token, Tokens};

/// Rewrites the `extern crate` items of crate `id`.
pub fn rewrite(nesting: &mut Nesting, id: CrateId, tokens: &Tokens) -> Edits {
    let mut rewriter = Rewriter { nesting, id, edits: Edits::default() };
    for declaration in tokens.outside_stringify().filter_map(ExternCrate::at) {
        rewriter.rewrite(&declaration);
    }
    rewriter.edits
}

/// `#[macro_use] extern crate name as alias;`. Without `as`, the alias is the name.
struct ExternCrate<'a> {
    keyword: Token<'a>,
    name_token: Token<'a>,
    alias_token: Token<'a>,
    name: &'a str,
    alias: &'a str,
    macro_use: Option<Attribute<'a>>,
}

impl<'a> ExternCrate<'a> {
    fn at(keyword: Token<'a>) -> Option<Self> {
        if !keyword.is("extern") || !keyword.next().is("crate") {
            return None;
        }
        let item = Item::with_keyword(keyword)?;
        let name_token = item.name_token()?;
        let alias_token = item.last.previous();
        Some(Self {
            keyword,
            name_token,
            alias_token,
            name: name_token.word()?,
            alias: alias_token.word()?,
            macro_use: item.attribute("macro_use"),
        })
    }

    /// Only an item at the root of its crate adds to the extern prelude.
    fn is_at_root(&self) -> bool {
        !self.keyword.parent().exists()
    }
}

struct Rewriter<'a> {
    nesting: &'a mut Nesting,
    id: CrateId,
    edits: Edits,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, declaration: &ExternCrate) {
        let dependency = self.dependency(declaration.name);
        match &dependency {
            Dependency::Inlined(SOLUTION) => {}
            Dependency::Inlined(library) => self.record_macro_use(declaration, *library),
            Dependency::External(real_name) if self.id == SOLUTION => {
                return self.keep_in_solution(declaration, real_name);
            }
            Dependency::External(real_name) => self.request_at_root(declaration, real_name),
        }
        let import = import_as(self.nesting.path_to(&dependency), declaration.alias);
        let bytes = declaration.keyword.through(declaration.alias_token).bytes();
        self.edits.replace(bytes, format!("use {import}"));
        if let Some(attribute) = declaration.macro_use {
            // The import itself is unused if the solution wanted only the macros.
            let replacement = if self.id == SOLUTION { "#[allow(unused_imports)]" } else { "" };
            self.edits.replace(attribute.bytes(), replacement);
        }
        if declaration.is_at_root() && declaration.alias != "_" {
            self.nested().prelude.insert(declaration.alias.into(), dependency);
        }
    }

    /// A crate that is not a dependency, such as `alloc`, comes with the site's rustc.
    fn dependency(&mut self, name: &str) -> Dependency {
        if name == "self" {
            return Dependency::Inlined(self.id);
        }
        self.nested().prelude.get(name).cloned().unwrap_or(Dependency::External(name.into()))
    }

    fn record_macro_use(&mut self, declaration: &ExternCrate, krate: CrateId) {
        let Some(list) = declaration.macro_use.map(Attribute::arguments) else { return };
        let names = list.children().filter_map(Token::word).map(String::from);
        let only = list.exists().then(|| names.collect());
        self.nested().macro_use_crates.push(MacroUseCrate { krate, only });
    }

    /// The solution is still the root crate, so its item works as it is. Only a name that the
    /// manifest gave the crate is unknown to the site.
    fn keep_in_solution(&mut self, declaration: &ExternCrate, real_name: &str) {
        if real_name != declaration.name {
            let bytes = declaration.name_token.through(declaration.alias_token).bytes();
            self.edits.replace(bytes, format!("{real_name} as {}", declaration.alias));
        }
        if declaration.is_at_root() && real_name == declaration.alias {
            // This item serves the libraries too, and a second one would collide with it.
            self.nesting.root_extern_crates.insert(real_name.into(), String::new());
        }
    }

    /// `#[macro_use]` works only at the root of the file, and only an item there makes `::alloc` valid.
    fn request_at_root(&mut self, declaration: &ExternCrate, real_name: &str) {
        let is_standard = ["std", "core", "alloc"].contains(&real_name);
        let needs_macros = declaration.macro_use.is_some() && !is_standard;
        if needs_macros || real_name == "alloc" {
            let attribute = if needs_macros { "#[macro_use]\n" } else { "" };
            let item = format!("{attribute}pub extern crate {real_name};\n");
            self.nesting.root_extern_crates.entry(real_name.into()).or_insert(item);
        }
    }

    fn nested(&mut self) -> &mut NestedCrate {
        self.nesting.crates.get_mut(&self.id).expect("every loaded crate is nested")
    }
}
