//! From a script's bytes to a function. Only text is ever compiled: bytecode from a file never loads.

use std::sync::mpsc;
use std::time::Duration;

use super::pacing;
use super::stack::Lua;
use crate::text::{self, line_at};

/// The compiler meets no interrupt and recurses deeply, so it runs on a thread that can be left behind.
const COMPILE_TIME: Duration = Duration::from_secs(3);
const COMPILE_STACK: usize = 64 << 20;

/// The globals that Luau runs inline, or whose functions it does.
const LIBRARIES: [&str; 5] = ["math", "string", "table", "bit32", "vector"];
const BUILT_INS: [&str; 19] = [
    "assert",
    "type",
    "typeof",
    "rawset",
    "rawget",
    "rawequal",
    "rawlen",
    "unpack",
    "select",
    "getmetatable",
    "setmetatable",
    "tonumber",
    "tostring",
    "pairs",
    "ipairs",
    "next",
    "pcall",
    "xpcall",
    "vec3",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::script) enum Token {
    Word,
    Text,
    Comment,
    Symbol,
}

/// Enough of Lua's grammar to tell code from comments and strings. Gives each token's offset too.
pub(in crate::script) fn tokens(source: &[u8]) -> impl Iterator<Item = (Token, usize, &[u8])> {
    let long_bracket = |rest: &[u8]| {
        let level = rest
            .strip_prefix(b"[")?
            .iter()
            .take_while(|&&byte| byte == b'=')
            .count();
        let closer = [b"]", &rest[1..=level], b"]"].concat();
        (rest.get(level + 1) == Some(&b'[')).then(|| {
            memchr::memmem::find(rest, &closer).map_or(rest.len(), |end| end + closer.len())
        })
    };
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut at = 0;
    std::iter::from_fn(move || {
        at = source.len() - source[at..].trim_ascii_start().len();
        let rest = &source[at..];
        let (token, length) = match *rest {
            [] => return None,
            [b'-', b'-', ..] => (
                Token::Comment,
                long_bracket(&rest[2..]).map_or(
                    memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                    |length| length + 2,
                ),
            ),
            [quote @ (b'"' | b'\''), ..] => {
                let mut end = 1;
                while rest
                    .get(end)
                    .is_some_and(|&byte| byte != quote && byte != b'\n')
                {
                    end += if rest[end] == b'\\' { 2 } else { 1 };
                }
                (Token::Text, rest.len().min(end + 1))
            }
            [first, ..] if is_word(&first) => (
                Token::Word,
                rest.iter().take_while(|byte| is_word(byte)).count(),
            ),
            [b'=' | b'~' | b'<' | b'>', b'=', ..]
            | [b'.', b'.', ..]
            | [b':', b':', ..]
            | [b'<', b'<', ..]
            | [b'>', b'>', ..] => (Token::Symbol, 2),
            _ => long_bracket(rest).map_or((Token::Symbol, 1), |length| (Token::Text, length)),
        };
        at += length;
        Some((token, at - length, &rest[..length]))
    })
}

/// Whether the script might put something of its own in place of a built-in function. Luau would go
/// on running the original inline, so such a mod gives up that speed.
fn may_replace_a_built_in(source: &[u8]) -> bool {
    let words: Vec<_> = tokens(source)
        .filter(|&(token, ..)| token != Token::Comment)
        .map(|(.., bytes)| bytes)
        .collect();
    let word = |at: usize| words.get(at).copied().unwrap_or_default();
    let among = |names: &[&str], word: &[u8]| names.iter().any(|name| name.as_bytes() == word);
    // `a, b = ...` assigns to `a` too.
    let is_assigned = |next: usize| {
        let list = words
            .iter()
            .skip(next)
            .take(12)
            .take_while(|word| matches!(**word, b"," | b".") || word[0].is_ascii_alphabetic());
        word(next) == b"=" || (word(next) == b"," && word(next + list.count()) == b"=")
    };
    (0..words.len()).any(|at| {
        let before = word(at.wrapping_sub(1));
        match words[at] {
            _ if matches!(before, b"." | b":" | b"local") => false,
            b"_G" => true,
            name if among(&LIBRARIES, name) => {
                before == b"function" || word(at + 1) != b"." || is_assigned(at + 3)
            }
            name if among(&BUILT_INS, name) => {
                before == b"function" || (before != b"{" && is_assigned(at + 1))
            }
            _ => false,
        }
    })
}

/// An error begins with the line's number.
fn compile(source: Vec<u8>) -> Result<Vec<u8>, String> {
    let (sender, receiver) = mpsc::channel();
    let job = move || {
        let compiler = mlua::chunk::Compiler::new()
            .set_optimization_level(1)
            .set_vector_ctor("vec3")
            .add_disabled_builtin("math.atan");
        let _ = sender.send(match compiler.compile(source) {
            Ok(bytecode) => pacing::add_interrupts(&bytecode)
                .ok_or("1: the compiled script is in a form that is not known".into()),
            Err(mlua::Error::SyntaxError { message, .. }) => {
                Err(message.trim_start_matches(':').into())
            }
            Err(other) => Err(format!("1: {other}")),
        });
    };
    std::thread::Builder::new()
        .stack_size(COMPILE_STACK)
        .spawn(job)
        .map_err(|error| format!("1: cannot start the compiler: {error}"))?;
    receiver
        .recv_timeout(COMPILE_TIME)
        .map_err(|_| "1: the script took more than 3 s to compile")?
}

fn checked(bytes: &[u8]) -> Result<Vec<u8>, String> {
    let source = text::normalize(bytes).map_err(|cause| format!("1: {cause}"))?;
    if source.first().is_some_and(|&byte| byte < b'\t') || source.starts_with(b"\x1bL") {
        return Err("1: this is bytecode or other binary data; only Lua source is loaded".into());
    }
    if std::str::from_utf8(&source).is_err() || source.contains(&0) {
        for (_, at, bytes) in tokens(&source).filter(|&(token, ..)| token != Token::Comment) {
            if let Err(error) = std::str::from_utf8(bytes) {
                return Err(format!(
                    "{}: {}",
                    line_at(&source, at + error.valid_up_to()),
                    text::NOT_UTF8
                ));
            }
        }
        // Luau would take it for the end of the file, and run half a script.
        if let Some(at) = memchr::memchr(0, &source) {
            return Err(format!(
                "{}: there is a NUL byte here; is the file damaged, or saved as UTF-16?",
                line_at(&source, at)
            ));
        }
    }
    Ok(source)
}

/// Compiles a script only to find its mistakes. An error begins with `file:line:`.
pub(in crate::script) fn check_syntax(file: &str, bytes: &[u8]) -> Result<(), String> {
    checked(bytes)
        .and_then(compile)
        .map(drop)
        .map_err(|fault| format!("{file}:{fault}"))
}

impl Lua<'_> {
    /// Pushes a script as a function. An error begins with `file:line:`.
    pub fn push_script(self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let source = checked(bytes).map_err(|fault| format!("{file}:{fault}"))?;
        let fast = self.core().fast.get() && !may_replace_a_built_in(&source);
        let bytecode = compile(source).map_err(|fault| format!("{file}:{fault}"))?;
        self.core().fast.set(fast);
        self.load(file, &bytecode)
    }
}
