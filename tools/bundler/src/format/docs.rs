//! Removes docs from the libraries, and the attributes that have no effect on the program.

use super::credit::is_credit;
use crate::nest::Nesting;
use crate::resolve::CrateGraph;
use crate::source::Edits;
use crate::syntax::{Attribute, Token, TokenKind, TokenRange, Tokens};

/// Attributes that speak only to lints, to rustdoc or to other tools.
const ADVISORY_ATTRIBUTES: [&str; 10] = [
    "allow",
    "clippy",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "rustfmt",
    "warn",
];

/// The edits that remove the libraries' docs and advisory attributes. In a local library, docs that
/// give credit stay as plain comments.
pub fn strip(graph: &CrateGraph, nesting: &Nesting, tokens: &Tokens) -> Edits {
    let mut edits = Edits::default();
    let macros_read_docs = tokens.all().any(starts_doc_matcher);
    for library in nesting.libraries_in(tokens) {
        let keeps_credits = graph.crates[library.id].is_local();
        for token in library.module.last.outside_stringify() {
            if edits.last_covers(token.start()) || macros_read_docs && token.is_in_macro_arguments()
            {
                continue;
            }
            if let Some(attribute) = token.as_attribute().filter(|found| is_advisory(*found)) {
                let placeholder = placeholder(token, attribute.is_inner());
                replace(token.through(attribute.brackets), placeholder, &mut edits);
            } else if token.kind() == TokenKind::DocComment {
                strip_doc_comments(token, keeps_credits, &mut edits);
            }
        }
    }
    edits
}

/// Strips the run of inner docs, or of outer docs, that starts at `first`.
fn strip_doc_comments(first: Token, keeps_credits: bool, edits: &mut Edits) {
    let is_inner = first.is_inner_doc();
    let continues_run =
        |token: &Token| token.kind() == TokenKind::DocComment && token.is_inner_doc() == is_inner;
    let docs: Vec<Token> = first.onwards().take_while(continues_run).collect();
    let run = first.through(docs[docs.len() - 1]);
    let mut text = String::new();
    if keeps_credits && is_credit(run.text()) {
        text.extend(docs.iter().copied().map(as_plain_comment));
    }
    text += &placeholder(first, is_inner).repeat(docs.len());
    replace(run, text, edits);
}

/// What stands in for one doc comment or attribute at `token`. A macro may match on the attributes
/// in its arguments, so there an empty one is left.
fn placeholder(token: Token, is_inner: bool) -> String {
    let bang = if is_inner { "!" } else { "" };
    if token.is_in_macro_arguments() { format!("#{bang}[doc = \"\"]") } else { String::new() }
}

fn replace(range: TokenRange, mut text: String, edits: &mut Edits) {
    // A blank keeps the tokens on either side apart.
    if text.is_empty() && range.first.gap_before().is_empty() {
        text.push(' ');
    }
    edits.replace(range.bytes(), text);
}

/// Whether `token` is the `doc` of a matcher such as `#[doc = $text:literal]`.
fn starts_doc_matcher(token: Token) -> bool {
    token.is("doc")
        && token.onwards().nth(5).is_some_and(|last| last.fragment_specifier().is_some())
}

/// In a macro, only docs with a literal text can go. Another attribute may be part of a matcher, or
/// may hold a metavariable that a repetition needs.
fn is_advisory(attribute: Attribute) -> bool {
    let name = attribute.name();
    let is_doc_text = name.is("doc") && name.next().next().kind() == TokenKind::Literal;
    is_doc_text || !name.is_in_macro() && name.is_any(&ADVISORY_ATTRIBUTES)
}

/// Turns `/// text` or `//! text` into `// text`, and a block doc comment into a plain block.
fn as_plain_comment(doc: Token) -> String {
    let (opening, rest) = doc.text().split_at(3);
    let blank = if rest.starts_with(' ') { "" } else { " " };
    format!("{}{blank}{rest}\n", &opening[..2])
}
