//! The test that is running, and how it outlasts a level.
//!
//! A test is a coroutine, which cannot leave its Lua state. So while one runs, its mod begins each level
//! in that same state, with the globals of a new one.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use teacup_luau::Vm;
use teacup_mods::Contents;

use super::ids::ModId;
use super::root::Model;

/// The hidden field with the function that plays the test on.
pub const RUNNER: &str = "the runner of the test";

/// A file of tests, to be run in its mod's Lua state.
#[derive(Clone)]
pub struct TestRun {
    pub mod_name: String,
    /// Its path in the mod.
    pub file: String,
    /// Which of its tests to start, counted from 0. With none, they are only listed.
    pub chosen: Option<usize>,
    /// The mod's input files, by their paths.
    pub recordings: Arc<BTreeMap<String, Contents>>,
}

#[derive(Clone)]
pub struct UnderTest {
    pub run: TestRun,
    pub mod_id: ModId,
    /// Its Lua state, on the way from one level to the next.
    pub carried: Option<Rc<Vm>>,
}

/// Takes the test out of a level that is ending.
pub fn leave_level(model: &mut Model) -> Option<UnderTest> {
    let mut test = model.test.take()?;
    let tested = &model.mods[test.mod_id];
    test.carried = tested.vm.clone().filter(|_| !tested.problems.is_stopped);
    Some(test)
}

/// The Lua state that a mod must be loaded into for its test to go on. A reload ends the test, since the
/// old state must stay whole in case the new code fails.
pub fn take_state(model: &mut Model, mod_id: ModId) -> Option<Rc<Vm>> {
    let name = &model.mods[mod_id].name;
    let is_tested = |test: &&mut UnderTest| test.mod_id == mod_id && test.run.mod_name == *name;
    let carried = model.test.as_mut().filter(is_tested)?.carried.take();
    if carried.is_none() {
        end(model);
    }
    carried
}

pub fn end(model: &mut Model) {
    model.test = None;
    model.game.actions.held_by_test.clear();
}
