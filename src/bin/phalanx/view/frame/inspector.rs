//! All that the page tells of one agent.

use phalanx::{Activity, AgentId, Holdup, Result, ReturnPhase};
use serde_json::{Value, json};

use crate::view::history::PastEvent;
use crate::view::selection::slot;
use crate::view::stage::Stage;

/// An agent that is gone keeps its name and its events.
pub fn describe(stage: &Stage, agent: AgentId) -> Value {
    let number = stage.number(agent);
    let has_it = |&(_, &[start, end]): &(&str, &[u32; 2])| number.is_some_and(|it| (start..end).contains(&it));
    let group = stage.roster().and_then(|roster| roster.groups.iter().find(has_it)).map(|(name, _)| name);
    let event = |it: PastEvent| json!({ "tick": it.tick, "kind": it.kind.name(), "other": stage.number(it.other), "amount": it.amount });
    let events: Vec<_> = stage.events(agent).into_iter().map(event).collect();
    json!({ "number": number, "slot": slot(agent), "group": group, "events": events, "state": state(stage, agent).ok() })
}

fn state(stage: &Stage, agent: AgentId) -> Result<Value> {
    let world = stage.world();
    let (state, combat, target) = (world.agent(agent)?, world.combat_state(agent)?, world.target(agent)?);
    Ok(json!({
        "team": state.team.0,
        "position": state.position,
        "radius": state.radius,
        "speed": state.velocity.truncate().length(),
        "yaw": state.yaw,
        "activity": state.activity.name(),
        "order": order(stage, agent)?,
        "holdup": world.holdup(agent)?.map(Holdup::description),
        "health": [combat.health, combat.max_health],
        "target": stage.number(target.agent).map(|number| json!({ "number": number, "in_range": target.in_range })),
        "return": return_state(stage, agent)?,
    }))
}

fn order(stage: &Stage, agent: AgentId) -> Result<String> {
    let world = stage.world();
    let state = world.agent(agent)?;
    let place = |at: phalanx::Vec2| format!("{}, {}", at.x.round() as i32, at.y.round() as i32);
    if let Some(order) = world.move_state(agent)? {
        let verb = if order.def.attack { "Attack-move" } else { "Move" };
        let queued =
            if order.goals.len() > 1 { format!(", then {} more", order.goals.len() - 1) } else { String::new() };
        let suspended = if order.is_suspended { ", after its chase" } else { "" };
        return Ok(format!("{verb} to {}{queued}{suspended}", place(order.goals[0])));
    }
    if let Ok(squad) = world.squad(world.squad_place(agent)?.squad) {
        let named = stage.roster().and_then(|roster| roster.squads.iter().find(|&(_, &handle)| handle == squad.handle));
        let activity = format!("{:?}", squad.activity).to_lowercase();
        return Ok(format!("In {}, which is {activity}", named.map_or("a squad", |(name, _)| name)));
    }
    let goal = place(state.goal.truncate());
    Ok(match state.activity {
        Activity::Holding => "Hold".into(),
        Activity::Chasing => "Chase".into(),
        Activity::Patrolling => format!("Patrol, now to {goal}"),
        Activity::Guarding => "Guard".into(),
        Activity::Returning | Activity::Withdrawing => format!("Back to its post at {goal}"),
        _ => "None".into(),
    })
}

fn return_state(stage: &Stage, agent: AgentId) -> Result<String> {
    let state = stage.world().return_state(agent)?;
    let phase = match state.phase {
        _ if !state.enabled => return Ok("Off".into()),
        ReturnPhase::Waiting => format!("Waiting, with a delay of {:.1} s", state.delay),
        ReturnPhase::Walking => format!("Walking back for {:.1} s", state.timer),
        _ => format!("Resting within {:.0} cm of its post", state.retrigger_radius),
    };
    let blocked = if state.blocked { "; its post is taken" } else { "" };
    let reanchors = if state.reanchor_pending { "; its post moves to it next" } else { "" };
    Ok(format!("{phase}{blocked}{reanchors}"))
}
