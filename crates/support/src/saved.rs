//! Reads text files as people really save them, and writes files so that none is ever half there.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::de::DeserializeOwned;

use crate::error::{Context, Error, Result, suggest};

/// The largest text file that is read.
const LARGEST: u64 = 64 << 20;

/// The encoding of `bytes`: by its BOM, else UTF-16 by its zero bytes, else UTF-8, else Windows-1252.
pub fn encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |from: usize| head.iter().skip(from).step_by(2).filter(|&&b| b == 0).count();
    match (zeros(0), zeros(1)) {
        (0, odd) if odd * 4 > head.len() => UTF_16LE,
        (even, 0) if even * 4 > head.len() => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        _ => WINDOWS_1252,
    }
}

/// `bytes` as text, with no BOM and with every line ending in `\n`. What is pasted into UTF-8 from an older file
/// affects only its own line, comment or string.
pub fn decode(bytes: &[u8]) -> String {
    let is_mixed = encoding(bytes) == WINDOWS_1252;
    let parts = bytes.split_inclusive(|byte| is_mixed && b"\n\r\"'/#".contains(byte));
    let text: String = parts.map(|part| encoding(part).decode_with_bom_removal(part).0).collect();
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The bytes of a file that the user named.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)).reading(path)?;
    if bytes.len() as u64 > LARGEST {
        return Err(Error::input(format!("{} is larger than {} MB", path.display(), LARGEST >> 20))
            .help("check that this is the file you meant"));
    }
    Ok(bytes)
}

/// The text of a file that the user named, through [`decode`].
pub fn read(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path)?))
}

/// Parses `text`, the content of `path`, as TOML of a stored format up to `format`. A mistake is shown at its line.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str, format: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: toml::Spanned<i64>,
    }
    if let Ok(Versioned { format: found }) = toml::from_str(text)
        && !(1..=i64::from(format)).contains(found.get_ref())
    {
        let message = format!("this is format {}, and this framegrade reads format {format}", found.get_ref());
        return Err(Error::at(path, text, found.span().start, message)
            .help(format!("write `format = {format}`, or upgrade framegrade if a newer one wrote the file")));
    }
    toml::from_str(text).map_err(|cause: toml::de::Error| {
        let offset = cause.span().map_or(0, |span| span.start);
        let (message, help) = explain_toml(
            cause.message(),
            format,
            text[text.floor_char_boundary(offset)..].lines().next().unwrap_or(""),
        );
        Error::at(path, text, offset, message).help(help)
    })
}

/// Puts the parser's complaint about `rest`, the line from the mistake on, in a user's words, with the fix.
fn explain_toml(message: &str, format: u32, rest: &str) -> (String, String) {
    let mut names = message.split('`').skip(1).step_by(2);
    let first = names.next().unwrap_or("");
    if message.starts_with("unknown field") {
        (format!("unknown key `{first}`"), suggest(first, names))
    } else if message.starts_with("unknown variant") {
        (format!("unknown value `{first}`"), suggest(first, names))
    } else if message.starts_with("missing field") {
        let value = if first == "format" { format!("{format}` as the first line") } else { "...` here".into() };
        (format!("the key `{first}` is missing"), format!("add `{first} = {value}"))
    } else if message.starts_with("invalid type: string")
        && ["f64", "i64", "u64", "u32", "usize"].iter().any(|kind| message.ends_with(kind))
    {
        ("this must be a number, not text".into(), "take the quotes off, and write decimals with a point".into())
    } else if message.starts_with("invalid type") && message.ends_with("expected a sequence") {
        ("this must be a list".into(), "put it in square brackets, as in [\"a\", \"b\"]".into())
    } else if message.starts_with("invalid type") && message.ends_with("expected a string") {
        ("this must be text".into(), "write it as one piece of text in quotes".into())
    } else if rest.contains(['“', '”', '‘', '’']) {
        (message.into(), "replace the curly quotes with plain ones (\")".into())
    } else {
        (message.into(), "correct this line; text goes in quotes, and decimals take a point".into())
    }
}

/// Replaces `path` with `bytes` in one step, making its folder if need be.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |mut file| file.write_all(bytes.as_ref()).writing(path))
}

/// Like [`write`], with what `fill` writes. A device or a pipe, such as `/dev/stdout`, is written to and not replaced.
pub fn write_with(path: &Path, fill: impl FnOnce(&fs::File) -> Result<()>) -> Result<()> {
    let is_stream = fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir());
    // These links lead to an ordinary file when the output is redirected to one.
    let is_descriptor = ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name));
    if is_stream || is_descriptor {
        return fill(&fs::File::options().append(true).open(path).writing(path)?);
    }
    let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).writing(folder)?;
    let draft = tempfile::Builder::new()
        .prefix(".draft-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .writing(path)?;
    fill(draft.as_file())?;
    draft.persist(path).writing(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_gives_the_same_text() {
        let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
        let ways = [
            b"\xef\xbb\xbfcaf\xc3\xa9\r\nb\r\n".to_vec(),
            b"caf\xe9\rb\r".to_vec(),
            utf16("\u{feff}café\r\nb\r\n"),
            utf16("café\nb\n"),
        ];
        for bytes in ways {
            assert_eq!(decode(&bytes), "café\nb\n");
        }
        assert_eq!(
            decode(b"puts(\"20\xc2\xb0C\"); // caf\xe9 \x84viel Spa\xdf\x93"),
            "puts(\"20°C\"); // café „viel Spaß“"
        );
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let (mut reader, writer) = std::io::pipe().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("out");
        std::os::unix::fs::symlink(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&writer)), &link)
            .unwrap();
        write(&link, "grades").unwrap();
        assert!(link.is_symlink());
        let mut read = [0; 6];
        reader.read_exact(&mut read).unwrap();
        assert_eq!(&read, b"grades");
    }
}
