//! Puts interrupts into code that runs straight on.
//!
//! Luau looks for an interrupt only at calls, returns and loops, but one `a < b` or `a + 1` on huge
//! strings takes a tenth of a second, and a script has room for a million. So a jump that goes
//! nowhere, but does look, is added wherever some path has done several such things unseen.
//! `JUMPBACK` and `JUMPX` are the jumps that look.

use super::bytecode::{self, Word};
use super::opcodes::{
    CALL, JUMP, JUMPBACK, JUMPX, has_second_word, is_costly, is_inline_call, is_short_jump,
};

/// How many costly instructions may run between two looks.
const MOST_UNSEEN: u8 = 8;
/// Code grows at most fourfold, so a jump shorter than this still fits its 16 bits.
const FAR: usize = i16::MAX as usize / 4;

/// An instruction's lowest byte.
fn opcode(bits: u32) -> u8 {
    bits as u8
}

fn jump_target(bits: u32, at: usize) -> Option<usize> {
    let op = opcode(bits);
    let offset = bits.cast_signed() >> if op == JUMPX { 8 } else { 16 };
    (op == JUMPX || is_short_jump(op)).then(|| (at + 1).wrapping_add_signed(offset as isize))
}

/// Aims the jump that is at `at`.
fn aim(bits: u32, at: usize, target: usize) -> Option<u32> {
    let shift = if opcode(bits) == JUMPX { 8 } else { 16 };
    let offset = i32::try_from(target as isize - at as isize - 1).ok()?;
    (offset << shift >> shift == offset)
        .then_some(bits & ((1 << shift) - 1) | (offset << shift).cast_unsigned())
}

fn pace(code: &[Word]) -> Option<Vec<Word>> {
    let mut out = Vec::with_capacity(code.len());
    let mut jumps = Vec::new();
    // For each old word: where it has moved to, and the most work that a jump brings to it.
    let mut moved = vec![0; code.len()];
    let mut brought = vec![0; code.len()];
    // A metamethod is entered with no look, so a function starts out due for one.
    let mut unseen = MOST_UNSEEN;
    let mut at = 0;
    while let Some(&Word { bits, line }) = code.get(at) {
        let op = opcode(bits);
        let word = |bits| Word { bits, line };
        moved[at] = out.len();
        unseen = if op == CALL {
            0
        } else {
            unseen.max(brought[at])
        };
        if is_costly(op) {
            if unseen == MOST_UNSEEN {
                out.push(word(JUMPBACK.into()));
                unseen = 0;
            }
            unseen += 1;
        }
        // An inline built-in skips the ordinary call that follows it, so the two are kept whole.
        let length = if is_inline_call(op) {
            (bits >> 24) as usize + 2
        } else {
            1 + usize::from(has_second_word(op))
        };
        let start = match jump_target(bits, at) {
            None => word(bits),
            Some(target) => {
                *brought.get_mut(target)? = unseen.max(*brought.get(target)?);
                if op == JUMPX || target.abs_diff(at) < FAR {
                    jumps.push((out.len(), target));
                    word(bits)
                } else {
                    // It goes by way of a long jump just before it, which is otherwise stepped over.
                    out.extend([word(aim(JUMP.into(), 0, 2)?), word(JUMPX.into())]);
                    jumps.push((out.len() - 1, target));
                    word(aim(bits, 1, 0)?)
                }
            }
        };
        out.push(start);
        out.extend(code.get(at + 1..at + length)?);
        at += length;
    }
    for (at, target) in jumps {
        out[at].bits = aim(out[at].bits, at, moved[target])?;
    }
    Some(out)
}

/// Takes only what the compiler has just made.
pub(super) fn add_interrupts(bytecode: &[u8]) -> Option<Vec<u8>> {
    bytecode::rewrite(bytecode, pace)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    fn expression(rng: &mut Rng, depth: u32) -> String {
        if depth == 0 {
            return [
                "a",
                "b",
                "g",
                "3",
                "0.5",
                "t.x",
                "t[1]",
                "#t",
                "(...)",
                "select('#', ...)",
            ][rng.usize(..10)]
            .into();
        }
        let [x, y] = [(); 2].map(|()| expression(rng, depth - 1));
        match rng.usize(..11) {
            0 => format!("({x} + {y})"),
            1 => format!("(1 - {x} // 7 % 5)"),
            2 => format!("({x} < {y} and a or b)"),
            3 => format!("#tostring({x} >= {y})"),
            4 => format!("math.max({x}, {y}, ...)"),
            5 => format!("math.clamp({x}, -9, 9) * math.min({y}, 2)"),
            6 => format!("(function(...) return {x} - {y} end)(...)"),
            7 => format!("#{{ {x}, y = {y}, unpack(t) }}"),
            8 => format!("({{ k = 1, v = vector.one, w = {x} }}).w"),
            9 => format!("({x} .. ''):len()"),
            _ => format!("(if {x} == 3 or {y} ~= nil then -a else select(1, ...))"),
        }
    }

    fn block(rng: &mut Rng, depth: u32, statements: usize) -> String {
        let statement = |_| {
            let x = expression(rng, 2);
            if depth == 0 {
                return format!(
                    "{} = {x} % 97 sum = (sum * 31 + a + b + g) % 1000003\n",
                    ["a", "b", "g", "t.x"][rng.usize(..4)]
                );
            }
            let body = block(rng, depth - 1, 2);
            match rng.usize(..5) {
                0 => format!("if {x} > 20 then\n{body} else a += 1 end\n"),
                1 => format!("for i = 1, 3 do if {x} < i then continue end\n{body} end\n"),
                2 => format!(
                    "for _, v in {} do b += v\n{body} end\n",
                    ["t", "pairs(t)", "ipairs(t)"][rng.usize(..3)]
                ),
                3 => format!(
                    "do local n = 0 while n < 2 do n += 1\n{body} if {x} > 50 then break end end end\n"
                ),
                _ => format!("do local n = 0 repeat n += 1\n{body} until n > 1 or {x} > 9 end\n"),
            }
        };
        (0..statements).map(statement).collect()
    }

    /// The longer programs need long jumps: first only ours, and then the compiler's too.
    #[test]
    fn random_programs_give_the_same_result_on_the_same_line() {
        for (seed, statements) in (0..).zip([3; 100].into_iter().chain([60, 120, 160, 400])) {
            let body = block(&mut Rng::with_seed(seed), 2, statements);
            let source = format!(
                "local a, b, t, sum = 1, 2, {{ 4, 5, x = 6 }}, 0 g = 7
                 for round = 1, 2 do if round > 0 then\n{body} end end error('sum ' .. sum)"
            );
            let plain = mlua::chunk::Compiler::new()
                .set_optimization_level(1 + seed as u8 % 2)
                .compile(source)
                .unwrap();
            let paced = super::add_interrupts(&plain).unwrap();
            let run = |code: &[u8]| {
                mlua::Lua::new()
                    .load(code)
                    .set_name("=p")
                    .call::<()>((8, 9))
                    .unwrap_err()
                    .to_string()
            };
            assert!(
                run(&plain).contains(": sum "),
                "seed {seed}: {}",
                run(&plain)
            );
            assert_eq!(run(&paced), run(&plain), "seed {seed}");
        }
    }
}
