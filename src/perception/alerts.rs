//! Makes listeners check out of turn, so that a change of team, attitude or senses counts at once.

use glam::Vec2;

use super::listener::Due;
use super::turns::ALERTED;
use super::{Memory, Perception, touch};
use crate::agents::Agents;
use crate::base::id::AgentId;
use crate::base::math::max;
use crate::locomotion::Locomotion;

/// The agents that turned are gathered into this many boxes, which bounds the work for each listener.
const BOXES: usize = 32;

impl Perception {
    /// Makes one listener check in the next step.
    pub fn alert(&mut self, row: usize) {
        if self.has(row) {
            self.dues[row] = Due(ALERTED);
        }
    }

    /// Makes an agent check in the next step, and everybody who senses it or might.
    pub fn alert_around(&mut self, row: usize, agent: AgentId) {
        if self.count > 0 {
            self.alert(row);
            self.turned.push(agent.slot() as u32);
        }
    }

    /// Makes all listeners check in the next step.
    pub fn alert_all(&mut self) {
        self.is_upset |= self.count > 0;
    }

    /// Before a step, alerts the listeners that the changes since the last one concern.
    pub fn spread_alerts(&mut self, agents: &Agents, locomotion: &mut Locomotion) {
        if !self.is_upset && self.turned.is_empty() {
            return;
        }
        self.turned.sort_unstable();
        let boxes = self.boxes_of_turned(agents);
        for row in 0..self.dues.len() {
            if self.has(row) && (self.is_upset || self.may_sense_turned(row, agents, &boxes)) {
                self.dues[row] = Due(ALERTED);
                if agents.profile(row).def.touch.enable {
                    locomotion.request_contacts(row);
                }
            }
        }
        self.turned.clear();
        self.is_upset = false;
    }

    /// Those that are not needed hold nothing.
    fn boxes_of_turned(&self, agents: &Agents) -> [(Vec2, Vec2); BOXES] {
        let mut boxes = [(Vec2::MAX, Vec2::MIN); BOXES];
        let groups = self.turned.chunks(self.turned.len().div_ceil(BOXES).max(1));
        for ((low, high), slots) in boxes.iter_mut().zip(groups) {
            for row in slots.iter().filter_map(|&slot| agents.row_of_slot(slot as usize)) {
                *low = low.min(agents.body(row).position);
                *high = high.max(agents.body(row).position);
            }
        }
        boxes
    }

    fn may_sense_turned(&self, row: usize, agents: &Agents, boxes: &[(Vec2, Vec2)]) -> bool {
        let (at, def) = (agents.body(row).position, &agents.profile(row).def);
        let sight = if def.sight.enable { def.sight.radius } else { 0.0 };
        let reach = max(sight, if def.touch.enable { def.radius + touch::LARGE_NEIGHBOUR } else { 0.0 });
        let is_near = |&(low, high): &(Vec2, Vec2)| at.cmpge(low - reach).all() && at.cmple(high + reach).all();
        let has_turned = |memory: &Memory| self.turned.binary_search(&(memory.other.slot() as u32)).is_ok();
        def.team_sense.enable
            || boxes.iter().take(self.turned.len()).any(is_near)
            || self.memories(row).iter().any(|memory| memory.is_current && has_turned(memory))
    }
}
