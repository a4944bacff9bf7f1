//! Attitudes, senses, chases and patrols, through the public API.

mod armies;
mod attitudes;
mod buildings;
mod chase;
mod fighting;
mod guards;
mod reference;
mod senses;
mod support;
