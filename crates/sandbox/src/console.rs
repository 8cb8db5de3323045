//! A program's standard streams: a pseudo-terminal or pipes, and typing into them.

use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread, retry_on_intr};
use rustix::pty;
use rustix::termios::{self, Winsize};

use super::Console;
use super::announce::Announcements;
use super::portable::kernel::{set_terminal_modes, terminal_modes};

/// A terminal holds 4,095 bytes of one line, and on macOS 1,023, so a longer line goes in pieces.
const PIECE: usize = if cfg!(target_os = "linux") { 4001 } else { 1001 };
/// The value that disables one of a terminal's special keys (`_POSIX_VDISABLE`).
const NO_KEY: u8 = if cfg!(target_os = "linux") { 0 } else { 0xff };
/// Hands over what has been typed so far; if that is nothing, it is the end of input.
const CONTROL_D: u8 = 4;
/// Makes the next byte an ordinary one.
const CONTROL_V: u8 = 22;

/// Both ends of a program's streams. We keep the program's ends too, to see what it has not read.
pub(super) struct Streams {
    input: File,
    input_id: (u64, u64),
    /// `None` once a pipe is closed.
    keyboard: Option<File>,
    /// Our end, and the program's if that is not `input`.
    output: (File, Option<File>),
    errors: Option<(File, File)>,
    /// A terminal's program end, opened again so that reading it never blocks.
    terminal: Option<File>,
    /// What is yet to be typed. An empty piece is the end of input.
    pieces: VecDeque<Vec<u8>>,
    last_line: LastLine,
    pub announcements: Option<Announcements>,
}

/// How the last queued line was split: into how many pieces, and with how many bytes in the first.
#[derive(Default)]
struct LastLine {
    pieces: usize,
    first_piece: usize,
}

fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}

fn output_pipe() -> io::Result<(File, File)> {
    let (ours, theirs) = pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((ours, theirs))
}

/// Opens a pseudo-terminal. Returns the master, the program's end, and a second, non-blocking handle on that end.
fn terminal() -> io::Result<(File, File, File)> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let ours = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
    pty::grantpt(&ours).and_then(|()| pty::unlockpt(&ours))?;
    let open = || {
        #[cfg(target_os = "linux")]
        if let Ok(theirs) = pty::ioctl_tiocgptpeer(&ours, pty::OpenptFlags::from_bits_retain(flags.bits())) {
            return Ok(theirs);
        }
        rustix::fs::open(pty::ptsname(&ours, [])?, flags, Mode::empty())
    };
    let (theirs, again) = (open()?, open()?);
    ioctl_fionbio(&again, true)?;
    make_plain(&theirs)?;
    termios::tcsetwinsize(&ours, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((ours.into(), theirs.into(), again.into()))
}

/// Turns off echo, and all that would change a byte on its way in or out. A program may have turned them on.
fn make_plain(terminal: impl AsFd) -> io::Result<libc::termios> {
    use libc::{VERASE, VINTR, VKILL, VQUIT, VREPRINT, VSUSP, VWERASE};
    let mut modes = terminal_modes(&terminal)?;
    let (echo, changes) = (libc::ECHO | libc::ECHONL, libc::ICRNL | libc::IXON);
    if modes.c_lflag & echo != 0 || modes.c_iflag & changes != 0 || modes.c_oflag & libc::OPOST != 0 {
        modes.c_lflag &= !echo;
        modes.c_iflag &= !changes;
        modes.c_oflag &= !libc::OPOST;
        for key in [VINTR, VQUIT, VSUSP, VERASE, VKILL, VWERASE, VREPRINT] {
            modes.c_cc[key] = NO_KEY;
        }
        set_terminal_modes(&terminal, &modes)?;
    }
    Ok(modes)
}

impl Streams {
    pub fn open(console: Console, stderr_apart: bool) -> io::Result<Self> {
        let (input, keyboard, output, terminal) = match console {
            Console::Terminal => {
                let (ours, theirs, again) = terminal()?;
                (theirs, ours.try_clone()?, (ours, None), Some(again))
            }
            Console::Pipes => {
                let ((input, keyboard), (ours, theirs)) = (pipe()?, output_pipe()?);
                (input, keyboard, (ours, Some(theirs)), None)
            }
        };
        ioctl_fionbio(&keyboard, true)?;
        let about = input.metadata()?;
        Ok(Self {
            input,
            input_id: (about.dev(), about.ino()),
            keyboard: Some(keyboard),
            output,
            errors: stderr_apart.then(output_pipe).transpose()?,
            terminal,
            pieces: VecDeque::new(),
            last_line: LastLine::default(),
            announcements: None,
        })
    }

    pub fn for_program(&self) -> [BorrowedFd<'_>; 3] {
        let output = self.output.1.as_ref().unwrap_or(&self.input);
        [&self.input, output, self.errors.as_ref().map_or(output, |(_, theirs)| theirs)].map(AsFd::as_fd)
    }

    /// Our ends of what it prints to.
    pub fn outputs(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        [&self.output.0].into_iter().chain(self.errors.as_ref().map(|(ours, _)| ours)).map(AsFd::as_fd)
    }

    pub fn terminal(&self) -> Option<BorrowedFd<'_>> {
        self.terminal.as_ref().map(AsFd::as_fd)
    }

    /// Whether a file that the program has open is its input.
    pub fn is_input(&self, file: &Metadata) -> bool {
        (file.dev(), file.ino()) == self.input_id
    }

    /// Whether some thread is blocked in a read of the terminal. The kernel admits one reader at a time, so our own
    /// non-blocking read of zero bytes then fails with `EAGAIN`.
    pub fn has_reader(&self) -> bool {
        self.terminal().is_some_and(|terminal| rustix::io::read(terminal, &mut [0u8; 0]) == Err(Errno::AGAIN))
    }

    fn local_modes(&self) -> Option<libc::tcflag_t> {
        Some(terminal_modes(self.terminal()?).ok()?.c_lflag)
    }

    /// Whether the terminal hands over each key, rather than whole lines. `None` for pipes.
    pub fn takes_keys(&self) -> Option<bool> {
        self.local_modes().map(|modes| modes & libc::ICANON == 0)
    }

    /// Whether the terminal is in raw mode. A program that sets this mode, such as a line editor, echoes input itself.
    pub fn is_raw(&self) -> bool {
        self.local_modes().is_some_and(|modes| modes & (libc::ICANON | libc::ISIG) == 0)
    }

    /// Whether more can be typed.
    pub fn is_open(&self) -> bool {
        self.keyboard.is_some()
    }

    /// Queues bytes to type. An empty slice means end of input.
    pub fn queue(&mut self, bytes: &[u8]) {
        let before = self.pieces.len();
        self.pieces.extend(bytes.chunks(PIECE).map(Vec::from).chain(bytes.is_empty().then(Vec::new)));
        self.last_line = LastLine { pieces: self.pieces.len() - before, first_piece: bytes.len().min(PIECE) };
    }

    /// Queues a space without Enter, which counts as no line.
    pub fn type_space(&mut self) {
        self.pieces.push_back(b" ".into());
        self.last_line = LastLine::default();
    }

    /// How many pieces are yet to be typed.
    pub fn untyped(&self) -> usize {
        self.pieces.len()
    }

    /// Types the next piece if the one before has been read. Returns whether all input has been read.
    pub fn feed(&mut self) -> io::Result<bool> {
        if self.has_unread() {
            return Ok(false);
        }
        let Some(mut keyboard) = self.keyboard.as_ref() else { return Ok(self.pieces.is_empty()) };
        let Some(piece) = self.pieces.pop_front() else { return Ok(true) };
        self.announcements.as_ref().map_or(Ok(()), Announcements::withdraw)?;
        match &self.terminal {
            Some(terminal) => keyboard.write_all(&keys(&piece, &make_plain(terminal)?))?,
            None if piece.is_empty() => self.keyboard = None,
            None => keyboard.write_all(&piece)?,
        }
        Ok(false)
    }

    /// Whether typed input is waiting to be read. This uses `poll`, because `FIONREAD` misses bytes that are still on
    /// their way through the kernel.
    fn has_unread(&self) -> bool {
        let mut input = [PollFd::new(&self.input, PollFlags::IN)];
        retry_on_intr(|| poll(&mut input, Some(&Timespec::default()))).is_ok()
            && input[0].revents().contains(PollFlags::IN)
    }

    /// Whether the program has read no byte of the last line.
    pub fn last_line_unread(&self) -> bool {
        let LastLine { pieces, first_piece } = self.last_line;
        let first_is_whole =
            || self.has_unread() && ioctl_fionread(&self.input).is_ok_and(|left| left >= first_piece as u64);
        pieces > 0 && (self.pieces.len() >= pieces || self.pieces.len() + 1 == pieces && first_is_whole())
    }

    /// Reads all that has been printed, but little more than `room` bytes. Returns how much it read.
    pub fn drain(&self, mut to: [&mut Vec<u8>; 2], room: usize) -> io::Result<usize> {
        let mut total = 0;
        for (from, to) in self.outputs().zip(&mut to) {
            // Only a read that finds nothing shows that no byte is still on its way.
            while total <= room {
                to.reserve(4096);
                match retry_on_intr(|| rustix::io::read(from, spare_capacity(to))) {
                    Ok(0) | Err(Errno::AGAIN | Errno::IO) => break,
                    Ok(count) => total += count,
                    Err(cause) => return Err(cause.into()),
                }
            }
        }
        Ok(total)
    }
}

/// The keys that make a terminal hand `piece` to its reader unchanged.
fn keys(piece: &[u8], modes: &libc::termios) -> Vec<u8> {
    let by_lines = modes.c_lflag & libc::ICANON != 0;
    let quotes = by_lines && modes.c_lflag & libc::IEXTEN != 0;
    let mut keys = Vec::with_capacity(piece.len() + 1);
    for &byte in piece {
        if quotes && matches!(byte, CONTROL_D | CONTROL_V) {
            keys.push(CONTROL_V);
        }
        keys.push(byte);
    }
    if piece.is_empty() || by_lines && !piece.ends_with(b"\n") {
        keys.push(CONTROL_D);
    }
    keys
}
