//! The colours of pictures.

use phalanx::Team;

pub type Rgb = [u8; 3];

pub const BEYOND: Rgb = [13, 16, 22];
pub const GROUND: Rgb = [27, 33, 43];
pub const HIGH_GROUND: Rgb = [66, 72, 72];
/// Ground that costs 2 to 5, and ground that costs 6 or more.
pub const ROUGH: Rgb = [32, 58, 51];
pub const VERY_ROUGH: Rgb = [29, 61, 90];
pub const WALL: Rgb = [92, 102, 121];
/// Obstacles and walls that let some agents through, or sight.
pub const BARRIER: Rgb = [63, 95, 129];
/// Ground that is open to some agents only.
pub const RESTRICTED: Rgb = [0x2c, 0x5a, 0x86];
pub const WHITE: Rgb = [255, 255, 255];

pub const TEAMS: [Rgb; 8] = [
    [244, 196, 88],
    [255, 107, 91],
    [86, 176, 255],
    [112, 214, 140],
    [196, 142, 255],
    [78, 218, 214],
    [255, 140, 200],
    [206, 212, 222],
];

/// The last colour is kept for agents without a team.
pub fn of_team(team: Team) -> Rgb {
    let last = TEAMS.len() - 1;
    TEAMS[if team == Team::UNAFFILIATED { last } else { usize::from(team.0) % last }]
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let share = (share.clamp(0.0, 1.0) * 256.0) as u32;
    std::array::from_fn(|c| ((u32::from(from[c]) * (256 - share) + u32::from(to[c]) * share + 128) >> 8) as u8)
}
