//! The simulation as a host sees it, through the public Rust API.

#[macro_use]
mod support;

mod agents;
mod allocation;
mod battle_lines;
mod breaches;
mod coasting;
mod combat;
mod crowd;
mod debug_lines;
mod effects;
mod flyers;
mod fog;
mod formation_ground;
mod formations;
mod ground;
mod limits;
mod orders;
mod out_of_reach;
mod passages;
mod persist;
mod placement;
mod pushing;
mod queries;
mod random_battles;
mod returning;
mod routes;
mod squad_changes;
mod squad_sieges;
mod squad_targets;
mod squad_traffic;
mod squads;
mod tanks;
mod terrain;
mod vehicles;
