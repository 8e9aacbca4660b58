//! Obeys the commands on its first line of input, such as `print hi;spin 50;exit 3`.

use std::hint::black_box;
use std::io::{Write, stderr, stdin, stdout};
use std::time::{Duration, Instant};

fn descend(depth: u64) -> u64 {
    let frame = black_box([depth; 128]);
    if depth == 0 { 0 } else { descend(depth - 1) + black_box(&frame)[0] }
}

fn cpu_milliseconds() -> u64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| 10 * ticks.parse::<u64>().unwrap()).sum()
}

fn main() {
    let script = stdin().lines().next().unwrap().unwrap();
    for command in script.split(';') {
        let (verb, text) = command.split_once(' ').unwrap_or((command, ""));
        let number: u64 = text.parse().unwrap_or(u64::MAX);
        let start = Instant::now();
        match verb {
            "print" => println!("{text}"),
            "sleep" => std::thread::sleep(Duration::from_millis(number)),
            "spin" => while (start.elapsed().as_millis() as u64) < number {},
            "work" => while cpu_milliseconds() < number {},
            "touch" => {
                (0..number.min(2048)).for_each(|_| std::mem::forget(black_box(vec![1_u8; 1 << 20])))
            }
            "reserve" => {
                std::mem::forget(black_box(Vec::<u8>::with_capacity((number as usize) << 20)))
            }
            "recurse" => drop(black_box(descend(number))),
            "recurse-in-thread" => drop(std::thread::spawn(move || descend(number)).join()),
            "flood" => (0..number).for_each(|_| stdout().write_all(&[b'\n'; 1 << 20]).unwrap()),
            "complain" => (0..number).for_each(|_| stderr().write_all(&[b'e'; 1 << 20]).unwrap()),
            // Finishes only if no other copy runs beside it, as if they fought over the cache.
            "contend" => {
                let _ = std::fs::create_dir(text);
                let mark = format!("{text}/{}", std::process::id());
                std::fs::write(mark, "").unwrap();
                let is_running = |id: &str| {
                    std::process::Command::new("sh")
                        .args(["-c", "kill -0 $0", id])
                        .output()
                        .unwrap()
                        .status
                        .success()
                };
                while start.elapsed().as_millis() < 150 {}
                let ids = std::fs::read_dir(text)
                    .unwrap()
                    .map(|entry| entry.unwrap().file_name().into_string().unwrap());
                if ids.filter(|id| is_running(id)).count() > 1 {
                    loop {}
                }
            }
            "panic" => panic!("{text}"),
            "abort" => std::process::abort(),
            "exit" => std::process::exit(number as i32),
            _ => panic!("unknown command {verb}"),
        }
    }
}
