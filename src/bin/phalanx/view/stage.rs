//! What is shown, a battle or a replay, and the questions that both answer.

use std::ops::RangeInclusive;
use std::sync::mpsc;

use phalanx::{AgentId, Vec2, World};

use super::battle::Battle;
use super::files::Opened;
use super::history::PastEvent;
use super::request::refusal;
use super::review::Review;
use super::selection::slot;
use crate::failure::Result;
use crate::picture::Ground;
use crate::runner::Roster;

pub enum Stage {
    Battle(Box<Battle>),
    /// With the battle that waits meanwhile.
    Review(Review, Option<Box<Battle>>),
}

impl Stage {
    pub fn open(opened: Opened, threads: u32, warn: mpsc::Sender<String>) -> Result<Self> {
        Ok(match opened {
            Opened::Scene(source, scene) => Self::Battle(Box::new(Battle::start(source, scene, threads, warn)?)),
            Opened::Replays(files) => Self::Review(Review::open(files, threads)?, None),
        })
    }

    pub fn world(&self) -> &World {
        match self {
            Self::Battle(battle) => battle.world(),
            Self::Review(review, _) => review.player().replay().world(),
        }
    }

    /// The battle, if it is what is shown.
    pub fn battle(&self) -> Option<&Battle> {
        if let Self::Battle(battle) = self { Some(battle) } else { None }
    }

    pub fn roster(&self) -> Option<&Roster> {
        self.battle().map(Battle::roster)
    }

    /// An agent's number in traces. A replay knows only its slot, which is the same until an agent is removed.
    pub fn number(&self, agent: AgentId) -> Option<u32> {
        self.battle().map_or((agent != AgentId::NULL).then_some(slot(agent) as u32), |battle| battle.number(agent))
    }

    pub fn events(&self, agent: AgentId) -> Vec<PastEvent> {
        match self {
            Self::Battle(battle) => battle.history().of(agent).collect(),
            Self::Review(review, _) => review.player().history.of(agent).collect(),
        }
    }

    /// The ticks that it can go to.
    pub fn reach(&self) -> RangeInclusive<u32> {
        match self {
            Self::Battle(battle) => battle.world().tick()..=u32::MAX,
            Self::Review(review, _) => review.player().replay().ticks(),
        }
    }

    /// The battle, whether it is shown or waits.
    pub fn any_battle(&self) -> Result<&Battle> {
        match self {
            Self::Battle(battle) | Self::Review(_, Some(battle)) => Ok(battle),
            Self::Review(_, None) => Err(refusal("only a replay is open, and that holds no scene")),
        }
    }

    pub fn review(&mut self) -> Result<&mut Review> {
        if let Self::Review(review, _) = self { Ok(review) } else { Err(refusal("no replay is open")) }
    }

    /// The least and the greatest corner of the map, or else of all that there is.
    pub fn extent(&self) -> Option<[Vec2; 2]> {
        let ground = Ground::default().updated(&self.world().terrain_commands());
        if let Some(map) = &ground.map {
            return Some([map.origin, map.origin + glam::UVec2::from(map.size).as_vec2() * map.cell_size]);
        }
        let agents = self.world().glimpses().flat_map(|it| [it.position - it.axes, it.position + it.axes]);
        let corners = ground.obstacles.values().flat_map(|(polygon, _)| polygon).copied();
        let points = agents.chain(corners).chain(self.battle().into_iter().flat_map(Battle::goals));
        points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
