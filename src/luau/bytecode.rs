//! Just enough of the compiler's output format to change each function's instructions.

/// The one version that is read. Another, after an upgrade of Luau, fails every script and so every test.
const VERSION: [u8; 2] = [9, 3];

/// A word of a function's code, and the line that it came from.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub bits: u32,
    pub line: i32,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    /// Seven bits to a byte, the lowest first.
    fn number(&mut self) -> Option<usize> {
        let length = self.0.iter().position(|&byte| byte < 128)? + 1;
        Some(
            self.take(length)?
                .iter()
                .rfold(0, |number, byte| number << 7 | usize::from(byte & 127)),
        )
    }

    fn skip_list(&mut self, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        (0..self.number()?).try_for_each(|_| item(self))
    }

    fn skip_blob(&mut self) -> Option<()> {
        self.number().and_then(|length| self.take(length)).map(drop)
    }

    fn skip_number(&mut self) -> Option<()> {
        self.number().map(drop)
    }

    fn skip_constant(&mut self) -> Option<()> {
        // Nil, boolean, number, string, import, table, closure, vector, and table with values.
        match self.byte()? {
            0 => Some(()),
            1 => self.byte().map(drop),
            2 => self.take(8).map(drop),
            3 | 6 => self.skip_number(),
            4 => self.word().map(drop),
            5 => self.skip_list(Self::skip_number),
            7 => self.take(16).map(drop),
            8 => self.skip_list(|reader| reader.skip_number().and(reader.word()).map(drop)),
            _ => None,
        }
    }

    /// The bytes that `skip` passes over.
    fn span(&mut self, skip: impl FnOnce(&mut Self) -> Option<()>) -> Option<&'a [u8]> {
        let start = self.0;
        skip(self).map(|()| &start[..start.len() - self.0.len()])
    }

    /// Lines are stored as a base for each run of words and an offset for each word, both as differences.
    fn lines(&mut self, code: &mut [Word]) -> Option<()> {
        let run = 1_usize.checked_shl(self.byte()?.into())?;
        let (mut offset, mut base) = (0_u8, 0);
        for word in code.iter_mut() {
            offset = offset.wrapping_add(self.byte()?);
            word.line = offset.into();
        }
        for words in code.chunks_mut(run) {
            base += self.word()?.cast_signed();
            words.iter_mut().for_each(|word| word.line += base);
        }
        Some(())
    }
}

fn write_number(out: &mut Vec<u8>, mut number: usize) {
    while number >= 128 {
        out.push(number as u8 | 128);
        number >>= 7;
    }
    out.push(number as u8);
}

/// With runs of one word, every offset is zero.
fn write_lines(out: &mut Vec<u8>, code: &[Word]) {
    out.resize(out.len() + 1 + code.len(), 0);
    let mut base = 0;
    out.extend(
        code.iter()
            .flat_map(|word| (word.line - std::mem::replace(&mut base, word.line)).to_le_bytes()),
    );
}

/// Passes each function's code through `change`.
pub(super) fn rewrite(
    bytecode: &[u8],
    change: impl Fn(&[Word]) -> Option<Vec<Word>>,
) -> Option<Vec<u8>> {
    let mut reader = Reader(bytecode);
    // The version, the strings, and an empty list of userdata types.
    let header = reader.span(|reader| {
        (reader.take(2)? == VERSION).then_some(())?;
        reader.skip_list(Reader::skip_blob)?;
        (reader.byte()? == 0).then_some(())
    })?;
    let (mut out, functions) = (header.to_vec(), reader.number()?);
    write_number(&mut out, functions);
    for _ in 0..functions {
        // Sizes, flags and types.
        out.extend(reader.span(|reader| reader.take(5).and(reader.skip_blob()))?);
        let mut code = (0..reader.number()?)
            .map(|_| {
                Some(Word {
                    bits: reader.word()?,
                    line: 0,
                })
            })
            .collect::<Option<Vec<_>>>()?;
        // Constants, inner functions, the first line, the name, and the flag that lines follow.
        let middle = reader.span(|reader| {
            reader.skip_list(Reader::skip_constant)?;
            reader.skip_list(Reader::skip_number)?;
            reader.skip_number().and(reader.skip_number())?;
            (reader.byte()? == 1).then_some(())
        })?;
        reader.lines(&mut code)?;
        let code = change(&code)?;
        write_number(&mut out, code.len());
        out.extend(code.iter().flat_map(|word| word.bits.to_le_bytes()));
        out.extend(middle);
        write_lines(&mut out, &code);
        // No names of locals follow, whose ranges would have to move too.
        out.push(reader.byte().filter(|&names| names == 0)?);
    }
    out.extend(reader.0);
    Some(out)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_compiler_writes_the_version_that_is_read() {
        let bytecode = mlua::chunk::Compiler::new().compile("return 1").unwrap();
        assert_eq!(
            bytecode[..2],
            super::VERSION,
            "Luau's bytecode has changed: compare this file and opcodes.rs with its Bytecode.h"
        );
    }
}
