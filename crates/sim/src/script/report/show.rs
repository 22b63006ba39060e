//! Numbers, vectors and tables as people read them.

use glam::Vec3;

/// A table that is wider than this is written over several lines.
const WIDTH: usize = 72;
/// A greater number has too many digits to read, and is written with an exponent.
const LARGEST_PLAIN: f64 = 1e12;
/// A number nearer to zero than this is rounding error, and is written as 0.
const NOISE: f64 = 1e-12;

/// Rounded to four places, unless that would hide it.
pub fn number(value: f64) -> String {
    let rounded = (value * 1e4).round() / 1e4;
    if value.abs() > LARGEST_PLAIN || (rounded == 0.0 && value.abs() > NOISE) {
        format!("{value:.3e}")
    } else {
        (rounded + 0.0).to_string()
    }
}

pub fn vector(value: Vec3) -> String {
    let components = value.to_array().map(|component| number(component.into()));
    format!("vec3({})", components.join(", "))
}

pub fn string(bytes: &[u8]) -> String {
    teacup_text::quoted(&String::from_utf8_lossy(&bytes[..bytes.len().min(200)]))
}

/// A key that has been shown, less its quotes, if it can be written without them.
pub fn word(key: &str) -> Option<&str> {
    let is_word = |word: &&str| {
        let is_letter = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_letter)
    };
    key.strip_prefix('"')?.strip_suffix('"').filter(is_word)
}

/// `key = value`, from a key and a value that have been shown.
pub fn entry(key: &str, value: &str) -> String {
    match word(key) {
        Some(word) => format!("{word} = {value}"),
        None => format!("[{key}] = {value}"),
    }
}

/// A table, from its list items and its named entries.
pub fn table(mut items: Vec<String>, mut named: Vec<String>, is_whole: bool) -> String {
    named.sort();
    items.append(&mut named);
    if !is_whole {
        items.push("...".into());
    }
    match items.join(", ") {
        line if line.is_empty() => "{}".into(),
        line if line.len() <= WIDTH && !line.contains('\n') => format!("{{ {line} }}"),
        _ => format!("{{\n  {},\n}}", items.join(",\n").replace('\n', "\n  ")),
    }
}

/// What [`table`] has written over several lines, on one.
pub fn on_one_line(shown: &str) -> String {
    let lines: Vec<_> = shown.lines().map(str::trim_start).collect();
    lines.join(" ").replace(", }", " }")
}
