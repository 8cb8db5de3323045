//! Answers each line, as student.c does.

fn main() {
    eprint!("> ");
    for line in std::io::stdin().lines().map_while(Result::ok) {
        println!("got\n{line}\ndone");
        eprint!("> ");
    }
}
