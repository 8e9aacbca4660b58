//! Recognises a call of a procedural macro, and the code that the macro is given.

use crate::load::MacroKind;
use crate::syntax::{Attribute, Item, Token, TokenRange};

/// A call of a procedural macro.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The last segment of the macro's path.
    pub name: Token<'a>,
    pub form: Form<'a>,
}

/// The syntax of a [`Call`].
#[derive(Clone, Copy)]
pub enum Form<'a> {
    /// `name!(arguments)`
    FunctionLike { arguments: Token<'a> },
    /// `#[name] item`
    Attribute { attribute: Attribute<'a>, item: Item<'a> },
    /// `#[derive(Name)] item`
    Derive { item: Item<'a> },
}

/// Whether `name` stands where a macro of this kind would be called.
pub fn is_in_call_position(name: Token, kind: MacroKind) -> bool {
    let first = name.start_of_path();
    let list = first.parent();
    match kind {
        _ if name.is_in_stringify() => false,
        MacroKind::FunctionLike => name.macro_arguments().is_some(),
        MacroKind::Derive => first.starts_entry() && list.previous().is("derive"),
        MacroKind::Attribute if list.previous().is("cfg_attr") => first.previous().is(","),
        MacroKind::Attribute => {
            list.as_attribute_brackets().is_some() && !first.previous().exists()
        }
    }
}

impl<'a> Call<'a> {
    /// The call of the macro `name`, which must be in call position. Returns `None` if the macro's
    /// input is not known yet, because part of it comes from a `macro_rules!`.
    pub fn at(name: Token<'a>, kind: MacroKind) -> Option<Self> {
        let form = if kind == MacroKind::FunctionLike {
            Form::FunctionLike { arguments: name.macro_arguments()? }
        } else {
            let attribute = enclosing_attribute(name)?;
            let item = Item::around(attribute.hash)?;
            match kind {
                MacroKind::Derive => Form::Derive { item },
                _ => Form::Attribute { attribute, item },
            }
        };
        let call = Self { name, form };
        let has_metavariable =
            name.is_in_macro_rules() && call.range().tokens().any(|token| token.is("$"));
        (!has_metavariable).then_some(call)
    }

    /// The whole call. For an attribute or a derive, this is the item with all of its attributes.
    pub fn range(self) -> TokenRange<'a> {
        match self.form {
            Form::FunctionLike { arguments } => self.name.start_of_path().through(arguments),
            Form::Attribute { item, .. } | Form::Derive { item } => item.range(),
        }
    }

    /// The `#[cfg_attr]` that holds the call, and the item that it is on. Loading has evaluated the
    /// conditions that cargo decides, so only the site can decide this condition.
    pub fn enclosing_cfg_attr(self) -> Option<(Attribute<'a>, Item<'a>)> {
        let (Form::Attribute { item, .. } | Form::Derive { item }) = self.form else { return None };
        let attribute = enclosing_attribute(self.name)?;
        attribute.name().is("cfg_attr").then_some((attribute, item))
    }

    /// Whether the call is a derive outside any `cfg_attr`. Several of those can run on one item at
    /// once.
    pub fn is_unconditional_derive(self) -> bool {
        matches!(self.form, Form::Derive { .. }) && self.enclosing_cfg_attr().is_none()
    }

    /// The whitespace at the start of the call's first line.
    pub fn indentation(self) -> &'a str {
        let first = self.range().first;
        let line = first.source().text[..first.start()].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }
}

fn enclosing_attribute(token: Token) -> Option<Attribute> {
    token.ancestors().find_map(Token::as_attribute_brackets)
}
