//! Reads what a ready-made executable needs from its headers.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::{Dyn, FileHeader, ProgramHeader, Sym};

/// Whether `bytes` are a compiled program or library, for any system.
pub fn is_machine_code(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG) || is_native_mach_o(bytes) || foreign_system(bytes).is_some()
}

/// Whether this is macOS, and `bytes` are a program for it.
pub fn is_native_mach_o(bytes: &[u8]) -> bool {
    const EXECUTABLE: u8 = 2;
    cfg!(target_os = "macos") && bytes.starts_with(&[0xcf, 0xfa, 0xed, 0xfe]) && bytes.get(12) == Some(&EXECUTABLE)
}

/// Whether `bytes` are an ELF file that is not for the processor `arch`, named as in [`std::env::consts::ARCH`].
pub fn is_for_another(arch: &str, bytes: &[u8]) -> bool {
    let ours = match arch {
        "x86_64" => elf::EM_X86_64,
        "aarch64" => elf::EM_AARCH64,
        _ => return false,
    };
    bytes.starts_with(&elf::ELFMAG) && !FileHeader64::parse(bytes).is_ok_and(|header| header.e_machine(LE) == ours)
}

/// The system that an executable was built for, if it cannot run here.
pub fn foreign_system(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        _ if is_native_mach_o(bytes) => None,
        _ if cfg!(target_os = "macos") && bytes.starts_with(&elf::ELFMAG) => Some("Linux"),
        [b'M', b'Z', ..] if bytes.iter().take(64).any(|&byte| byte == 0) => Some("Windows"),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some("macOS"),
        _ => is_for_another(std::env::consts::ARCH, bytes).then_some("another processor"),
    }
}

/// A 64-bit, little-endian executable or shared library.
pub struct Elf<'a> {
    /// Whether it is a program and not a library.
    pub is_program: bool,
    /// The loader that it asks for. A static program asks for none.
    pub loader: Option<&'a Path>,
    libraries: Vec<&'a [u8]>,
    is_go: bool,
    /// The program defines its own `dlsym`. Our preloaded libraries would call that one by mistake.
    has_own_dlsym: bool,
}

impl<'a> Elf<'a> {
    /// Returns `None` if the file is damaged or cut short. Only segments are read, since a program needs no sections to
    /// run.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let header = FileHeader64::parse(bytes).ok()?;
        let segments = header.program_headers(LE, bytes).ok()?;
        let is_whole = segments.iter().all(|segment| segment.data(LE, bytes).is_ok());
        if !is_whole || !matches!(header.e_type(LE), elf::ET_EXEC | elf::ET_DYN) {
            return None;
        }
        let loader = segments.iter().find_map(|segment| segment.interpreter(LE, bytes).ok()?);
        let dynamic = segments.iter().find_map(|segment| segment.dynamic(LE, bytes).ok()?).unwrap_or_default();
        let values = |tag| dynamic.iter().filter(move |entry| entry.tag(LE) == tag).map(|entry| entry.val(LE));
        let strings = values(elf::DT_STRTAB).zip(values(elf::DT_STRSZ)).next().and_then(|(address, size)| {
            segments.iter().find_map(|segment| segment.data_range(LE, bytes, address, size).ok()?)
        });
        let name = |at: u64| strings?.get(at as usize..)?.split(|&byte| byte == 0).next();
        let is_pie = values(elf::DT_FLAGS_1).any(|flags| flags & elf::DF_1_PIE.0 != 0);
        Some(Self {
            is_program: header.e_type(LE) == elf::ET_EXEC || loader.is_some() || is_pie,
            loader: loader.map(|loader| Path::new(OsStr::from_bytes(loader))),
            libraries: values(elf::DT_NEEDED).filter_map(name).collect(),
            is_go: bytes.windows(3).take(8192).any(|note| note == b"Go\0"),
            has_own_dlsym: exports(header, bytes, b"dlsym").unwrap_or(false),
        })
    }

    /// Whether its clock can be pinned. It must be dynamically linked, and have no runtime that keeps time by itself,
    /// as Go's does.
    pub fn takes_clock(&self) -> bool {
        const PLAIN: &str = "libc.so.6 libm.so libstdc++.so libgcc_s.so libpthread.so libdl.so librt.so ld-linux \
            libc++ libunwind libncurses libtinfo libreadline libasan libubsan";
        let plain = |library: &&[u8]| PLAIN.split(' ').any(|start| library.starts_with(start.as_bytes()));
        self.loader.is_some() && self.libraries.iter().all(plain) && !self.is_go && !self.has_own_dlsym
    }

    /// Whether it was built with the address sanitizer, which maps terabytes.
    pub fn is_sanitized(&self) -> bool {
        self.libraries.iter().any(|library| library.starts_with(b"libasan"))
    }
}

fn exports(header: &FileHeader64<LE>, bytes: &[u8], name: &[u8]) -> Option<bool> {
    let symbols = header.sections(LE, bytes).ok()?.symbols(LE, bytes, elf::SHT_DYNSYM).ok()?;
    Some(symbols.iter().any(|symbol| !symbol.is_undefined(LE) && symbols.symbol_name(LE, symbol) == Ok(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_executable_is_refused_or_read_without_a_panic() {
        let whole = std::fs::read("/bin/sh").unwrap();
        assert!(Elf::read(&whole).is_some_and(|elf| elf.is_program && !elf.libraries.is_empty()));
        assert!(Elf::read(&whole[..2000]).is_none());
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut bytes = whole.clone();
            (0..8).for_each(|_| bytes[random.usize(16..800)] = random.u8(..));
            Elf::read(&bytes).map(|elf| (elf.is_program, elf.takes_clock()));
        }
    }
}
