//! Questions about the fog of war.

use glam::Vec2;

use super::World;
use crate::base::error::{Result, check_point};
use crate::base::id::AgentId;
use crate::exec::FloatMode;
use crate::fog::{FogDef, Visibility};
use crate::teams::Team;

impl World {
    /// The settings of the fog, if there is any. Without it, every team sees everything.
    pub fn fog(&self) -> Option<FogDef> {
        self.fog.def().copied()
    }

    /// One [`Visibility`] byte for each cell of a rectangle of `size` columns and rows, row by row. `corner` is any point
    /// in its first cell, the one with the least X and Y.
    pub fn fog_texture(&self, team: Team, corner: Vec2, size: [u32; 2]) -> Result<Vec<u8>> {
        let _mode = FloatMode::enter();
        team.validate("team")?;
        check_point("corner", corner.extend(0.0))?;
        self.fog.texture(team, corner, size)
    }

    /// What a team knows of each of some points on the ground.
    pub fn visibility(&self, team: Team, points: &[Vec2]) -> Result<Vec<Visibility>> {
        let _mode = FloatMode::enter();
        team.validate("team")?;
        let at = |(index, &point): (usize, &Vec2)| {
            check_point(format_args!("points[{index}]"), point.extend(0.0))?;
            Ok(self.fog.visibility(team, point, self.navigation.terrain()))
        };
        points.iter().enumerate().map(at).collect()
    }

    /// Whether a team sees each of some agents. It sees none whose id is stale.
    pub fn sees_agents(&self, team: Team, agents: &[AgentId]) -> Result<Vec<bool>> {
        let _mode = FloatMode::enter();
        team.validate("team")?;
        Ok(agents.iter().map(|&id| self.agents.row(id).is_some_and(|row| self.is_seen_by(team, row))).collect())
    }

    pub(super) fn is_seen_by(&self, team: Team, row: usize) -> bool {
        self.fog.shows(team, row, &self.agents, self.navigation.terrain())
    }
}
