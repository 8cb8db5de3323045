use std::io::Write;

fn distance(a: i32, b: i32) -> i32 {
    if a > b { «a - b|a + b» } else { «b - a|b» }
}

fn product(a: i32, b: i32) -> i32 {
    «a * b|a * a»
}

fn is_even(n: i32) -> bool {
    n % 2 == «0|1»
}

fn ask(prompt: &str) -> i32 {
    print!("{prompt}");
    std::io::stdout().flush().unwrap();
    std::io::stdin().lines().next().unwrap().unwrap().trim().parse().unwrap()
}

fn main() {
    let (a, b) = (ask("First number: "), ask("Second number: "));
    println!("Distance: {}\nProduct: {}\n{}", distance(a, b), product(a, b), if is_even(a) { "Even" } else { "Odd" });
}
