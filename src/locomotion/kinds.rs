//! What the crowd knows of each profile, packed so that a pass over all agents stays within a few cache lines of it.

use crate::agents::{Profile, Profiles};
use crate::base::clock::Clock;
use crate::base::memory::held;
use crate::crowd::{Ellipse, Gait, LEAST_TICK_RATE, Size, tag};

/// An agent coasts only while its steps are shorter than this many radii, and so cannot reach a wall unawares.
const COASTING_RADII: f32 = 2.0;

#[derive(Clone, Copy, Default)]
pub struct Kind {
    pub size: Size,
    pub radius: f32,
    pub inverse_mass: f32,
    pub ellipse: Ellipse,
    /// The crowd's tags that it always has.
    pub tags: u32,
    pub speed: f32,
    /// The farthest that it moves in a tick, however slow it is.
    pub max_step: f32,
    /// It goes where it is told, on foot and with no more ado: it is no flyer, vehicle, charger or fixture, and not stopped.
    pub is_plain: bool,
}

/// By the index of the profile. It follows from the profiles alone.
#[derive(Default)]
pub struct Kinds {
    pub kinds: Vec<Kind>,
    pub gaits: Vec<Gait>,
    pub has_chargers: bool,
    pub has_vehicles: bool,
    /// Of the profile that each entry was made from.
    keys: Vec<u128>,
    /// Of all the profiles, and the seconds in a tick, when it last caught up.
    source: (u64, f32),
}

impl Kinds {
    pub fn catch_up(&mut self, profiles: &Profiles, clock: Clock) {
        let dt = clock.dt;
        let old = std::mem::replace(&mut self.source, (profiles.digest(), dt));
        if old == self.source {
            return;
        }
        if old.1 != dt {
            self.keys.clear();
        }
        self.has_chargers = profiles.iter().any(|(_, profile)| profile.def.charge.enable);
        self.has_vehicles = profiles.iter().any(|(_, profile)| profile.is_vehicle);
        self.kinds.resize(profiles.end(), Kind::default());
        self.gaits.resize(profiles.end(), Gait::default());
        self.keys.resize(profiles.end(), 0);
        for (index, profile) in profiles.iter().map(|(index, profile)| (index as usize, profile)) {
            if std::mem::replace(&mut self.keys[index], profile.key()) != profile.key() {
                self.kinds[index] = kind_of(profile);
                self.gaits[index] = gait_of(profile, self.kinds[index].is_plain, clock);
            }
        }
    }

    pub fn memory(&self) -> usize {
        held(&self.kinds) + held(&self.gaits) + held(&self.keys)
    }
}

fn kind_of(profile: &Profile) -> Kind {
    let def = &profile.def;
    let is_ghost = (def.layers == 0 && def.mask == 0) || def.is_building();
    let is_selective = def.layers & def.mask & 1 == 0;
    let tags = [(is_selective && !is_ghost, tag::SELECTIVE), (def.touch.enable, tag::FEELS)];
    Kind {
        size: if is_ghost {
            Size::GHOST
        } else {
            Size::new(profile.extent, profile.max_step, profile.heights(), def.flying || is_selective)
        },
        radius: def.radius,
        speed: def.speed,
        max_step: profile.max_step,
        is_plain: profile.takes_orders() && !(def.flying || profile.is_vehicle || def.charge.enable || def.stopped),
        inverse_mass: profile.inverse_mass,
        ellipse: Ellipse::new(profile.axes, def.radius),
        tags: tags.into_iter().filter(|&(applies, _)| applies).fold(0, |tags, (_, tag)| tags | tag),
    }
}

fn gait_of(profile: &Profile, is_plain: bool, clock: Clock) -> Gait {
    let &Profile { speed_up, slow_down, turn, extent, look, .. } = profile;
    let may_coast = is_plain && !profile.def.touch.enable && clock.rate >= LEAST_TICK_RATE;
    let coasting_speed = if may_coast { COASTING_RADII * profile.def.radius / clock.dt } else { 0.0 };
    Gait { speed_up, slow_down, turn, extent, look, coasting_speed, ..Gait::default() }
}
