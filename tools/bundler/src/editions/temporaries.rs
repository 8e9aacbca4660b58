//! Rewrites `if let` and blocks into code that means the same in every edition. Edition 2024 drops
//! their temporaries sooner than earlier editions do, and only it has let chains.
//!
//! Only keywords are replaced and brackets are added, so the edits of nested code do not overlap.

use super::code_editions::CodeEditions;
use super::conditions::{Conditional, loop_around};
use super::guards::Guards;
use crate::cargo::Edition;
use crate::source::Edits;
use crate::syntax::{Token, TokenKind, Tokens};
use std::cell::LazyCell;
use std::collections::HashSet;

/// Labels may shadow each other, so one name serves for all blocks, and one for all loops.
const BLOCK_LABEL: &str = "'if_let";
const LOOP_LABEL: &str = "'around";

pub fn rewrite(tokens: &Tokens, editions: &CodeEditions) -> Edits {
    let guards = LazyCell::new(|| Guards::in_file(tokens));
    let mut rewriter = Rewriter::default();
    let is_file_older = editions.of_file() < Edition::E2024;
    for token in tokens.outside_stringify().filter(|token| token.is_any(&["if", "while", "{"])) {
        if !editions.differ_at(token, Edition::E2024) || token.is_in_matcher() {
            continue;
        }
        if let Some(conditional) = Conditional::at(token) {
            let holds_guard_in_else = !conditional.bindings.is_empty()
                && conditional.else_keyword().is_some()
                && guards
                    .may_be_made_in(conditional.bindings[0].through(conditional.body.previous()));
            if is_file_older && (conditional.is_let_chain() || holds_guard_in_else) {
                rewriter.nest(&conditional);
            } else if holds_guard_in_else {
                rewriter.turn_into_match(&conditional);
            }
        } else if is_file_older && is_operand(token) && guards.may_be_made_in(token.through(token))
        {
            rewriter.edits.insert(token.start(), "{ let value = ");
            rewriter.edits.insert(token.end(), "; value }");
        }
    }
    rewriter.edits
}

/// Whether `block` is part of a larger expression. Before edition 2024, the block's temporaries last
/// until the end of that expression.
fn is_operand(block: Token) -> bool {
    let is_argument = block.starts_entry() && block.parent().is_any(&["(", "["]);
    let before = block.previous();
    let follows_operator = before.is_any(&["+", "-", "*", "/", "%", "^", "match", "in"])
        && !before.previous().is_metavariable()
        || before.is("=") && !block.next().is(";");
    block.is("{") && (is_argument || follows_operator)
}

#[derive(Default)]
struct Rewriter {
    edits: Edits,
    /// The first bytes of the loops and jumps that have been given a label.
    labelled: HashSet<usize>,
}

impl Rewriter {
    /// Makes each clause an `if` of its own, and moves any `else` branch behind all of them:
    /// `'if_let: { if let A = a { if b { break 'if_let { … } } }; { … } }`.
    fn nest(&mut self, conditional: &Conditional) {
        let Conditional { keyword, joints, body, .. } = conditional;
        for joint in joints {
            self.edits.replace(joint.through(joint.next()).bytes(), "{ if");
        }
        let closing =
            if keyword.is("while") { " else { break } }" } else { " }" }.repeat(joints.len());
        let Some(else_keyword) = conditional.else_keyword() else {
            return self.edits.insert(body.end(), closing);
        };
        self.edits.insert(keyword.start(), format!("{{ {BLOCK_LABEL}: {{ "));
        self.edits.insert(body.start(), format!("{{ break {BLOCK_LABEL} "));
        self.edits.replace(else_keyword.bytes(), format!("}}{closing};"));
        self.edits.insert(conditional.last().end(), " } }");
        for jump in keyword.through(conditional.last()).tokens() {
            if jump.is_any(&["break", "continue"]) && jump.next().kind() != TokenKind::Lifetime {
                self.label(jump, *keyword);
            }
        }
    }

    /// A jump out of a labelled block must name its loop.
    fn label(&mut self, jump: Token, block_start: Token) {
        let keyword = loop_around(jump).filter(|keyword| keyword.start() < block_start.start());
        let Some(keyword) = keyword.filter(|_| self.labelled.insert(jump.start())) else { return };
        let own_label = keyword.previous().previous();
        let has_label = keyword.previous().is(":") && own_label.kind() == TokenKind::Lifetime;
        if !has_label && self.labelled.insert(keyword.start()) {
            self.edits.insert(keyword.start(), format!("{LOOP_LABEL}: "));
        }
        let label = if has_label { own_label.text() } else { LOOP_LABEL };
        self.edits.insert(jump.end(), format!(" {label}"));
    }

    /// A `match` keeps its temporaries through all arms, as `if let` did before edition 2024.
    fn turn_into_match(&mut self, conditional: &Conditional) {
        let Conditional { keyword, bindings, body, .. } = conditional;
        let pattern = keyword.next().next().through(bindings[0].previous());
        self.edits.replace(keyword.through(bindings[0]).bytes(), "{ match");
        self.edits.insert(body.start(), format!("{{ {} => ", pattern.text()));
        self.edits.replace(body.next().bytes(), "_ =>");
        self.edits.insert(conditional.last().end(), " } }");
    }
}
