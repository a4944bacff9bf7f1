//! Packets, snapshots and replays, through the public API.

mod battle;
mod bytes;
mod damage;
mod fixtures;
mod mid_play;
mod network;
mod replays;
mod rollback;
mod sessions;
mod snapshots;
mod twins;
