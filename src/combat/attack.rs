//! The parallel pass in which weapons wind up and release, and the serial one that commits what they did.

use super::effects::Effects;
use super::fighter::{Action, Fighter};
use super::impact::Impact;
use super::payload::Payload;
use super::projectiles::Projectile;
use super::reach::{aim_point, can_release, can_start};
use super::{Battlefield, Combat, Targets};
use crate::agents::Column;
use crate::base::clock::Clock;
use crate::base::id::AgentId;
use crate::base::memory::held;
use crate::base::short_list::ShortList;
use crate::events::{EventKind, Events};
use crate::exec::{Executor, prefetch, staggered};
use crate::settings::WeaponDef;
use crate::spatial::Index;

/// Rows in one piece of parallel work.
const CHUNK: usize = 2048;
/// The target of a busy fighter is fetched this many such fighters ahead.
const AHEAD: usize = 12;

/// One weapon of the agent in `row`, and the row of its target.
#[derive(Clone, Copy)]
struct Blow {
    row: u32,
    other: u32,
    weapon: u8,
}

#[derive(Default)]
pub struct Outbox {
    started: Vec<Blow>,
    released: Vec<Blow>,
}

impl Outbox {
    pub fn memory(&self) -> usize {
        held(&self.started) + held(&self.released)
    }
}

/// What every fighter reads.
struct Swing<'a, T> {
    field: Battlefield<'a>,
    targets: &'a T,
    cooldowns: &'a [Column<u32>],
    effects: &'a Column<Effects>,
    /// There is room for more projectiles. It is settled before the pass, so that no row gets the last of it.
    may_shoot: bool,
}

/// In ticks: from the start of a blow to the next start, and from its release to that.
#[inline]
fn period_and_recovery(weapon: &WeaponDef, clock: Clock) -> (u32, u32) {
    let windup = clock.ticks(weapon.windup);
    let period = clock.ticks(weapon.period).max(windup).max(1);
    (period, period - windup)
}

/// The whole points of health that a `rate` in a second gives on this tick. Over a second they add up to the rate.
fn regained(rate: f32, clock: Clock) -> u32 {
    let by_tick = |tick: f64| (f64::from(rate) * tick / f64::from(clock.rate)) as u64;
    (by_tick(f64::from(clock.tick) + 1.0) - by_tick(clock.tick.into())) as u32
}

impl<T: Targets> Swing<'_, T> {
    fn run(&self, first_row: usize, fighters: &mut [Fighter], outbox: &mut Outbox) {
        let Battlefield { agents, clock, .. } = self.field;
        let mut busy = ShortList::<CHUNK>::new();
        for (row, fighter) in (first_row..).zip(&mut *fighters) {
            if fighter.regenerates && fighter.wounds > 0 {
                fighter.wounds = fighter.wounds.saturating_sub(regained(agents.profile(row).def.regeneration, clock));
            }
            let may_release = (fighter.lull == 0) | self.targets.slot_of_target(row).is_none();
            fighter.lull = fighter.lull.saturating_sub(1);
            busy.push_if(row as u32, ((fighter.winding != 0) & may_release) | self.may_start(row, fighter));
        }
        let target_slot = |row: u32| self.targets.slot_of_target(row as usize).unwrap_or(0);
        for [far, near, row] in staggered(busy.as_slice(), AHEAD) {
            if let Some(&far) = far {
                prefetch(agents.bodies(), far as usize);
                self.targets.prefetch(far as usize);
                agents.slots().prefetch(target_slot(far));
            }
            near.into_iter().for_each(|&near| agents.prefetch_body(target_slot(near)));
            let Some(row) = row.map(|&row| row as usize) else { continue };
            let fighter = &mut fighters[row - first_row];
            if fighter.winding != 0 {
                self.release_blows(row, fighter, outbox);
            }
            if self.may_start(row, fighter) {
                self.start_blows(row, fighter, outbox);
            }
        }
    }

    /// Most agents have one weapon, whose cooldown rules them out before their bodies are fetched.
    #[inline(always)]
    fn may_start(&self, row: usize, fighter: &Fighter) -> bool {
        let may_be_ready = (self.cooldowns[0][row] <= self.field.clock.tick) | (row < self.cooldowns[1].len());
        fighter.is_armed & may_be_ready & self.targets.is_near_target(row)
    }

    /// A blow goes to whoever is the target when it is released, so that one death does not waste a whole volley.
    #[inline]
    fn release_blows(&self, row: usize, fighter: &mut Fighter, outbox: &mut Outbox) {
        let Battlefield { agents, clock, .. } = self.field;
        let target = self.targets.target_of(row);
        if target == AgentId::NULL {
            return fighter.abandon(u8::MAX, clock.tick);
        }
        for (index, weapon) in agents.profile(row).def.weapons.iter().enumerate() {
            let due = self.cooldowns[index][row].saturating_sub(period_and_recovery(weapon, clock).1);
            if fighter.winding & 1 << index == 0 || clock.tick < due {
                continue;
            }
            fighter.abandon(1 << index, clock.tick);
            if let Some(other) = agents.living_row(target).filter(|&other| can_release(weapon, self.field, row, other))
            {
                outbox.released.push(Blow { row: row as u32, other: other as u32, weapon: index as u8 });
            }
        }
    }

    #[inline]
    fn start_blows(&self, row: usize, fighter: &mut Fighter, outbox: &mut Outbox) {
        let Battlefield { agents, clock, .. } = self.field;
        for (index, weapon) in agents.profile(row).def.weapons.iter().enumerate() {
            let is_ready = self.cooldowns[index][row] <= clock.tick && (self.may_shoot || !weapon.projectile.enable);
            if !is_ready || self.effects[row].is_stunned() {
                continue;
            }
            let Some(other) = agents.living_row(self.targets.target_of(row)) else { return };
            if !can_start(weapon, self.field, row, other) {
                continue;
            }
            let blow = Blow { row: row as u32, other: other as u32, weapon: index as u8 };
            outbox.started.push(blow);
            if weapon.windup == 0.0 {
                outbox.released.push(blow);
            } else {
                let lull = clock.ticks(weapon.windup).saturating_sub(1).try_into().unwrap_or(u8::MAX);
                fighter.lull = if fighter.winding == 0 { lull } else { lull.min(fighter.lull) };
                fighter.winding |= 1 << index;
                fighter.weapon = blow.weapon;
                fighter.begin(Action::WindUp, clock.tick);
            }
        }
    }
}

impl Combat {
    pub(super) fn swing_weapons(&mut self, field: Battlefield, targets: &impl Targets, exec: &Executor) {
        let Self { fighters, cooldowns, effects, projectiles, outboxes, .. } = self;
        let swing = Swing { field, targets, cooldowns, effects, may_shoot: projectiles.has_room() };
        outboxes.resize_with(outboxes.len().max(fighters.len().div_ceil(CHUNK)), Outbox::default);
        let exec = exec.for_light_work(fighters.len());
        let chunks = fighters.records_mut().chunks_mut(CHUNK).zip(outboxes).enumerate();
        exec.parallel_for(chunks, |(chunk, (fighters, outbox))| swing.run(chunk * CHUNK, fighters, outbox));
    }

    pub(super) fn commit_swings(
        &mut self,
        field: Battlefield,
        index: &mut Index,
        events: &mut Events,
        exec: &Executor,
    ) {
        let mut outboxes = std::mem::take(&mut self.outboxes);
        for outbox in &mut outboxes {
            let rows = outbox.started.iter().chain(&outbox.released).flat_map(|blow| [blow.row, blow.other]);
            rows.for_each(|row| prefetch(field.agents.bodies(), row as usize));
            for Blow { row, weapon, .. } in outbox.started.drain(..) {
                let (row, weapon) = (row as usize, usize::from(weapon));
                let (period, _) = period_and_recovery(&field.agents.profile(row).def.weapons[weapon], field.clock);
                self.cooldowns[weapon][row] = field.clock.tick.saturating_add(period);
            }
            outbox.released.drain(..).for_each(|blow| self.release(blow, field, index, events, exec));
        }
        self.outboxes = outboxes;
    }

    fn release(&mut self, blow: Blow, field: Battlefield, index: &mut Index, events: &mut Events, exec: &Executor) {
        let Battlefield { agents, clock, .. } = field;
        let (row, other) = (blow.row as usize, blow.other as usize);
        let weapon = &agents.profile(row).def.weapons[usize::from(blow.weapon)];
        if self.would_be_wasted(weapon, agents, other) {
            // The shot is kept for the next target.
            self.cooldowns[usize::from(blow.weapon)][row] = clock.tick;
            return self.fighters[row].abandon(1 << blow.weapon, clock.tick);
        }
        events.report_pair(clock.tick, EventKind::Attacked, [agents.id(row), agents.id(other)], blow.weapon);
        let fighter = &mut self.fighters[row];
        // A weapon without a pause has already begun its next wind-up, which is the later of the two.
        if fighter.winding & 1 << blow.weapon == 0 {
            fighter.weapon = blow.weapon;
            fighter.begin(Action::Release, clock.tick);
        }
        if weapon.projectile.enable {
            return self.launch(Projectile::aimed(field, row, other, blow.weapon), weapon, field, other);
        }
        let origin = agents.body(row).position;
        let impact = Impact {
            source: agents.body(row).party(),
            target: agents.id(other),
            origin,
            point: aim_point(agents, field.terrain, origin, other),
            is_at_any_height: false,
            payload: Payload::of_weapon(weapon, clock),
        };
        if weapon.splash.radius > 0.0 {
            self.splash(&impact, field, index.current(agents, exec));
        } else {
            self.strike(&impact, field, other);
        }
    }
}
