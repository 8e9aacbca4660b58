//! With `runs = 2`, only the interactor's file passes from the first run to the second.

use crate::{Folder, Outcome};

/// It sends the input, ends that, and takes the reply as the next input. The second must be `done`.
const INTERACTOR: &str = "read text <\"$1\"; echo $text; exec >&-; read reply; echo $reply >\"$2\"\n\
    [ $text = first ] || [ $reply = done ]";

fn judged(solution: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("cases/a.in", "first");
    folder.write("interactor.sh", INTERACTOR);
    folder.write("solution.sh", solution);
    folder.test("sh solution.sh", &["--runs", "2", "--interactor", "sh interactor.sh"])
}

#[test]
fn a_failure_names_its_run_and_shows_that_dialogue() {
    judged("[ $(cat) = first ] && echo code || echo done").is(0, &["AC"]);
    let second = "dialogue:\n      interactor: code\n        solution: code\n";
    judged("cat >/dev/null; echo code").is(1, &["WA"]).says("MiB  run 2\n").says(second);
    judged("cat; false").is(1, &["RE"]).says("MiB  run 1\n");
}

#[test]
fn no_file_passes_between_the_runs() {
    for file in ["note", "\"$TMPDIR/note\""] {
        judged(&format!("cat >/dev/null; [ -e {file} ] && echo done || echo code | tee {file}"))
            .is(1, &["WA"]);
    }
}
