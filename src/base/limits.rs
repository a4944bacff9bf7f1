//! The sizes past which a call fails at once.

/// Agents in one world.
pub const MAX_AGENTS: usize = 2_000_000;
/// Agents in one formation request.
pub const MAX_FORMATION_AGENTS: usize = 200_000;
/// The `max_ticks` of a formation request.
pub const MAX_FORMATION_TICKS: u32 = 100_000;
/// Timed formation requests in flight, and likewise local ones that are not yet taken.
pub const MAX_FORMATION_REQUESTS: usize = 4096;
/// Steps for which a formation result waits to be taken: a minute at the default tick rate.
pub const FORMATION_RESULT_TICKS: u32 = 1800;
/// The magnitude of any coordinate, in cm.
pub const MAX_COORDINATE: f32 = 2_000_000.0;
/// Cells along each side of the navigation grid.
pub const MAX_GRID_SIDE: u32 = 4096;
/// Points of one obstacle's polygon.
pub const MAX_OBSTACLE_CORNERS: usize = 256;
/// Corners of a building's footprint.
pub const MAX_FOOTPRINT_CORNERS: usize = 32;
/// Kinds of movement, which are numbered from 0.
pub const MOVEMENT_KINDS: u8 = 16;
/// Types of surface on one map.
pub const MAX_SURFACE_TYPES: usize = 256;
/// Corners of the polygon of one query.
pub const MAX_QUERY_CORNERS: usize = 1024;
/// The smallest radius of an agent, in cm.
pub const MIN_RADIUS: f32 = 1.0;
/// The largest radius of an agent, in cm.
pub const MAX_RADIUS: f32 = 10_000.0;
/// The speed of an agent, in cm/s.
pub const MAX_SPEED: f32 = 100_000.0;
/// Threads of one world.
pub const MAX_THREADS: u32 = 256;
/// Agents that one listener sees at once.
pub const MAX_SEEN: u32 = 64;
/// Past stimuli that one listener remembers.
pub const MAX_MEMORY: u32 = 256;
/// Kinds of target.
pub const TARGET_KINDS: u8 = 16;
/// Waypoints of one patrol.
pub const MAX_PATROL_WAYPOINTS: usize = 4096;
/// Squads in one world.
pub const MAX_SQUADS: usize = 65_536;
/// Members of one squad, and points of its shape.
pub const MAX_SQUAD_MEMBERS: usize = 10_000;
/// Waypoints that one squad has queued.
pub const MAX_SQUAD_WAYPOINTS: usize = 4096;
/// Peers in a match, counting those that have yet to join or to leave.
pub const MAX_PEERS: usize = 1024;
/// Commands in one packet.
pub const MAX_PACKET_COMMANDS: usize = 65_536;
/// The bytes of all packets that wait for their tick.
pub const MAX_SCHEDULED_BYTES: usize = 256 << 20;
/// Ticks after a packet applied in which a repeat of it is a duplicate. After that it is late.
pub const REMEMBERED_PACKET_TICKS: u32 = 256;
/// The input delay of a session, in ticks. It is well within the 256 hashes that a world in network mode keeps.
pub const MAX_INPUT_DELAY: u32 = 120;
/// The bytes of waiting packets past which the host of a session refuses a guest's.
pub const MAX_GUEST_BYTES: usize = 192 << 20;
/// The bytes of the snapshot that a guest joins from, before it is compressed.
pub const MAX_JOIN_SNAPSHOT_BYTES: usize = 1 << 30;
/// The least room that a session needs for a message, in bytes.
pub const MIN_MESSAGE_BYTES: usize = 64;
/// The ticks of a world's hash history.
pub const MAX_HASH_HISTORY: u32 = 65_536;
/// The bytes of the host's section in a snapshot.
pub const MAX_HOST_BYTES: usize = 1 << 30;
/// An agent's health, and any amount of damage or healing.
pub const MAX_HEALTH: u32 = 1_000_000_000;
/// Weapons of one agent.
pub const MAX_WEAPONS: usize = 8;
/// Damage types, and likewise armour classes.
pub const MAX_DAMAGE_TYPES: u32 = 64;
/// An entry of the damage table, in percent.
pub const MAX_DAMAGE_PERCENT: u32 = 100_000;
/// Projectiles in flight. While there are so many, no weapon begins another shot.
pub const MAX_PROJECTILES: usize = 2_000_000;
/// How far an agent lifts the fog, in cm.
pub const MAX_VISION: f32 = 50_000.0;
/// The side of the smallest fog cell, in cm.
pub const MIN_FOG_CELL: f32 = 50.0;
/// Fog cells along each side of one read, and in the radius of one reveal.
pub const MAX_FOG_SIDE: u32 = 4096;
/// Reveals that last at the same time.
pub const MAX_REVEALS: usize = 4096;
/// The sum of their squared radii, in fog cells. That is four of the largest, or the most with a radius of 128 cells.
pub const MAX_REVEALED_SQUARES: u64 = 1 << 26;
/// Narrow passages at which friends take turns at one time. A jam in one more waits until one of them is clear.
pub const MAX_PASSAGES: usize = 1024;
