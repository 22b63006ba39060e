//! How a command ends, and what it prints.

use std::io::Write;

use teacup_text::printable;

/// Whether the mods were free of errors, or what was wrong with the call.
pub(super) type Outcome = Result<bool, Failure>;

/// Any command's error. It becomes text in one place, as the program ends.
pub(super) type Failure = Box<dyn std::error::Error>;

/// Writes a command's result on standard output. A reader that has gone is no error.
pub(super) fn show(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", printable(text));
}
