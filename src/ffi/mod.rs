//! The C ABI. Each export checks its arguments, converts them and calls safe Rust.
//!
//! Doc comments on `pub` types, constants and exports become `include/phalanx.h`, so they are written for C, in ASCII.
//! Exports share one safety contract, which the `SAFETY` comments call "the contract": each pointer is null,
//! misaligned, or valid for as many items as its count says; buffers do not overlap; and callbacks return normally.
//!
//! An export checks all its outputs before it changes anything, and changes a world only through `Call::submit`.
#![allow(unsafe_code)]

mod call;
mod input;
mod output;

// The header follows this order, and the blank lines keep rustfmt from sorting it.
mod result;

mod types;

mod world;

mod log;
mod pass_times;

mod weapons;

mod agent_def;
mod agent_fields;
mod agent_state;
mod agents;

mod orders;

mod events;

mod attitudes;

mod agent_attitudes;

mod senses;

mod chase;

mod combat;
mod fog;

mod terrain;

mod ground;

mod formation_def;
mod formations;
mod guard;
mod trace;

mod squads;

mod squad_state;

mod queries;

mod inspect;

mod debug;

mod packets;

mod command_kinds;

mod snapshots;

mod sessions;

mod executor;
mod footprint;
