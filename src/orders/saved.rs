//! Orders in a snapshot, and in the hash.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::waypoints::Queues;
use super::{Aftermath, Assignment, NO_ORDER, Order, Orders, Passages, Waypoints};
use crate::agents::{Activity, Agents, Body, Column};
use crate::base::error::{Result, check_point, check_range};
use crate::base::hash::hash;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{HUGE, are_within};
use crate::base::slab::Slab;
use crate::exec::Executor;
use crate::serial::{Sections, Tag, Writer, damaged, digest_all, record, require};

const ORDERS: Tag = b"ORDR";
pub const ASSIGNMENTS: Tag = b"ASGN";
const RETURNS: Tag = b"RTRN";
const SHORTFALLS: Tag = b"SHRT";

record!(Assignment { order, asked, aftermath, has_waypoints, is_suspended, is_giving_way });
record!(enum Aftermath);

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    orders: Cow<'a, [Option<Order>]>,
    queues: Cow<'a, Queues>,
}

/// How many agents hold each order, and how many of those walk under it.
struct Tally(Vec<[u32; 2]>);

impl Tally {
    fn count(&mut self, order: u32, is_walking: bool) -> Result<()> {
        let [users, walking] = self.0.get_mut(order as usize).ok_or_else(|| damaged("an agent's order is missing"))?;
        *users += 1;
        *walking += u32::from(is_walking);
        Ok(())
    }

    /// Checks an agent's assignment, and counts it with its waypoints.
    fn add(&mut self, body: &Body, assignment: &Assignment, queues: &Queues) -> Result<()> {
        let is_moving = body.activity == Activity::Moving;
        let has_move = is_moving || assignment.is_suspended;
        require(!assignment.is_suspended || body.activity == Activity::Chasing, "a move waits for no chase")?;
        require(are_within(&[assignment.asked], 2.0 * MAX_COORDINATE), "an agent's goal is outside the world")?;
        if assignment.order != NO_ORDER || has_move || assignment.aftermath == Aftermath::Settling {
            self.count(assignment.order, is_moving)?;
        }
        if assignment.has_waypoints {
            let queue = queues.get(&(body.id.slot() as u32)).filter(|queue| has_move && !queue.is_empty());
            for leg in queue.ok_or_else(|| damaged("an agent's waypoints are missing"))? {
                self.count(leg.order, false)?;
                require(are_within(&[leg.asked, leg.goal], 2.0 * MAX_COORDINATE), "a waypoint is outside the world")?;
            }
        }
        Ok(())
    }
}

impl Orders {
    pub fn save(&self, out: &mut Writer) {
        let Self { orders, assignments, waypoints, returns, shortfalls, passages } = self;
        out.value(ORDERS, &Saved { orders: orders.entries().into(), queues: Cow::Borrowed(waypoints.queues()) });
        out.table(ASSIGNMENTS, &**assignments);
        out.table(RETURNS, &**returns);
        if !shortfalls.is_empty() {
            out.table(SHORTFALLS, &**shortfalls);
        }
        passages.save(out);
    }

    /// Reads the orders of `agents`, and checks that the two agree.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let saved: Saved = from.value(ORDERS)?;
        let loaded = Self {
            orders: Slab::from_entries(saved.orders.into_owned()),
            assignments: Column::load(from, ASSIGNMENTS, agents.bodies().len())?,
            waypoints: Waypoints::new(saved.queues.into_owned()),
            returns: Column::load(from, RETURNS, agents.bodies().len())?,
            shortfalls: match from.optional(SHORTFALLS) {
                Some(_) => Column::load(from, SHORTFALLS, agents.bodies().len())?,
                None => Column::default(),
            },
            passages: Passages::load(from, agents)?,
        };
        loaded.check(agents).map(|()| loaded)
    }

    fn check(&self, agents: &Agents) -> Result<()> {
        let (orders, queues) = (self.orders.entries(), self.waypoints.queues());
        let mut tally = Tally(vec![[0; 2]; orders.len()]);
        for (row, body) in agents.bodies().iter().enumerate() {
            let is_blank = || self.assignments.is_blank(row) && self.returns.is_blank(row);
            require(body.exists() || is_blank(), "an empty row has an order or a return")?;
            let may_wait = body.exists() && body.activity == Activity::Moving;
            require(may_wait || self.shortfalls.is_blank(row), "an agent without a move waits for a way to open")?;
            tally.add(body, &self.assignments[row], queues)?;
        }
        let queued = self.assignments.iter().filter(|assignment| assignment.has_waypoints).count();
        require(queued == queues.len(), "some waypoints are nobody's")?;
        for (order, counts) in orders.iter().zip(tally.0) {
            let claimed = order.as_ref().map_or([0; 2], |order| [order.users, order.walking]);
            require(claimed == counts && order.is_some() == (counts[0] > 0), "an order miscounts its agents")?;
            order.as_ref().map(check_order).transpose()?;
        }
        Ok(())
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        let Self { orders, assignments, waypoints, returns, shortfalls, passages } = self;
        let orders = digest_all(orders.iter().map(|(index, order)| order.words(index)));
        let columns = [assignments.digest(exec), returns.digest(exec), shortfalls.digest(exec)];
        hash(bytemuck::bytes_of(&[[orders, waypoints.digest(), passages.digest(exec)], columns]))
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let columns = self.assignments.memory() + self.returns.memory() + self.shortfalls.memory();
        columns + self.orders.memory() + self.waypoints.memory() + self.passages.memory()
    }

    /// An agent's records, for a diff.
    #[cfg(feature = "cli")]
    pub fn records(&self, row: usize) -> impl serde::Serialize {
        use crate::serial::named;
        (
            named("assignment", self.assignments[row]),
            named("return", self.returns[row]),
            named("shortfall", self.shortfalls[row]),
            named("ticket", self.passages.ticket(row)),
        )
    }

    /// What agents share, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!({
            "orders": self.orders.entries(),
            "waypoints": self.waypoints.queues(),
            "rows_with_orders": [self.assignments.len(), self.returns.len(), self.shortfalls.len()],
            "passages": self.passages.describe(),
        })
    }
}

fn check_order(order: &Order) -> Result<()> {
    order.def.validate()?;
    check_point("an order's goal", order.shared_goal.unwrap_or_default().extend(0.0))?;
    check_range("an order's landed area", order.landed_area, 0.0, f32::MAX)?;
    check_range("an order's pack reach", order.pack_reach, 0.0, f32::MAX)?;
    check_range("an order's waiting area", order.waiting_area, 0.0, f32::MAX)?;
    check_range("an order's blockage", order.blockage.map_or(0.0, |blockage| blockage.way), -HUGE, HUGE)?;
    check_range("an order's time left", order.time_left, 0.0, f32::MAX)
}
