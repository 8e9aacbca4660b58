use super::*;
use crate::source::Source;

/// The text of each token for which `holds` is true.
fn matching(code: &str, holds: impl Fn(Token) -> bool) -> Vec<String> {
    let source = Source::from(code);
    let tokens = Tokens::of(&source).unwrap();
    tokens.all().filter(|token| holds(*token)).map(|token| token.text().into()).collect()
}

#[test]
fn operators_lifetimes_and_docs_are_one_token_each() {
    let code = "/// é\n'a::<Vec<T>>->x..=r#y=>'b' /* no */ /**/ //// no\n/*! in */ c\"}\" 1. ..2";
    let expected = "/// é|'a|::|<|Vec|<|T|>|>|->|x|..=|r#y|=>|'b'|/*! in */|c\"}\"|1.|..|2";
    assert_eq!(matching(code, |_| true).join("|"), expected);
}

#[test]
fn what_later_editions_reserve_is_lexed_as_in_the_earlier_ones() {
    let code = "##a #\"(\" k#b k\")\" 'c#";
    assert_eq!(matching(code, |_| true).join("|"), "#|#|a|#|\"(\"|k|#|b|k|\")\"|'c|#");
}

#[test]
fn an_unbalanced_bracket_is_an_error() {
    let error = |code: &str| Tokens::of(&Source::from(code)).err().unwrap().to_string();
    assert!(error("a (b) )").ends_with("this bracket closes nothing"));
    assert!(error("a { '}' /* } */ \"}").ends_with("this bracket is never closed"));
}

#[test]
fn neighbours_step_over_groups_and_stop_at_their_edges() {
    let code = "a (b [c] d) e";
    assert_eq!(matching(code, |token| token.previous().is("(")), ["e"]);
    assert_eq!(matching(code, |token| token.next().is("d")), ["[", "]"]);
    assert_eq!(
        matching(code, |token| token.kind() == TokenKind::Word && !token.next().exists()),
        ["c", "d", "e"]
    );
}

#[test]
fn a_macro_call_is_no_negation_and_no_definition() {
    let code =
        "if !(a) { one!(x); return !(b); y != (c); macro_rules! two { () => { three![z] } } }";
    assert_eq!(matching(code, |token| token.macro_arguments().is_some()), ["one", "three"]);
    assert_eq!(matching(code, |token| token.is_in_macro_arguments()), ["x", "z"]);
    assert_eq!(matching(code, |token| token.next().defined_macro().is_some()), ["two"]);
}

#[test]
fn leading_colons_differ_from_those_inside_a_path() {
    let code = "use ::a; b::c; <T>::d; impl<T> ::e::F; $g::h; &'x ::i; dyn ::j; self::k; as ::l";
    assert_eq!(
        matching(code, |token| token.previous().is_leading_colons()),
        ["a", "e", "i", "j", "l"]
    );
}

#[test]
fn colons_after_an_angle_lead_only_if_it_ends_no_type() {
    let inside = "<T as U>::A::b(); V::<u8>::c::<T>(); <<&&T>::D as U>::E::F; impl U for <T>::G::H";
    assert!(matching(inside, |token| token.is_leading_colons()).is_empty());
    let leading = "impl<T: U<T>> ::A; for<'x> ::B<'x>; x > ::C; x < 1 && y > ::D; x >> ::E";
    assert_eq!(
        matching(leading, |token| token.previous().is_leading_colons()),
        ["A", "B", "C", "D", "E"]
    );
}

#[test]
fn metavariables_fragments_and_fields_are_told_apart() {
    let code = "($a:expr, $crate::b, x.c, 0..d, e: u8)";
    assert_eq!(matching(code, |token| token.is_metavariable()), ["a"]);
    assert_eq!(matching(code, |token| token.fragment_specifier().is_some()), ["expr"]);
    assert_eq!(matching(code, |token| token.follows_dot()), ["c"]);
}

#[test]
fn only_the_standard_macro_counts_as_its_call() {
    let code = "env!(a) std::env!(b) ::core::env!(c) mine::env!(d) $env!(e)";
    assert_eq!(
        matching(code, |token| token
            .parent()
            .previous()
            .previous()
            .std_macro_arguments("env")
            .is_some()),
        ["a", "b", "c"]
    );
}

#[test]
fn items_end_where_the_grammar_says() {
    let items = [
        "#[a] /** b */ pub(crate) const unsafe extern \"C\" fn f() -> A<{ 1 }> where B: C {}",
        "fn g() -> ! { loop {} }",
        "const H: fn() -> u8 = || { 1 };",
        "struct I<T>(T) where T: Fn() -> u8;",
        "unsafe impl<T> J for kind!{} {}",
        "a::k!(b);",
        "macro_rules! l [() => {}];",
        "unsafe extern \"C\" { fn m(); }",
        "static mut r#N: u8 = 1;",
    ];
    let source = Source::from(format!("#![inner]\n{}", items.join("\n")));
    let tokens = Tokens::of(&source).unwrap();
    let found: Vec<Item> = Item::list(tokens.first()).collect();
    assert_eq!(Vec::from_iter(found.iter().map(|item| item.range().text())), items);
    assert_eq!(
        Vec::from_iter(found.iter().filter_map(|item| item.name())),
        ["f", "g", "H", "I", "l", "N"]
    );
}

#[test]
fn impl_in_a_type_is_no_item() {
    let code = "fn f(a: impl A) -> (impl B, u8) { impl C for D {} }";
    assert_eq!(matching(code, |token| Item::with_keyword(token.previous()).is_some()), ["f", "C"]);
}

#[test]
fn a_header_names_only_what_must_exist() {
    let named = |code: &str| {
        let source = Source::from(code);
        let tokens = Tokens::of(&source).unwrap();
        let header = ImplHeader::of(Item::starting_at(tokens.first()).unwrap());
        Vec::from_iter(header.named_types().iter().map(|path| path.segments().join("::"))).join(" ")
    };
    assert_eq!(
        named("impl<T: Bound, const N: usize> a::A<T> for &'x [B; C::N] where T: D {}"),
        "a::A B"
    );
    assert_eq!(named("impl A for dyn B<Item = C> {}"), "A B C");
    assert_eq!(named("impl A for <B as C>::D {}"), "A");
    assert_eq!(named("impl $name for A<$kind> {}"), "A");
}

#[test]
fn a_use_tree_has_leaves_and_can_lose_some() {
    let source = Source::from("use ::{a::{self, b as c, d::*}, E as _};");
    let tokens = Tokens::of(&source).unwrap();
    let leaves = Import::all_after(tokens.first());
    let shown = leaves
        .iter()
        .map(|leaf| format!("{} {}", leaf.path.segments().join(""), leaf.name.unwrap_or("*")));
    assert_eq!(Vec::from_iter(shown), ["::a a", "::ab c", "::ad *", "::E E as _"]);
    let only =
        |kept: &str| Import::filter_tree(tokens.first().next(), &|leaf| leaf.is(kept)).unwrap();
    assert_eq!([only("self"), only("b"), only("E")], ["::a::{self}", "::a::b as c", "::E as _"]);
}

#[test]
fn comments_nest_and_belong_to_the_item_right_below() {
    let source =
        Source::from("// module\nfn a() {} // a\n// apart\n\n/* b /* c */\n\n*/\nfn b() {}");
    let tokens = Tokens::of(&source).unwrap();
    let texts = Item::list(tokens.first()).map(|item| &source.text[item.bytes_with_comments()]);
    assert_eq!(Vec::from_iter(texts), ["fn a() {}", "/* b /* c */\n\n*/\nfn b() {}"]);
}

#[test]
fn only_paths_and_imports_name_crates() {
    let code = "use {::a::x, b}; extern crate c; fn f(num: d::e::T) { ::g::h(num) }";
    let source = Source::from(code);
    let tokens = Tokens::of(&source).unwrap();
    let mut names: Vec<&str> = tokens.all().flat_map(crates_named_at).collect();
    names.sort();
    names.dedup();
    assert_eq!(names, ["a", "b", "c", "d", "g"]);
}

#[test]
fn a_macros_output_is_fitted_to_the_place_of_its_call() {
    let substituted = |code: &str, output: &str| {
        let source = Source::from(code);
        let tokens = Tokens::of(&source).unwrap();
        let name = tokens.all().find(|token| token.is("m")).unwrap();
        let call = name.through(name.macro_arguments().unwrap());
        let substitution = Substitution::new(call, output.into()).unwrap();
        format!("{}{}{}", &code[..name.start()], substitution.code.text, &code[substitution.end..])
    };
    assert_eq!(substituted("2 * m!()", "3 + 4"), "2 * (3 + 4)");
    assert_eq!(substituted("2 * m!()", "3"), "2 * 3");
    assert_eq!(substituted("{ m!{}.abs() }", "-3"), "{ (-3).abs() }");
    assert_eq!(substituted("{ m!(); 1 }", "f()"), "{ f(); 1 }");
    assert_eq!(substituted("m!(); struct B;", "struct A;"), "struct A; struct B;");
}
