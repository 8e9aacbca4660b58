//! Looks through the files of crates that are not inlined, whose macros still write code in the file.

use crate::cargo::Target;
use crate::graph::reachable;
use crate::resolve::CrateGraph;
use crate::source::Source;
use crate::syntax::{Item, Token, Tokens};
use std::collections::{BTreeSet, HashMap};
use walkdir::WalkDir;

/// A `static` of one of these types can change.
const CELLS: [&str; 5] = ["Cell", "RefCell", "UnsafeCell", "Mutex", "RwLock"];

/// The methods that the macros of the external crates in `tokens` may call on the file's own types.
pub fn methods_in_external_macros(graph: &CrateGraph, tokens: &Tokens) -> BTreeSet<String> {
    let mut methods = BTreeSet::new();
    let named = graph.external_crates_named_in(tokens);
    for library in named.values().flat_map(|id| &graph.external_sources[id]) {
        for_each_token(library, &["macro_rules", "quote"], &mut |token| {
            let is_member = token.follows_dot() || token.is_qualified();
            if is_member && token.is_in_macro() && (token.is_in_macro_rules() || is_quoted(token)) {
                methods.extend(token.name().map(String::from));
            }
        });
    }
    methods
}

/// The procedural macros of this library that may reach a mutable `static`, in which one call can
/// leave something for the next. The set also has the functions and statics on the way.
pub fn macros_with_state(library: &Target) -> BTreeSet<String> {
    let mut statics = Vec::new();
    let mut users = HashMap::<String, Vec<String>>::new();
    for_each_token(library, &["static ", "fn "], &mut |token| {
        let item =
            Some(token).filter(|token| token.is_any(&["static", "fn"]) && !is_quoted(*token));
        let Some(item) = item.and_then(Item::with_keyword) else { return };
        let derive = item
            .attribute("proc_macro_derive")
            .map(|attribute| attribute.arguments().first_child());
        let Some(name) = derive.and_then(Token::name).or(item.name()) else { return };
        if token.is("fn") {
            for used in item.tokens().filter_map(Token::name) {
                users.entry(used.into()).or_default().push(name.into());
            }
        } else if is_mutable(item) {
            statics.push(name.to_owned());
        }
    });
    let users_of = |name: &String| users.get(name).into_iter().flatten();
    reachable(&statics, users_of).into_iter().cloned().collect()
}

fn is_mutable(declaration: Item) -> bool {
    let mut head = declaration.keyword.onwards().take_while(|token| !token.is_any(&["=", ";"]));
    head.any(|word| word.is("mut") || word.is_any(&CELLS) || word.text().starts_with("Atomic"))
}

/// Whether the token is a part of a procedural macro's output.
fn is_quoted(token: Token) -> bool {
    token.enclosing_calls().any(|name| name.text().contains("quote"))
}

/// Visits the tokens of the files beside and below the library's root that have any of `words`.
fn for_each_token(library: &Target, words: &[&str], visit: &mut dyn FnMut(Token)) {
    let walk = WalkDir::new(library.src_path.with_file_name("")).into_iter();
    for entry in walk.filter_entry(|entry| entry.file_name() != "target").flatten() {
        if entry.path().extension() == Some("rs".as_ref())
            && let Ok(text) = judge_files::read_text(entry.path())
            && words.iter().any(|word| text.contains(word))
            && let Ok(tokens) = Tokens::of(&Source::from(text))
        {
            tokens.all().for_each(&mut *visit);
        }
    }
}
