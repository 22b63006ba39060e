//! Doing the ticks of `base:sequence` in which a wait or a move only goes on.
//!
//! Those are nearly all of its ticks. The host reads the same tables as scripts/base/sequence.lua, does
//! the same arithmetic and makes the same one change. Any other tick, and anything unusual, is left to
//! Lua. A property test compares the two, bit for bit.

use std::sync::LazyLock;

use glam::Vec3;

use crate::script::api::catalog;
use crate::script::bridge::context::{self, caller, context};
use crate::script::bridge::curves::QUESTION;
use crate::script::bridge::motion;
use crate::script::bridge::types::LARGEST;
use crate::script::model::records::Channel;
use crate::script::model::updates::{KnownStep, KnownUpdate, Work};
use crate::script::model::{Model, turns};
use crate::script::schema::{Field, assign};
use teacup_luau::{Heap, HeapTable, HeapValue, Key, Lua, LuaType};
use teacup_mods::BASE;
use teacup_world::level::{Id, Kind};
use teacup_world::tick::DT;

const LIBRARY: &str = "base/sequence.lua";
/// The source that this file follows. An edited copy of `base` is left to Lua.
const SOURCE: &[u8] = include_bytes!("../../../../../scripts/base/sequence.lua");
/// The library's `SLACK`.
const SLACK: f64 = 1e-6;
/// In a table with more slots, Lua finds a name sooner.
const MOST_SLOTS: usize = 32;
/// Elsewhere a C++ compiler may fuse Luau's multiplications and additions, which rounds differently.
const ROUNDS_AS_LUAU: bool = cfg!(target_arch = "x86_64");

static POSITION: LazyLock<&Field<Id>> = LazyLock::new(|| {
    let class = &catalog::kind(Kind::Platform).class;
    class.field(b"position").expect("a platform has a position")
});

/// Where a sequence is.
struct SequenceProgress<'h> {
    /// The table in the platform's state.
    table: HeapTable<'h>,
    steps: Key,
    /// The step's position in the list, and the address of its function.
    position: usize,
    address: usize,
}

/// Does this tick's work of a platform's `update` if it can, and says whether nothing is left to call.
#[inline]
pub fn carry_on(lua: Lua, id: Id) -> bool {
    let model = context::peek(lua);
    let Some(function) = motion::active(&model, id, Channel::Update) else {
        return true;
    };
    let Some(known) = model.things.updates.get(id, function) else {
        drop(model);
        learn_update(lua, id, function);
        return false;
    };
    let heap = lua.heap();
    let Some(progress) = progress(&heap, &model, id, known) else {
        return false;
    };
    let step = known.step.as_ref();
    let work = step.filter(|step| step.address == progress.address);
    let work = work.map(|step| step.work);
    drop(model);
    match work.unwrap_or_else(|| learn_step(lua, id, &progress)) {
        Work::Wait { seconds } => wait(&heap, progress.table, seconds),
        Work::Move { to, speed } => move_towards(lua, id, to, speed),
        Work::Other => false,
    }
}

#[inline(always)]
fn small_field<'h>(table: HeapTable<'h>, name: &str) -> Option<HeapValue<'h>> {
    (table.slots() <= MOST_SLOTS).then_some(())?;
    table.field(name)
}

/// It is read afresh on each tick, since a script may change its state or its list of steps.
#[inline]
fn progress<'h>(
    heap: &'h Heap,
    model: &Model,
    id: Id,
    known: &KnownUpdate,
) -> Option<SequenceProgress<'h>> {
    let steps = known.steps.as_ref()?.key();
    let list = heap.kept_table(steps)?;
    let state = heap.kept_table(model.things.record(id).state_table.as_ref()?.key())?;
    let table = small_field(state, "sequence")?.table()?;
    let number = small_field(table, "step")?.number()?;
    let position = number as usize;
    let step = list.item(position)?.table()?;
    let HeapValue::Function(address) = small_field(step, "run")? else {
        return None;
    };
    // A gap in the list, or a metatable, could make `#steps` less than the position.
    let is_plain_list = !list.has_metatable() && (1..position).all(|at| list.item(at).is_some());
    let is_usual = is_plain_list && position as f64 == number && !state.is_frozen();
    (is_usual && model.game.level.is_live(id)).then_some(SequenceProgress {
        table,
        steps,
        position,
        address,
    })
}

#[inline]
fn wait(heap: &Heap, progress: HeapTable, seconds: f64) -> bool {
    let Some(before) = progress.field("waited").and_then(HeapValue::number) else {
        return false;
    };
    let waited = before + DT;
    waited < seconds - SLACK && heap.replace_number(progress, "waited", waited)
}

#[inline]
fn move_towards(lua: Lua, id: Id, to: Vec3, speed: f64) -> bool {
    let model = &mut *context::model(lua);
    if !ROUNDS_AS_LUAU || !lua.has_own_built_ins() || motion::is_any_unposed(model, id) {
        return false;
    }
    let from = turns::local(model, id).position;
    let way = to - from;
    let needed = f64::from(way.length()) / speed;
    let next = from + way * (DT / needed) as f32;
    let is_in_range = next.abs().cmplt(Vec3::splat(LARGEST as f32)).all();
    let goes_on = needed > DT + 100.0 * SLACK && is_in_range;
    if goes_on {
        assign::to_thing(model, id, &POSITION, next.into());
    }
    goes_on
}

/// If the function on top is the library's, puts its description of itself in its place.
fn describe(lua: Lua) -> Option<()> {
    lua.is_function_from(LIBRARY).then_some(())?;
    lua.push_bytes(QUESTION);
    lua.try_call(1, Lua::ALL_RESULTS).ok()
}

fn has_own_source(lua: Lua) -> bool {
    let model = context::peek(lua);
    let sources = model.mods[caller(lua)].sources.as_ref();
    let base = sources.and_then(|sources| sources.packages.get(BASE));
    let file = base.and_then(|base| base.files.get("sequence.lua"));
    file.is_some_and(|file| file[..] == *SOURCE)
}

#[cold]
fn learn_update(lua: Lua, id: Id, function: Key) {
    let answer = lua.top() + 1;
    lua.push_key(function);
    let is_known_code = lua.is_function_from(LIBRARY) && has_own_source(lua);
    let is_sequence =
        is_known_code && describe(lua).is_some() && lua.kind(answer) == LuaType::Table;
    let known = KnownUpdate {
        function,
        steps: is_sequence.then(|| lua.keep(answer)),
        step: None,
    };
    lua.truncate(answer - 1);
    context(lua)
        .model
        .borrow_mut()
        .things
        .updates
        .set(id, known);
}

#[cold]
fn learn_step(lua: Lua, id: Id, progress: &SequenceProgress) -> Work {
    let list = lua.top() + 1;
    lua.push_key(progress.steps);
    lua.get_item(list, progress.position);
    lua.get_field(list + 1, "run");
    let answer = lua.top();
    let kept = lua.keep(answer);
    let work = describe(lua).and_then(|()| work_at(lua, answer));
    let work = work.unwrap_or(Work::Other);
    lua.truncate(list - 1);
    let step = KnownStep {
        address: progress.address,
        _kept: kept,
        work,
    };
    let mut model = context(lua).model.borrow_mut();
    model.things.updates.set_step(id, step);
    work
}

fn work_at(lua: Lua, kind: i32) -> Option<Work> {
    match &*lua.bytes(kind)? {
        b"wait" => Some(Work::Wait {
            seconds: lua.number(kind + 1)?,
        }),
        b"move_to" => Some(Work::Move {
            to: lua.vector(kind + 1)?,
            speed: lua.number(kind + 2)?,
        }),
        _ => None,
    }
}
