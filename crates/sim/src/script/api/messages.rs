//! `world.emit`.

use std::sync::Arc;

use crate::script::bridge::capture::Capture;
use crate::script::bridge::context::{self, caller};
use crate::script::bridge::inspect::summary;
use crate::script::model::Message;
use crate::script::model::plain::Table;
use crate::script::schema::Function;
use teacup_luau::{Lua, LuaType, Mistake, mistake};

const LONGEST_NAME: usize = 200;
/// What one mod may send in a tick.
const MOST_MESSAGES: usize = 10_000;
const MOST_BYTES: usize = 16 << 20;

pub fn emit_function() -> Function {
    let doc = "Calls each listener of `on(\"mod:event\")`, where `mod` is this one, with its own copy of the plain data: at the end of this tick, or of the next if a listener sent it.";
    Function::new(c"emit", "(event: string, data?: any)", emit, doc)
}

fn emit(lua: Lua) -> Result<i32, Mistake> {
    let length = lua
        .string_length(1)
        .filter(|length| (1..=LONGEST_NAME).contains(length));
    let wrong = || {
        mistake!(
            "the event must be a name such as \"won\", of 1 to {LONGEST_NAME} bytes, not {}",
            summary(lua, 1)
        )
    };
    let event = length.and_then(|_| lua.text(1)).ok_or_else(wrong)?;
    let sender = caller(lua);
    let sent = context::model(lua).mods[sender].sent;
    if sent.messages >= MOST_MESSAGES {
        return Err(
            "a mod may send 10,000 messages in a tick at most; do two listeners answer each other?"
                .into(),
        );
    }
    let (data, bytes) = read_data(lua, MOST_BYTES.saturating_sub(sent.bytes))?;

    let model = &mut *context::model(lua);
    let sender = &mut model.mods[sender];
    sender.sent.messages += 1;
    sender.sent.bytes += bytes;
    let name = format!("{}:{event}", sender.name).into();
    model.messages.push(Message { name, data });
    Ok(0)
}

/// Any plain value, as the one item of a table, and the bytes that it holds.
fn read_data(lua: Lua, most_bytes: usize) -> Result<(Option<Arc<Table>>, usize), Mistake> {
    if lua.kind(2) == LuaType::Nil {
        return Ok((None, 0));
    }
    let wrapper = lua.push_table();
    lua.push_copy(2);
    lua.set_item(wrapper, 1);
    let (heap, model) = (lua.heap(), context::peek(lua));
    let mut capture = Capture::new(&model, most_bytes);
    let table = capture
        .read(heap.table(wrapper))
        .map_err(|_| "a mod may send 16 MB of data in a tick at most")?;
    match capture.left_out.first() {
        Some(value) => Err(Mistake::new(value.describe_below(1, "data"))),
        None => Ok((Some(table), capture.bytes)),
    }
}
