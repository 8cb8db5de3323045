use std::io::{self, BufRead, BufWriter, Read, Write};

fn main() -> io::Result<()> {
    print!("First: ");
    io::stdout().flush()?;
    let mut first = String::new();
    io::stdin().lock().read_line(&mut first)?;
    let mut rest = String::new();
    io::stdin().read_to_string(&mut rest)?;
    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{:?} {:?} größer", first, rest)
}
