use std::collections::HashMap;
use std::process::Command;
use std::{env, fs, hint, io, panic, process};

fn main() {
    let counts: HashMap<String, usize> = io::stdin().lines().map(Result::unwrap).zip(1..).collect();
    let large = hint::black_box([1_u8; 2 << 20]);
    let path = env::temp_dir().join(format!("own-{}", process::id()));
    fs::write(&path, format!("{} {}", counts["4"], large.len())).unwrap();
    println!("{}", fs::read_to_string(&path).unwrap());
    fs::remove_file(path).unwrap();
    panic::set_hook(Box::new(|_| {}));
    println!("{}", panic::catch_unwind(|| panic!("caught")).is_err());
    println!("{:?}", Command::new("echo").arg("child").output().unwrap().stdout);
}
