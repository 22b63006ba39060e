//! Just enough of the compiler's output format to change each function's instructions.

/// The one version that is read, of the code and of its types. A script in another is refused.
const VERSION: [u8; 2] = [9, 3];

// The kinds of constant.
const NIL: u8 = 0;
const BOOLEAN: u8 = 1;
const NUMBER: u8 = 2;
const STRING: u8 = 3;
const IMPORT: u8 = 4;
const TABLE: u8 = 5;
const CLOSURE: u8 = 6;
const VECTOR: u8 = 7;
const TABLE_WITH_VALUES: u8 = 8;

/// The global whose name is a function's first constant: one step, in the top two bits, to constant 0.
const FIRST_CONSTANT_AS_GLOBAL: u32 = 1 << 30;

pub(super) struct Prototype {
    pub registers: u8,
    pub code: Vec<Word>,
    constants: Vec<Vec<u8>>,
}

impl Prototype {
    /// Adds a constant that Luau looks up among the globals as it loads, under any name. Gives its number.
    pub fn add_import(&mut self) -> u32 {
        if self.constants.is_empty() {
            self.constants.push(vec![NIL]);
        }
        self.constants
            .push([&[IMPORT][..], &FIRST_CONSTANT_AS_GLOBAL.to_le_bytes()].concat());
        self.constants.len() as u32 - 1
    }
}

/// A word of a function's code, and where it came from.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub bits: u32,
    pub line: i32,
    /// Its place in the compiler's code. A word that is added has that of the word which it comes before.
    pub origin: usize,
}

struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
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
        match self.byte()? {
            NIL => Some(()),
            BOOLEAN => self.byte().map(drop),
            NUMBER => self.take(8).map(drop),
            STRING | CLOSURE => self.skip_number(),
            IMPORT => self.word().map(drop),
            TABLE => self.skip_list(Self::skip_number),
            VECTOR => self.take(16).map(drop),
            TABLE_WITH_VALUES => {
                self.skip_list(|reader| reader.skip_number().and(reader.word()).map(drop))
            }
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
        let mut offset = 0_u8;
        let mut base = 0;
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

/// Copies the names of a function's locals and upvalues, if it has them. Each local has the range of words
/// in which it is in scope, which moves with them. Luau finds the locals in this order, so they are put in
/// that of their declarations.
fn copy_names(reader: &mut ByteReader, out: &mut Vec<u8>, code: &[Word]) -> Option<()> {
    let has_names = reader.byte()?;
    out.push(has_names);
    if has_names == 0 {
        return Some(());
    }
    let moved = |origin| code.partition_point(|word| word.origin < origin);
    let mut locals = Vec::new();
    for _ in 0..reader.number()? {
        let name = reader.number()?;
        let scope = moved(reader.number()?)..moved(reader.number()?);
        locals.push((name, scope, reader.byte()?));
    }
    locals.sort_by_key(|(_, scope, register)| (scope.start, *register));
    write_number(out, locals.len());
    for (name, scope, register) in locals {
        for number in [name, scope.start, scope.end] {
            write_number(out, number);
        }
        out.push(register);
    }
    out.extend(reader.span(|reader| reader.skip_list(ByteReader::skip_number))?);
    Some(())
}

fn read_header<'a>(reader: &mut ByteReader<'a>) -> Option<&'a [u8]> {
    // The version, the strings, and an empty list of userdata types.
    reader.span(|reader| {
        (reader.take(2)? == VERSION).then_some(())?;
        reader.skip_list(ByteReader::skip_blob)?;
        (reader.byte()? == 0).then_some(())
    })
}

/// Passes each function through `change`.
///
/// Luau would look up chains such as `player.position` once, at load. Those imports become nil, which
/// makes it look them up every time.
pub(super) fn rewrite(
    bytecode: &[u8],
    change: impl Fn(&mut Prototype) -> Option<()>,
) -> Option<Vec<u8>> {
    let mut reader = ByteReader(bytecode);
    let mut out = read_header(&mut reader)?.to_vec();
    let functions = reader.number()?;
    write_number(&mut out, functions);
    for _ in 0..functions {
        let registers = reader.byte()?;
        // The counts of parameters and upvalues, two bytes of flags, and the types.
        let signature = reader.span(|reader| reader.take(4).and(reader.skip_blob()))?;
        let word = |bits, origin| Word {
            bits,
            line: 0,
            origin,
        };
        let code = (0..reader.number()?)
            .map(|origin| Some(word(reader.word()?, origin)))
            .collect::<Option<_>>()?;
        let constant = |bytes: &[u8]| {
            if bytes[0] == IMPORT {
                vec![NIL]
            } else {
                bytes.to_vec()
            }
        };
        let constants = (0..reader.number()?)
            .map(|_| reader.span(ByteReader::skip_constant).map(constant))
            .collect::<Option<_>>()?;
        let mut function = Prototype {
            registers,
            code,
            constants,
        };
        // Inner functions, the first line, the name, and the flag that lines follow.
        let middle = reader.span(|reader| {
            reader.skip_list(ByteReader::skip_number)?;
            reader.skip_number().and(reader.skip_number())?;
            (reader.byte()? == 1).then_some(())
        })?;
        reader.lines(&mut function.code)?;
        change(&mut function)?;

        out.push(function.registers);
        out.extend(signature);
        write_number(&mut out, function.code.len());
        out.extend(
            function
                .code
                .iter()
                .flat_map(|word| word.bits.to_le_bytes()),
        );
        write_number(&mut out, function.constants.len());
        out.extend(function.constants.concat());
        out.extend(middle);
        write_lines(&mut out, &function.code);
        copy_names(&mut reader, &mut out, &function.code)?;
    }
    out.extend(reader.0);
    Some(out)
}

#[cfg(test)]
mod tests;
