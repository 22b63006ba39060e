//! Where in the scripts the Lua state is.

use std::ffi::{CStr, c_int};

use mlua::ffi;

use super::Key;
use super::stack::{Kind, Lua};
use crate::mods::BASE;

/// A line of a script, such as `mod/file.lua` and 7.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::script) struct Place<'a> {
    pub file: &'a str,
    pub line: u32,
}

impl<'a> Lua<'a> {
    /// A level of the call stack, or with a negative one a function on the value stack. The outer
    /// option says whether there is one; the inner whether it is Lua code.
    fn info(self, level: c_int) -> Option<Option<(Place<'a>, u32)>> {
        // SAFETY: "sl" fills in the fields that are read, and a chunk's name lives as long as its code.
        unsafe {
            let mut info = std::mem::MaybeUninit::<ffi::lua_Debug>::uninit();
            if ffi::lua_getinfo(self.state, level, c"sl".as_ptr(), info.as_mut_ptr()) == 0 {
                return None;
            }
            let info = info.as_ptr();
            let file = CStr::from_ptr((*info).source)
                .to_str()
                .ok()
                .and_then(|source| source.strip_prefix('='));
            let place = file.filter(|_| (*info).linedefined >= 0).map(|file| Place {
                file,
                line: (*info).currentline.max(1) as u32,
            });
            Some(place.map(|place| (place, (*info).linedefined.max(1) as u32)))
        }
    }

    /// The lines being run, the innermost first.
    pub fn callers(self) -> impl Iterator<Item = Place<'a>> {
        (0..64)
            .map_while(move |level| self.info(level))
            .flatten()
            .map(|(place, _)| place)
    }

    /// The innermost line of the mod's own that is being run, or else one of the base library's.
    pub fn here(self) -> Option<Place<'a>> {
        self.callers()
            .find(|place| !place.is_in_base())
            .or_else(|| self.callers().next())
    }

    /// A cause, with the line being run in front.
    pub fn placed(self, cause: &str) -> String {
        self.here()
            .map_or_else(|| cause.into(), |place| format!("{place}: {cause}"))
    }

    /// A function's first line.
    pub fn definition(self, function: Key) -> Option<String> {
        self.push_key(function);
        let found = (self.kind(-1) == Kind::Function)
            .then(|| self.info(-1))
            .flatten()
            .flatten();
        let definition = found.map(|(place, line)| Place { line, ..place }.to_string());
        self.pop(1);
        definition
    }
}

impl Place<'_> {
    pub fn is_in_base(&self) -> bool {
        self.file
            .strip_prefix(BASE)
            .is_some_and(|rest| rest.starts_with('/'))
    }
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}
