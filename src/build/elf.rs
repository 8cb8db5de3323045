//! Reads what a ready-made executable needs from its headers.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The header's code for x86-64.
pub const X86_64: usize = 62;

/// The code of the processor that an ELF file is for.
pub fn machine(bytes: &[u8]) -> Option<usize> {
    number(bytes, 18, 2)
}

/// Whether `bytes` are a compiled program or library, for any system.
pub fn is_machine_code(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF") || foreign_system(bytes).is_some()
}

/// The system that an executable was built for, if it cannot run here.
pub fn foreign_system(bytes: &[u8]) -> Option<&'static str> {
    let ours = match std::env::consts::ARCH {
        "x86_64" => Some(X86_64),
        "aarch64" => Some(183),
        _ => None,
    };
    match bytes {
        [b'M', b'Z', ..] if bytes.iter().take(64).any(|&byte| byte == 0) => Some("Windows"),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some("macOS"),
        [0x7f, b'E', b'L', b'F', ..] if ours.is_some() && machine(bytes) != ours => Some("another processor"),
        _ => None,
    }
}

/// A 64-bit, little-endian ELF file.
pub struct Elf<'a> {
    bytes: &'a [u8],
    segments: Vec<Segment>,
}

struct Segment {
    kind: usize,
    offset: usize,
    address: usize,
    size: usize,
}

const LOAD: usize = 1;
const DYNAMIC: usize = 2;
const INTERPRETER: usize = 3;

impl<'a> Elf<'a> {
    /// `None` unless it is a whole executable or shared library.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        (bytes.starts_with(b"\x7fELF\x02\x01") && matches!(number(bytes, 16, 2)?, 2 | 3)).then_some(())?;
        let table = bytes.get(number(bytes, 32, 8)?..)?.get(..number(bytes, 56, 2)? * 56)?;
        let segments = table.chunks_exact(56).map(|entry| {
            let (kind, offset) = (number(entry, 0, 4)?, number(entry, 8, 8)?);
            let (address, size) = (number(entry, 16, 8)?, number(entry, 32, 8)?);
            bytes.get(offset..)?.get(..size).map(|_| Segment { kind, offset, address, size })
        });
        Some(Self { bytes, segments: segments.collect::<Option<_>>()? })
    }

    /// Whether it is a program and not a library.
    pub fn is_program(&self) -> bool {
        const FLAGS_1: usize = 0x6fff_fffb;
        let is_pie = self.dynamic(FLAGS_1).any(|flags| flags & 0x0800_0000 != 0);
        number(self.bytes, 16, 2) == Some(2) || self.segment(INTERPRETER).is_some() || is_pie
    }

    /// The loader that it asks for. A static program asks for none.
    pub fn loader(&self) -> Option<PathBuf> {
        Some(OsStr::from_bytes(self.segment(INTERPRETER)?.split(|&byte| byte == 0).next()?).into())
    }

    /// Whether the clock shim can be loaded into it, and it brings no runtime that keeps time in its own way.
    pub fn takes_clock(&self) -> bool {
        const PLAIN: [&str; 13] = [
            "libc.so.6",
            "libm.so",
            "libstdc++.so",
            "libgcc_s.so",
            "libpthread.so",
            "libdl.so",
            "librt.so",
            "ld-linux",
            "libncurses",
            "libtinfo",
            "libreadline",
            "libasan",
            "libubsan",
        ];
        let plain = |library: &[u8]| PLAIN.iter().any(|start| library.starts_with(start.as_bytes()));
        let is_go = self.bytes.windows(3).take(8192).any(|note| note == b"Go\0");
        self.segment(INTERPRETER).is_some() && self.libraries().all(plain) && !is_go
    }

    /// Whether it was built with the address sanitizer, which maps terabytes.
    pub fn is_sanitized(&self) -> bool {
        self.libraries().any(|library| library.starts_with(b"libasan"))
    }

    fn segment(&self, kind: usize) -> Option<&'a [u8]> {
        self.segments.iter().find(|one| one.kind == kind).map(|one| &self.bytes[one.offset..][..one.size])
    }

    /// The values of one tag in the dynamic section.
    fn dynamic(&self, tag: usize) -> impl Iterator<Item = usize> {
        let entries = self.segment(DYNAMIC).unwrap_or_default().chunks_exact(16);
        entries.filter(move |entry| number(entry, 0, 8) == Some(tag)).filter_map(|entry| number(entry, 8, 8))
    }

    fn libraries(&self) -> impl Iterator<Item = &[u8]> {
        const NEEDED: usize = 1;
        const STRINGS: usize = 5;
        let strings = self.dynamic(STRINGS).next().and_then(|address| {
            self.segments.iter().filter(|one| one.kind == LOAD).find_map(|one| {
                let within = address.checked_sub(one.address).filter(|&within| within < one.size)?;
                self.bytes.get(one.offset + within..)
            })
        });
        self.dynamic(NEEDED).filter_map(move |at| strings?.get(at..)?.split(|&byte| byte == 0).next())
    }
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..at + length)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_executable_is_refused_or_read_without_a_panic() {
        let whole = std::fs::read("/bin/sh").unwrap();
        assert!(Elf::read(&whole).unwrap().is_program());
        assert!(Elf::read(&whole[..2000]).is_none());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut bytes = whole.clone();
            (0..8).for_each(|_| bytes[random.usize(16..800)] = random.u8(..));
            Elf::read(&bytes).map(|elf| (elf.is_program(), elf.takes_clock()));
        }
    }
}
