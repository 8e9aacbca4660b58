//! Reads and rewrites `use` declarations.

use super::path::Path;
use super::token::{Token, TokenRange};

/// One leaf of a `use` tree. `use a::{b, c::*};` has the imports `a::b` and `a::c::*`.
#[derive(Clone)]
pub struct Import<'a> {
    /// The whole path, without the `*` of a glob.
    pub path: Path<'a>,
    /// The name that the import binds, or `None` for a glob. `Trait as _` binds the name
    /// `"Trait as _"`, which is distinct for each trait and which no code can refer to.
    pub name: Option<&'a str>,
    /// The leaf's own tokens, within the innermost braces or after `use`.
    pub leaf: TokenRange<'a>,
}

impl<'a> Import<'a> {
    /// The imports of the declaration that starts with the `use` at `keyword`. A path can have one
    /// [`Path::METAVARIABLE`]. `path::$name` could import any name, and so counts as a glob.
    pub fn all_after(keyword: Token<'a>) -> Vec<Self> {
        let mut imports = Vec::new();
        Self::collect(keyword.next(), Path::default(), &mut imports);
        imports
    }

    /// An import of everything in `path`, which code at `leaf` implies without a `use`.
    pub fn glob(path: Path<'a>, leaf: TokenRange<'a>) -> Self {
        Self { path, name: None, leaf }
    }

    pub fn is_glob(&self) -> bool {
        self.name.is_none()
    }

    pub fn has_metavariable(&self) -> bool {
        self.path.segments().contains(&Path::METAVARIABLE)
    }

    /// What the import becomes if its metavariable stands for `argument`.
    pub fn with_argument(&self, argument: &Path<'a>) -> Self {
        let mut path = Path::default();
        for &segment in self.path.segments() {
            if segment == Path::METAVARIABLE {
                argument.segments().iter().for_each(|segment| path.push(segment));
            } else {
                path.push(segment);
            }
        }
        let name =
            if self.name == Some(Path::METAVARIABLE) { Some(argument.last()) } else { self.name };
        Self { path, name, leaf: self.leaf }
    }

    /// The text of the `use` tree that starts at `first`, with only some of its leaves. `is_kept` is
    /// asked about the first token of each leaf. Returns `None` if no leaf is kept.
    pub fn filter_tree(first: Token<'a>, is_kept: &impl Fn(Token<'a>) -> bool) -> Option<String> {
        let last = first.onwards().take_while(|token| !token.is_any(&[",", ";"])).last()?;
        if !last.is("{") {
            return is_kept(first).then(|| first.through(last).text().into());
        }
        let prefix = &first.source().text[first.start()..last.start()];
        let kept: Vec<String> =
            last.entries().filter_map(|entry| Self::filter_tree(entry, is_kept)).collect();
        match &kept[..] {
            [] => None,
            // `self` is valid only between braces.
            [only] if !only.starts_with("self") => Some(format!("{prefix}{only}")),
            _ => Some(format!("{prefix}{{{}}}", kept.join(", "))),
        }
    }

    /// Adds the leaves of the tree that starts at `first`. `path` leads up to that tree.
    fn collect(first: Token<'a>, mut path: Path<'a>, imports: &mut Vec<Self>) {
        for token in first.onwards() {
            if token.is("{") {
                for entry in token.entries() {
                    Self::collect(entry, path.clone(), imports);
                }
                return;
            }
            if token.is("::") {
                if token == first {
                    path.push(Path::LEADING_COLONS);
                }
                continue;
            }
            if token.is("$") {
                continue;
            }
            let Some(word) = segment_at(token, &path) else {
                if !path.segments().is_empty() {
                    imports.push(Self::glob(path, first.through(token)));
                }
                return;
            };
            let is_last_segment = !token.next().is("::");
            // `a::{self}` imports `a`.
            let repeats_prefix = is_last_segment && word == "self" && !path.segments().is_empty();
            if !repeats_prefix {
                path.push(word);
            }
            if is_last_segment {
                let last = if token.next().is("as") { token.next().next() } else { token };
                let name = match last.word() {
                    Some("_") => token.through(last).text(),
                    Some(alias) if last != token => alias,
                    _ => path.last(),
                };
                imports.push(Self { path, name: Some(name), leaf: first.through(last) });
                return;
            }
        }
    }
}

/// The segment that `token` adds to `path`. `None` if what follows could be any name.
fn segment_at<'a>(token: Token<'a>, path: &Path) -> Option<&'a str> {
    if !token.is_metavariable() {
        return token.word();
    }
    let is_last_of_several = !path.segments().is_empty() && !token.next().is("::");
    let is_second = path.segments().contains(&Path::METAVARIABLE);
    (!is_last_of_several && !is_second).then_some(Path::METAVARIABLE)
}

/// The words that may be names of crates at `token`: the start of a path, the start of each import
/// of a `use`, or the name after `extern crate`. A mere variable called `num` is not among them.
pub fn crates_named_at(token: Token<'_>) -> Vec<&str> {
    if token.is("use") {
        let imports = Import::all_after(token);
        return imports.iter().filter_map(|import| import.path.first_word()).collect();
    }
    let starts_path =
        token.next().is("::") && (!token.is_qualified() || token.previous().is_leading_colons());
    match token.word() {
        Some(word) if starts_path || token.previous().is("crate") => vec![word],
        _ => Vec::new(),
    }
}
