//! Reads text files in any encoding and with any line ends, and writes files atomically.

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use serde::de::DeserializeOwned;

use crate::error::{Context, Error, Result, suggest};

/// The largest text file that is read.
const LARGEST: u64 = 64 << 20;

/// How many bytes the detector gets, from the first one that is not UTF-8. It is slow on a large file.
const SAMPLE: usize = 64 << 10;

/// The encoding of `bytes`: what its BOM says, UTF-8 if it is valid, or else the legacy encoding that chardetng finds.
pub fn encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    let Err(invalid) = str::from_utf8(bytes) else { return UTF_8 };
    let sample = &bytes[..bytes.len().min(invalid.valid_up_to() + SAMPLE)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    // A Western domain makes Windows-1252 win where there is little to go by, as in a short roster with one `ë`.
    detector.guess(Some(b"fr"), Utf8Detection::Deny)
}

/// A warning if the file at `path` is read in a legacy `encoding`, which can only be a guess.
pub fn encoding_warning(path: &Path, encoding: &'static Encoding) -> Option<String> {
    // The output encoding of UTF-16 is UTF-8 too.
    (encoding.output_encoding() != UTF_8).then(|| {
        let (path, name) = (path.display(), encoding.name());
        format!("{path} is not UTF-8, so it was read as {name}; if names look wrong, save it as UTF-8")
    })
}

/// `bytes` as text, with no BOM and with every line ending in `\n`.
pub fn decode(bytes: &[u8]) -> String {
    with_plain_line_ends(&encoding(bytes).decode_with_bom_removal(bytes).0)
}

pub(crate) fn with_plain_line_ends(text: &str) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}

/// Fails if `text`, the content of `path`, is not text after all.
pub fn check_is_text(path: &Path, text: &str) -> Result<()> {
    if text.contains('\0') {
        let message = format!("{} holds zero bytes, so it is not text, or is UTF-16 without a BOM", path.display());
        return Err(Error::input(message).help("save it as UTF-8"));
    }
    Ok(())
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
    check_is_text(path, text)?;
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

/// Rewrites the TOML parser's `message` for a user, and returns it with a suggested fix. `rest` is the faulty line,
/// from the position of the error on.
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
        let utf16: Vec<u8> = "\u{feff}café\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [&b"\xef\xbb\xbfcaf\xc3\xa9\r\nb\r\n"[..], b"caf\xe9\rb\r", &utf16] {
            assert_eq!(decode(bytes), "café\nb\n");
        }
    }

    /// Those of `texts` that are misread when they are saved in `encoding` as the names of a roster.
    fn misread(encoding: &'static Encoding, texts: &[&str]) -> Vec<String> {
        let rosters = texts.iter().map(|names| format!("ID,Name\ns1,{}\n", names.replace(';', "\ns2,")));
        let read = |roster: String| Some(decode(&encoding.encode(&roster).0)).filter(|read| *read != roster);
        rosters.filter_map(read).collect()
    }

    #[test]
    fn short_western_rosters_stay_right() {
        let names = [
            "Zoë",
            "José Núñez",
            "Müller",
            "Søren Ørsted",
            "François",
            "Åsa Öberg",
            "João Conceição",
            "Weiß",
            "Chloé",
            "Niccolò",
            "Björk Guðmundsdóttir",
            "Þór",
            "O’Neil",
            "Anaïs",
            "Hélène",
            "Jääskeläinen",
            "Íñigo",
            "Ærø",
            "Lê",
            "Émile",
            "Özil",
            "Peña;André",
            "Benoît;Jérôme",
            "Šimon",
        ];
        assert_eq!(misread(encoding_rs::WINDOWS_1252, &names), [""; 0]);
        for text in ["é\n", "20°C\n", "£5\n", "½\n", "¿Qué?\n", "5 €\n", "m²\n", "«a»\n", "3 × 4 ÷ 2\n", "µ\n"]
        {
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(text).0), text);
        }
    }

    #[test]
    fn rosters_in_other_legacy_encodings_are_read() {
        use encoding_rs::*;
        let wrong = [
            misread(WINDOWS_1251, &["Иванов Иван", "Анна Петрова;Олег Смирнов", "Олена Шевченко"]),
            misread(KOI8_U, &["Анна Петрова;Олег Смирнов"]),
            misread(GBK, &["张伟;王芳", "李娜;刘洋;陈静", "王小明"]),
            misread(BIG5, &["陳怡君;林志明;黃淑芬"]),
            misread(SHIFT_JIS, &["山田太郎;佐藤花子"]),
            misread(EUC_KR, &["김민준;이서연;박지훈"]),
            misread(WINDOWS_1253, &["Γιώργος Παπαδόπουλος"]),
        ];
        assert_eq!(wrong.concat(), [""; 0]);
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
