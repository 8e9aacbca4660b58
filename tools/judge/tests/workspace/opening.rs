//! `OPEN` starts the user's editor on a new solution.

use crate::import::{Listener, message};
use crate::{Copy, wait_until};
use serde_json::json;

#[test]
fn a_new_solution_is_opened_and_not_waited_for() {
    let copy = Copy::new();
    copy.use_bare_template();
    copy.write(
        "editor.sh",
        "{ cat; echo \"$#:$2\"; } >.opened; mv .opened opened; until rm go; do sleep 0.01; done",
    );
    copy.run("echo typed | OPEN='sh editor.sh -r' make new P=a", 0, &["created"]);
    wait_until("the editor starts", || copy.has("opened"));
    assert_eq!(copy.read("opened"), format!("2:{}/crates/a/src/main.rs\n", copy.root.display()));
    copy.write("go", "");
    wait_until("the editor ends", || !copy.has("go"));
    copy.run("make new P=b OPEN=no-such-editor", 0, &["created", "warning: OPEN: cannot run"]);
}

#[test]
fn a_contests_first_problem_is_opened_last() {
    let copy = Copy::new();
    copy.use_bare_template();
    copy.write("editor.sh", "basename \"${1%/src/*}\" >>opened");
    copy.write("opened", "");
    let mut listener = Listener::of(&copy, "import --open 'sh editor.sh'");
    for letter in ["A", "B", "C"] {
        let mut page =
            message(letter, &format!("https://codeforces.com/contest/1/problem/{letter}"), &[]);
        page["batch"] = json!({"id": "contest", "size": 3});
        listener.import(&page);
    }
    wait_until("all are opened", || copy.read("opened").lines().count() == 3);
    assert!(copy.read("opened").ends_with("cf1a\n"));
    listener.import(&message("B", "https://codeforces.com/contest/1/problem/B", &[]));
    wait_until("a second click opens it again", || copy.read("opened").ends_with("cf1a\ncf1b\n"));
}
