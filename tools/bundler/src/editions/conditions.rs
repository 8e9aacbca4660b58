//! Reads the parts of an `if` or a `while`, and finds the loop that a `break` belongs to.

use crate::syntax::{NO_TOKEN, Token, TokenKind};

/// An `if` or a `while`.
pub struct Conditional<'a> {
    pub keyword: Token<'a>,
    /// The first `&` of each `&&` between two clauses.
    pub joints: Vec<Token<'a>>,
    /// The `=` of each clause that is a `let`.
    pub bindings: Vec<Token<'a>>,
    pub body: Token<'a>,
}

impl<'a> Conditional<'a> {
    /// Reads the `if` or `while` at `keyword`. Returns `None` for a match arm's guard, and in a macro
    /// where a metavariable stands for the body.
    pub fn at(keyword: Token<'a>) -> Option<Self> {
        if !keyword.is_any(&["if", "while"]) {
            return None;
        }
        let (mut joints, mut bindings) = (Vec::new(), Vec::new());
        let mut token = keyword.next();
        loop {
            match token.text() {
                NO_TOKEN | ";" | "=>" | "else" => return None,
                "let" => {
                    token = token.find_onwards("=")?;
                    bindings.push(token);
                }
                "if" => token = Self::at(token)?.last(),
                "match" => token = token.next().next().find_onwards("{")?,
                "&" if token.next().is("&") && ends_operand(token.previous()) => {
                    joints.push(token);
                    token = token.next();
                }
                "{" if ends_operand(token.previous()) => {
                    return Some(Self { keyword, joints, bindings, body: token });
                }
                _ => {}
            }
            token = token.next();
        }
    }

    /// Whether the condition has a `let` among several clauses, which needs edition 2024.
    pub fn is_let_chain(&self) -> bool {
        !self.bindings.is_empty() && !self.joints.is_empty()
    }

    pub fn else_keyword(&self) -> Option<Token<'a>> {
        Some(self.body.next()).filter(|token| token.is("else"))
    }

    /// The braces of the last branch.
    pub fn last(&self) -> Token<'a> {
        let Some(branch) = self.else_keyword().map(Token::next) else { return self.body };
        Self::at(branch).map_or(branch, |inner| inner.last())
    }
}

fn ends_operand(token: Token) -> bool {
    (token.kind() != TokenKind::Punctuation || token.is_any(&["?", ">", ".."]))
        && !token.is_any(&["if", "while", "unsafe", "const"])
}

/// The keyword of the innermost loop around `token`.
pub fn loop_around(token: Token) -> Option<Token> {
    token.ancestors().filter(|group| group.is("{")).find_map(|body| {
        // Braces before an `=` or an `in` are a pattern's, and any others end an earlier statement.
        let ends_statement = |token: &Token| {
            token.is_any(&[";", "=>"]) || token.is("{") && !token.next().is_any(&["=", "in"])
        };
        let mut head = body.previous().backwards().take_while(|token| !ends_statement(token));
        head.find(|token| token.is_any(&["for", "while", "loop"]))
    })
}
