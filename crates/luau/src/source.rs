//! From a script's bytes to a function. Only text is ever compiled: bytecode from a file never loads.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ffi::CString;
use std::rc::Rc;
use std::time::Duration;

use mlua_sys as ffi;

use super::error::{Error, Place, clipped};
use super::stack::{Lua, LuaType};
use super::system::run_compiler;
use super::tokens::{Token, tokens};
use super::{bytecode, loops, pacing};
use teacup_text::{self as text, line_at};

const COMPILE_TIME: Duration = Duration::from_secs(3);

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

fn error_at(file: &str, line: usize, cause: impl Into<String>) -> Error {
    let place = Place {
        file: file.into(),
        line: line as u32,
    };
    Error::new(Some(place), cause)
}

/// Luau's own bytecode for a source, or a zero and then its complaint.
pub(crate) fn plain_bytecode(source: &[u8]) -> Vec<u8> {
    let disabled_builtins = [c"math.atan".as_ptr(), std::ptr::null()];
    let compile = |keeps_names: bool| {
        let mut options = ffi::lua_CompileOptions::default();
        options.debugLevel = if keeps_names { 2 } else { 1 };
        options.vectorCtor = c"vec3".as_ptr();
        options.disabledBuiltins = disabled_builtins.as_ptr();
        // SAFETY: the options point at strings, and at a list that ends in null, which outlive the call.
        unsafe { ffi::luau_compile(source, options) }
    };
    // With the locals' names, constants count towards Luau's limit of 200 locals. A script that has
    // more goes without the names.
    match compile(true) {
        refusal if refusal.first() == Some(&0) => compile(false),
        bytecode => bytecode,
    }
}

fn compile_here(file: &str, source: &[u8]) -> Result<Vec<u8>, Error> {
    let bytecode = plain_bytecode(source);
    if let [0, b':', complaint @ ..] = &bytecode[..] {
        // The compiler's C interface gives the line only as the start of its text.
        let complaint = String::from_utf8_lossy(complaint);
        let (line, cause) = (complaint.split_once(':'))
            .and_then(|(line, cause)| Some((line.parse().ok()?, cause.trim_start())))
            .unwrap_or((1, &complaint));
        return Err(error_at(file, line, clipped(cause.as_bytes())));
    }
    let unknown = "the compiled script is in a form that is not known";
    bytecode::rewrite(&bytecode, pacing::add_interrupts_and_hooks)
        .ok_or_else(|| error_at(file, 1, unknown))
}

fn compile(file: &str, source: Vec<u8>) -> Result<Vec<u8>, Error> {
    let name = file.to_owned();
    run_compiler(COMPILE_TIME, move || compile_here(&name, &source))
        .map_err(|error| error_at(file, 1, format!("cannot start the compiler: {error}")))?
        .ok_or_else(|| error_at(file, 1, "the script took more than 3 s to compile"))?
}

/// A file's bytes as source that the compiler reads whole.
fn source_text(file: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let source = text::normalize(bytes).map_err(|cause| error_at(file, 1, cause.to_string()))?;
    if source.first().is_some_and(|&byte| byte < b'\t') || source.starts_with(b"\x1bL") {
        let cause = "this is bytecode or other binary data; only Lua source is loaded";
        return Err(error_at(file, 1, cause));
    }
    if std::str::from_utf8(&source).is_err() {
        for (_, at, bytes) in tokens(&source).filter(|&(token, ..)| token != Token::Comment) {
            if let Err(error) = std::str::from_utf8(bytes) {
                let line = line_at(&source, at + error.valid_up_to());
                return Err(error_at(file, line, text::NOT_UTF8));
            }
        }
    }
    // Luau would take it for the end of the file, and run half a script.
    if let Some(at) = memchr::memchr(0, &source) {
        let cause = "there is a NUL byte here; is the file damaged, or saved as UTF-16?";
        return Err(error_at(file, line_at(&source, at), cause));
    }
    Ok(source)
}

struct Compiled {
    bytecode: Vec<u8>,
    may_replace_a_built_in: bool,
}

/// Most of a load would be the compiling of scripts that have not changed since the last.
fn compile_once(file: &str, bytes: &[u8]) -> Result<Rc<Compiled>, Error> {
    /// When the kept scripts and their bytecode come to more than this, all are forgotten.
    const MOST_BYTES: usize = 4 << 20;
    thread_local! {
        static KEPT: RefCell<HashMap<Vec<u8>, Rc<Compiled>>> = RefCell::default();
        static KEPT_BYTES: Cell<usize> = const { Cell::new(0) };
    }
    if let Some(known) = KEPT.with_borrow(|kept| kept.get(bytes).cloned()) {
        return Ok(known);
    }
    let source = source_text(file, bytes)?;
    let compiled = Rc::new(Compiled {
        may_replace_a_built_in: may_replace_a_built_in(&source),
        bytecode: compile(file, source)?,
    });
    if KEPT_BYTES.get() > MOST_BYTES {
        KEPT.take();
        KEPT_BYTES.set(0);
    }
    KEPT_BYTES.set(KEPT_BYTES.get() + bytes.len() + compiled.bytecode.len());
    KEPT.with_borrow_mut(|kept| kept.insert(bytes.into(), compiled.clone()));
    Ok(compiled)
}

/// Compiles a script only to find its mistakes.
pub fn check_syntax(file: &str, bytes: &[u8]) -> Result<(), Error> {
    compile(file, source_text(file, bytes)?).map(drop)
}

impl Lua<'_> {
    /// Whether a call such as `vector.magnitude(v)` is sure to be Luau's own function.
    #[inline]
    pub fn has_own_built_ins(self) -> bool {
        !self.shared().status.borrow().looks_up_built_ins
    }

    /// Pushes a script as a function.
    pub fn push_script(self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let name = CString::new(format!("={file}"))
            .map_err(|_| error_at(file, 1, "a file's name holds a NUL"))?;
        let compiled = compile_once(file, bytes)?;
        let bytecode = &compiled.bytecode;
        let shared = self.shared();
        let looks_up_built_ins =
            shared.status.borrow().looks_up_built_ins || compiled.may_replace_a_built_in;
        shared.status.borrow_mut().looks_up_built_ins = looks_up_built_ins;
        shared.file_name(file.as_bytes());
        self.push_copy(Self::GLOBALS);
        let globals = self.top();
        if self.get_field(Self::HIDDEN, loops::LOADER) != LuaType::Table {
            self.raise_text("a table that the host needs has been replaced");
        }
        // The loader is a native function, in which the collector would find half-made functions.
        let _no_collection = self.heap();
        // Luau looks up a script's imports as it loads, in the thread's globals if they are "safe".
        // The loader stands in for them meanwhile, and gives each loop its hook. In safe globals,
        // Luau also runs its built-in functions inline.
        // SAFETY: there is room, both values are tables, and the bytecode has just been compiled.
        // Loading raises no error, so the globals are always put back.
        let status = unsafe {
            let state = self.room();
            ffi::lua_setsafeenv(state, globals + 1, 1);
            ffi::lua_replace(state, Self::GLOBALS);
            let code = bytecode.as_ptr().cast();
            let status = ffi::luau_load(state, name.as_ptr(), code, bytecode.len(), globals);
            ffi::lua_pushvalue(state, globals);
            ffi::lua_replace(state, Self::GLOBALS);
            ffi::lua_setsafeenv(state, globals, (!looks_up_built_ins).into());
            status
        };
        self.replace(globals);
        if status == ffi::LUA_OK {
            return Ok(());
        }
        let cause = clipped(&self.bytes(-1).unwrap_or_default());
        self.pop(1);
        Err(error_at(file, 1, cause))
    }
}
