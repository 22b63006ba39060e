//! Puts interrupts into code that runs straight on.
//!
//! Luau looks for an interrupt only at calls, returns and loops, but one `a < b` or `a + 1` on huge
//! strings takes a tenth of a second, and a script has room for a million. So a jump that goes
//! nowhere, but does look, is added wherever some path has done several such things unseen.
//! `JUMPBACK` and `JUMPX` are the jumps that look.
//!
//! The same pass puts the call of the hook in `loops.rs` before each generic `for`.

use super::bytecode::{Prototype, Word};
use super::opcodes::{
    CALL, FORGPREP, FORGPREP_NEXT, JUMP, JUMPBACK, JUMPX, LOADKX, MOVE, has_second_word, is_costly,
    is_inline_call, is_short_jump,
};

/// How many costly instructions may run between two looks.
const MOST_UNSEEN: u8 = 8;
/// Code grows at most fivefold, so a jump shorter than this still fits its 16 bits.
const FAR: usize = i16::MAX as usize / 5;

/// A loop's three, the hook, and its three arguments. A loop in the last of a function's 255 goes without.
const HOOK_REGISTERS: u8 = 7;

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

/// The code that passes a loop's three registers, from `first` on, through the function in a constant.
fn hook_call(first: u8, constant: u32) -> [u32; 9] {
    let instruction = |op, a, b, c| u32::from_le_bytes([op, a, b, c]);
    let copy = |to, from| instruction(MOVE, first + to, first + from, 0);
    [
        instruction(LOADKX, first + 3, 0, 0),
        constant,
        copy(4, 0),
        copy(5, 1),
        copy(6, 2),
        // A call's counts of arguments and results are each stored plus one.
        instruction(CALL, first + 3, 4, 4),
        copy(0, 3),
        copy(1, 4),
        copy(2, 5),
    ]
}

/// Takes only what the compiler has just made.
pub(super) fn add_interrupts_and_hooks(function: &mut Prototype) -> Option<()> {
    let code = std::mem::take(&mut function.code);
    let mut hook = None;
    let mut out = Vec::with_capacity(code.len());
    let mut jumps = Vec::new();
    // For each old word: where it has moved to, and the most work that a jump brings to it.
    let mut moved = vec![0; code.len()];
    let mut brought = vec![0; code.len()];
    // A metamethod is entered with no look, so a function starts out due for one.
    let mut unseen = MOST_UNSEEN;
    let mut at = 0;
    while let Some(&old @ Word { bits, .. }) = code.get(at) {
        let op = opcode(bits);
        let word = |bits| Word { bits, ..old };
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
        let first = (bits >> 8) as u8;
        if matches!(op, FORGPREP | FORGPREP_NEXT)
            && let Some(needed) = first.checked_add(HOOK_REGISTERS)
        {
            function.registers = function.registers.max(needed);
            let constant = *hook.get_or_insert_with(|| function.add_import());
            out.extend(hook_call(first, constant).map(word));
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
    function.code = out;
    Some(())
}
