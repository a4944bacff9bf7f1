//! The first field in which two snapshots differ.

use serde::Serialize;
use serde_json::{Value, json};

use super::Difference;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::serial::{codec, named};
use crate::world::Saved;

/// Looks at causes before their effects: the world's settings, then each agent, then what agents share.
pub fn first_difference(snapshots: [&[u8]; 2]) -> Result<Option<Difference>> {
    let saved = [Saved::read(snapshots[0])?, Saved::read(snapshots[1])?];
    let part = |describe: &dyn Fn(&Saved) -> Value| compare(&describe(&saved[0]), &describe(&saved[1]));
    let found = part(&|it| json!([{ "tick": it.header.tick }, { "tick_rate": it.header.tick_rate }]))
        .or_else(|| part(&|it| json!({ "seed": it.header.seed })))
        .or_else(|| part(&|it| json!({ "attitudes": it.attitudes.save() })))
        .or(terrain(&saved)?)
        .or_else(|| agents(&saved))
        .or_else(|| part(&|it| it.agents.describe_shared()))
        .or_else(|| part(&|it| it.orders.describe_shared()))
        .or_else(|| part(&|it| it.ai.describe_shared()))
        .or_else(|| part(&|it| it.combat.describe_shared()))
        .or_else(|| part(&|it| it.fog.describe()))
        .or_else(|| part(&|it| json!({ "squads": it.squads.describe_shared() })))
        .or_else(|| part(&|it| it.charges.describe_shared()))
        .or_else(|| part(&|it| json!({ "senses": it.perception.describe() })))
        .or_else(|| part(&|it| json!({ "formations": it.formations.without_results() })))
        .or_else(|| part(&|it| json!({ "routes": it.routes })))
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
    let slots = saved[0].agents.bodies().len().max(saved[1].agents.bodies().len());
    (0..slots).find_map(|slot| {
        let rows = saved.each_ref().map(|saved| saved.agents.row_of_slot(slot));
        let ids = [0, 1].map(|side| rows[side].map_or(AgentId::NULL, |row| saved[side].agents.id(row)));
        let [a, b] = match [0, 1].map(|side| saved[side].agents.row(ids[side])) {
            rows if ids[0] != ids[1] => {
                [0, 1].map(|side| json!([{ "exists": rows[side].is_some() }, { "id": ids[side].0 }]))
            }
            [Some(a), Some(b)] if !is_same([(&saved[0], a), (&saved[1], b)]) => {
                [describe(&saved[0], a), describe(&saved[1], b)]
            }
            _ => return None,
        };
        let agent = if saved[0].agents.row(ids[0]).is_some() { ids[0] } else { ids[1] };
        compare(&a, &b).map(|found| Difference { agent: Some(agent), ..found })
    })
}

/// All that an agent has, by feature.
fn records<'a>(saved: &'a Saved, row: usize) -> impl Serialize + 'a {
    let senses = named("memories", saved.perception.memories(row));
    (
        saved.agents.records(row),
        saved.locomotion.records(row),
        saved.orders.records(row),
        senses,
        saved.ai.records(row),
        saved.combat.records(row),
    )
}

/// Bytes compare a hundred times as fast as JSON does.
fn is_same(agents: [(&Saved, usize); 2]) -> bool {
    let [a, b] = agents.map(|(saved, row)| {
        let mut bytes = Vec::new();
        codec::encode(&(&saved.agents.profile(row).def, records(saved, row)), &mut bytes);
        bytes
    });
    a == b
}

/// The likeliest causes come first.
fn describe(saved: &Saved, row: usize) -> Value {
    let (def, body) = (&saved.agents.profile(row).def, saved.agents.body(row));
    json!([{ "def": def }, { "team": body.team }, { "position": body.position }, records(saved, row)])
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
