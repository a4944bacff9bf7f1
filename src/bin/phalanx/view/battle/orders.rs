//! Writes the user's gestures as commands of a scene.

use std::collections::BTreeMap;

use phalanx::{AgentId, Attitude, Command, FormationDef, SquadHandle, Vec2};

use super::Battle;
use super::script::{Played, as_key, list, quoted, typed};
use crate::failure::{Failure, Result};
use crate::runner::is_living;
use crate::view::request::{Act, Manner, Spot, Typed};
use crate::view::selection::{Selection, agent_at, encloses};

/// From one agent to the next in a line or a squad, in radii. The page's preview has the same.
const SPACING: f32 = 3.0;
/// How near its slot an agent must come, in cm, as in a scene's `formation`.
const ACCEPTANCE: f32 = 20.0;

/// A selection, as the squads that are wholly in it and the other agents.
struct Force {
    squads: Vec<(SquadHandle, String)>,
    loose: Vec<AgentId>,
}

impl Battle {
    pub fn act(&mut self, act: &Act, selection: &Selection) -> Result<()> {
        self.catch_up()?;
        let agents = selection.living(self.world());
        match act {
            Act::Command { text, name: None } => self.play(text),
            Act::Command { text, name: Some(name) } => self.play(&format!("name = {}\n{text}", self.new_name(name))),
            &Act::Erase(spot) => self.erase(spot),
            _ if agents.is_empty() => Err(Failure::BadInput("nobody is selected: click a unit, or drag a box".into())),
            &Act::Go { spot, manner } => self.go(&agents, spot, manner),
            &Act::Line { ends, manner } => self.line(&agents, ends, manner),
            &Act::Patrol { to, queue } => self.patrol(agents, to, queue),
            Act::Stop => self.tell(&self.force(&agents), ["halt", "stop"], ""),
            Act::Hold => self.order("hold", &agents, ""),
            Act::FormSquad => self.form_squad(&agents),
            Act::Disband => self.tell(&self.force(&agents), ["disband", "leave_squad"], ""),
            Act::Remove => self.order("remove", &agents, ""),
            Act::Change { key, value } => {
                if matches!(value, Typed::List(_)) {
                    self.check_same_list(key, agents.iter().copied().chain(selection.focus))?;
                }
                self.change(agents, &format!("{} = {}", as_key(key), typed(value)))
            }
        }
    }

    fn order(&mut self, verb: &str, agents: &[AgentId], keys: &str) -> Result<()> {
        self.play(&format!("do = {verb:?}\n{}\n{keys}", self.who(agents)))
    }

    /// Gives the squads the first verb, and the other agents the second.
    fn tell(&mut self, force: &Force, [for_squads, for_loose]: [&str; 2], keys: &str) -> Result<()> {
        if !force.squads.is_empty() {
            let names = list(force.squads.iter().map(|(_, name)| quoted(name)));
            self.play(&format!("do = {for_squads:?}\nsquad = {names}\n{keys}"))?;
        }
        if force.loose.is_empty() { Ok(()) } else { self.order(for_loose, &force.loose, keys) }
    }

    fn go(&mut self, agents: &[AgentId], spot: Spot, mut manner: Manner) -> Result<()> {
        let (world, force) = (self.world(), self.force(agents));
        let is_foe = |&other: &AgentId| {
            !agents.contains(&other) && world.agent_attitude(agents[0], other) == Ok(Attitude::Hostile)
        };
        let foe = agent_at(world, spot).filter(is_foe).and_then(|foe| self.number(foe));
        if let Some(number) = foe.filter(|_| !manner.queue) {
            return self.tell(&force, ["squad_attack", "chase"], &format!("target = {number}"));
        }
        // A chase cannot be queued, but an attack-move to where the foe stands can.
        manner.attack |= foe.is_some();
        self.tell(&force, ["march", "move"], &format!("to = {}{}", point(spot.at), flags(manner)))
    }

    /// The squads share the line by their sizes, in the order in which they stand, and the other agents get the rest.
    fn line(&mut self, agents: &[AgentId], [left, right]: [Vec2; 2], manner: Manner) -> Result<()> {
        let along = (right - left).try_normalize().ok_or(Failure::BadInput("a line needs a length".into()))?;
        let force = self.force(agents);
        let members = |squad| self.world().squad_members(squad).into_iter().flatten().collect::<Vec<_>>();
        let mut bodies: Vec<_> = force.squads.iter().map(|(squad, name)| (members(*squad), Some(name))).collect();
        bodies.extend((!force.loose.is_empty()).then(|| (force.loose.clone(), None)));
        bodies.sort_by(|a, b| self.centroid(&a.0).dot(along).total_cmp(&self.centroid(&b.0).dot(along)));

        let (mut start, mut commands) = (left, Vec::new());
        for (members, squad) in &bodies {
            let end = start + (right - left) * members.len() as f32 / agents.len() as f32;
            let gap = if bodies.len() > 1 { 1.5 } else { 0.0 };
            let def = self.block(members, start.midpoint(end), along, start.distance(end), gap);
            let keys = format!("facing = {}{}", direction(def.direction), flags(manner));
            commands.push(match squad {
                Some(name) => {
                    let place = format!("to = {}\nwidth = {:.1}", point(def.center.truncate()), def.region.y);
                    format!("do = \"march\"\nsquad = {}\n{place}\n{keys}", quoted(name))
                }
                None => self.move_to_slots(members, &def, &keys)?,
            });
            start = end;
        }
        self.play_all(&commands)
    }

    /// A grid whose front rank is about `middle`, less a `gap` of so many files to its neighbours.
    fn block(&self, agents: &[AgentId], middle: Vec2, along: Vec2, width: f32, gap: f32) -> FormationDef {
        let (count, spacing) = (agents.len() as f32, self.spacing(agents));
        let files = (width / spacing + 1.0 - gap).floor().clamp(1.0, count.max(1.0));
        let mut def = FormationDef::default();
        def.direction = -along.perp();
        def.center = (middle - def.direction * 0.5 * ((count / files).ceil() - 1.0) * spacing).extend(0.0);
        def.spacing = Vec2::splat(spacing);
        def.region = Vec2::new(0.0, (files - 0.5) * spacing);
        def
    }

    /// A scene's `formation` would march a tick later, and so overrule whatever else is played during a pause.
    fn move_to_slots(&mut self, agents: &[AgentId], def: &FormationDef, keys: &str) -> Result<String> {
        let job = self.run.with_dependent_mut(|_, runner| runner.world.prepare_formation(def, agents, &[], None))?;
        let result = job.preview()?;
        let numbered = result.agents.iter().zip(&result.goals).filter_map(|(&id, goal)| Some((self.number(id)?, goal)));
        let slots: BTreeMap<_, _> = numbered.collect();
        let (agents, goals) = (runs(slots.keys().copied()), list(slots.values().map(|goal| point(goal.truncate()))));
        Ok(format!("do = \"move\"\nagents = {agents}\nacceptance = {ACCEPTANCE}\n{keys}\ngoals = {goals}"))
    }

    fn patrol(&mut self, agents: Vec<AgentId>, to: Vec2, queue: bool) -> Result<()> {
        let (last_agents, last_points) = &self.patrol;
        let goes_on = queue && agents.iter().all(|agent| last_agents.binary_search(agent).is_ok());
        let mut points = if goes_on { last_points.clone() } else { vec![self.centroid(&agents)] };
        // The place where they stood comes last, so that they set off at once.
        points.insert(points.len() - 1, to);
        let waypoints = list(points.iter().copied().map(point));
        self.order("patrol", &agents, &format!("waypoints = {waypoints}\nattack = true"))?;
        self.patrol = (agents, points);
        Ok(())
    }

    fn form_squad(&mut self, agents: &[AgentId]) -> Result<()> {
        let states = agents.iter().filter_map(|&agent| self.world().agent(agent).ok());
        let facing = states.map(|state| Vec2::from_angle(state.yaw.to_radians())).sum::<Vec2>().normalize_or(Vec2::X);
        let (name, spacing) = (self.new_name("squad"), self.spacing(agents));
        self.order(
            "form_squad",
            agents,
            &format!("name = {name}\ndirection = {}\nspacing = {spacing}", direction(facing)),
        )
    }

    /// The page sends the inspected agent's whole list, which would replace the lists of those that have another.
    fn check_same_list(&self, key: &str, agents: impl Iterator<Item = AgentId>) -> Result<()> {
        let mut lists = agents.filter_map(|agent| self.world().agent_def(agent).ok()?.get(key));
        let first = lists.next();
        if lists.all(|list| Some(list) == first) {
            return Ok(());
        }
        Err(Failure::BadInput(format!("the selected units have different {key}: select only those with the same")))
    }

    fn change(&mut self, mut agents: Vec<AgentId>, keys: &str) -> Result<()> {
        self.order("change", &agents, keys)?;
        agents.retain(|&agent| self.number(agent).is_some_and(|number| (number as usize) < self.initial_agents));
        if !agents.is_empty() {
            let text = format!("do = \"change\"\n{}\n{keys}", self.who(&agents));
            self.tuning.push(Played::new(0, &text)?);
        }
        Ok(())
    }

    fn erase(&mut self, spot: Spot) -> Result<()> {
        if let Some(number) = agent_at(self.world(), spot).and_then(|agent| self.number(agent)) {
            return self.play(&format!("do = \"remove\"\nagents = [{number}]"));
        }
        let found = self.world().terrain_commands().into_iter().rev().find_map(|command| match command {
            Command::AddObstacle { id, polygon } | Command::AddObstacleWith { id, polygon, .. } => {
                encloses(&polygon, spot.at).then_some(id)
            }
            _ => None,
        });
        let Some(id) = found else { return Ok(()) };
        let name = self.roster().obstacles.iter().find(|&(_, &known)| known == id).map(|(name, _)| quoted(name));
        let name = name.ok_or(Failure::BadInput("the scene gives this obstacle no `name`, so it must stay".into()))?;
        self.play(&format!("do = \"remove_obstacle\"\nname = {name}"))
    }

    fn force(&self, agents: &[AgentId]) -> Force {
        let world = self.world();
        let is_left_out = |member| agents.binary_search(&member).is_err() && is_living(world, member);
        let is_whole = |squad| world.squad_members(squad).is_ok_and(|mut members| !members.any(is_left_out));
        let whole = self.roster().squads.iter().filter(|&(_, &squad)| is_whole(squad));
        let squads: BTreeMap<_, _> = whole.map(|(name, &squad)| (squad, name.to_owned())).collect();
        let is_loose = |&agent: &AgentId| !world.squad_place(agent).is_ok_and(|it| squads.contains_key(&it.squad));
        Force { loose: agents.iter().copied().filter(is_loose).collect(), squads: squads.into_iter().collect() }
    }

    /// The key that selects `agents`: their groups' names if those have no other living members, or else their numbers.
    fn who(&self, agents: &[AgentId]) -> String {
        let mut numbers: Vec<u32> = agents.iter().filter_map(|&agent| self.number(agent)).collect();
        numbers.sort_unstable();
        let mut names = Vec::new();
        for (name, &[start, end]) in self.roster().groups.iter() {
            let selected = numbers.partition_point(|&it| it < end) - numbers.partition_point(|&it| it < start);
            let members = self.roster().agents[start as usize..end as usize].iter();
            match selected {
                0 => {}
                _ if members.filter(|&&it| is_living(self.world(), it)).count() == selected => names.push(quoted(name)),
                _ => return format!("agents = {}", runs(numbers)),
            }
        }
        format!("group = {}", list(names))
    }

    /// A name in quotes that neither the scene nor anything played has used.
    fn new_name(&self, stem: &str) -> String {
        let values = || self.played.iter().flat_map(|command| &command.keys).map(|(_, value)| value);
        let is_free = |name: &String| !self.source.text.contains(name) && !values().any(|it| *it == quoted(name));
        quoted(&(1..u32::MAX).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default())
    }

    fn centroid(&self, agents: &[AgentId]) -> Vec2 {
        let places = agents.iter().filter_map(|&agent| self.world().agent(agent).ok()).zip(1..);
        places.fold(Vec2::ZERO, |mean, (state, count)| mean + (state.position.truncate() - mean) / count as f32)
    }

    /// By the smallest, since formations make room for the larger.
    fn spacing(&self, agents: &[AgentId]) -> f32 {
        let radii = agents.iter().filter_map(|&agent| Some(self.world().agent(agent).ok()?.radius));
        SPACING * radii.reduce(f32::min).unwrap_or(1.0)
    }
}

/// Ascending numbers, with each run of three or more as `[first, last]`.
fn runs(numbers: impl IntoIterator<Item = u32>) -> String {
    let numbers = Vec::from_iter(numbers);
    list(numbers.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("[{first}, {last}]")],
        _ => run.iter().map(u32::to_string).collect(),
    }))
}

fn point(at: Vec2) -> String {
    format!("[{}, {}]", at.x.round(), at.y.round())
}

fn direction(toward: Vec2) -> String {
    format!("[{:.4}, {:.4}]", toward.x, toward.y)
}

fn flags(Manner { queue, attack }: Manner) -> String {
    let set = [("queue", queue), ("attack", attack)].into_iter().filter(|flag| flag.1);
    set.map(|(key, _)| format!("\n{key} = true")).collect()
}
