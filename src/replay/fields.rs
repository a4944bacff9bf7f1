//! The first field in which two snapshots differ.

use serde_json::{Value, json};

use super::Difference;
use crate::agents::Motion;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::behavior::{Beat, Pursuit};
use crate::perception::Memory;
use crate::world::Saved;

/// Looks at causes before their effects: the world's settings, then each agent, then what agents share.
pub fn first_difference(snapshots: [&[u8]; 2]) -> Result<Option<Difference>> {
    let saved = [Saved::read(snapshots[0])?, Saved::read(snapshots[1])?];
    let part = |describe: &dyn Fn(&Saved) -> Value| compare(&describe(&saved[0]), &describe(&saved[1]));
    let found = part(&|it| json!([{ "tick": it.header.tick }, { "tick_rate": it.header.tick_rate }]))
        .or_else(|| part(&|it| json!({ "seed": it.header.seed })))
        .or_else(|| part(&|it| json!({ "attitudes": it.attitudes.save(&it.agents) })))
        .or(terrain(&saved)?)
        .or_else(|| agents(&saved))
        .or_else(|| part(&|it| json!({ "orders": it.orders.slab.entries(), "waypoints": it.orders.queues() })))
        .or_else(|| part(&|it| json!({ "patrols": it.errands.rounds, "last_patrol": it.errands.last_key })))
        .or_else(|| part(&|it| json!({ "senses": it.perception.describe() })))
        .or_else(|| part(&|it| json!({ "pursuits": it.errands.pursuits.len(), "beats": it.errands.beats.len() })))
        .or_else(|| part(&|it| json!({ "formations": it.formations.without_results() })))
        .or_else(|| part(&|it| json!({ "routes": it.routes, "blockers_changed": it.agents.blockers_changed })))
        .or_else(|| part(&|it| json!({ "host_checksum": it.header.host_checksum })));
    Ok(found.map(|found| Difference { tick: saved[0].header.tick.min(saved[1].header.tick), ..found }))
}

fn terrain([a, b]: &[Saved; 2]) -> Result<Option<Difference>> {
    let digests = [a, b].map(|saved| saved.routes.terrain_digest());
    if digests[0] == digests[1] {
        return Ok(None);
    }
    let parts = a.terrain()?.zip(b.terrain()?).map(|(a, b)| [a.describe_beside(&b), b.describe_beside(&a)]);
    let [a, b] = parts.unwrap_or(digests.map(|digest| json!({ "digest": digest })));
    Ok(compare(&json!({ "terrain": a }), &json!({ "terrain": b })))
}

fn agents(saved: &[Saved; 2]) -> Option<Difference> {
    let both = saved.each_ref().map(|saved| &saved.agents);
    (0..both[0].motions.len().max(both[1].motions.len())).find_map(|slot| {
        let ids = both.map(|agents| if slot < agents.motions.len() { agents.id(slot) } else { AgentId::NULL });
        let exist = [0, 1].map(|side| both[side].slot(ids[side]).is_some());
        let [a, b] = if ids[0] != ids[1] {
            [0, 1].map(|side| json!([{ "exists": exist[side] }, { "id": ids[side].0 }]))
        } else if exist[0] && !is_same(saved, slot) {
            saved.each_ref().map(|saved| {
                let (agents, (pursuit, beat, memories)) = (&saved.agents, mind(saved, slot));
                let mind = json!([{ "memories": memories }, { "pursuit": pursuit }, { "beat": beat }]);
                let (def, Motion { team, position, .. }) = (&agents.profile(slot).def, agents.motions[slot]);
                json!([{ "def": def }, { "team": team }, { "position": position }, agents.describe(slot), mind])
            })
        } else {
            return None;
        };
        compare(&a, &b).map(|found| Difference { agent: Some(ids[usize::from(!exist[0])]), ..found })
    })
}

fn is_same([a, b]: &[Saved; 2], slot: usize) -> bool {
    a.agents.is_same(&b.agents, slot) && a.agents.def(slot) == b.agents.def(slot) && mind(a, slot) == mind(b, slot)
}

/// What an agent has outside the agents' own tables.
fn mind<'a>(saved: &'a Saved, slot: usize) -> (Pursuit, Beat, &'a [Memory]) {
    let (pursuit, beat) = (saved.errands.pursuits.get(slot), saved.errands.beats.get(slot));
    (pursuit.copied().unwrap_or_default(), beat.copied().unwrap_or_default(), saved.perception.memories(slot))
}

/// Arrays that no field holds only give an order, and stay out of the path.
fn compare(a: &Value, b: &Value) -> Option<Difference> {
    let (path, values) = descend(a, b)?;
    let field = path.split_once('.').map_or(path.clone(), |(_, named)| named.to_owned());
    Some(Difference { tick: 0, agent: None, field, values, note: None })
}

fn descend(a: &Value, b: &Value) -> Option<(String, [String; 2])> {
    let within = |step: String, (path, values): (String, _)| (step + &path, values);
    match (a, b) {
        (Value::Object(a), Value::Object(b)) => a.keys().chain(b.keys()).find_map(|key| {
            let [a, b] = [a, b].map(|fields| fields.get(key).unwrap_or(&Value::Null));
            descend(a, b).map(|found| within(format!(".{key}"), found))
        }),
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len())).find_map(|index| {
            let [a, b] = [a, b].map(|items| items.get(index).unwrap_or(&Value::Null));
            descend(a, b).map(|found| within(format!("[{index}]"), found))
        }),
        // As text, since 0 and -0 are equal numbers with different hashes.
        _ => Some((String::new(), [a, b].map(show))).filter(|(_, [a, b])| a != b),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Number(number) if number.is_f64() => format!("{:?}", number.as_f64().unwrap_or_default() as f32),
        Value::Array(_) | Value::Object(_) => "present".into(),
        _ => value.to_string(),
    }
}
