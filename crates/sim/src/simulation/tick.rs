//! One tick of the game, and snapshots of it.

use teacup_mods::Resolved;
use teacup_world::level::physics::Physics;
use teacup_world::shared::Shared;
use teacup_world::tick;

use crate::game::Game;
use crate::input::devices::Devices;
use crate::log::{Entry, Log};
use crate::script::{
    Entrance, Loader, Model, ModelSnapshot, PropContacts, Scripts, phases, testing, why,
};

/// The level, the player, the camera, Rapier and every mod's Lua state. It stays on one thread.
#[derive(Default)]
pub struct Simulation {
    pub(super) model: Model,
    pub(super) loader: Shared<Loader>,
    pub(super) physics: Physics,
}

/// A whole simulation at one moment, with the code that it ran, Lua's locals and Rapier's contacts.
pub struct Snapshot {
    model: ModelSnapshot,
    pub(super) loader: Shared<Loader>,
    physics: Physics,
}

impl Snapshot {
    /// About how much memory it holds that it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> usize {
        self.model.bytes_apart_from(&other.model) + self.physics.bytes_apart_from(&other.physics)
    }
}

impl Simulation {
    /// Loads the mods, and stops at tick 0.
    pub fn new(mods: Vec<Resolved>, level: Option<&str>) -> Self {
        let mut simulation = Self::default();
        simulation.choose_level(level);
        simulation.restart(Some(mods));
        simulation
    }

    /// Says where the next restart begins: in this level, or else in the first.
    pub(super) fn choose_level(&mut self, level: Option<&str>) {
        self.model.levels.current = Entrance::to(level);
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub fn restart(&mut self, mods: Option<Vec<Resolved>>) {
        self.physics = Physics::default();
        self.loader.start(&mut self.model, mods);
        testing::enter_level(&mut self.model);
        phases::tidy(&mut self.model);
    }

    pub fn game(&self) -> &Game {
        &self.model.game
    }

    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.model.game
    }

    pub fn scripts(&self) -> Scripts<'_> {
        Scripts(&self.model)
    }

    /// Advances the world by a sixtieth of a second, with the actions last read.
    pub(super) fn tick(&mut self) {
        let warning = |text| Entry::Warning { text };
        let model = &mut self.model;
        let game = &mut model.game;
        let colliders = tick::begin(&mut game.level, &mut game.player, &mut *game.crowd);
        game.actions.is_jump_spent = false;
        model.after_step("the clock");
        phases::before_physics(model);
        model.after_step("the platforms' motion");

        let game = &mut model.game;
        let limits = tick::move_props(&mut game.level, &mut self.physics, &colliders);
        game.log.extend(limits.into_iter().map(warning));
        model.after_step("the physics");
        phases::before_walking(model);

        let game = &mut model.game;
        game.actions.press_jump(&mut game.player.intent);
        let limit = tick::move_characters(&mut game.level, &mut game.player, &mut *game.crowd);
        game.log.extend(limit.map(warning));
        let contacts = prop_contacts(&self.physics, game);
        model.after_step("the characters' movement");
        phases::after_walking(model, contacts);

        let game = &mut model.game;
        game.actions.aim(&mut game.camera);
        tick::move_camera(&mut game.level, &game.player, &mut game.camera);
        model.after_step("the camera");
        phases::after_camera(model);
        model.after_step(why::HOST);
        phases::tidy(model);

        if let Some(entrance) = model.levels.next.take() {
            model.levels.current = entrance;
            self.restart(None);
            // A load is too slow to be replayed during a rewind.
            self.model.effects.is_unrepeatable = true;
        }
    }

    /// Whether a script has asked for a restart since this was last called.
    pub(super) fn take_restart(&mut self) -> bool {
        std::mem::take(&mut self.model.effects.wants_restart)
    }

    /// Plays one tick outside any history. Says whether a script has asked for a restart.
    pub fn play(&mut self, devices: Devices) -> bool {
        self.model.game.actions.devices = devices;
        phases::read_input(&mut self.model);
        self.tick();
        self.take_restart()
    }

    /// Runs a job whose prints and sounds have been had before, or are not real. Gives what it logged.
    pub(super) fn muted(&mut self, job: impl FnOnce(&mut Self)) -> Vec<Entry> {
        let log: Log = std::mem::take(&mut self.model.game.log);
        job(self);
        std::mem::replace(&mut self.model.game.log, log).entries
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            model: self.model.snapshot(),
            loader: self.loader.clone(),
            physics: self.physics.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot. The log stays as it is.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.muted(|simulation| simulation.model.restore(&snapshot.model));
        self.loader = snapshot.loader.clone();
        self.physics.clone_from(&snapshot.physics);
    }
}

fn prop_contacts(physics: &Physics, game: &Game) -> PropContacts {
    let touches = physics.touches().iter();
    PropContacts {
        touches: touches
            .map(|touch| (touch.prop, touch.other, touch.normal))
            .collect(),
        occupancy: physics.occupancy(&game.level).collect(),
    }
}
