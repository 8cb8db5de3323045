//! The libraries that are loaded into programs and tools. `build.rs` compiles them, so that no grader needs to.

use std::path::PathBuf;

use super::Builder;
use crate::support::error::{Error, Result};

/// A library's name and content. It is empty on a system for which it is not written.
#[derive(Clone, Copy)]
pub struct Shim(&'static str, &'static [u8]);

macro_rules! built {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

pub const WITH_CLOCK: Shim = Shim("libframegrade.so", built!("with-clock"));
pub const WITHOUT_CLOCK: Shim = Shim("libframegrade.so", built!("without-clock"));
pub const FOR_TOOLS: Shim = Shim("fork_server.so", built!("for-tools"));
pub const ANNOUNCE: Shim = Shim("libannounce.so", built!("announce"));
/// `fork_server.c` knows it by this name.
pub const TMP: Shim = Shim("libtmp.so", built!("tmp"));

impl Shim {
    /// The library's path in the cache, or `None` if this system has no such library.
    pub fn library(self, builder: &Builder) -> Result<Option<PathBuf>> {
        if self.1.is_empty() {
            return Ok(None);
        }
        let folder = builder.holding(&[(self.0, self.1)])?;
        if folder.to_string_lossy().contains([':', ';']) {
            return Err(Error::grader(format!("no library can be loaded from {}", builder.cache.path().display()))
                .help("set XDG_CACHE_HOME to a path with no colon or semicolon"));
        }
        Ok(Some(folder.join(self.0)))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use object::LittleEndian as LE;
    use object::elf::{FileHeader64, SHT_DYNSYM};
    use object::read::elf::{FileHeader, Sym};

    use super::*;

    /// A shim must not import other symbols. The student's program could define them, or an older C library could lack
    /// them.
    #[test]
    fn each_finds_the_c_library_only_through_dlsym() {
        // The C library itself uses the program's `stdout`, if it has one.
        const ALLOWED: [&str; 3] = ["dlsym", "__errno_location", "stdout"];
        for Shim(name, bytes) in [WITH_CLOCK, WITHOUT_CLOCK, FOR_TOOLS, ANNOUNCE, TMP] {
            let sections = FileHeader64::<LE>::parse(bytes).unwrap().sections(LE, bytes).unwrap();
            let symbols = sections.symbols(LE, bytes, SHT_DYNSYM).unwrap();
            let needed = symbols.iter().skip(1).filter(|symbol| symbol.is_undefined(LE) && !symbol.is_weak());
            let mut needed: Vec<_> =
                needed.map(|symbol| str::from_utf8(symbols.symbol_name(LE, symbol).unwrap()).unwrap()).collect();
            assert!(!needed.is_empty(), "{name}");
            needed.retain(|symbol| !ALLOWED.contains(symbol));
            assert_eq!(needed, [""; 0], "{name}");
            assert!(sections.gnu_verneed(LE, bytes).unwrap().is_none(), "{name}");
        }
    }
}
