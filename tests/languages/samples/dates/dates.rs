use std::time::{SystemTime, UNIX_EPOCH};

fn main() {
    let mut days = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 86_400;
    for year in 1970.. {
        let february = if year % 4 == 0 { 29 } else { 28 };
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            if days < length {
                return println!("{year}-{month:02}-{:02}", days + 1);
            }
            days -= length;
        }
    }
}
