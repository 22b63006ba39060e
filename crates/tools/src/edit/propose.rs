//! Granting a wish: turning the planned knobs, and loading the result until it is right.

use std::collections::BTreeMap;

use glam::DVec3;
use indexmap::IndexSet;
use teacup_sim::script::layout::{Layout, Place};

use super::editor::Editor;
use super::knob::{Knob, Site, turn};
use super::names::{Name, Other};
use super::number::shortest;
use super::plan::{self, Plan};
use super::proposal::Proposal;
use super::reading::{largest, noise};
use super::refusal::{Reason, Refusal};
use super::selection::{Deadline, Selection, slopes};
use super::wish::{EXACT, Goal, Wish};

/// An angle or a divisor does not move a thing in a straight line, so the goal is neared in steps.
const MOST_STEPS: usize = 10;
/// How many knobs may turn out to be of no use before a wish is given up.
const MOST_BANS: usize = 8;

/// New values, by the index of the knob.
type Settings = BTreeMap<usize, f64>;

/// Why a plan has failed, and the knob that is likeliest to be at fault.
struct Failure {
    reason: Option<Reason>,
    culprit: Option<usize>,
}

impl Selection {
    /// Whether there seem to be numbers that grant a wish. This takes no load.
    pub fn allows(&self, wish: &Wish) -> bool {
        if let Wish::Value(index, _) = wish {
            return *index < self.values.len();
        }
        let columns = || self.knobs.iter().map(|knob| &knob.slopes[..]);
        let is_reachable = |goal| plan::solve(columns(), goal, EXACT).is_some();
        let goals = wish.goals(self, EXACT).unwrap_or_default();
        goals.iter().any(is_reachable)
    }

    fn sites<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = (&'a Site, f64)> {
        let settings = settings.iter();
        settings.map(|(&index, &value)| (&self.knobs[index].site, value))
    }
}

impl Editor {
    /// Works out the edit that grants a wish to within about `slack`, and loads it. Nothing is written.
    pub fn propose(
        &self,
        selection: &Selection,
        wish: &Wish,
        slack: f64,
    ) -> Result<Proposal, Refusal> {
        self.check_fresh(selection)?;
        let proposal = match wish {
            Wish::Value(index, value) => self.set_value(selection, *index, value, slack),
            _ => self.reach(selection, wish, slack.max(EXACT)),
        };
        proposal.map_err(|reason| reason.at(selection.place()))
    }

    /// Has the player start with its feet there.
    pub fn start_here(&self, feet: DVec3, slack: f64) -> Result<Proposal, Refusal> {
        self.propose(&self.select(&Name::player())?, &Wish::position(feet), slack)
    }

    pub(super) fn check_fresh(&self, selection: &Selection) -> Result<(), Refusal> {
        let is_fresh = selection.version == self.version;
        is_fresh.then_some(()).ok_or(Refusal::Stale)
    }

    fn reach(&self, selection: &Selection, wish: &Wish, slack: f64) -> Result<Proposal, Reason> {
        let goals = wish.goals(selection, slack)?;
        let deadline = Deadline::start();
        let mut banned = Vec::new();
        let mut first_reason = None;
        while banned.len() <= MOST_BANS
            && let Some(plan) = plan::choose(&selection.knobs, &banned, &goals, slack)
        {
            deadline.check()?;
            // What these knobs do in other levels may make another plan the better.
            let mut needed = plan.needed.iter().map(|&index| &selection.knobs[index]);
            if needed.any(|it| it.elsewhere.get().is_none() && !self.elsewhere(it).is_empty()) {
                continue;
            }
            let attempt = Attempt {
                editor: self,
                selection,
                plan: &plan,
                slack,
                deadline,
            };
            match attempt.run() {
                Ok((settings, layout)) if is_granted(wish, &layout, selection, slack) => {
                    return Ok(self.proposal_of(selection, &settings, &layout));
                }
                Ok(_) => banned.extend(plan.needed.last()),
                Err(Failure { reason, culprit }) => {
                    first_reason = first_reason.or(reason);
                    banned.extend(culprit);
                }
            }
            if plan.needed.is_empty() {
                break;
            }
        }
        let (verb, name) = (wish.verb(), selection.name.clone());
        Err(match first_reason {
            Some(reason) => reason,
            None if selection.is_from_scene => Reason::FromScene(name),
            None => Reason::NoNumber { verb, name },
        })
    }

    fn elsewhere<'a>(&self, knob: &'a Knob) -> &'a [Other] {
        knob.elsewhere
            .get_or_init(|| self.nudged_elsewhere(&knob.site))
    }

    /// What a number changes in the other levels. If one of them then fails to load, the commit says so.
    pub(super) fn nudged_elsewhere(&self, site: &Site) -> Vec<Other> {
        let files = [site.whereabouts().0.clone()];
        let nudged = |nudge: f64| {
            let mods = self.with_splices(&turn([(site, site.value() + nudge)]));
            self.others_elsewhere(&mods, &files, &Place::clone)
        };
        let others = nudged(site.nudge()).or_else(|_| nudged(-site.nudge()));
        others.unwrap_or_default()
    }

    fn proposal_of(&self, selection: &Selection, settings: &Settings, layout: &Layout) -> Proposal {
        let mut others: IndexSet<_> = self
            .others_here(layout, selection.index)
            .into_iter()
            .collect();
        for (&index, &value) in settings {
            let knob = &selection.knobs[index];
            if value != knob.site.value() {
                others.extend(self.elsewhere(knob).iter().cloned());
            }
        }
        let mods = self.with_splices(&turn(selection.sites(settings)));
        Proposal::new(self, mods, others.into_iter().collect())
    }
}

/// A motion's rows say that it has shifted whole, but not where it has come to at tick 0.
fn is_granted(wish: &Wish, layout: &Layout, selection: &Selection, slack: f64) -> bool {
    let Wish::Pose {
        position, rotation, ..
    } = wish
    else {
        return true;
    };
    let thing = &layout.things[selection.index];
    let is_near = |wanted: &Option<DVec3>, got: DVec3| {
        wanted.is_none_or(|it| it.abs_diff_eq(got, 3.0 * slack + noise(it.abs().max_element())))
    };
    is_near(position, thing.pose.position) && is_near(rotation, thing.rotation)
}

/// Newton's method, in which a load stands in for the formula.
struct Attempt<'a> {
    editor: &'a Editor,
    selection: &'a Selection,
    plan: &'a Plan,
    slack: f64,
    deadline: Deadline,
}

impl Attempt<'_> {
    fn run(&self) -> Result<(Settings, Layout), Failure> {
        let (knobs, allowed) = (&self.selection.knobs, &self.plan.allowed);
        let mut columns: Vec<_> = knobs.iter().map(|knob| knob.slopes.clone()).collect();
        let mut settings = Settings::new();
        let mut left = self.plan.goal.clone();
        let farthest = largest(&self.selection.reading.rows) + largest(left.iter().flatten());
        let near_enough = 1.5 * self.slack + noise(farthest);
        for step in 0..MOST_STEPS {
            // Numbers that are each near enough may add up to too much, and then need more decimals.
            let slack = self.slack / if step < 2 { 1.0 } else { 4.0 };
            let open = allowed.iter().map(|&index| &columns[index][..]);
            let Some(turns) = plan::solve(open, &left, slack) else {
                break;
            };
            for (column, amount) in turns {
                let index = allowed[column];
                let (old, play) = (knobs[index].site.value(), slack / largest(&columns[index]));
                let new = settings.get(&index).unwrap_or(&old) + amount;
                let is_same = (new - old).abs() <= play;
                settings.insert(index, if is_same { old } else { shortest(new, play) });
            }

            let (layout, change) = self
                .read(&settings)
                .map_err(|it| self.fail(Some(it), &columns))?;
            let before = largest(left.iter().flatten());
            left = remainder(&self.plan.goal, &change);
            let miss = largest(left.iter().flatten());
            if miss <= near_enough {
                let shorter = self.shorten(&settings, &columns, near_enough);
                return Ok(shorter.unwrap_or((settings, layout)));
            }
            if miss > before / 10.0 {
                let measured = self.measure_again(&settings, &change, &mut columns);
                measured.map_err(|reason| self.fail(Some(reason), &columns))?;
            }
        }
        Err(self.fail(None, &columns))
    }

    /// The steps may end at 11.9996 where 12 would do.
    fn shorten(
        &self,
        settings: &Settings,
        columns: &[Vec<f64>],
        near_enough: f64,
    ) -> Option<(Settings, Layout)> {
        let mut shorter = settings.clone();
        for (&index, value) in &mut shorter {
            if *value != self.selection.knobs[index].site.value() {
                *value = shortest(*value, self.slack / largest(&columns[index]));
            }
        }
        let (layout, change) = (shorter != *settings).then(|| self.read(&shorter))?.ok()?;
        let miss = largest(remainder(&self.plan.goal, &change).iter().flatten());
        (miss <= near_enough).then_some((shorter, layout))
    }

    fn read(&self, settings: &Settings) -> Result<(Layout, Vec<f64>), Reason> {
        self.deadline.check()?;
        self.editor
            .read_with(self.selection, self.selection.sites(settings))
    }

    /// Finds the slopes of the turned knobs where they are now.
    fn measure_again(
        &self,
        settings: &Settings,
        change: &[f64],
        columns: &mut [Vec<f64>],
    ) -> Result<(), Reason> {
        for (&index, value) in settings {
            let nudge = self.selection.knobs[index].site.nudge() / 4.0;
            let mut nudged = settings.clone();
            nudged.insert(index, value + nudge);
            let (_, further) = self.read(&nudged)?;
            let gains: Vec<_> = further
                .iter()
                .zip(change)
                .map(|(new, old)| new - old)
                .collect();
            columns[index] = slopes(&self.selection.reading, &gains, nudge);
        }
        Ok(())
    }

    /// Blames the knob whose slopes have changed the most, or else the least preferred.
    fn fail(&self, reason: Option<Reason>, columns: &[Vec<f64>]) -> Failure {
        let suspicion = |&index: &usize| {
            let knob = &self.selection.knobs[index];
            let pairs = knob.slopes.iter().zip(&columns[index]);
            let bend = pairs
                .map(|(old, new)| (new - old).abs())
                .fold(0.0, f64::max);
            ((100.0 * bend / knob.reach()) as u64, !knob.is_plain())
        };
        let culprit = self.plan.needed.iter().copied().max_by_key(suspicion);
        Failure { reason, culprit }
    }
}

fn remainder(goal: &Goal, change: &[f64]) -> Goal {
    let rows = goal.iter().zip(change);
    rows.map(|(gain, got)| Some((*gain)? - got)).collect()
}
