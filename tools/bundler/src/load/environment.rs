//! Fills in `env!` and `option_env!`, whose variables exist only while cargo builds.

use super::build_scripts::BuildContext;
use super::own_code::own_code;
use crate::refusal::Refusal;
use crate::resolve::Crate;
use crate::source::Edits;
use crate::syntax::{Token, TokenRange, Tokens};

/// The group of arguments, if `name` calls `env!` or `option_env!`.
fn env_arguments(name: Token) -> Option<Token> {
    name.std_macro_arguments("env").or(name.std_macro_arguments("option_env"))
}

/// The edits that put the package's name and version in place. Other calls become compile errors,
/// except an `option_env!` whose variable cargo does not set, which the site can answer.
pub fn evaluate(tokens: &Tokens, context: BuildContext) -> Edits {
    let mut edits = Edits::default();
    for name in own_code(tokens) {
        let Some(arguments) = env_arguments(name) else { continue };
        if edits.last_covers(name.start()) {
            continue;
        }
        let call = name.start_of_path().through(arguments);
        let variable = constant_string(arguments.first_child(), context.krate).unwrap_or_default();
        let is_optional = name.is("option_env");
        let text = match package_variable(&variable, context.krate) {
            Some(value) if is_optional => format!("Some({value:?})"),
            Some(value) => format!("{value:?}"),
            None if is_optional && !context.sets_variable(&variable) => continue,
            None => build_time_only(name, call).into_compile_error(),
        };
        edits.replace(call.bytes(), text);
    }
    edits
}

/// Refuses a `call` of the macro `name` that needs a variable or a file of cargo's build.
pub fn build_time_only(name: Token, call: TokenRange) -> Refusal {
    let what = format!("`{}`", call.text());
    Refusal::at(&name.location(), &what, "it exists only while cargo builds")
        .with_edit("put the value or the code in the source")
}

/// The value of the expression at `first`, if it is made of string literals, `concat!` and `env!`.
pub fn constant_string(first: Token, krate: &Crate) -> Option<String> {
    if let Some(arguments) = first.std_macro_arguments("concat") {
        return arguments.entries().map(|part| constant_string(part, krate)).collect();
    }
    let Some(arguments) = first.std_macro_arguments("env") else { return first.string_value() };
    match arguments.first_child().string_value()?.as_str() {
        // This finds a file to include. The folder itself is private, and never enters the bundle.
        "CARGO_MANIFEST_DIR" => krate.folder().to_str().map(String::from),
        variable => package_variable(variable, krate),
    }
}

fn package_variable(variable: &str, krate: &Crate) -> Option<String> {
    match variable {
        "CARGO_PKG_NAME" => Some(krate.package.name.clone()),
        "CARGO_PKG_VERSION" => Some(krate.package.version.clone()),
        _ => None,
    }
}
