//! Judges the solution's output. To return is to accept, and a panic is the checker's own fault.
//! This one accepts the answer's words in any order.

fn sorted_words(mut reader: jury::Reader) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    while !reader.is_at_end() {
        words.push(reader.read());
    }
    words.sort();
    words
}

fn main() {
    let jury::Checker { input: _, output, mut answer } = jury::Checker::from_args();
    if answer.is_at_end() {
        jury::fail("this checker needs an answer file");
    }
    let (found, expected) = (sorted_words(output), sorted_words(answer));
    if found.len() != expected.len() {
        jury::reject(format!("expected {} words, found {}", expected.len(), found.len()));
    }
    if let Some((found, expected)) = found.iter().zip(&expected).find(|(a, b)| a != b) {
        jury::reject(format!("expected {expected}, found {found}"));
    }
}
