//! Attempts, as a tree of steps that share their beginnings. Any thread can replay one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::moves::Move;
use super::observe::PlayerPlace;
use super::pad::Pad;
use super::variables::Fact;
use teacup_world::level::Id;

/// How untidy a tick of running, a press and a move of the stick are, where standing still is 1.
const RUNNING_EFFORT: u64 = 2;
const PRESS_EFFORT: u64 = 30;
const STEERING_EFFORT: u64 = 6;

/// Each pad, and the ticks that it was held.
#[derive(Clone, Default)]
pub(super) struct Inputs(Vec<(Pad, u32)>);

impl Inputs {
    pub fn push(&mut self, pad: Pad) {
        match self.0.last_mut() {
            Some((last, ticks)) if *last == pad => *ticks += 1,
            _ => self.0.push((pad, 1)),
        }
    }

    pub fn pads(&self) -> impl Iterator<Item = Pad> {
        (self.0.iter()).flat_map(|&(pad, ticks)| std::iter::repeat_n(pad, ticks as usize))
    }
}

/// One move, and what it led to.
#[derive(Default)]
pub(super) struct PlayedMove {
    pub plan: Move,
    pub inputs: Inputs,
    pub place: PlayerPlace,
    pub facts: Vec<Fact>,
    /// The things whose functions the attempt has set off so far.
    pub triggered: Vec<Id>,
}

impl PlayedMove {
    /// For a step that is only to be written out, and not gone on from.
    pub fn of_inputs(inputs: Inputs) -> Self {
        Self {
            inputs,
            ..Self::default()
        }
    }
}

#[derive(Default)]
pub(super) struct PathStep {
    /// The start of the search is 0.
    pub id: u64,
    pub parent: Option<Arc<PathStep>>,
    pub outcome: PlayedMove,
    pub last_pad: Pad,
    /// These count from the start of the search.
    pub ticks: u64,
    pub effort: u64,
    /// The tick at which the facts last changed, which a timed door counts from.
    pub changed_at: u64,
    /// The bytes that all the steps of this search hold.
    tree_bytes: Arc<AtomicUsize>,
}

impl PathStep {
    pub fn start(place: PlayerPlace) -> Arc<Self> {
        let mut step = Self::default();
        step.outcome.place = place;
        step.share()
    }

    pub fn then(self: &Arc<Self>, outcome: PlayedMove) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let mut ticks = self.ticks;
        let mut effort = self.effort;
        let mut last_pad = self.last_pad;
        for &(pad, held) in &outcome.inputs.0 {
            let presses = u32::from(pad.jump && !last_pad.jump)
                + (pad.extras & !last_pad.extras).count_ones();
            let per_tick = if pad == Pad::default() {
                1
            } else {
                RUNNING_EFFORT
            };
            ticks += u64::from(held);
            effort += u64::from(held) * per_tick + u64::from(presses) * PRESS_EFFORT;
            effort += u64::from(pad.stick != last_pad.stick) * STEERING_EFFORT;
            last_pad = pad;
        }
        let has_changed = outcome.facts != self.outcome.facts;
        let step = Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            parent: Some(self.clone()),
            outcome,
            last_pad,
            ticks,
            effort,
            changed_at: if has_changed { ticks } else { self.changed_at },
            tree_bytes: self.tree_bytes.clone(),
        };
        step.share()
    }

    fn share(mut self) -> Arc<Self> {
        self.outcome.facts.shrink_to_fit();
        self.tree_bytes.fetch_add(self.bytes(), Relaxed);
        Arc::new(self)
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.outcome.inputs.0.capacity() * size_of::<(Pad, u32)>()
            + size_of_val(&*self.outcome.facts)
            + size_of_val(&*self.outcome.triggered)
    }

    pub fn tree_bytes(&self) -> usize {
        self.tree_bytes.load(Relaxed)
    }

    /// This step, the one before, and so on back to the start.
    pub fn history(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |step| step.parent.as_ref())
    }

    /// From the start to this step.
    pub fn path(self: &Arc<Self>) -> Vec<Arc<Self>> {
        let mut path: Vec<_> = self.history().cloned().collect();
        path.reverse();
        path
    }
}

impl Drop for PathStep {
    /// A long path would overflow the stack if each step dropped its parent.
    fn drop(&mut self) {
        self.tree_bytes.fetch_sub(self.bytes(), Relaxed);
        let mut parent = self.parent.take();
        while let Some(mut step) = parent.and_then(Arc::into_inner) {
            parent = step.parent.take();
        }
    }
}
