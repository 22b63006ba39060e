//! One tick of the game, and snapshots of it.

use std::cell::{Ref, RefMut};

use crate::game::Game;
use crate::input::devices::Devices;
use crate::log::Entry;
use crate::script::{self, PropContacts, Scripts};
use teacup_mods::Resolved;
use teacup_world::level::physics::Physics;

/// The level, the player, the camera, Rapier and every mod's Lua state. It stays on one thread.
#[derive(Default)]
pub struct Simulation {
    pub scripts: Scripts,
    pub(super) physics: Physics,
}

/// A whole simulation at one moment, Lua's locals and Rapier's contacts included.
pub struct Snapshot {
    scripts: script::ScriptSnapshot,
    physics: Physics,
}

impl Simulation {
    /// Loads the mods, and stops at tick 0.
    pub fn new(mods: Vec<Resolved>) -> Self {
        let mut simulation = Self::default();
        simulation.restart(Some(mods));
        simulation
    }

    /// Starts the level afresh, with these mods or else the same ones.
    pub fn restart(&mut self, mods: Option<Vec<Resolved>>) {
        self.physics = Physics::default();
        self.scripts.restart(mods);
    }

    /// It must be let go before anything runs a script.
    pub fn game(&self) -> Ref<'_, Game> {
        self.scripts.game()
    }

    pub fn game_mut(&mut self) -> RefMut<'_, Game> {
        self.scripts.game_mut()
    }

    /// Turns the devices into actions. This happens while paused too.
    pub fn read_input(&mut self, devices: Devices) {
        self.game_mut().actions.devices = devices;
        self.scripts.read_input();
    }

    /// Advances the world by a sixtieth of a second, with the actions last read.
    pub fn tick(&mut self) {
        let colliders = {
            let game = &mut *self.scripts.game_mut();
            let player = game.player.begin_tick(&game.level);
            game.crowd.begin_tick(&game.level);
            let others = game
                .crowd
                .colliders(&game.level)
                .map(|(_, collider)| collider);
            let colliders: Vec<_> = std::iter::once(player).chain(others).collect();
            game.level.tick += 1;
            game.actions.is_jump_spent = false;
            colliders
        };
        self.scripts.before_physics();
        self.physics
            .step(&mut self.scripts.game_mut().level, &colliders);
        for text in self.physics.take_warnings() {
            self.game_mut().log.entries.push(Entry::Warning { text });
        }
        self.scripts.control();
        {
            let game = &mut *self.scripts.game_mut();
            game.actions.press_jump(&mut game.player.intent);
            if let Some(text) = game.crowd.advance(&mut game.player, &mut game.level) {
                game.log.entries.push(Entry::Warning { text });
            }
        }
        self.scripts.after_walking(self.prop_contacts());

        let game = &mut *self.scripts.game_mut();
        game.actions.aim(&mut game.camera);
        game.level.refresh_index();
        game.camera.follow(&game.player, &game.level);
    }

    fn prop_contacts(&self) -> PropContacts {
        let touches = self.physics.touches().iter();
        PropContacts {
            touches: touches
                .map(|touch| (touch.prop, touch.other, touch.normal))
                .collect(),
            occupancy: self.physics.occupancy(&self.game().level).collect(),
        }
    }

    /// Plays one tick that will never be rewound. Says whether a script has asked for a restart.
    pub fn play(&mut self, devices: Devices) -> bool {
        self.read_input(devices);
        self.tick();
        self.scripts.drop_changes();
        self.scripts.end_tick()
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            scripts: self.scripts.snapshot(),
            physics: self.physics.clone(),
        }
    }

    /// Goes back, or forward, to a snapshot.
    ///
    /// # Panics
    /// If the snapshot is another simulation's, or a mod has been loaded since it was taken.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.scripts.restore(&snapshot.scripts);
        self.physics.clone_from(&snapshot.physics);
    }
}
