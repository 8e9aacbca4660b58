use std::io::Write;

fn receive() -> String {
    let line = std::io::stdin().lines().next().expect("the judge has gone");
    line.unwrap().trim().to_owned()
}

fn send(line: &str) {
    println!("{line}");
    std::io::stdout().flush().unwrap();
}

fn main() {
    let (mut low, mut high): (u64, u64) = (1, receive().parse().unwrap());
    while low < high {
        let middle = low + (high - low) / 2;
        send(&format!("? {middle}"));
        if receive() == ">" {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    send(&format!("! {low}"));
}
