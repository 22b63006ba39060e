//! Splits a script into words, strings, comments and symbols.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Word,
    Text,
    Comment,
    Symbol,
}

/// Enough of Lua's grammar to tell code from comments and strings. Gives each token's offset too.
pub fn tokens(source: &[u8]) -> impl Iterator<Item = (Token, usize, &[u8])> {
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
