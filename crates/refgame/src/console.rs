//! The keyboard and the screen. Input is read value by value, as C++'s `cin` reads it.

use std::fmt::Display;
use std::io::{self, BufRead, BufWriter, StdinLock, StdoutLock, Write};

/// The most bytes of one word that are kept.
const LONGEST_WORD: usize = 4096;

/// Why a game stops before its end.
#[derive(Debug)]
pub enum Stop {
    /// Nothing more will be typed.
    EndOfInput,
    /// A search had no result.
    NotFound(String),
    /// A wrong call or a malformed file.
    BadInput(String),
    Io(io::Error),
}

impl From<io::Error> for Stop {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

pub type Result<T> = std::result::Result<T, Stop>;

/// Standard input and output. What was printed is shown before any wait for input.
pub struct Console {
    input: StdinLock<'static>,
    output: BufWriter<StdoutLock<'static>>,
    ended: bool,
}

impl Console {
    pub fn new() -> Self {
        Self { input: io::stdin().lock(), output: BufWriter::new(io::stdout().lock()), ended: false }
    }

    pub fn print(&mut self, text: impl Display) -> Result<()> {
        Ok(write!(self.output, "{text}")?)
    }

    pub fn say(&mut self, line: impl Display) -> Result<()> {
        Ok(writeln!(self.output, "{line}")?)
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.output.flush()?)
    }

    /// Plays `game`, and then says `goodbye`, also when the input ends first.
    pub fn until_goodbye(&mut self, goodbye: &str, game: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match game(self) {
            Ok(()) => self.say(goodbye),
            Err(Stop::EndOfInput) => self.say(format_args!("\n{goodbye}")),
            Err(stop) => Err(stop),
        }
    }

    /// The next byte that is not white space, in lower case.
    pub fn letter(&mut self) -> Result<u8> {
        self.skip_space()?;
        Ok(self.take_if(|_| true)?.ok_or(Stop::EndOfInput)?.to_ascii_lowercase())
    }

    /// The next whole number, or `None` if something else stands there. A huge one is capped.
    pub fn number(&mut self) -> Result<Option<i64>> {
        self.skip_space()?;
        let sign = if self.take_if(|byte| b"+-".contains(&byte))? == Some(b'-') { -1 } else { 1 };
        let mut value: Option<i64> = None;
        while let Some(digit) = self.take_if(|byte| byte.is_ascii_digit())? {
            value = Some(value.unwrap_or(0).saturating_mul(10).saturating_add(i64::from(digit - b'0')));
        }
        Ok(value.map(|value| sign * value))
    }

    /// The next run of bytes without white space.
    pub fn word(&mut self) -> Result<String> {
        self.skip_space()?;
        self.text_while(|byte| !byte.is_ascii_whitespace())
    }

    /// What is left of the current line, without its line break.
    pub fn rest_of_line(&mut self) -> Result<String> {
        self.text_while(|byte| byte != b'\n')
    }

    /// The next whole line, however long.
    pub fn line(&mut self) -> Result<String> {
        self.flush()?;
        let mut bytes = Vec::new();
        match self.input.read_until(b'\n', &mut bytes)? {
            0 => Err(Stop::EndOfInput),
            _ => Ok(String::from_utf8_lossy(&bytes).into_owned()),
        }
    }

    fn text_while(&mut self, wanted: impl Fn(u8) -> bool) -> Result<String> {
        let mut bytes = Vec::new();
        while let Some(byte) = self.take_if(&wanted)? {
            if bytes.len() < LONGEST_WORD {
                bytes.push(byte);
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn skip_space(&mut self) -> Result<()> {
        while self.take_if(|byte| byte.is_ascii_whitespace())?.is_some() {}
        if self.ended { Err(Stop::EndOfInput) } else { Ok(()) }
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        if self.ended {
            return Ok(None);
        }
        if !self.output.buffer().is_empty() {
            self.flush()?;
        }
        let next = self.input.fill_buf()?.first().copied();
        self.ended = next.is_none();
        let taken = next.filter(|&byte| wanted(byte));
        self.input.consume(usize::from(taken.is_some()));
        Ok(taken)
    }
}
