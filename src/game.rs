//! A game made of mods. `play`, `sim`, `check` and the tests all run this one simulation.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;

use crate::input::actions::Actions;
use crate::log::{Entry, Log};
use crate::mods::{Origin, Request, Resolved, Watcher};
use crate::text::tell;
use crate::tick::Beat;
use crate::{GameplayPlugin, input, script, timeline};

/// How saves are noticed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Watch {
    Never,
    Notified,
    Polled,
}

impl Watch {
    pub fn new(poll: bool) -> Self {
        if poll { Self::Polled } else { Self::Notified }
    }

    fn start(self, request: &Request, loaded: &[Resolved]) -> Option<Watcher> {
        (self != Self::Never).then(|| Watcher::start(request.clone(), loaded, self == Self::Polled))
    }
}

/// The mods in play.
pub(crate) struct Playing {
    pub request: Request,
    /// Mods that were switched off, which the menu still offers wherever they are.
    pub played: Vec<Origin>,
    watch: Watch,
    watcher: Option<Watcher>,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        GameplayPlugin,
        input::plugin,
        script::plugin,
        timeline::plugin,
    ))
    .add_systems(
        FixedUpdate,
        (
            reload.in_set(Beat::Reload),
            reload_on_request.after(Beat::Input).before(Beat::Decide),
        ),
    );
}

/// Starts a level made of these mods, at tick 0.
pub(crate) fn start(world: &mut World, request: Request, watch: Watch) {
    let mods = request.resolve();
    let watcher = watch.start(&request, &mods);
    for one in mods.iter().filter(|_| watcher.is_some()) {
        match &one.origin {
            Origin::Disk(path) => tell(format!("watching {}", path.display())),
            Origin::BuiltIn(name) if request.mods.contains(&one.origin) => tell(format!(
                "{name} is built in; for a copy that you can edit: teacup new my_{name} --from {name}"
            )),
            Origin::BuiltIn(_) => {}
        }
    }
    let played = world
        .remove_non_send::<Playing>()
        .map(|before| before.played)
        .unwrap_or_default();
    world.insert_non_send(Playing {
        request,
        played,
        watch,
        watcher,
    });
    timeline::restart(world, Some(mods));
}

/// Changes the set of mods. With `afresh` the level starts again; otherwise play goes on.
pub(crate) fn switch(world: &mut World, mods: Vec<Origin>, afresh: bool) {
    let mut playing = world.non_send_mut::<Playing>();
    let before = std::mem::replace(&mut playing.request.mods, mods);
    playing.played.retain(|origin| !before.contains(origin));
    playing.played.extend(before);
    let (request, watch) = (playing.request.clone(), playing.watch);
    if afresh {
        return start(world, request, watch);
    }
    let mods = request.resolve();
    playing.watcher = watch.start(&request, &mods);
    timeline::reload(world, mods, false);
}

/// Reads the files now, and reloads what has changed, or with `force` everything.
pub(crate) fn reload_now(world: &mut World, force: bool) {
    let mods = world.non_send::<Playing>().request.resolve();
    timeline::reload(world, mods, force);
}

fn reload(world: &mut World) {
    script::with_scripts(world, script::Scripts::free_retired);
    if let Some(mods) = world
        .non_send::<Playing>()
        .watcher
        .as_ref()
        .and_then(Watcher::latest)
    {
        timeline::reload(world, mods, false);
    }
}

/// The `reload` action, which takes effect in the tick that it is pressed in.
fn reload_on_request(world: &mut World) {
    if world.resource::<Actions>().get("reload").pressed {
        reload_now(world, true);
    }
}

/// The simulation with no window, stepped by hand.
pub(crate) struct Headless {
    pub app: App,
}

impl Headless {
    pub fn new(request: Request, watch: Watch) -> Self {
        let mut app = App::new();
        app.add_plugins(plugin);
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        app.finish();
        app.cleanup();
        app.update();
        start(app.world_mut(), request, watch);
        Self { app }
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn step(&mut self) {
        self.world().run_schedule(FixedUpdate);
        self.world().clear_trackers();
    }

    pub fn take_log(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.world().resource_mut::<Log>().entries)
    }

    pub fn had_error(&self) -> bool {
        self.app.world().resource::<Log>().had_error
    }
}
