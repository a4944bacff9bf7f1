//! Packets, snapshots and replays, through the public API.

mod battle;
mod bytes;
mod damage;
mod fixtures;
mod mid_play;
mod mid_siege;
mod network;
mod reads;
mod replays;
mod rollback;
mod sessions;
mod snapshots;
mod twins;
