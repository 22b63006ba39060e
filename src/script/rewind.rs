//! The scripts' side of the timeline: keeping ticks, undoing them, and trying things with no effect.

use super::Scripts;
use super::journal::Undo;

impl Scripts {
    /// Ends a tick's journal and keeps it. Gives the bytes that it holds.
    pub fn keep_tick(&mut self) -> usize {
        self.capture_changes();
        let mut host = self.host.borrow_mut();
        let mut steps = std::mem::take(&mut host.undo);
        steps.shrink_to_fit();
        let bytes = size_of_val(&*steps) + std::mem::take(&mut host.undo_bytes);
        self.history.push_back(steps);
        bytes
    }

    /// The bytes journalled since the last tick was kept. Input sources and the console run while paused too.
    pub fn pending_bytes(&self) -> usize {
        let host = self.host.borrow();
        size_of_val(&*host.undo) + host.undo_bytes
    }

    pub fn forget_oldest_tick(&mut self) {
        self.host
            .borrow_mut()
            .forget(&self.history.pop_front().unwrap_or_default());
    }

    /// Ends a tick's journal without keeping it.
    pub fn drop_changes(&self) {
        let mut host = self.host.borrow_mut();
        let steps = std::mem::take(&mut host.undo);
        host.undo_bytes = 0;
        host.forget(&steps);
    }

    /// Undoes the last tick that was kept, and whatever was done since. Poses wait for [`Self::arrive`].
    pub fn undo_tick(&mut self) {
        self.capture_changes();
        let mut steps = self.history.pop_back().unwrap_or_default();
        {
            let mut host = self.host.borrow_mut();
            steps.append(&mut host.undo);
            host.undo_bytes = 0;
            host.game.level.tick = host.game.level.tick.saturating_sub(1);
        }
        self.undo(steps);
    }

    /// After undoing, puts the world where today's code has it at that time.
    pub fn arrive(&self) {
        self.quietly(|| {
            self.pose_platforms(false, |host, id| {
                let tick = host.game.level.tick;
                let since = &mut host.motors[id.index()].impure_since;
                since.take_if(|since| tick < *since);
                since.is_none()
            });
        });
        self.place_the_rest();
    }

    /// Runs pose functions again for their poses alone. What else they do is undone, and not printed.
    pub(super) fn quietly(&self, job: impl FnOnce()) {
        self.capture_changes();
        let (player, mark) = {
            let mut host = self.host.borrow_mut();
            host.muted = true;
            (host.game.player.clone(), host.undo.len())
        };
        job();
        self.capture_changes();
        let mut steps = {
            let mut host = self.host.borrow_mut();
            (host.muted, host.game.player) = (false, player);
            host.undo.split_off(mark)
        };
        steps.retain(|step| !matches!(step, Undo::Pose(..)));
        self.undo(steps);
    }

    /// Runs a job, and then puts the world and every Lua state back exactly as they were.
    pub(super) fn rehearse<T>(&mut self, job: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.snapshot();
        let result = job(self);
        self.restore(&saved);
        result
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(
            self.host.borrow().clone(),
            self.vms
                .iter()
                .map(|vm| vm.as_ref().map(|vm| vm.checkpoint()))
                .collect(),
        )
    }

    pub fn restore(&mut self, Snapshot(host, checkpoints): &Snapshot) {
        self.host.replace(host.clone());
        for (vm, checkpoint) in self.vms.iter_mut().zip(checkpoints) {
            if let Some((vm, checkpoint)) = vm.as_mut().zip(checkpoint.as_ref()) {
                vm.roll_back(checkpoint);
            }
        }
    }
}

pub(crate) struct Snapshot(super::host::Host, Vec<Option<super::vm::Checkpoint>>);
