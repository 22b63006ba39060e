//! Luau's instructions, with the names and numbers of its Bytecode.h, for the version that
//! `bytecode.rs` reads. Those that need no special treatment are left out.

pub(super) const MOVE: u8 = 6;
const GETGLOBAL: u8 = 7;
const SETGLOBAL: u8 = 8;
const GETIMPORT: u8 = 12;
const GETTABLE: u8 = 13;
const SETTABLE: u8 = 14;
const GETTABLEKS: u8 = 15;
const SETTABLEKS: u8 = 16;
const GETTABLEN: u8 = 17;
const SETTABLEN: u8 = 18;
const NAMECALL: u8 = 20;
pub(super) const CALL: u8 = 21;
pub(super) const JUMP: u8 = 23;
pub(super) const JUMPBACK: u8 = 24;
const JUMPIF: u8 = 25;
const JUMPIFNOT: u8 = 26;
const JUMPIFEQ: u8 = 27;
const JUMPIFLE: u8 = 28;
const JUMPIFLT: u8 = 29;
const JUMPIFNOTEQ: u8 = 30;
const JUMPIFNOTLE: u8 = 31;
const JUMPIFNOTLT: u8 = 32;
const ADD: u8 = 33;
const SUB: u8 = 34;
const MUL: u8 = 35;
const DIV: u8 = 36;
const MOD: u8 = 37;
const POW: u8 = 38;
const ADDK: u8 = 39;
const SUBK: u8 = 40;
const MULK: u8 = 41;
const DIVK: u8 = 42;
const MODK: u8 = 43;
const POWK: u8 = 44;
const CONCAT: u8 = 49;
const MINUS: u8 = 51;
const LENGTH: u8 = 52;
const NEWTABLE: u8 = 53;
const DUPTABLE: u8 = 54;
const SETLIST: u8 = 55;
const FORNPREP: u8 = 56;
const FORNLOOP: u8 = 57;
const FORGLOOP: u8 = 58;
const FORGPREP_INEXT: u8 = 59;
const FASTCALL3: u8 = 60;
pub(super) const FORGPREP_NEXT: u8 = 61;
const GETVARARGS: u8 = 63;
pub(super) const LOADKX: u8 = 66;
pub(super) const JUMPX: u8 = 67;
const FASTCALL: u8 = 68;
const SUBRK: u8 = 71;
const DIVRK: u8 = 72;
const FASTCALL1: u8 = 73;
const FASTCALL2: u8 = 74;
const FASTCALL2K: u8 = 75;
pub(super) const FORGPREP: u8 = 76;
const JUMPXEQKNIL: u8 = 77;
const JUMPXEQKB: u8 = 78;
const JUMPXEQKN: u8 = 79;
const JUMPXEQKS: u8 = 80;
const IDIV: u8 = 81;
const IDIVK: u8 = 82;

/// Indexing, comparison, arithmetic, new tables, the start of a numeric `for`, `...` and inline built-ins.
/// None must directly follow another instruction, as a capture does its closure.
pub(super) fn is_costly(op: u8) -> bool {
    matches!(
        op,
        GETGLOBAL
            | SETGLOBAL
            | GETIMPORT
            | GETTABLE
            | SETTABLE
            | GETTABLEKS
            | SETTABLEKS
            | GETTABLEN
            | SETTABLEN
            | NAMECALL
            | JUMPIFEQ
            | JUMPIFLE
            | JUMPIFLT
            | JUMPIFNOTEQ
            | JUMPIFNOTLE
            | JUMPIFNOTLT
            | ADD
            | SUB
            | MUL
            | DIV
            | MOD
            | POW
            | ADDK
            | SUBK
            | MULK
            | DIVK
            | MODK
            | POWK
            | CONCAT
            | MINUS
            | LENGTH
            | NEWTABLE
            | DUPTABLE
            | FORNPREP
            | GETVARARGS
            | SUBRK
            | DIVRK
            | IDIV
            | IDIVK
    ) || is_inline_call(op)
}

pub(super) fn is_inline_call(op: u8) -> bool {
    matches!(
        op,
        FASTCALL3 | FASTCALL | FASTCALL1 | FASTCALL2 | FASTCALL2K
    )
}

/// These have an offset of 16 bits. [`JUMPX`] has one of 24.
pub(super) fn is_short_jump(op: u8) -> bool {
    matches!(
        op,
        JUMP | JUMPBACK
            | JUMPIF
            | JUMPIFNOT
            | JUMPIFEQ
            | JUMPIFLE
            | JUMPIFLT
            | JUMPIFNOTEQ
            | JUMPIFNOTLE
            | JUMPIFNOTLT
            | FORNPREP
            | FORNLOOP
            | FORGLOOP
            | FORGPREP_INEXT
            | FORGPREP_NEXT
            | FORGPREP
            | JUMPXEQKNIL
            | JUMPXEQKB
            | JUMPXEQKN
            | JUMPXEQKS
    )
}

pub(super) fn has_second_word(op: u8) -> bool {
    matches!(
        op,
        GETGLOBAL
            | SETGLOBAL
            | GETIMPORT
            | GETTABLEKS
            | SETTABLEKS
            | NAMECALL
            | JUMPIFEQ
            | JUMPIFLE
            | JUMPIFLT
            | JUMPIFNOTEQ
            | JUMPIFNOTLE
            | JUMPIFNOTLT
            | NEWTABLE
            | SETLIST
            | FORGLOOP
            | FASTCALL3
            | LOADKX
            | FASTCALL2
            | FASTCALL2K
            | JUMPXEQKNIL
            | JUMPXEQKB
            | JUMPXEQKN
            | JUMPXEQKS
    )
}
