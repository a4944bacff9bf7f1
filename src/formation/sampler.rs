//! Asks the ground about points, and a host's traces never twice about the same one, since they are dear.

use std::collections::HashMap;

use glam::Vec3;

use super::input::{Ground, GroundSample};
use crate::base::error::{Result, check_range};
use crate::base::limits::MAX_COORDINATE;

/// What the ground must bear.
#[derive(Clone, Copy)]
pub struct Body {
    pub radius: f32,
    pub flying: bool,
}

/// Flat and open, at the height of whatever is asked.
pub struct OpenGround;

impl Ground for OpenGround {
    fn sample(&mut self, _: &[Vec3], _: f32, _: bool, _: &mut [GroundSample]) -> Result<()> {
        Ok(())
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

type Key = ([u32; 4], bool);

pub struct Sampler<'a> {
    ground: &'a mut dyn Ground,
    known: HashMap<Key, GroundSample>,
    /// Most requests never ask again, so answers are only hashed by [`Self::remember`].
    recent: Vec<(Key, GroundSample)>,
}

impl<'a> Sampler<'a> {
    pub fn new(ground: &'a mut dyn Ground) -> Self {
        Self { ground, known: HashMap::new(), recent: Vec::new() }
    }

    /// Makes the answers so far available to later questions.
    pub fn remember(&mut self) {
        self.known.extend(self.recent.drain(..));
    }

    /// The ground at each point. Beyond the edge of the world it is blocked.
    pub fn sample(&mut self, points: &[Vec3], body: Body) -> Result<Vec<GroundSample>> {
        let key = |point: Vec3| ([point.x, point.y, point.z, body.radius].map(f32::to_bits), body.flying);
        let mut samples = vec![GroundSample::new(0.0, true); points.len()];
        let mut unknown = Vec::with_capacity(points.len());
        for (index, &point) in points.iter().enumerate() {
            match self.known.get(&key(point)) {
                Some(&sample) => samples[index] = sample,
                None if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() => unknown.push(index),
                None => {}
            }
        }
        if unknown.is_empty() {
            return Ok(samples);
        }
        let asked: Vec<_> = unknown.iter().map(|&index| points[index]).collect();
        let mut answers: Vec<_> = asked.iter().map(|point| GroundSample::new(point.z, false)).collect();
        self.ground.sample(&asked, body.radius, body.flying, &mut answers)?;
        let is_dear = !self.ground.is_cheap();
        for (index, answer) in unknown.into_iter().zip(answers) {
            if !answer.blocked {
                check_range("the traced height of open ground", answer.height, -MAX_COORDINATE, MAX_COORDINATE)?;
                samples[index] = answer;
            }
            if is_dear {
                self.recent.push((key(points[index]), samples[index]));
            }
        }
        Ok(samples)
    }
}
