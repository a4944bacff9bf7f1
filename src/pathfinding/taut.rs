//! Pulls a path tight. A corridor may bend at a portal in the open, where a walker would cut the corner as it goes.

use glam::Vec2;

use crate::terrain::space::Space;

/// The halvings by which the most that a corner can give is found.
const HALVINGS: u32 = 7;
/// A corner becomes two only if that saves this many radii.
const LEAST_GAIN: f32 = 0.5;

pub fn tighten(space: &Space, path: &mut Vec<Vec2>, radius: f32) {
    let string = Taut { space, radius };
    string.slide_corners(path);
    string.cut_corners(path);
    string.slide_corners(path);
}

struct Taut<'a> {
    space: &'a Space<'a>,
    radius: f32,
}

impl Taut<'_> {
    /// Moves each corner along its legs, as far as it stays in sight from the other side.
    fn slide_corners(&self, path: &mut [Vec2]) {
        for _ in 0..2 {
            for index in 2..path.len() {
                let [before, corner, after] = [path[index - 2], path[index - 1], path[index]];
                let slid = |share: f32| corner + (after - corner) * share;
                path[index - 1] = slid(greatest_share(|share| self.gain(before, corner, slid(share)) > 1.0));
            }
            path.reverse();
        }
    }

    /// Replaces corners by chords.
    fn cut_corners(&self, path: &mut Vec<Vec2>) {
        for index in (2..path.len()).rev() {
            let [before, corner, after] = [path[index - 2], path[index - 1], path[index]];
            let chord = |share: f32| [before, after].map(|end| corner + (end - corner) * share);
            let gain = |[from, to]: [Vec2; 2]| self.gain(from, corner, to);
            let longest = chord(greatest_share(|share| gain(chord(share)) > 0.0));
            if gain(longest) > LEAST_GAIN * self.radius {
                path.splice(index - 1..index, longest);
            }
        }
    }

    /// What going straight saves over going by `corner`. It is negative if there is no straight way.
    fn gain(&self, from: Vec2, corner: Vec2, to: Vec2) -> f32 {
        let cost = |from, to| self.space.weigh(from, to, f32::MAX);
        // The margin keeps every part of a new leg clear as well, whatever the rounding.
        let is_clear = self.space.is_clear(from, to, self.radius + 0.1);
        if is_clear { cost(from, corner) + cost(corner, to) - cost(from, to) } else { -1.0 }
    }
}

/// About the greatest share below 1 that `holds`, or 0.
fn greatest_share(holds: impl Fn(f32) -> bool) -> f32 {
    let steps = (1..=HALVINGS).map(|halvings| 1.0 / (1 << halvings) as f32);
    steps.fold(0.0, |share, step| if holds(share + step) { share + step } else { share })
}
