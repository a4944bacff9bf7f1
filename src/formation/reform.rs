//! Chooses the slots for "reform the line": searches for the size of shape that holds everyone.

use glam::Vec3;

use super::def::{FormationDef, Shape};
use super::lattice::{Frame, Lattice};
use super::layout::{Layout, lay_out};
use super::pools::Pool;
use super::sampler::Sampler;
use crate::base::error::{Error, Result};
use crate::base::math::max;

/// A shape grows to so many times the sites that open ground would need, and so many besides, before it gives up.
const MOST_SITES: (usize, usize) = (8, 1 << 16);
/// Attempts to shrink a shape that came out with sites to spare, which would leave it off centre.
const TIGHTENINGS: usize = 3;

/// For each pool, one slot for each member; and whether the shape grew.
pub fn choose_slots(
    def: &FormationDef,
    frame: Frame,
    pools: &[Pool],
    clearance: f32,
    sampler: &mut Sampler,
) -> Result<(Vec<Vec<Vec3>>, bool)> {
    let agents: usize = pools.iter().map(|pool| pool.members.len()).sum();
    if def.shape == Shape::Slots && def.points.len() < agents {
        let given = def.points.len();
        return Err(Error::invalid(format!(
            "points holds {given} slots, but must hold one for each of {agents} agents"
        )));
    }
    let mut lattice = Lattice::new(def, frame, clearance);
    lattice.needed = Some(shortfall(&lattice, pools, &[]) as usize);
    let mut search = Search { lattice: &lattice, frame, pools, sampler, too_few: agents - 1 };
    let (count, layout) = search.grow(agents, def.may_grow)?;
    let layout = search.tighten(count, layout)?;
    Ok((layout.slots, layout.grew))
}

/// About how many sites the agents cover who have not got one of these `slots`.
fn shortfall(lattice: &Lattice, pools: &[Pool], slots: &[Vec<Vec3>]) -> f32 {
    let covered = |(index, pool): (usize, &Pool)| {
        let each = if pool.small { 1.0 } else { max(4.0 * pool.radius * pool.radius / lattice.cell_area(), 1.0) };
        each * (pool.members.len() - slots.get(index).map_or(0, Vec::len)) as f32
    };
    pools.iter().enumerate().map(covered).sum()
}

struct Search<'a, 'b> {
    lattice: &'a Lattice<'a>,
    frame: Frame,
    pools: &'a [Pool],
    sampler: &'a mut Sampler<'b>,
    /// The most sites that were found too few.
    too_few: usize,
}

impl Search<'_, '_> {
    fn attempt(&mut self, count: usize) -> Result<Layout> {
        self.sampler.remember();
        lay_out(self.lattice, self.frame, self.pools, count, self.sampler)
    }

    fn shortfall(&self, slots: &[Vec<Vec3>]) -> f32 {
        shortfall(self.lattice, self.pools, slots)
    }

    /// Adds sites until everyone has a slot, and tries the whole of the shape as it was asked for on the way.
    fn grow(&mut self, agents: usize, may_grow: bool) -> Result<(usize, Layout)> {
        let mut last = (0, self.shortfall(&[]));
        let mut count = (last.1 as usize).max(agents);
        let most = MOST_SITES.0 * count + MOST_SITES.1 + self.lattice.given_sites();
        let (mut least_step, mut tried_whole) = (1, false);
        loop {
            let layout = self.attempt(count)?;
            let missing = self.shortfall(&layout.slots);
            if missing == 0.0 && !layout.grew {
                return Ok((count, layout));
            }
            if layout.inside < count && !tried_whole {
                tried_whole = true;
                if layout.inside > self.too_few {
                    let whole = self.attempt(layout.inside)?;
                    if self.shortfall(&whole.slots) == 0.0 {
                        return Ok((layout.inside, whole));
                    }
                    self.too_few = layout.inside;
                }
                if !may_grow {
                    return Err(Error::invalid(format!(
                        "may_grow is false, but the shape has too few usable slots for {agents} agents"
                    )));
                }
            }
            if missing == 0.0 {
                return Ok((count, layout));
            }
            if count == most {
                return Err(Error::invalid(format!(
                    "center has no open ground for {agents} agents near it: too many of {most} slots are blocked"
                )));
            }
            // Expect the next sites to be as useful as the last ones were.
            let gain = max(last.1 - missing, 1e-3) / (count - last.0) as f32;
            let step = ((missing / gain) as usize).max(least_step).min(count);
            (last, self.too_few, least_step) = ((count, missing), count, (2 * least_step).min(most));
            count = (count + step).min(most);
        }
    }

    fn tighten(&mut self, mut count: usize, mut best: Layout) -> Result<Layout> {
        for _ in 0..TIGHTENINGS {
            let fewer = if best.used > self.too_few { best.used } else { self.too_few.midpoint(count) };
            if best.used == count || fewer == self.too_few {
                break;
            }
            let layout = self.attempt(fewer)?;
            if self.shortfall(&layout.slots) == 0.0 && layout.grew <= best.grew {
                (count, best) = (fewer, layout);
            } else {
                self.too_few = fewer;
            }
        }
        Ok(best)
    }
}
