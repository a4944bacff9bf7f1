//! The snapshot that brings a guest into a match.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::{Session, wrong_state};
use crate::SIMULATION_VERSION;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{MAX_INPUT_DELAY, MAX_JOIN_SNAPSHOT_BYTES};
use crate::base::memory::check_available;
use crate::lockstep::Address;
use crate::serial::{damaged, require};
use crate::world::World;

/// The quickest level of DEFLATE, since the host's frame waits for it.
const COMPRESSION_LEVEL: u8 = 1;
/// No byte of DEFLATE unpacks to more bytes than this.
const MOST_RATIO: usize = 1032;
/// The compressor and its reverse double their buffers as they go, and abort if that fails.
const GROWTH: usize = 2;

/// What a guest is told along with its snapshot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Welcome {
    pub simulation_version: u32,
    pub peer: u32,
    pub input_delay: u32,
    /// The size of the snapshot when it is unpacked.
    pub snapshot_bytes: u32,
    /// For a guest that has played before: the first of its packets that the host will never take.
    pub resend_from: Option<Address>,
}

impl Welcome {
    /// Saves the world. Gives a welcome for a guest that has not played before, and the compressed snapshot.
    pub fn pack(world: &World, host_data: &[u8], peer: u32, input_delay: u32) -> Result<(Self, Vec<u8>)> {
        if world.is_in_logic_frame() {
            return Err(wrong_state(
                "the tick has begun, and a guest would lack the rest of its logic frame; step first",
            ));
        }
        let snapshot = world.save(host_data)?;
        check_size(snapshot.len())?;
        check_available("the compressed snapshot", GROWTH * snapshot.len())?;
        let snapshot_bytes = snapshot.len() as u32;
        let simulation_version = SIMULATION_VERSION;
        let welcome = Self { simulation_version, peer, input_delay, snapshot_bytes, resend_from: None };
        Ok((welcome, compress_to_vec(&snapshot, COMPRESSION_LEVEL)))
    }

    /// Checks the welcome, and gives its snapshot.
    pub fn unpack(&self, compressed: &[u8]) -> Result<Vec<u8>> {
        let version = self.simulation_version;
        if version != SIMULATION_VERSION {
            let message = format!("the host has simulation version {version}, but this is {SIMULATION_VERSION}");
            return Err(Error::new(ErrorKind::UnsupportedVersion, message));
        }
        require(self.peer != Session::HOST && self.peer != u32::MAX, "the host gave a number that no guest can have")?;
        require(self.input_delay <= MAX_INPUT_DELAY, "the host's input delay is past the limit")?;

        let size = self.snapshot_bytes as usize;
        check_size(size)?;
        check_available("the host's snapshot", GROWTH * size.min(MOST_RATIO.saturating_mul(compressed.len())))?;
        decompress_to_vec_with_limit(compressed, size)
            .map_err(|cause| damaged(format!("the host's snapshot does not unpack to {size} bytes: {cause}")))
    }
}

fn check_size(size: usize) -> Result<()> {
    if size > MAX_JOIN_SNAPSHOT_BYTES {
        let message = format!("the snapshot has {size} bytes, but the limit for joining is {MAX_JOIN_SNAPSHOT_BYTES}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
