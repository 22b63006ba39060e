//! Text as people save it, and as it is shown back to them.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::OnceLock;

/// A text file that begins as one in this other encoding than UTF-8 does.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the file is saved as {0}; save it as UTF-8")]
pub struct WrongEncoding(&'static str);

/// A text file's bytes with plain newlines, less a byte-order mark and a `#!` line. Line numbers are kept.
pub fn normalize(bytes: &[u8]) -> Result<Vec<u8>, WrongEncoding> {
    let encoding = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, _, 0, ..] | [0, 1..=0x7f, 0, _, ..] => {
            Some("UTF-16")
        }
        _ => None,
    };
    if let Some(encoding) = encoding {
        return Err(WrongEncoding(encoding));
    }
    let mut bytes = bytes;
    while let Some(rest) = bytes.strip_prefix(b"\xef\xbb\xbf") {
        bytes = rest;
    }
    if bytes.starts_with(b"#!") {
        bytes = &bytes[memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())..];
    }
    // DOS editors end a file with ctrl-Z.
    let bytes = bytes.strip_suffix(b"\x1a").unwrap_or(bytes);
    let mut text = Vec::with_capacity(bytes.len());
    for (at, &byte) in bytes.iter().enumerate() {
        match bytes[at..] {
            // A file that was converted to CRLF twice has two returns before each newline.
            [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..] => {}
            [b'\r', ..] => text.push(b'\n'),
            _ => text.push(byte),
        }
    }
    Ok(text)
}

pub const NOT_UTF8: &str =
    "this text is not UTF-8 (it may be Latin-1, Windows-1252 or Shift JIS); save the file as UTF-8";

/// What copying from a web page, a chat or a terminal has left in a line that will not parse.
pub fn stray(line: &str) -> Option<&'static str> {
    if line.trim_start().starts_with("```") {
        Some("this line is a Markdown fence, so delete it")
    } else if line.contains("\x1b[") {
        Some("there are terminal colour codes here, so copy it again as plain text")
    } else if line.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']) {
        Some("use straight quotes, not curly ones")
    } else if line.contains(['\u{a0}', '\u{3000}', '\u{feff}', '\u{200b}']) {
        Some("there is an invisible character here that is not a plain space")
    } else {
        None
    }
}

/// The end of the message for a syntax error in this line, counted from 1: what is [`stray`] there, if anything.
pub fn stray_hint(source: &str, line: usize) -> String {
    let found = source.lines().nth(line.saturating_sub(1)).and_then(stray);
    found.map_or(String::new(), |found| format!("; {found}"))
}

/// The line, counted from 1, that holds a byte.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count()
}

/// Whether a terminal would obey the character, or reorder text around it, in place of showing it.
pub fn is_unsafe(character: char) -> bool {
    (character.is_control() && !matches!(character, '\n' | '\t'))
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with control characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        let _ = if is_unsafe(character) {
            write!(safe, "{}", character.escape_unicode())
        } else {
            safe.write_char(character)
        };
    }
    safe.into()
}

/// At most `bytes` of the text, with an ellipsis where it was cut.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes {
        text.into()
    } else {
        format!("{}...", &text[..text.floor_char_boundary(bytes - 3)]).into()
    }
}

/// The choice that is likeliest to have been meant, if any is near.
pub fn nearest<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wrong = clip(wrong, 64).to_lowercase();
    let score = |choice: &str| {
        let choice = choice.to_lowercase();
        let edits = strsim::osa_distance(&wrong, &choice);
        let part = wrong.len() > 2
            && choice.len() > 2
            && (choice.contains(&wrong) || wrong.starts_with(&choice));
        (edits <= wrong.len().div_ceil(3) || part).then_some(edits)
    };
    choices
        .into_iter()
        .filter_map(|choice| Some((score(choice)?, choice)))
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, choice)| choice)
}

/// The end of an error message: the nearest choice, or else some of them.
pub fn suggest<'a>(wrong: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 24;
    let choices: Vec<_> = choices.into_iter().collect();
    match nearest(wrong, choices.iter().copied()) {
        Some(choice) => format!("; did you mean \"{choice}\"?"),
        None if choices.is_empty() => String::new(),
        None => format!(
            "; there are: {}{}",
            choices[..choices.len().min(LISTED)].join(", "),
            if choices.len() > LISTED { ", ..." } else { "" }
        ),
    }
}

/// A user's word, quoted and kept short, for a message.
pub fn quoted(word: &str) -> String {
    format!("\"{}\"", clip(word, 120))
}

static TELLER: OnceLock<fn(&str)> = OnceLock::new();

/// Sends what is [told](tell) from now on to this function, where there is no standard error.
pub fn tell_through(teller: fn(&str)) {
    let _ = TELLER.set(teller);
}

/// Writes a line for people on standard error. A closed stream is no reason to stop.
pub fn tell(message: impl AsRef<str>) {
    use std::io::Write;
    let line = printable(message.as_ref());
    match TELLER.get() {
        Some(teller) => teller(&line),
        None => _ = writeln!(std::io::stderr(), "{line}"),
    }
}
