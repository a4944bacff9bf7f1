//! Orders in a snapshot.

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::Errands;
use super::order::{Leg, Order, Orders};
use crate::agents::{Activity, Agents, NO_ORDER, flag};
use crate::base::error::{Result, check_point, check_range};
use crate::base::slab::Slab;
use crate::serial::{Sections, Tag, Writer, damaged, require};

const ORDERS: Tag = b"ORDR";

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    orders: Cow<'a, [Option<Order>]>,
    queues: Cow<'a, BTreeMap<u32, VecDeque<Leg>>>,
}

/// How many agents hold each order, and how many of those walk under it.
struct Tally(Vec<[u32; 2]>);

impl Tally {
    fn count(&mut self, order: u32, is_walking: bool) -> Result<()> {
        let [users, walking] = self.0.get_mut(order as usize).ok_or_else(|| damaged("an agent's order is missing"))?;
        (*users, *walking) = (*users + 1, *walking + u32::from(is_walking));
        Ok(())
    }
}

impl Orders {
    pub fn save(&self, out: &mut Writer) {
        out.value(ORDERS, &Saved { orders: self.slab.entries().into(), queues: Cow::Borrowed(self.queues()) });
    }

    /// Reads the orders of `agents`, and checks that the two agree.
    pub fn load(from: &Sections, agents: &Agents, errands: &Errands) -> Result<Self> {
        let saved: Saved = from.value(ORDERS)?;
        let (orders, queues) = (saved.orders.into_owned(), saved.queues.into_owned());
        let (mut tally, mut queued) = (Tally(vec![[0; 2]; orders.len()]), 0);
        for slot in agents.slots() {
            let (motion, order) = (&agents.motions[slot], agents.tasks[slot].order);
            let is_moving = motion.activity == Activity::Moving;
            let has_move = is_moving || errands.suspends_move(slot);
            if order != NO_ORDER || has_move || motion.has(flag::SETTLING) {
                tally.count(order, is_moving)?;
            }
            if motion.has(flag::QUEUED) {
                let queue = queues.get(&(slot as u32)).filter(|queue| has_move && !queue.is_empty());
                for leg in queue.ok_or_else(|| damaged("an agent's waypoints are missing"))? {
                    tally.count(leg.order, false)?;
                    [leg.asked, leg.goal]
                        .iter()
                        .try_for_each(|at| check_point("a waypoint", (at / 2.0).extend(0.0)))?;
                }
                queued += 1;
            }
        }
        require(queued == queues.len(), "some waypoints are nobody's")?;
        for (order, counts) in orders.iter().zip(tally.0) {
            let claimed = order.as_ref().map_or([0; 2], |order| [order.users, order.walking]);
            require(claimed == counts && order.is_some() == (counts[0] > 0), "an order miscounts its agents")?;
            order.as_ref().map(check_order).transpose()?;
        }
        Ok(Self::new(Slab::from_entries(orders), queues))
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let queue = |queue: &VecDeque<Leg>| size_of::<(u32, VecDeque<Leg>)>() + queue.capacity() * size_of::<Leg>();
        self.slab.memory() + self.queues().values().map(queue).sum::<usize>()
    }
}

fn check_order(order: &Order) -> Result<()> {
    order.def.validate()?;
    check_point("an order's goal", order.shared_goal.unwrap_or_default().extend(0.0))?;
    check_range("an order's landed area", order.landed_area, 0.0, f32::MAX)?;
    check_range("an order's pack reach", order.pack_reach, 0.0, f32::MAX)?;
    check_range("an order's time left", order.time_left, 0.0, f32::MAX)
}
