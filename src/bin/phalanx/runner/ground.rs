//! Answers a scene's questions about the ground, and prepares the routes of its groups.

use phalanx::{Command, Vec3, WalkerDef};
use serde::Serialize;

use super::{Answer, Runner};
use crate::failure::Result;
use crate::scene::{Action, GroundQuestion, Topic};

/// The keys of an event, apart from its tick.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum GroundAnswer {
    Path { reachable: bool, length: f32, points: Vec<Vec3> },
    Reach { reachable: Vec<bool> },
    LineOfSight { visible: Vec<bool> },
    NearestFree { points: Vec<Vec3> },
    GroundHeight { heights: Vec<f32> },
}

impl Runner<'_> {
    pub(super) fn ask_ground(
        &mut self,
        GroundQuestion { topic, walker, line, from, to }: &GroundQuestion,
    ) -> Result<()> {
        let world = &mut self.world;
        let answers = match topic {
            Topic::Path => {
                let paths = world.find_paths(walker, from, to)?.into_iter();
                paths
                    .map(|it| GroundAnswer::Path { reachable: it.reachable, length: it.length, points: it.points })
                    .collect()
            }
            Topic::Reach => vec![GroundAnswer::Reach { reachable: world.can_reach(walker, from, to)? }],
            Topic::Sight => vec![GroundAnswer::LineOfSight { visible: world.lines_of_sight(line, from, to)? }],
            Topic::NearestFree => vec![GroundAnswer::NearestFree { points: world.nearest_free_points(walker, from)? }],
            Topic::Height => vec![GroundAnswer::GroundHeight { heights: world.ground_heights(from)? }],
        };
        answers.into_iter().try_for_each(|answer| self.answer(&Answer::Ground(answer)))
    }

    /// Does for every group that walks, also those that come later, what a game does while it loads.
    pub(super) fn prepare_routes(&mut self) -> Result<()> {
        let scene = self.scene;
        let mut prepared = vec![];
        for entry in scene.setup.iter().chain(scene.commands.iter().map(|(_, entry)| entry)) {
            if let Action::Spawn { def, prepare_routes: true, .. } = &entry.action
                && def.movable
                && !def.flying
                && !prepared.contains(&WalkerDef::from(def))
            {
                prepared.push(def.into());
                self.apply(&Command::PrepareRoutes(def.into()))?;
            }
        }
        Ok(())
    }
}
