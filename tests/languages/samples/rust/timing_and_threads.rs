use std::sync::{mpsc, Arc, Condvar, Mutex};
use std::time::{Duration, Instant, SystemTime};
use std::{hint, thread};

fn main() {
    let (began, date) = (Instant::now(), SystemTime::now());
    let sum = (0..2_000_000_u64).map(hint::black_box).sum::<u64>();
    println!("{sum} {} {}", began.elapsed().as_micros() > 0, date.elapsed().is_ok());
    thread::sleep(Duration::from_millis(20));
    println!("{}", began.elapsed() >= Duration::from_millis(20));

    let (sender, receiver) = mpsc::channel();
    println!("{:?}", receiver.recv_timeout(Duration::from_millis(5)));
    let shared = Arc::new((Mutex::new(false), Condvar::new()));
    let other = shared.clone();
    thread::spawn(move || {
        sender.send(7).unwrap();
        *other.0.lock().unwrap() = true;
        other.1.notify_one();
    });
    println!("{:?}", receiver.recv_timeout(Duration::from_secs(60)));
    println!("{}", shared.1.wait_while(shared.0.lock().unwrap(), |done| !*done).unwrap());
}
