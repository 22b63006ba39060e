//! Where in the scripts the Lua state is.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ops::Bound;
use std::sync::Arc;

use mlua_sys as ffi;

use super::error::{Error, Place};
use super::refs::Key;
use super::stack::{Lua, LuaType};

/// Runaway recursion is thousands of calls deep, and the innermost say enough.
const DEEPEST_CALLER: i32 = 64;
/// Luau cuts a file's name to this many bytes in its messages.
const LONGEST_NAME: usize = 255;

/// What Luau knows of a function that is written in Lua.
struct Script<'a> {
    file: &'a [u8],
    running_line: u32,
    first_line: u32,
}

impl Lua<'_> {
    /// Looks at the function at a level of the call stack, or with -1 the one on top of the value stack.
    /// Gives nothing if there is no such level, and `Some(None)` for a native function.
    #[inline]
    fn look_at<T>(self, level: i32, look: impl FnOnce(Script) -> T) -> Option<Option<T>> {
        let mut info = MaybeUninit::<ffi::lua_Debug>::uninit();
        let _no_collection = self.heap();
        // SAFETY: Luau checks the level. "sl" fills in the fields that are read, and nothing is
        // collected while the name is in use.
        let (source, line, first_line) = unsafe {
            if ffi::lua_getinfo(self.state, level, c"sl".as_ptr(), info.as_mut_ptr()) == 0 {
                return None;
            }
            let info = info.as_ptr();
            (
                CStr::from_ptr((*info).source),
                (*info).currentline,
                (*info).linedefined,
            )
        };
        let file = source.to_bytes().strip_prefix(b"=");
        Some(file.filter(|_| first_line >= 0).map(|file| {
            look(Script {
                file,
                running_line: line.max(1).cast_unsigned(),
                first_line: first_line.max(1).cast_unsigned(),
            })
        }))
    }

    /// Looks at each function being run that is written in Lua, the innermost first.
    fn look_at_callers<T>(self, look: impl Fn(Script) -> T) -> impl Iterator<Item = T> {
        let levels = (0..DEEPEST_CALLER).map_while(move |level| self.look_at(level, &look));
        levels.flatten()
    }

    fn look_at_top<T>(self, look: impl FnOnce(Script) -> T) -> Option<T> {
        (self.kind(-1) == LuaType::Function).then_some(())?;
        self.look_at(-1, look)?
    }

    fn place(self, file: &[u8], line: u32) -> Place {
        let file = self.shared().file_name(file);
        Place { file, line }
    }

    /// The lines being run, the innermost first.
    pub fn callers(self) -> impl Iterator<Item = Place> {
        self.look_at_callers(move |script| self.place(script.file, script.running_line))
    }

    fn is_in_library(self, place: &Place) -> bool {
        place.file.starts_with(self.shared().library_prefix)
    }

    /// The innermost line being run outside the library, or else the innermost one in it.
    pub fn here(self) -> Option<Place> {
        self.callers_from_here().next()
    }

    /// The lines being run from [`Lua::here`] outward.
    pub fn callers_from_here(self) -> impl Iterator<Item = Place> {
        let outside = self.callers();
        let mut outside = outside.skip_while(move |place| self.is_in_library(place));
        let here = outside.next().or_else(|| self.callers().next());
        here.into_iter().chain(outside)
    }

    /// The names of the scripts that have been loaded.
    pub fn scripts(self) -> Vec<Arc<str>> {
        let status = self.shared().status.borrow();
        status.files.iter().cloned().collect()
    }

    /// An error at the line being run.
    pub fn placed(self, cause: &str) -> Error {
        Error::new(self.here(), cause)
    }

    /// Whether the innermost line being run is the library's.
    pub(super) fn is_running_library(self) -> bool {
        let prefix = self.shared().library_prefix.as_bytes();
        let mut callers = self.look_at_callers(|script| script.file.starts_with(prefix));
        callers.next() == Some(true)
    }

    /// A function's first line.
    pub fn definition(self, function: Key) -> Option<Place> {
        self.push_key(function);
        let place = self.definition_on_top();
        self.pop(1);
        place
    }

    pub(super) fn definition_on_top(self) -> Option<Place> {
        self.look_at_top(|script| self.place(script.file, script.first_line))
    }

    /// Whether the value on top is a function that is written in this file.
    pub fn is_function_from(self, file: &str) -> bool {
        self.look_at_top(|script| script.file == file.as_bytes()) == Some(true)
    }

    /// The `file:line:` that Luau puts in front of a message, and the rest.
    fn split_place(self, message: &str) -> Option<(Place, &str)> {
        let status = self.shared().status.borrow();
        message.match_indices(':').find_map(|(colon, _)| {
            let name = &message[..colon];
            let (line, cause) = message[colon + 1..].split_once(':')?;
            let line = line.parse().ok()?;
            let from_name = (Bound::Included(name), Bound::Unbounded);
            let file = status.files.range::<str, _>(from_name).next()?.clone();
            let is_cut = name.len() >= LONGEST_NAME && file.starts_with(name);
            (*file == *name || is_cut).then(|| (Place { file, line }, cause.trim_start()))
        })
    }

    /// The error that a message stands for, while the calls that raised it are still on the stack.
    pub(super) fn error_from(self, message: &str) -> Error {
        let here = self.here();
        let is_outside_library = here.as_ref().is_some_and(|here| !self.is_in_library(here));
        let (place, cause) = match self.split_place(message) {
            // A mistake that the library finds belongs to the line that called it.
            Some((place, cause)) if is_outside_library && self.is_in_library(&place) => {
                (here, cause)
            }
            Some((place, cause)) => (Some(place), cause),
            None => (here, message),
        };
        // A script may have caught that mistake, and raised another error since.
        let mistake = self.shared().raised.take().filter(|it| it.cause == cause);
        Error {
            culprit: mistake.and_then(|it| it.culprit),
            callers: self.callers().collect(),
            ..Error::new(place, cause)
        }
    }
}
