//! The slow, sure answer: follow the statement, and share no shortcut with the solution.

fn main() {
    todo!("read the input, as with `proconio::input!`, and print the answer");
}
