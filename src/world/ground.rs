//! Changes of the ground, and questions about it in bulk. No question changes anything, and agents count in none.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::base::error::{Error, Result, check_point, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_RADIUS, MIN_RADIUS, MOVEMENT_KINDS};
use crate::base::math::length;
use crate::exec::FloatMode;
use crate::settings::AgentDef;
use crate::teams::Team;
use crate::terrain::{MapDef, MoveFilter, ObstacleDef};

/// The body that a question about the ground is asked for. The default is that of a default agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WalkerDef {
    /// In cm, from 1 to 10,000.
    pub radius: f32,
    /// From 0 to 15.
    pub movement_kind: u8,
    /// It passes the obstacles that this team owns.
    pub team: Team,
}

impl Default for WalkerDef {
    fn default() -> Self {
        Self::from(&AgentDef::default())
    }
}

impl From<&AgentDef> for WalkerDef {
    fn from(def: &AgentDef) -> Self {
        Self { radius: def.radius, movement_kind: def.movement_kind, team: def.team }
    }
}

impl WalkerDef {
    /// Its filter, once it has been found in range.
    fn checked_filter(&self) -> Result<MoveFilter> {
        check_range("radius", self.radius, MIN_RADIUS, MAX_RADIUS)?;
        self.team.validate("team")?;
        if self.movement_kind >= MOVEMENT_KINDS {
            let message = format!("movement_kind is {}, but must be less than {MOVEMENT_KINDS}", self.movement_kind);
            return Err(Error::invalid(message));
        }
        Ok(MoveFilter::new(self.movement_kind, self.team.0))
    }
}

/// How a line of sight runs. The default is that between two default agents.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SightLineDef {
    /// Its start is this many cm above the ground, from 0 to 2,000,000. An agent's is the top of its capsule.
    pub from_height: f32,
    /// The same for its end.
    pub to_height: f32,
    /// Whether walkable slopes block it, as cliffs always do.
    pub hills_hide: bool,
}

impl Default for SightLineDef {
    fn default() -> Self {
        let top = 2.0 * AgentDef::default().radius;
        Self { from_height: top, to_height: top, hills_hide: false }
    }
}

/// The way that a lone agent would take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    /// Whether it ends at the goal. If not, it ends where an agent would stop.
    pub reachable: bool,
    /// Over the ground as seen from above, in cm.
    pub length: f32,
    /// Its corners, on the ground, with both ends. It starts at the nearest free ground, and is empty if there is none.
    pub points: Vec<Vec3>,
}

fn check_all(name: &str, points: &[Vec2]) -> Result<()> {
    let check = |(index, point): (usize, &Vec2)| check_point(format_args!("{name}[{index}]"), point.extend(0.0));
    points.iter().enumerate().try_for_each(check)
}

/// Each point of `from` with that of `to`, once they have been found in range.
fn checked_pairs<'a>(from: &'a [Vec2], to: &'a [Vec2]) -> Result<impl Iterator<Item = (Vec2, Vec2)> + 'a> {
    if from.len() != to.len() {
        let message = format!("from has {} points and to has {}, but they must have as many", from.len(), to.len());
        return Err(Error::invalid(message));
    }
    check_all("from", from)?;
    check_all("to", to)?;
    Ok(from.iter().copied().zip(to.iter().copied()))
}

impl World {
    /// The path from each point of `from` to that of `to`.
    pub fn find_paths(&mut self, walker: &WalkerDef, from: &[Vec2], to: &[Vec2]) -> Result<Vec<Path>> {
        let _mode = FloatMode::enter();
        let filter = walker.checked_filter()?;
        let find = |(from, to)| {
            let corners = self.navigation.find_path(from, to, walker.radius, filter);
            Path {
                reachable: corners.last() == Some(&to),
                length: corners.windows(2).fold(0.0, |sum, leg| sum + length(leg[1] - leg[0])),
                points: corners.iter().map(|&corner| self.on_ground(corner)).collect(),
            }
        };
        Ok(checked_pairs(from, to)?.map(find).collect())
    }

    /// Whether the walker can stand at each point of `to`, and get there from that of `from`. Many such questions cost
    /// far less than their paths would.
    pub fn can_reach(&mut self, walker: &WalkerDef, from: &[Vec2], to: &[Vec2]) -> Result<Vec<bool>> {
        let _mode = FloatMode::enter();
        let filter = walker.checked_filter()?;
        Ok(checked_pairs(from, to)?
            .map(|(from, to)| self.navigation.reachable(from, to, walker.radius, filter))
            .collect())
    }

    /// For each point, the nearest at which the walker can stand. It is an error if it fits nowhere.
    pub fn nearest_free_points(&self, walker: &WalkerDef, points: &[Vec2]) -> Result<Vec<Vec3>> {
        let _mode = FloatMode::enter();
        let space = self.navigation.terrain().space_for(walker.checked_filter()?);
        check_all("points", points)?;
        let no_room = || Error::invalid(format!("there is no free ground for radius {} anywhere", walker.radius));
        let nearest =
            |&point| space.nearest_free(point, walker.radius).map(|at| self.on_ground(at)).ok_or_else(no_room);
        points.iter().map(nearest).collect()
    }

    /// The Z of the ground at each point, in cm.
    pub fn ground_heights(&self, points: &[Vec2]) -> Result<Vec<f32>> {
        let _mode = FloatMode::enter();
        check_all("points", points)?;
        Ok(points.iter().map(|&point| self.navigation.terrain().height(point)).collect())
    }

    /// Whether each point of `to` can be seen from that of `from`, by the rule that agents' sight follows. No
    /// point off the map sees or is seen.
    pub fn lines_of_sight(&self, def: &SightLineDef, from: &[Vec2], to: &[Vec2]) -> Result<Vec<bool>> {
        let _mode = FloatMode::enter();
        check_range("from_height", def.from_height, 0.0, MAX_COORDINATE)?;
        check_range("to_height", def.to_height, 0.0, MAX_COORDINATE)?;
        let terrain = self.navigation.terrain();
        let sight = terrain.sight();
        let above = |point: Vec2, height: f32| point.extend(terrain.height(point) + height);
        let is_clear = |(from, to)| {
            sight.is_on_map(from)
                && sight.is_on_map(to)
                && !terrain.hides(above(from, def.from_height), above(to, def.to_height), def.hills_hide)
        };
        Ok(checked_pairs(from, to)?.map(is_clear).collect())
    }

    fn on_ground(&self, point: Vec2) -> Vec3 {
        point.extend(self.navigation.terrain().height(point))
    }

    pub(super) fn set_map(&mut self, map: Option<&MapDef>) -> Result<()> {
        self.reshape(|navigation| navigation.set_map(map))?;
        map.map_or(Ok(()), |_| self.prepare_routes(&WalkerDef::default()))
    }

    pub(super) fn add_obstacle(&mut self, id: u64, polygon: &[Vec2], def: ObstacleDef) -> Result<()> {
        self.reshape(|navigation| navigation.add_obstacle(id, polygon, def))
    }

    pub(super) fn prepare_routes(&mut self, walker: &WalkerDef) -> Result<()> {
        self.navigation.prepare(walker.radius, walker.checked_filter()?, &self.exec);
        Ok(())
    }
}
