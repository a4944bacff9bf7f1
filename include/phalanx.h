// Phalanx: deterministic RTS crowds. MIT licence. Generated from src/ffi; do not edit.
//
// Types come first, then constants, then functions. docs/c-api.md explains these rules:
//
// - Units are centimetres, seconds and degrees. Z is up, and positive yaw turns X toward Y.
// - Each coordinate must be finite and within PHX_MAX_COORDINATE of zero. No float may be NaN.
// - A negative PhxResult is an error, which phx_last_error() describes. A call that fails changes nothing, not even
//   its outputs, except that PHX_ERROR_SHORT_BUFFER sets `count`, or the size of the bytes, to the capacity needed.
// - A large spawn, map, snapshot, packet or formation that finds too little memory gives PHX_ERROR_SYSTEM. Running out
//   of memory anywhere else, as in a step, aborts the process.
// - The caller owns every buffer, and the buffers of one call must not overlap. A pointer may be null only where a
//   comment says so, or when its array is empty.
// - Fill a definition with phx_x_def_init(&def, sizeof def), then change the fields that you need.
// - `size` and `stride` are the sizeof one output struct as you compiled it, which lets structs grow.
// - Calls on an array of agents skip stale ids, each with its own entry of any array beside it.
// - One thread at a time uses a world. Callbacks run on the calling thread, in its own floating-point mode. They
//   must return normally, and get PHX_ERROR_BUSY from any call on their own world.

#ifndef PHALANX_H
#define PHALANX_H

#include <stddef.h>
#include <stdint.h>

// The release that this header belongs to. phx_version() gives the library's.
#define PHX_VERSION_MAJOR 0
#define PHX_VERSION_MINOR 1
#define PHX_VERSION_PATCH 1
#define PHX_VERSION (PHX_VERSION_MAJOR * 1000000 + PHX_VERSION_MINOR * 1000 + PHX_VERSION_PATCH)

// The most agents in a world, and the most items in an input array unless a comment says otherwise.
#define PHX_MAX_AGENTS 2000000

// The most agents in one formation request.
#define PHX_MAX_FORMATION_AGENTS 200000

// The greatest magnitude of a coordinate, in cm.
#define PHX_MAX_COORDINATE 2000000

// The most cells along each side of a map.
#define PHX_MAX_MAP_SIDE 4096

// The most weapons of one agent.
#define PHX_MAX_WEAPONS 8

// Squads in one world.
#define PHX_MAX_SQUADS 65536

// Members of one squad.
#define PHX_MAX_SQUAD_MEMBERS 10000

// Waypoints that one squad has queued.
#define PHX_MAX_SQUAD_WAYPOINTS 4096

// The `tick` of a packet that waits until its sender has joined. It applies on that peer's first tick.
#define PHX_FIRST_TICK 4294967295u

// The least room that phx_session_take_message can use, in bytes.
#define PHX_MIN_MESSAGE_BYTES 64

// The most corners of a footprint.
#define PHX_MAX_FOOTPRINT_CORNERS 32

// One peer's end of a match. Always give it the same world, which must be in network mode.
// One thread at a time uses it.
typedef struct PhxSession PhxSession;

// One simulation. Worlds share nothing, so different threads may use different worlds at once.
typedef struct PhxWorld PhxWorld;

// PHX_OK, another outcome above zero, or a PHX_ERROR_ code below zero. Later releases may add codes.
typedef int32_t PhxResult;

// One of the PHX_SIMD_ constants: an instruction set for the crowd kernels. All of them give the same bits.
typedef uint32_t PhxSimd;

// 0 for false or 1 for true. Any other value is refused.
typedef uint32_t PhxBool;

// How a world is set up. Only `tick_rate` and `seed` affect results.
typedef struct PhxWorldDef {
    // In bytes. Set by phx_world_def_init.
    uint32_t struct_size;
    // Steps in a second of game time, 1 to 1,000. Default 30.
    uint32_t tick_rate;
    // The source of every agent's random stream; any value. Default 0.
    uint64_t seed;
    // Threads that share a step, the caller's among them, 0 to 256. Default 0: one per core, up to 8.
    uint32_t thread_count;
    // An instruction set that this CPU has. Default PHX_SIMD_AUTO.
    PhxSimd simd;
    // Memory for flow fields that are kept for reuse, in bytes; any value. Default 256 MiB.
    uint64_t route_cache_bytes;
    // Events kept until they are drained, 0 to UINT32_MAX; later ones are counted and dropped. Default 1,048,576.
    uint64_t max_events;
    // Network mode: ticks wait for the peers, and direct changes are only allowed before the first tick begins and in
    // the logic frame. Default 0.
    PhxBool network;
    // The ticks whose hashes are kept, 0 to 65,536. Each step then takes a hash. Default 0: 256 in network mode, and
    // none otherwise.
    uint32_t hash_history;
} PhxWorldDef;

// One of the PHX_STALL_ constants: what a step waits for. Later releases may add more.
typedef uint32_t PhxStall;

// A world as it is now.
typedef struct PhxWorldState {
    // The steps completed so far, from 0.
    uint32_t tick;
    // Steps in a second of game time, 1 to 1,000.
    uint32_t tick_rate;
    // Agents, the dying among them, 0 to PHX_MAX_AGENTS.
    uint32_t agent_count;
    // Events that wait to be drained, 0 to `max_events`.
    uint32_t event_count;
    // Events lost to `max_events` since the world was created.
    uint64_t events_dropped;
    // As `stall` says, or 0.
    uint64_t stall_value;
    // What the latest phx_world_step or phx_tick_begin waited for.
    PhxStall stall;
    // Whether phx_tick_begin has opened this tick's logic frame.
    PhxBool in_logic_frame;
} PhxWorldState;

// One of the PHX_LOG_ constants.
typedef uint32_t PhxLogLevel;

// Receives one line in UTF-8, without a line end. The text is valid until the callback returns.
typedef void (*PhxLogCallback)(void *user, PhxLogLevel level, const char *message);

// The time of one pass of a step.
typedef struct PhxPassTime {
    // What the pass does, such as "avoid", in ASCII with a final zero. The set of passes may change between releases.
    char name[24];
    // Wall-clock time from its start to its end, however many threads shared it.
    uint64_t nanoseconds;
} PhxPassTime;

// Gets the name of each pass as it begins, which ends the one before, and null when the last pass of a step has
// ended. The text is valid until the callback returns. It is entered in the default floating-point mode.
typedef void (*PhxPassCallback)(void *user, const char *name);

// A team from 0 to 255, or PHX_TEAM_UNAFFILIATED.
typedef uint32_t PhxTeam;

// A point, a direction or a pair of lengths in the ground plane. It never grows.
typedef struct PhxVec2 {
    // Forward.
    float x;
    // Right.
    float y;
} PhxVec2;

// PHX_ATTITUDE_SET_ bits: some of the three attitudes, each as the bit 1u << attitude.
typedef uint32_t PhxAttitudeSet;

// Some senses, each as the bit 1u << sense.
typedef uint32_t PhxSenseSet;

// One weapon. Its size never changes: later releases take their fields out of `reserved`.
typedef struct PhxWeapon {
    // The health that a hit takes, before armour, 0 to 1e9. Default 10.
    uint32_t damage;
    // Its row in the damage table, 0 to 63. Default 0.
    uint32_t damage_type;
    // A blow starts within this gap to the target, in cm, 0 to 2,000,000, but at least 10. Default 50.
    float range;
    // No blow starts within this gap, in cm, 0 to the range. Default 0.
    float min_range;
    // A blow that has started is still released at a gap this many cm wider, 0 to 2,000,000. Default 100.
    float range_margin;
    // Seconds from the start of a blow to its release, 0 to 1e6. Default 0.3.
    float windup;
    // Seconds from one start to the next, 0 to 1e6. Less than the wind-up means the wind-up. Default 1.
    float period;
    // The firing arc, in degrees to each side of the facing, 0 to 180. Default 60.
    float half_angle;
    // Whether it hits agents that do not fly. Default 1.
    PhxBool hits_ground;
    // Whether it hits flyers. Without a projectile, its range must also span the height between them. Default 1.
    PhxBool hits_air;
    // How many cm a hit throws an agent of up to 100 kg, 0 to 2,000,000. Heavier ones go less far. Default 0.
    float knockback;
    // Without a projectile, a blow lands as it is released. Default 0.
    PhxBool projectile_enable;
    // Its speed over the ground in cm/s, 1 to 1e7. Default 2,000.
    float projectile_speed;
    // It flies in an arc over walls, and needs no line of fire. Default 0.
    PhxBool projectile_lobbed;
    // It follows its target, and cannot miss. Default 0.
    PhxBool projectile_homing;
    // It is aimed at where a moving target will be. Default 1.
    PhxBool projectile_lead;
    // Unless it homes, it comes down within this many cm of where it was aimed, 0 to 2,000,000. Default 0.
    float projectile_scatter;
    // It hits an agent whose edge is within this many cm of where it comes down, 0 to 2,000,000. Default 30.
    float projectile_radius;
    // None is launched at a target that such projectiles, already in flight, will kill. Default 0.
    PhxBool projectile_avoid_overkill;
    // It hits the agents whose edges are within this many cm of the impact, 0 to 2,000,000. Default 0: no splash.
    float splash_radius;
    // The share of the damage and the knock-back that is lost at the rim, 0 to 1. Default 0.
    float splash_falloff;
    // Whether it also hits those who are not hostile, as does a projectile that misses. Default 0.
    PhxBool splash_friendly_fire;
    // Seconds for which its effect lasts, 0 to 1e6. Default 0: no effect.
    float effect_duration;
    // Scales the speed of whoever is hit, 0 to 10. Default 1.
    float effect_speed_mult;
    // Whoever is hit neither walks nor attacks. Default 0.
    PhxBool effect_stun;
    // Damage over time, which flat armour does not lessen, 0 to 1e9. Default 0.
    uint32_t effect_damage_per_second;
    // Must be 0, the default.
    uint32_t reserved[32];
} PhxWeapon;

// The weapons of an agent. phx_agent_def_init gives all the items their defaults, so set `count` and what differs.
// It never grows.
typedef struct PhxWeapons {
    // How many of the items it has, 0 to PHX_MAX_WEAPONS. Default 0.
    uint32_t count;
    // The rest are not looked at.
    struct PhxWeapon items[PHX_MAX_WEAPONS];
} PhxWeapons;

// A convex polygon of either winding in an agent's frame, with X along its facing. It never grows.
typedef struct PhxFootprint {
    // How many of `corners` are in use: 0, or 3 and more.
    uint32_t count;
    // In cm, each within 10,000 of the agent along both axes.
    struct PhxVec2 corners[PHX_MAX_FOOTPRINT_CORNERS];
} PhxFootprint;

// The settings of an agent. The `return_` fields say how it walks back to its post when it is idle and was shoved.
typedef struct PhxAgentDef {
    // In bytes. Set by phx_agent_def_init.
    uint32_t struct_size;
    // 0 to 255, or PHX_TEAM_UNAFFILIATED. Default 0.
    PhxTeam team;
    // Any value of the host's. It is hashed, so it must never hold a pointer. Default 0.
    uint64_t user;
    // Any key of the host's for the kind of unit. Default 0.
    uint32_t archetype;
    // The capsule's radius in cm, 1 to 10,000. Default 40.
    float radius;
    // Half the capsule's height in cm, 0 to 10,000. Less than the radius means the radius. Default 0.
    float half_height;
    // Half axes of the avoidance ellipse in cm, X along the facing and Y across, 0 to 10,000. An axis shorter than
    // the radius means the radius. Default (0, 0).
    struct PhxVec2 avoidance;
    // Top speed in cm/s, 0 to 100,000. Default 600.
    float speed;
    // In cm/s^2, 1 to 1e9. Default 2,048.
    float acceleration;
    // In cm/s^2, 1 to 1e9. Default 2,048.
    float deceleration;
    // How fast the facing turns, in degrees a second, 0 (never) to 1e6. It does not limit the walk. Default 540.
    float turn_rate;
    // Any direction but zero. Default (1, 0).
    struct PhxVec2 facing;
    // In kg, 0 to 1e9. Heavy agents push light ones. The default 0 means 2.5 for each cm of radius.
    float mass;
    // The layers that the agent is on, one bit each. Default 1.
    uint16_t layers;
    // The layers whose agents it avoids and is pushed by, one bit each. Default 0xFFFF.
    uint16_t mask;
    // 0 makes a prop or turret, which takes no orders and is never pushed. Default 1.
    PhxBool movable;
    // The stop latch: the agent keeps its order but does not walk, and can still be pushed. Default 0.
    PhxBool stopped;
    // Moved only by phx_agents_drive; the crowd avoids it. Default 0.
    PhxBool host_driven;
    // Flies at `flight_height`, over walls and obstacles. Default 0.
    PhxBool flying;
    // A flyer's height above the ground in cm, 0 to 2,000,000. Default 500.
    float flight_height;
    // Keeps the Z at which it was spawned or teleported. Default 0.
    PhxBool lock_z;
    // When 0, an idle agent's goal follows its position. Default 0.
    PhxBool return_enable;
    // The walk stops within this distance of the post, in cm, 0 to 1e9. Default 100.
    float return_acceptance_radius;
    // A return starts only beyond this distance, in cm, 0 to 1e9. Default 0: 2.5 times the acceptance radius.
    float return_retrigger_radius;
    // The least seconds to stay beyond the retrigger line first, 0 to 1e9. Default 0.
    float return_init_delay_min;
    // The most seconds to stay there first, 0 to 1e9. Less than the least means the least. Default 0.
    float return_init_delay_max;
    // Scales the speed while returning, 0 to 1e9. Default 1.
    float return_move_speed_mult;
    // Seconds for one attempt, with its delay and its waiting, 0 to 1e9. Default 0: no limit.
    float return_timeout;
    // Whether a timeout turns `return_enable` off. Default 0.
    PhxBool return_disable_on_timeout;
    // Seconds after a success in which a new attempt inherits the time already spent, 0 to 1e9. Default 0.
    float return_oscillation_window;
    // Whether an occupied goal holds or pauses the walk. Default 0.
    PhxBool return_check_goal_space;
    // Seconds between probes of a far goal, 0 (every tick) to 1e9. Default 1.
    float return_space_query_interval;
    // Scales the agent's own size in a probe, 0 (a point) to 10. Default 1.
    float return_space_probe_mult;
    // For a near goal, points within this many cm of it are tried too, 0 to 1e9. Default 100.
    float return_space_probe_tolerance;
    // Whether it sees. Distances are between centres, in XY. Default 0.
    PhxBool sight_enable;
    // It notices agents within this many cm, 0 to 2,000,000. Default 3,000.
    float sight_radius;
    // It keeps seeing them within this many cm, 0 to 2,000,000, or the radius if that is more. Default 3,500.
    float sight_lose_radius;
    // Degrees to each side of the facing, 0 to 180. Default 90.
    float sight_half_angle;
    // Whether walls and obstacles hide agents. They never hide flyers, nor from flyers. Default 1.
    PhxBool sight_line_of_sight;
    // A seen agent stays seen within this many cm of where it was last in view, 0 to 2,000,000. Default 0: off.
    float sight_auto_success_range;
    // Seconds between checks, 0 (every tick) to 1e6. Default 0.5.
    float sight_interval;
    // It sees only the nearest so many, 1 to 64. Default 8.
    uint32_t sight_max_seen;
    // It sees only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    PhxAttitudeSet sight_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float sight_max_age;
    // Whether it hears reported noises. Default 0.
    PhxBool hearing_enable;
    // It hears a noise of loudness 1 within this many cm, 0 to 2,000,000. Default 3,000.
    float hearing_range;
    // It hears only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    PhxAttitudeSet hearing_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float hearing_max_age;
    // Whether it notices reported hits. Default 0.
    PhxBool damage_enable;
    // It notices hits from only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    PhxAttitudeSet damage_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float damage_max_age;
    // Whether it notices those who touch it. Default 0.
    PhxBool touch_enable;
    // It feels only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    PhxAttitudeSet touch_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float touch_max_age;
    // Whether it learns what the agents of its own team see. Default 0.
    PhxBool team_sense_enable;
    // It learns from teammates within this many cm, 0 to 2,000,000. Default 3,000.
    float team_sense_range;
    // Seconds between checks, 0 (every tick) to 1e6. Default 0.5.
    float team_sense_interval;
    // It learns of only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_HOSTILE.
    PhxAttitudeSet team_sense_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float team_sense_max_age;
    // The host's own senses that it listens with, out of bits 8 to 31. Default 0.
    PhxSenseSet custom_senses;
    // It notices custom stimuli from only those whom the agent regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    PhxAttitudeSet custom_detect;
    // Seconds for which it remembers what it no longer senses, 0 to 1e6. Default 0: no limit.
    float custom_max_age;
    // Whether it takes on the hostiles that it senses while it is idle or holds. Default 0.
    PhxBool chase_enable;
    // It is in range within this gap between the capsules, in cm, 0 to 2,000,000, but at least 5. Default 50.
    float chase_range;
    // It is out of range again only when the gap is this many cm wider, 0 to 2,000,000. Default 50.
    float chase_range_margin;
    // Scales its speed while it chases, 0 to 100. Default 1.
    float chase_speed_mult;
    // It gives up this many cm from its post, or from where it left its order, 0 to 2,000,000. Default 0: no limit.
    float chase_leash;
    // Seconds for which it goes after a hostile that it has lost, heard or been hit by, 0 to 1e6. Default 3.
    float chase_give_up_time;
    // How many lost agents and reported stimuli it remembers, 0 to 256. The oldest make room. Default 8.
    uint32_t memory;
    // The senses by which others can notice it. Default all bits.
    PhxSenseSet sources;
    // Which surfaces and obstacles are open to it, 0 to 15. Default 0.
    uint32_t movement_kind;
    // Its full health, 0 to 1e9. Default 0: it cannot be hurt.
    uint32_t health;
    // The health that it regains in a second, 0 to 1e9. Default 0.
    float regeneration;
    // Seconds for which it is dying once it has no health left, 0 to 1e6. Default 1.
    float dying_time;
    // Taken off each hit, after the damage table, 0 to 1e9. Default 0.
    uint32_t armor_flat;
    // Its column in the damage table, 0 to 63. Default 0.
    uint32_t armor_class;
    // What it attacks its target with. Default none.
    struct PhxWeapons weapons;
    // How far it lifts its team's fog, in cm, 0 to 50,000. Default 0.
    float vision;
    // Makes it a building, unless it flies or is host-driven. Default none.
    struct PhxFootprint footprint;
    // Whether walkable slopes block its sight and its shots, as cliffs always do. Default 0.
    PhxBool hills_hide;
    // Its own kind as a target, 0 to 15. Default 0.
    uint32_t targeting_kind;
    // Attackers take it before any target of a lower priority, 0 to 255. Default 100.
    uint32_t targeting_priority;
    // The kinds that it takes before all others, whatever their priority, one bit each. Default 0.
    uint16_t targeting_prefer;
    // The kinds that it takes only on an order, one bit each. Default 0.
    uint16_t targeting_ignore;
    // Attackers spread over targets that are up to this share farther than the nearest, 0 to 10. Default 0.3.
    float targeting_spread;
    // Whether it goes to where a noise was, instead of after whoever made it. Default 0.
    PhxBool targeting_investigate;
    // It knows of the nearest hostile within its weapons' range that its team sees, without senses. Default 0.
    PhxBool uses_spotters;
    // For a building: attack-moves break through it rather than take a detour of more cm, 0 to 1e9. Default 0: never.
    float breach_cost;
    // Above 0 it is a vehicle, which moves only along its facing and turns no tighter, in cm, to 2,000,000. Default 0.
    float steering_turn_radius;
    // The part of its speed at which a vehicle reverses, 0 (never) to 1. Default 0.5.
    float steering_reverse;
    // Whether a vehicle may turn on the spot, at its turn rate. Default 0.
    PhxBool steering_pivot;
    // At speed it does not swerve from enemies, and throws lighter ones aside. Default 0.
    PhxBool charge_enable;
    // The part of its speed from which it charges, 0.05 to 1. Default 0.5.
    float charge_threshold;
    // How fast it gains speed beyond that, in cm/s^2, 1 to 1e9. Default 300.
    float charge_acceleration;
    // Scales the speed at which it throws those it hits, 0 to 10. Default 1.
    float charge_knockback;
    // The health that an impact at its full speed takes, before armour, 0 to 1e9. Default 0.
    uint32_t charge_damage;
    // The row of that in the damage table, 0 to 63. Default 0.
    uint32_t charge_damage_type;
    // How fast a flyer climbs and sinks, in cm/s, 0 to 100,000. Default 0: its `speed`, and at least 100.
    float climb_rate;
    // Must be 0, the default.
    uint32_t reserved;
} PhxAgentDef;

// PHX_FIELD_ bits, which each stand for the field of PhxAgentDef with that name.
typedef uint64_t PhxAgentFields;

// A point or a velocity. It never grows.
typedef struct PhxVec3 {
    // Forward.
    float x;
    // Right.
    float y;
    // Up.
    float z;
} PhxVec3;

// Names one agent on every peer. Zero is null, and the id of a removed agent never reaches another.
typedef uint64_t PhxAgentId;

// One of the PHX_ACTIVITY_ constants: what an agent is doing. Later releases may add more.
typedef uint32_t PhxActivity;

// An agent as it is now.
typedef struct PhxAgentState {
    // Its id, or 0 if the id asked for is stale.
    PhxAgentId id;
    // Its feet, in cm.
    struct PhxVec3 position;
    // Its facing, in degrees from -180 to 180.
    float yaw;
    // Its position one step earlier, in cm, to interpolate from.
    struct PhxVec3 previous_position;
    // Whether it jumped just before or since the last step, so that a renderer must not interpolate.
    PhxBool teleported;
    // Its motion over the last step, in cm/s.
    struct PhxVec3 velocity;
    // What it is doing.
    PhxActivity activity;
    // Where it is going, or its post while it is idle, in cm.
    struct PhxVec3 goal;
    // 0 to 255, or PHX_TEAM_UNAFFILIATED.
    PhxTeam team;
    // The host's own value.
    uint64_t user;
    // The host's key for the kind of unit.
    uint32_t archetype;
    // Its capsule's radius in cm, 1 to 10,000.
    float radius;
    // Its `host_driven` setting, which says whether the host should move it or draw it where it is.
    PhxBool host_driven;
    // Always 0.
    uint32_t reserved;
} PhxAgentState;

// One of the PHX_RETURN_ constants: where an agent is in a return to its post.
typedef uint32_t PhxReturnPhase;

// An agent's return to goal as it is now. No value is negative.
typedef struct PhxReturnState {
    // The agent, or 0 if the id asked for is stale.
    PhxAgentId id;
    // The `return_enable` setting, which a timeout may have turned off.
    PhxBool enabled;
    // Where it is in a return.
    PhxReturnPhase phase;
    // The retrigger radius in cm, with its default and its floor applied.
    float retrigger_radius;
    // Seconds spent on this attempt, with any that it inherited.
    float timer;
    // Seconds of delay drawn for this spell outside the line.
    float delay;
    // Seconds until a far goal is probed again.
    float probe_cooldown;
    // Seconds left of the oscillation window.
    float window;
    // Seconds that an attempt inside the window inherits.
    float stored_time;
    // Whether the last probe found the goal occupied.
    PhxBool blocked;
    // Whether the goal was within neighbour range at the last probe.
    PhxBool near_goal;
    // Whether a return succeeded in the last step.
    PhxBool just_finished;
    // Whether the next attempt will move the post to the agent instead.
    PhxBool reanchor_pending;
} PhxReturnState;

// How a move order is carried out.
typedef struct PhxMoveDef {
    // In bytes. Set by phx_move_def_init.
    uint32_t struct_size;
    // The agent has arrived within this many cm of its goal, 0 to 2,000,000. Less than 1 means 1. Default 100.
    float acceptance_radius;
    // Any direction to face at the end, which the agent's post remembers. Default (0, 0): none.
    struct PhxVec2 facing;
    // Adds a waypoint after the present move, instead of replacing it. Default 0.
    PhxBool queue;
    // Slows the quicker agents so that the group arrives together. Default 0.
    PhxBool match_speed;
    // Seconds without a way through after which the move ends as stuck, 0 (never) to 1e6. Default 10.
    float stuck_time;
    // Makes it an attack-move: the agent chases the hostiles that it senses, and then goes on. Default 0.
    PhxBool attack;
    // The move never ends as unreachable or stuck: the agent waits, and goes on when a way opens. Default 0.
    PhxBool persist;
    // Must be 0, the default.
    uint32_t reserved;
} PhxMoveDef;

// One of the PHX_EVENT_ constants. Later releases add more, so pass over those that you do not know.
typedef uint32_t PhxEventKind;

// A player's machine, or the server: any number but PHX_NO_PEER. Packets of one tick apply in this order.
typedef uint32_t PhxPeer;

// One thing that happened.
typedef struct PhxEvent {
    // What happened.
    PhxEventKind kind;
    // The step from this tick to the next raised it, or a call just before that step.
    uint32_t tick;
    // To whom, or 0.
    PhxAgentId agent;
    // A second agent, or 0.
    PhxAgentId other;
    // As the kind says, or 0.
    uint64_t value;
    // The sender of the packet that raised it as it applied, or PHX_NO_PEER.
    PhxPeer peer;
    // The sequence number of that packet, or 0.
    uint32_t sequence;
    // How much, for a kind that says so, or 0.
    uint32_t amount;
    // Always 0.
    uint32_t reserved;
} PhxEvent;

// One of the PHX_ATTITUDE_ constants: how one side regards another. The values are Unreal's.
typedef uint32_t PhxAttitude;

// Says how team `from` regards team `to`, both 0 to 255. An answer above 2 fails the call with PHX_ERROR_CALLBACK.
typedef PhxAttitude (*PhxAttitudeSolver)(void *user, PhxTeam from, PhxTeam to);

// Says how `observer` regards the agents of team `to`, 0 to 255, as an override of GetTeamAttitudeTowards does.
// An answer above 2 fails the call with PHX_ERROR_CALLBACK.
typedef PhxAttitude (*PhxAgentAttitudeSolver)(void *user, PhxAgentId observer, PhxTeam to);

// One of the PHX_SENSE_ constants, or a sense of the host's own from PHX_SENSE_FIRST_CUSTOM to 31.
typedef uint32_t PhxSense;

// Something for listeners to notice.
typedef struct PhxStimulusDef {
    // In bytes. Set by phx_stimulus_def_init.
    uint32_t struct_size;
    // PHX_SENSE_HEARING, PHX_SENSE_DAMAGE or one of the host's own. Default PHX_SENSE_HEARING.
    PhxSense sense;
    // The instigator. A stimulus without one, or whose one is stale, passes every filter. Default 0.
    PhxAgentId source;
    // The only agent that may notice it. Damage needs one. Default 0: all in range.
    PhxAgentId receiver;
    // Where it comes from, in cm. Default (0, 0, 0).
    struct PhxVec3 position;
    // The loudness of a noise, the amount of damage, or what the host likes, 0 to 1e9. Default 1.
    float strength;
    // In cm, 0 to 2,000,000. For a noise, a second limit beside the listener's range, or 0; the loudness scales both.
    // For a custom stimulus without a receiver, how far it reaches. Default 0.
    float range;
    // Any value of the host's from 0 to 65,535, which the memory keeps. Default 0.
    uint32_t tag;
} PhxStimulusDef;

// What a listener knows of one source through one sense.
typedef struct PhxMemory {
    // The source, or 0 for a stimulus that had none. It may have been removed since the listener's last check.
    PhxAgentId other;
    // Its last known position, in cm.
    struct PhxVec3 position;
    // The sense.
    PhxSense sense;
    // Whether sight, touch or the team still had it at the last check. A reported stimulus is past at once.
    PhxBool is_current;
    // When it was last sensed, or was lost. Its age counts from here.
    uint32_t tick;
    // The strength of a reported stimulus, or 1.
    float strength;
    // The tag of a reported stimulus, or 0.
    uint32_t tag;
} PhxMemory;

// Whom an agent is after.
typedef struct PhxTargetState {
    // The agent, or 0 if the id asked for is stale.
    PhxAgentId id;
    // Its target, or 0.
    PhxAgentId target;
    // Whether the target is in range.
    PhxBool in_range;
    // Always 0.
    uint32_t reserved;
} PhxTargetState;

// How a patrol is walked.
typedef struct PhxPatrolDef {
    // In bytes. Set by phx_patrol_def_init.
    uint32_t struct_size;
    // Without waypoints, it walks to random points within this many cm of its post, 0 to 2,000,000. Default 1,000.
    float radius;
    // The least seconds that it stays at each point, 0 to 1e6. Default 0.
    float pause_min;
    // The most seconds that it stays there, 0 to 1e6. Less than the least means the least. Default 0.
    float pause_max;
    // Scales its speed, 0 to 100. Default 1.
    float speed_mult;
    // It has reached a point within this many cm, 0 to 2,000,000. Less than 1 means 1. Default 50.
    float acceptance_radius;
    // Turns round at the last waypoint, instead of going on to the first. Default 0.
    PhxBool back_and_forth;
    // Whether it chases the hostiles that it senses. Default 1.
    PhxBool attack;
} PhxPatrolDef;

// One of the PHX_ACTION_ constants. An action stays until the next, so an animation ends by its own length.
// Later releases may add more.
typedef uint32_t PhxAction;

// An agent's part in a fight.
typedef struct PhxCombatState {
    // The agent, or 0 if the id asked for is stale.
    PhxAgentId id;
    // What it has left: 0 if it is dying, or cannot be hurt.
    uint32_t health;
    // Its full health.
    uint32_t max_health;
    // What it last did or suffered. An agent with neither health nor weapons may show none.
    PhxAction action;
    // The tick on which that began.
    uint32_t action_tick;
    // The index of the weapon that it last wound up or released.
    uint32_t weapon;
    // The factor of its slow and its haste together.
    float speed_mult;
    // Whether it is stunned.
    PhxBool stunned;
    // The damage over time that it suffers, before the damage table.
    uint32_t damage_per_second;
} PhxCombatState;

// A projectile in flight.
typedef struct PhxProjectile {
    // Who launched it, and may be gone by now.
    PhxAgentId source;
    // Whom it was aimed at, likewise.
    PhxAgentId target;
    // It counts the world's launches, and wraps round.
    uint32_t id;
    // The source's team.
    PhxTeam team;
    // The source's archetype.
    uint32_t archetype;
    // The index of the source's weapon.
    uint32_t weapon;
    // Where it is now, in cm.
    struct PhxVec3 position;
    // Where it was one step earlier.
    struct PhxVec3 previous_position;
    // Where it will come down, as things stand.
    struct PhxVec3 destination;
    // The tick of its PHX_EVENT_ATTACKED.
    uint32_t launch_tick;
    // The tick of its hits.
    uint32_t landing_tick;
    // Always 0.
    uint32_t reserved;
} PhxProjectile;

// How the host's hits hurt or heal.
typedef struct PhxHitDef {
    // In bytes. Set by phx_hit_def_init.
    uint32_t struct_size;
    // The amount is given back instead of taken. Default 0.
    PhxBool heals;
    // Whom events name as the attacker. An area spares it, unless it heals. Default 0: nobody.
    PhxAgentId source;
    // The row in the damage table, 0 to 63. Default 0.
    uint32_t damage_type;
    // Neither the table nor flat armour lessens the amount. Default 0.
    PhxBool ignores_armor;
    // How many cm it throws an agent of up to 100 kg from the source, or from an area's centre. Default 0.
    float knockback;
    // Seconds for which its effect lasts, 0 to 1e6. Default 0: no effect.
    float effect_duration;
    // Scales the speed of whoever is hit, 0 to 10. Default 1.
    float effect_speed_mult;
    // Whoever is hit neither walks nor attacks. Default 0.
    PhxBool effect_stun;
    // Damage over time, which flat armour does not lessen, 0 to 1e9. Default 0.
    uint32_t effect_damage_per_second;
    // For an area: the share of the amount and the knock-back that is lost at the rim, 0 to 1. Default 0.
    float falloff;
    // For an area: whose attitudes count if there is no source. Default PHX_TEAM_UNAFFILIATED.
    PhxTeam team;
    // For an area: only those whom the source, or else `team`, regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    PhxAttitudeSet affects;
    // For an area: whether it hits agents that do not fly. Default 1.
    PhxBool hits_ground;
    // For an area: whether it hits flyers, at any height. Default 1.
    PhxBool hits_air;
} PhxHitDef;

// How a world's fog works.
typedef struct PhxFogDef {
    // In bytes. Set by phx_fog_def_init.
    uint32_t struct_size;
    // The side of a cell in cm, 50 to 10,000. Cell (0, 0) has its least corner at the origin. Default 200.
    float cell_size;
    // Seconds from one update to the next, 0 (every tick) to 60. A change shows within two. Default 0.4.
    float interval;
    // Whether walls, obstacles and buildings hide what is behind them, unless they are see-through. Default 1.
    PhxBool walls_hide;
    // Whether hills and cliffs do. Default 1.
    PhxBool heights_hide;
    // A cell is seen if a point this many cm above its centre is, 0 to 10,000. Default 80.
    float target_height;
    // Agents take and keep only targets that their team sees. Default 0.
    PhxBool limits_targets;
} PhxFogDef;

// One of the PHX_VISIBILITY_ constants: what a team knows of a place. The values suit a texture.
// Later releases may add values between these.
typedef uint8_t PhxVisibility;

// A grid of ground. Its edge is a wall.
typedef struct PhxMapDef {
    // In bytes. Set by phx_map_def_init.
    uint32_t struct_size;
    // Cells along X, 1 to 4,096. Default 0, so it must be set.
    uint32_t columns;
    // Cells along Y, 1 to 4,096. Default 0, so it must be set.
    uint32_t rows;
    // The side of a cell in cm, 1 to 100,000. Default 100.
    float cell_size;
    // The corner with the least X and Y, in cm. The whole map must lie within the coordinates. Default (0, 0).
    struct PhxVec2 origin;
    // The steepest walkable slope in degrees, 0 to 90. Steeper cells are walls. Default 45.
    float max_slope;
} PhxMapDef;

// Kinds of movement, one bit each: `1u << movement_kind`.
typedef uint32_t PhxMovementKinds;

// A type of ground, such as water or a wood.
typedef struct PhxSurfaceDef {
    // In bytes. Set by phx_surface_def_init.
    uint32_t struct_size;
    // Who may enter it. It is a wall to the others. Default PHX_MOVEMENT_KINDS_ALL.
    PhxMovementKinds open_to;
    // The share of their speed that walkers keep on it, 0.05 to 1. Routes weigh the time lost. Default 1.
    float speed;
    // Whether its cells block feet only, even where they are walls. Default 0.
    PhxBool see_through;
} PhxSurfaceDef;

// A rectangle of cells that lies within the map.
typedef struct PhxPatchDef {
    // In bytes. Set by phx_patch_def_init.
    uint32_t struct_size;
    // Cells along X, 1 to 4,096. Default 0, so it must be set.
    uint32_t columns;
    // Cells along Y, 1 to 4,096. Default 0, so it must be set.
    uint32_t rows;
    // The map's column of its first cell, 0 to 4,095. Default 0.
    uint32_t first_column;
    // The map's row of its first cell, 0 to 4,095. Default 0.
    uint32_t first_row;
} PhxPatchDef;

// Whom an obstacle lets through.
typedef struct PhxObstacleDef {
    // In bytes. Set by phx_obstacle_def_init.
    uint32_t struct_size;
    // The kinds of movement that pass it. Default 0: none.
    PhxMovementKinds open_to;
    // The team whose agents pass it, whatever their kind of movement, 0 to 255. Default PHX_TEAM_ANY: no owner.
    PhxTeam owner;
    // Whether it blocks feet only. Default 0.
    PhxBool see_through;
} PhxObstacleDef;

// The body that a question about the ground is asked for.
typedef struct PhxWalkerDef {
    // In bytes. Set by phx_walker_def_init.
    uint32_t struct_size;
    // In cm, 1 to 10,000. Default 40.
    float radius;
    // 0 to 15. Default 0.
    uint32_t movement_kind;
    // It passes the obstacles that this team owns: 0 to 255 or PHX_TEAM_UNAFFILIATED. Default 0.
    PhxTeam team;
} PhxWalkerDef;

// The way that a lone agent would take.
typedef struct PhxPath {
    // Whether it ends at the goal. If not, it ends where an agent would stop.
    PhxBool reachable;
    // Over the ground as seen from above, in cm.
    float length;
    // How many corners it has, with both ends: 2 or more, or 0 if the walker fits nowhere.
    uint32_t point_count;
} PhxPath;

// How a line of sight runs. The default is that between two default agents.
typedef struct PhxSightLineDef {
    // In bytes. Set by phx_sight_line_def_init.
    uint32_t struct_size;
    // Its start is this many cm above the ground, 0 to 2,000,000. An agent's is the top of its capsule. Default 80.
    float from_height;
    // The same for its end. Default 80.
    float to_height;
    // Whether walkable slopes block it, as cliffs always do. Default 0.
    PhxBool hills_hide;
} PhxSightLineDef;

// One of the PHX_SHAPE_ constants: the outline of a formation.
typedef uint32_t PhxShape;

// One of the PHX_ASSIGNMENT_ constants: how agents get their goals.
typedef uint32_t PhxAssignment;

// One of the PHX_SIZE_FROM_ constants: which of an agent's sizes it needs room for.
typedef uint32_t PhxSizeFrom;

// The ground at one point, as a trace found it. It never grows.
typedef struct PhxGroundSample {
    // The Z of the ground in cm, within 2,000,000 of zero. It starts as the point's Z.
    float height;
    // Whether an agent cannot stand there, or cannot get there. It starts as 0.
    PhxBool blocked;
} PhxGroundSample;

// Points for the host to trace. The library owns all of it, and it is valid until the callback returns.
typedef struct PhxTraceBatch {
    // In bytes. Later releases may append fields.
    uint32_t struct_size;
    // The room that an agent needs from walls, in cm; never negative.
    float radius;
    // Where to trace, in cm.
    const struct PhxVec3 *points;
    // One for each point, for the host to fill.
    struct PhxGroundSample *samples;
    // The length of both arrays.
    size_t count;
} PhxTraceBatch;

// Fills the samples of a batch and returns PHX_OK. Any other result fails the request with PHX_ERROR_CALLBACK.
// It runs inside phx_formation_request, and may run several times.
typedef PhxResult (*PhxGroundTrace)(void *user, const struct PhxTraceBatch *batch);

// A formation. Its frame has the origin at `center` and X along `direction`. No pointer is kept after the call.
typedef struct PhxFormationDef {
    // In bytes. Set by phx_formation_def_init.
    uint32_t struct_size;
    // The outline. Default PHX_SHAPE_GRID.
    PhxShape shape;
    // Where the formation stands: any point, in cm. Default (0, 0, 0).
    struct PhxVec3 center;
    // Where it faces: any direction but zero. Default (1, 0).
    struct PhxVec2 direction;
    // A shift of every slot in the formation's frame, in cm, within 2,000,000 of zero. Default (0, 0).
    struct PhxVec2 offset;
    // In cm, 1 to 100,000. In a grid X is between ranks and Y between files. In the other shapes X is along a row
    // or ring, and Y between them. It widens if even the smallest agents would overlap. Default (120, 120).
    struct PhxVec2 spacing;
    // Depth and width of a grid or a triangle between the outermost slots, in cm, 0 to 4,000,000. An axis of 0 is
    // as large as needed. Default (0, 0).
    struct PhxVec2 region;
    // The radius of a circle's first ring in cm, 0 to the outer radius. Default 0.
    float inner_radius;
    // The greatest radius of a circle in cm, 0 to 2,000,000. Default 0: as large as needed.
    float outer_radius;
    // The part of a circle that is used, centred on the direction, in degrees above 0 and up to 360. Default 360.
    float sector_angle;
    // 0 to 1,024. Three or more make a circle a regular polygon with so many sides. Default 0.
    uint32_t segments;
    // The angle from the direction to a vertex of that polygon, in degrees from -360 to 360. Default 0.
    float polygon_rotation;
    // How agents get their goals. Default PHX_ASSIGNMENT_REFORM.
    PhxAssignment assignment;
    // The yaw by which PHX_ASSIGNMENT_KEEP turns agents about their centroid, in degrees, -360 to 360. Default 0.
    float keep_rotation;
    // Which size an agent needs room for. Default PHX_SIZE_FROM_COLLIDER.
    PhxSizeFrom size_from;
    // Scales that size: above 0 and up to 100. Default 1.
    float size_multiplier;
    // Whether a shape with too few usable slots grows outward, or the request fails. Default 1.
    PhxBool may_grow;
    // 1 to 100,000: the result appears after exactly so many steps, on every peer. Default 0: the request is local,
    // leaves the hash alone, and is ready whenever its work is done.
    uint32_t max_ticks;
    // In cm. For PHX_SHAPE_SLOTS, the slots in the formation's frame, in the order to fill them. For
    // PHX_SHAPE_POLYLINE, the line in world space, where `center` does not move it. Default null.
    const struct PhxVec3 *points;
    // 0 to 800,000. Default 0.
    size_t point_count;
    // One rank for each id of the request, 0 to 255. Lower ranks stand in front. Default null.
    const uint8_t *ranks;
    // The number of ids in the request, or 0 for no ranks. Default 0.
    size_t rank_count;
    // Checks slots against the host's ground. Default null: against the world's terrain.
    PhxGroundTrace trace;
    // Any pointer, passed to `trace`. Default null.
    void *trace_user;
    // Whether the slots are chosen and checked in the background too, against a copy of the terrain around them. A
    // lack of room then fails the poll, and not the request. It excludes `trace`. Default 0.
    PhxBool in_background;
    // Must stay at its default, 0.
    uint32_t reserved;
} PhxFormationDef;

// Names one formation request. Zero is null. It turns stale when the request is taken, marched or cancelled, or
// 1,800 steps after it became ready.
typedef uint64_t PhxFormationHandle;

// A formation that is ready.
typedef struct PhxFormationState {
    // The agents that got a slot, 0 to PHX_MAX_FORMATION_AGENTS.
    uint32_t agent_count;
    // Whether the shape had too few usable slots, and grew outward.
    PhxBool grew;
    // The formation's direction, as a unit vector.
    struct PhxVec2 facing;
} PhxFormationState;

// Where a slot lies in its formation. Rows and files are straight lines across and along the facing.
typedef struct PhxSlotNumber {
    // From 0, row by row and within each by file.
    uint32_t index;
    // From 0 at the front.
    uint32_t row;
    // From 0 at the side where the formation's own Y is least.
    uint32_t file;
} PhxSlotNumber;

// How agents escort another, their ward.
typedef struct PhxGuardDef {
    // In bytes. Set by phx_guard_def_init.
    uint32_t struct_size;
    // The gap that they keep to it in cm, 0 to 2,000,000. A large group forms further ranks beyond that. Default 200.
    float distance;
    // Whether they take on the hostiles that they or the ward sense. If not, they only follow. Default 1.
    PhxBool attack;
    // How many cm beyond their distance they go from the ward to fight, 0 (no limit) to 2,000,000. Default 1,500.
    float leash;
} PhxGuardDef;

// How a squad's march is carried out.
typedef struct PhxMarchDef {
    // In bytes. Set by phx_march_def_init.
    uint32_t struct_size;
    // Any direction to face at the end. Default (0, 0): the one that it arrives in.
    struct PhxVec2 facing;
    // The cm between the outermost files of a grid or a triangle from now on, 0 to 2,000,000. Default 0: as it is.
    float width;
    // The most speed in cm/s, 0 to 100,000. Default 0: that of the slowest member.
    float speed;
    // Seconds without a way through after which the march ends as stuck, 0 (never) to 1e6. Default 10.
    float stuck_time;
    // Adds a waypoint after the present march, instead of replacing it. Default 0.
    PhxBool queue;
    // The squad fights the hostiles that come into its reach, and then goes on. Default 0.
    PhxBool attack;
} PhxMarchDef;

// Names one squad on every peer, also after a restore. Zero is null. It turns stale when the squad is disbanded or
// has lost its last member. A call about several squads skips the stale ones, and fails only if all are.
typedef uint64_t PhxSquadHandle;

// One of the PHX_SQUAD_ constants. Later releases may add more.
typedef uint32_t PhxSquadActivity;

// A squad as it is now.
typedef struct PhxSquadState {
    // The squad, or 0 if the handle asked for is stale.
    PhxSquadHandle handle;
    // The centre of its shape, on the ground, in cm.
    struct PhxVec3 center;
    // Where its present leg ends, or its centre without a march.
    struct PhxVec3 goal;
    // Where its front looks, as a unit vector.
    struct PhxVec2 facing;
    // Its depth and its width between the outermost places, in cm.
    struct PhxVec2 size;
    // How fast its centre moves, in cm/s.
    struct PhxVec2 velocity;
    // What it is doing.
    PhxSquadActivity activity;
    // Whether it has dropped files for a gap.
    PhxBool is_column;
    // Its members, up to PHX_MAX_SQUAD_MEMBERS.
    uint32_t member_count;
    // The legs that are queued after the present one.
    uint32_t queued;
    // The mean distance by which its members trail their places, in cm.
    float lag;
    // Always 0.
    uint32_t reserved;
} PhxSquadState;

// An agent's part in a squad.
typedef struct PhxSquadPlace {
    // The agent, or 0 if the id asked for is stale.
    PhxAgentId id;
    // Its squad, or 0.
    PhxSquadHandle squad;
    // Its place from the squad's centre, in cm, with X along the facing.
    struct PhxVec2 offset;
} PhxSquadPlace;

// Which agents a query finds. Wherever a filter is asked for, null stands for the default: all living agents.
typedef struct PhxFilterDef {
    // In bytes. Set by phx_filter_def_init.
    uint32_t struct_size;
    // Only this team: 0 to 255 or PHX_TEAM_UNAFFILIATED. Default PHX_TEAM_ANY.
    PhxTeam team;
    // The agent whose attitudes count, and which never finds itself. It must not be stale. Default 0: none.
    PhxAgentId observer_agent;
    // The team whose attitudes count, in place of an agent's. Default PHX_TEAM_ANY: none.
    PhxTeam observer_team;
    // Only agents toward which the observer has one of these attitudes. Default PHX_ATTITUDE_SET_ALL.
    PhxAttitudeSet attitudes;
    // Whether dying agents are found too. Default 0.
    PhxBool include_dying;
    // Must be 0, the default.
    uint32_t reserved;
    // Only agents whom this team's fog does not hide. Default PHX_TEAM_ANY: the fog does not count.
    PhxTeam visible_to;
    // Must be 0, the default.
    uint32_t reserved_2;
} PhxFilterDef;

// Where a ray meets an agent's capsule. It is all zeros if the ray meets none.
typedef struct PhxRayHit {
    // The agent, or 0.
    PhxAgentId agent;
    // The point on its capsule, in cm.
    struct PhxVec3 point;
    // From the start of the ray, in cm; 0 to the ray's length.
    float distance;
} PhxRayHit;

// One of the PHX_HOLDUP_ constants: why an agent is not on its way. Later releases may add more.
typedef uint32_t PhxHoldup;

// An agent's move order, and what keeps it from walking.
typedef struct PhxOrderState {
    // The agent, or 0 if the id asked for is stale.
    PhxAgentId id;
    // Why it is not on its way, whatever its order.
    PhxHoldup holdup;
    // The goals of its move: the present one and those that are queued. With 0 it has no move, and the rest is 0 too.
    uint32_t goal_count;
    // The present goal as the order gave it, in cm.
    struct PhxVec2 goal;
    // Whether it is an attack-move.
    PhxBool attack;
    // Whether the move waits for a chase to end.
    PhxBool suspended;
} PhxOrderState;

// PHX_DEBUG_ bits: what debug lines show.
typedef uint32_t PhxDebugKinds;

// One line in world space.
typedef struct PhxDebugLine {
    // One end, in cm.
    struct PhxVec3 from;
    // The other end, in cm.
    struct PhxVec3 to;
    // The one bit that says what it shows, for the choice of a colour.
    PhxDebugKinds kind;
} PhxDebugLine;

// What a packet says about itself.
typedef struct PhxPacketInfo {
    // It applies just before the step from this tick to the next.
    uint32_t tick;
    // Who claims to have sent it.
    PhxPeer peer;
    // Its place among that peer's packets for that tick.
    uint32_t sequence;
    // The calls that it holds, 0 to 65,536.
    uint32_t command_count;
} PhxPacketInfo;

// One of the PHX_COMMAND_ constants: the call that put a command into a packet. Later releases add kinds, so vet a
// packet by the kinds that you allow.
typedef uint32_t PhxCommandKind;

// Some of the PHX_SNAPSHOT_ bits, or 0 for a snapshot of everything.
typedef uint32_t PhxSnapshotFlags;

// What a snapshot says about itself.
typedef struct PhxSnapshotInfo {
    // Where the host's own section starts within the snapshot, in bytes. It has no alignment.
    uint64_t host_offset;
    // The size of that section, in bytes.
    uint64_t host_size;
    // The steps completed.
    uint32_t tick;
    // The phx_simulation_version that saved it. Under another, the match goes on, but not as it would have.
    uint32_t simulation_version;
    // 0 if it was saved with PHX_SNAPSHOT_WITHOUT_TERRAIN.
    PhxBool has_terrain;
    // Always 0.
    uint32_t reserved;
} PhxSnapshotInfo;

// A guest's state differed from the host's.
typedef struct PhxDesync {
    // The guest, or PHX_NO_PEER if there is nothing to report.
    PhxPeer peer;
    // The steps completed when they were first seen to differ.
    uint32_t tick;
} PhxDesync;

// A session as it is now.
typedef struct PhxSessionState {
    // This peer's number, or PHX_NO_PEER until it hosts or has the host's snapshot.
    PhxPeer peer;
    // Whether this is a guest that has the snapshot, but that ticks do not wait for yet.
    PhxBool joining;
    // On the host: the guests that were sent a snapshot, and that ticks do not wait for yet.
    uint32_t joining_guest_count;
} PhxSessionState;

// What is under way between two peers, in bytes.
typedef struct PhxLinkState {
    // What waits for phx_session_take_message.
    uint64_t queued_bytes;
    // What has arrived of a message that comes in parts, such as a snapshot.
    uint64_t received_bytes;
    // The whole size of that message, or 0 if there is none.
    uint64_t expected_bytes;
} PhxLinkState;

// One piece of a pass. It may run on any thread, in any floating-point mode, and never waits for another.
typedef void (*PhxTask)(void *context, uint32_t index);

// Calls `task(context, index)` once for each index below `count`, in any order and on any threads, and returns when
// all those calls have. Unlike other callbacks, it is entered in the default floating-point mode.
typedef void (*PhxParallelFor)(void *user, uint32_t count, PhxTask task, void *context);

// The call did all that was asked.
#define PHX_OK 0

// The formation is not ready yet.
#define PHX_PENDING 1

// The step changed nothing, because it waits for something. PhxWorldState says for what.
#define PHX_STALLED 2

// A bulk read met stale ids. Their records are all zeros, and the others are filled.
#define PHX_SOME_STALE 3

// The world has had this packet, or this closing of a tick, before. Nothing changed.
#define PHX_DUPLICATE 4

// An argument is null, misaligned or out of its range, or contradicts another.
#define PHX_ERROR_INVALID_ARGUMENT (-1)

// An id or a handle names nothing, or something that is gone.
#define PHX_ERROR_STALE (-2)

// A count is past one of the library's limits.
#define PHX_ERROR_LIMIT (-3)

// The call is not allowed in the world's present state.
#define PHX_ERROR_WRONG_STATE (-4)

// An output array is too short, and was left alone. `count` holds the capacity needed.
#define PHX_ERROR_SHORT_BUFFER (-5)

// The world is in another call: on another thread, or the one that runs this callback.
#define PHX_ERROR_BUSY (-6)

// A callback of the host failed, or gave an answer out of range.
#define PHX_ERROR_CALLBACK (-7)

// Stored bytes are damaged or foreign.
#define PHX_ERROR_BAD_DATA (-8)

// Stored bytes, or the fields set in a definition, come from a later release.
#define PHX_ERROR_UNSUPPORTED_VERSION (-9)

// The operating system refused, for example to start a thread or to give the memory for a large request.
#define PHX_ERROR_SYSTEM (-10)

// The library met a bug of its own, in this call or an earlier one. The world can only be destroyed.
// A library that was built with Rust's panic = "abort" ends the process instead.
#define PHX_ERROR_PANIC (-11)

// The tick of a packet, or of a peer's joining or leaving, has already begun.
#define PHX_ERROR_LATE (-12)

// An actor without a team, which is neutral both ways.
#define PHX_TEAM_UNAFFILIATED 256

// Allies.
#define PHX_ATTITUDE_SET_FRIENDLY (1u << 0)

// Neutrals.
#define PHX_ATTITUDE_SET_NEUTRAL (1u << 1)

// Enemies.
#define PHX_ATTITUDE_SET_HOSTILE (1u << 2)

// Everyone.
#define PHX_ATTITUDE_SET_ALL ((PHX_ATTITUDE_SET_FRIENDLY | PHX_ATTITUDE_SET_NEUTRAL) | PHX_ATTITUDE_SET_HOSTILE)

// The best that this CPU has.
#define PHX_SIMD_AUTO 0

// What every CPU of the target has.
#define PHX_SIMD_BASELINE 1

// x86 SSE2.
#define PHX_SIMD_SSE2 2

// x86 SSE4.2.
#define PHX_SIMD_SSE42 3

// x86 AVX2.
#define PHX_SIMD_AVX2 4

// x86 AVX-512, from Ice Lake on.
#define PHX_SIMD_AVX512 5

// Arm NEON.
#define PHX_SIMD_NEON 6

// The latest step did not stall.
#define PHX_STALL_NONE 0

// A formation that is due. `stall_value` is its handle.
#define PHX_STALL_FORMATION 1

// A peer that has not closed this tick, or of which a packet is missing. `stall_value` is its number.
#define PHX_STALL_PEER 2

// Worth knowing.
#define PHX_LOG_INFO 0

// Allowed, but probably not what was meant.
#define PHX_LOG_WARNING 1

// The cause of PHX_ERROR_PANIC. Refused calls are not logged.
#define PHX_LOG_ERROR 2

#define PHX_FIELD_TEAM (1ull << 0)

#define PHX_FIELD_USER (1ull << 1)

#define PHX_FIELD_ARCHETYPE (1ull << 2)

#define PHX_FIELD_RADIUS (1ull << 3)

#define PHX_FIELD_HALF_HEIGHT (1ull << 4)

#define PHX_FIELD_AVOIDANCE (1ull << 5)

#define PHX_FIELD_SPEED (1ull << 6)

#define PHX_FIELD_ACCELERATION (1ull << 7)

#define PHX_FIELD_DECELERATION (1ull << 8)

#define PHX_FIELD_TURN_RATE (1ull << 9)

#define PHX_FIELD_FACING (1ull << 10)

#define PHX_FIELD_MASS (1ull << 11)

#define PHX_FIELD_LAYERS (1ull << 12)

#define PHX_FIELD_MASK (1ull << 13)

#define PHX_FIELD_MOVABLE (1ull << 14)

#define PHX_FIELD_STOPPED (1ull << 15)

#define PHX_FIELD_HOST_DRIVEN (1ull << 16)

#define PHX_FIELD_FLYING (1ull << 17)

#define PHX_FIELD_FLIGHT_HEIGHT (1ull << 18)

#define PHX_FIELD_LOCK_Z (1ull << 19)

// All the fields that start with `return_`, together.
#define PHX_FIELD_RETURN (1ull << 20)

// All the fields that start with `sight_`, together.
#define PHX_FIELD_SIGHT (1ull << 21)

// All the fields that start with `hearing_`, together.
#define PHX_FIELD_HEARING (1ull << 22)

// All the fields that start with `damage_`, together.
#define PHX_FIELD_DAMAGE (1ull << 23)

// All the fields that start with `touch_`, together.
#define PHX_FIELD_TOUCH (1ull << 24)

// All the fields that start with `team_sense_`, together.
#define PHX_FIELD_TEAM_SENSE (1ull << 25)

// All the fields that start with `custom_`, together.
#define PHX_FIELD_CUSTOM (1ull << 26)

// All the fields that start with `chase_`, together.
#define PHX_FIELD_CHASE (1ull << 27)

#define PHX_FIELD_MEMORY (1ull << 28)

#define PHX_FIELD_SOURCES (1ull << 29)

#define PHX_FIELD_MOVEMENT_KIND (1ull << 30)

#define PHX_FIELD_HEALTH (1ull << 31)

#define PHX_FIELD_REGENERATION (1ull << 32)

#define PHX_FIELD_DYING_TIME (1ull << 33)

// All the fields that start with `armor_`, together.
#define PHX_FIELD_ARMOR (1ull << 34)

#define PHX_FIELD_WEAPONS (1ull << 35)

#define PHX_FIELD_VISION (1ull << 36)

#define PHX_FIELD_FOOTPRINT (1ull << 37)

#define PHX_FIELD_HILLS_HIDE (1ull << 38)

// All the fields that start with `targeting_`, together.
#define PHX_FIELD_TARGETING (1ull << 39)

#define PHX_FIELD_USES_SPOTTERS (1ull << 40)

#define PHX_FIELD_BREACH_COST (1ull << 41)

// All the fields that start with `steering_`, together.
#define PHX_FIELD_STEERING (1ull << 42)

// All the fields that start with `charge_`, together.
#define PHX_FIELD_CHARGE (1ull << 43)

#define PHX_FIELD_CLIMB_RATE (1ull << 44)

// There is no such agent: the record belongs to a stale id.
#define PHX_ACTIVITY_NONE 0

// It has no order, and makes way for walkers.
#define PHX_ACTIVITY_IDLE 1

// It follows a move order.
#define PHX_ACTIVITY_MOVING 2

// It stands its ground, and nobody can push it.
#define PHX_ACTIVITY_HOLDING 3

// It walks back to its post.
#define PHX_ACTIVITY_RETURNING 4

// It waits for its removal, and others walk over it.
#define PHX_ACTIVITY_DYING 5

// It goes after a target, or stands by it. Any move or patrol waits meanwhile.
#define PHX_ACTIVITY_CHASING 6

// It follows a patrol order.
#define PHX_ACTIVITY_PATROLLING 7

// It walks back to its post after a chase.
#define PHX_ACTIVITY_WITHDRAWING 8

// It escorts another agent.
#define PHX_ACTIVITY_GUARDING 9

// It keeps its place in a squad, on the march or at rest.
#define PHX_ACTIVITY_IN_RANK 10

// No attempt is under way.
#define PHX_RETURN_RESTING 0

// It is beyond the retrigger line, and waits out its delay or waits for space.
#define PHX_RETURN_WAITING 1

// It walks back, or is paused on the way.
#define PHX_RETURN_WALKING 2

// Stands for every kind in phx_events_enable and phx_events_disable.
#define PHX_ALL_EVENTS 0

// The agent entered the world. `value` is its user value.
#define PHX_EVENT_SPAWNED 1

// The agent left the world, and its id is stale. `value` is its user value.
#define PHX_EVENT_REMOVED 2

// A move ended at its goal, or in the group packed around it.
#define PHX_EVENT_ARRIVED 3

// A move ended at the nearest point to its goal that can be reached.
#define PHX_EVENT_UNREACHABLE 4

// A move ended because there was no way through for its `stuck_time`.
#define PHX_EVENT_STUCK 5

// A move ended because of another order, or death.
#define PHX_EVENT_INTERRUPTED 6

// The agent began to walk back to its post.
#define PHX_EVENT_RETURN_STARTED 7

// The agent is back at its post.
#define PHX_EVENT_RETURN_FINISHED 8

// The agent ran out of time to get back.
#define PHX_EVENT_RETURN_FAILED 9

// A formation with `max_ticks` above 0 can be taken. `value` is its handle, and there is no agent.
#define PHX_EVENT_FORMATION_READY 10

// The agent began to sense `other`, or noticed a stimulus from it. `value` is the sense.
#define PHX_EVENT_SENSED 11

// The agent no longer senses `other`, but remembers it. `value` is the sense.
#define PHX_EVENT_LOST 12

// The agent forgot what one sense told it of `other`. `value` is the sense.
#define PHX_EVENT_FORGOTTEN 13

// The agent took `other` as its target.
#define PHX_EVENT_CHASE_STARTED 14

// `other` is no longer the agent's target.
#define PHX_EVENT_CHASE_ENDED 15

// The agent's target, `other`, came into range.
#define PHX_EVENT_IN_RANGE 16

// The agent's target, `other`, left its range, or is about to be dropped.
#define PHX_EVENT_OUT_OF_RANGE 17

// A patrol reached a point, or gave up on it. `value` is the waypoint's index, or 0.
#define PHX_EVENT_PATROL_POINT 18

// A packet requested a formation. `value` is its handle, and there is no agent.
#define PHX_EVENT_FORMATION_REQUESTED 19

// A call in a packet was invalid, and changed nothing. `value` is its place in the packet; the log has the cause.
#define PHX_EVENT_REJECTED 20

// The agent released a blow at `other`, or launched a projectile. `value` is the weapon's index.
#define PHX_EVENT_ATTACKED 21

// The agent was hit by `other`, if by anybody, for `amount` after armour. `value` is the damage type.
#define PHX_EVENT_DAMAGED 22

// A hit like that on an agent without health, for the rules of the host to deal with.
#define PHX_EVENT_STRUCK 23

// The agent got `amount` of health back, from `other` if from anybody. Regeneration raises none.
#define PHX_EVENT_HEALED 24

// The agent lost the last of its health, to `other` if to anybody, and is dying.
#define PHX_EVENT_DIED 25

// A packet formed a squad, or split one off. `value` is its handle.
#define PHX_EVENT_SQUAD_FORMED 26

// A squad was disbanded or has lost its last member, and its handle is stale. `value` is its handle.
#define PHX_EVENT_SQUAD_DISBANDED 27

// A march ended at its goal. `value` is the squad's handle.
#define PHX_EVENT_SQUAD_ARRIVED 28

// A march ended at the nearest point to its goal that can be reached. `value` is the squad's handle.
#define PHX_EVENT_SQUAD_UNREACHABLE 29

// A march ended because there was no way through for its `stuck_time`. `value` is the squad's handle.
#define PHX_EVENT_SQUAD_STUCK 30

// A march ended because of another order, or with its squad. `value` is the squad's handle.
#define PHX_EVENT_SQUAD_INTERRUPTED 31

// The agent charged into `other`. `amount` is its speed, in cm/s.
#define PHX_EVENT_IMPACT 32

// An ally.
#define PHX_ATTITUDE_FRIENDLY 0

// Neither.
#define PHX_ATTITUDE_NEUTRAL 1

// An enemy. Two agents block each other if either is hostile to the other.
#define PHX_ATTITUDE_HOSTILE 2

// The nearest agents in view.
#define PHX_SENSE_SIGHT 0

// Reported noises.
#define PHX_SENSE_HEARING 1

// Reported hits.
#define PHX_SENSE_DAMAGE 2

// Agents in contact.
#define PHX_SENSE_TOUCH 3

// What teammates see.
#define PHX_SENSE_TEAM 4

// The first of the host's own senses.
#define PHX_SENSE_FIRST_CUSTOM 8

// Nothing yet, or a wind-up that came to nothing.
#define PHX_ACTION_NONE 0

// It has started a blow.
#define PHX_ACTION_WIND_UP 1

// It has released a blow, or launched a projectile.
#define PHX_ACTION_RELEASE 2

// It was hurt while it was not winding up.
#define PHX_ACTION_HIT 3

// It is dying.
#define PHX_ACTION_DYING 4

// It has never seen it.
#define PHX_VISIBILITY_HIDDEN 0

// It has seen it, but does not now.
#define PHX_VISIBILITY_EXPLORED 128

// It sees it.
#define PHX_VISIBILITY_VISIBLE 255

// Every kind of movement.
#define PHX_MOVEMENT_KINDS_ALL 65535

// Ranks and files.
#define PHX_SHAPE_GRID 0

// Rings, which may be cut to a sector or a regular polygon.
#define PHX_SHAPE_CIRCLE 1

// A wedge whose apex points along the direction.
#define PHX_SHAPE_TRIANGLE 2

// The slots in `points`.
#define PHX_SHAPE_SLOTS 3

// Slots spread along the line through `points`.
#define PHX_SHAPE_POLYLINE 4

// Reform the line: the shape's slots, dealt so that the summed squared distance is least.
#define PHX_ASSIGNMENT_REFORM 0

// Keep formation: move the agents rigidly, as they stand, so that their centroid is at `center` plus `offset`. Only
// blocked goals then move, each to the nearest open spot. The shape is not used.
#define PHX_ASSIGNMENT_KEEP 1

// The bounding circle of its capsule in XY.
#define PHX_SIZE_FROM_COLLIDER 0

// The long axis of its avoidance ellipse.
#define PHX_SIZE_FROM_AVOIDANCE 1

// There is no such squad: the record belongs to a stale handle.
#define PHX_SQUAD_NONE 0

// It has no march, and its members stand in their places, or as near as they can get.
#define PHX_SQUAD_STANDING 1

// It has no march, and members are on the way to their places.
#define PHX_SQUAD_FORMING 2

// It follows a march.
#define PHX_SQUAD_MARCHING 3

// It has a march, and lets another squad pass.
#define PHX_SQUAD_WAITING 4

// Some of its members have an enemy in reach.
#define PHX_SQUAD_FIGHTING 5

// No team in particular, where a field may name one.
#define PHX_TEAM_ANY 65535

// It is on its way.
#define PHX_HOLDUP_NONE 0

// It is dying.
#define PHX_HOLDUP_DYING 1

// It is a building, or not `movable`.
#define PHX_HOLDUP_IMMOVABLE 2

// It is `host_driven`.
#define PHX_HOLDUP_HOST_DRIVEN 3

// It was told to hold.
#define PHX_HOLDUP_HOLDING 4

// Its `stopped` latch is set.
#define PHX_HOLDUP_STOPPED 5

// An effect has stunned it.
#define PHX_HOLDUP_STUNNED 6

// Its `speed` is 0, or an effect has slowed it to that.
#define PHX_HOLDUP_NO_SPEED 7

// Its target is in range.
#define PHX_HOLDUP_IN_RANGE 8

// It has a target, and waits for a place in range.
#define PHX_HOLDUP_NO_PLACE 9

// Its persistent move waits for a way to open.
#define PHX_HOLDUP_SHUT_OUT 10

// It waits for its turn at a narrow passage.
#define PHX_HOLDUP_QUEUING 11

// Its route has not been found yet.
#define PHX_HOLDUP_ROUTE_PENDING 12

// It is as near to its goal as any route leads.
#define PHX_HOLDUP_UNREACHABLE 13

// It walks, but has come no nearer to its goal for a second.
#define PHX_HOLDUP_BLOCKED 14

// It stands where its squad, its patrol or its ward wants it.
#define PHX_HOLDUP_IN_PLACE 15

// It has no order.
#define PHX_HOLDUP_NO_ORDER 16

// From an agent to its goal.
#define PHX_DEBUG_GOAL (1u << 0)

// One leg of an agent's route.
#define PHX_DEBUG_ROUTE (1u << 1)

// The direction of an agent's flow field in one cell.
#define PHX_DEBUG_FIELD (1u << 2)

// From an agent to a neighbour that it touches, or nearly.
#define PHX_DEBUG_NEIGHBOUR (1u << 3)

// The outline of a wall or an obstacle.
#define PHX_DEBUG_WALL (1u << 4)

// A mark on a formation slot.
#define PHX_DEBUG_SLOT (1u << 5)

// The room that an agent takes on its slot.
#define PHX_DEBUG_FOOTPRINT (1u << 6)

// From an agent to its slot.
#define PHX_DEBUG_ASSIGNMENT (1u << 7)

// No peer.
#define PHX_NO_PEER 4294967295u

// phx_agents_spawn and phx_agents_spawn_with_users.
#define PHX_COMMAND_SPAWN 0

// phx_agents_remove.
#define PHX_COMMAND_REMOVE 1

// phx_agents_kill.
#define PHX_COMMAND_KILL 2

// phx_agents_change.
#define PHX_COMMAND_CHANGE 3

// phx_agents_move, and the move of phx_formation_march.
#define PHX_COMMAND_MOVE 4

// phx_agents_stop.
#define PHX_COMMAND_STOP 5

// phx_agents_hold.
#define PHX_COMMAND_HOLD 6

// phx_agents_teleport.
#define PHX_COMMAND_TELEPORT 7

// phx_agents_displace.
#define PHX_COMMAND_DISPLACE 8

// phx_agents_drive.
#define PHX_COMMAND_DRIVE 9

// phx_map_set, phx_map_set_with_surfaces and phx_map_clear.
#define PHX_COMMAND_SET_MAP 10

// phx_map_patch and phx_map_patch_surfaces.
#define PHX_COMMAND_PATCH_CELLS 11

// phx_obstacle_add and phx_obstacle_add_with.
#define PHX_COMMAND_ADD_OBSTACLE 12

// phx_obstacle_remove.
#define PHX_COMMAND_REMOVE_OBSTACLE 13

// phx_team_set_attitude and phx_team_clear_attitude.
#define PHX_COMMAND_SET_TEAM_ATTITUDE 14

// Any call that asks or resets the world's attitude solver.
#define PHX_COMMAND_SET_ATTITUDE_SOLVER 15

// phx_formation_request.
#define PHX_COMMAND_REQUEST_FORMATION 16

// phx_formation_cancel, and the taking of a result.
#define PHX_COMMAND_CANCEL_FORMATION 17

// phx_agents_set_grudge and phx_agents_clear_grudge.
#define PHX_COMMAND_SET_GRUDGE 18

// phx_agents_set_attitude_solver and phx_agents_invalidate_attitudes.
#define PHX_COMMAND_SET_AGENT_SOLVERS 19

// phx_agents_register_sources and phx_agents_unregister_sources.
#define PHX_COMMAND_REGISTER_SOURCES 20

// phx_stimuli_report.
#define PHX_COMMAND_REPORT 21

// phx_agents_chase.
#define PHX_COMMAND_CHASE 22

// phx_agents_patrol.
#define PHX_COMMAND_PATROL 23

// phx_world_mix_checksum.
#define PHX_COMMAND_MIX_CHECKSUM 24

// phx_peer_add.
#define PHX_COMMAND_ADD_PEER 25

// phx_peer_remove.
#define PHX_COMMAND_REMOVE_PEER 26

// phx_routes_prepare.
#define PHX_COMMAND_PREPARE_ROUTES 27

// phx_agents_hit.
#define PHX_COMMAND_HIT 28

// phx_area_hit.
#define PHX_COMMAND_HIT_AREA 29

// phx_world_set_damage_table.
#define PHX_COMMAND_SET_DAMAGE_TABLE 30

// phx_fog_set and phx_fog_clear.
#define PHX_COMMAND_SET_FOG 31

// phx_fog_share.
#define PHX_COMMAND_SHARE_VISION 32

// phx_fog_reveal.
#define PHX_COMMAND_REVEAL 33

// phx_agents_guard.
#define PHX_COMMAND_GUARD 34

// phx_squad_form.
#define PHX_COMMAND_FORM_SQUAD 35

// phx_squads_disband.
#define PHX_COMMAND_DISBAND_SQUADS 36

// phx_squads_march.
#define PHX_COMMAND_MARCH_SQUADS 37

// phx_squads_halt.
#define PHX_COMMAND_HALT_SQUADS 38

// phx_squad_reshape.
#define PHX_COMMAND_RESHAPE_SQUAD 39

// phx_agents_join_squad.
#define PHX_COMMAND_JOIN_SQUAD 40

// phx_agents_leave_squad.
#define PHX_COMMAND_LEAVE_SQUAD 41

// phx_squad_split.
#define PHX_COMMAND_SPLIT_SQUAD 42

// phx_squad_merge.
#define PHX_COMMAND_MERGE_SQUADS 43

// phx_squads_attack.
#define PHX_COMMAND_ATTACK_WITH_SQUADS 44

// Names the map and the obstacles by their digest, for rollback. Only a world that has the same can restore it.
#define PHX_SNAPSHOT_WITHOUT_TERRAIN (1u << 0)

// The host of a session, as a peer.
#define PHX_HOST_PEER 0

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The message of this thread's latest error, in UTF-8. It is never null, and empty before the first error.
// The text stays until the next error on this thread, or until the thread ends.
const char *phx_last_error(void);

// The library's release, as major * 1,000,000 + minor * 1,000 + patch. Compare it with PHX_VERSION.
uint32_t phx_version(void);

// The library's release as text, such as "1.2.3". It is valid while the library is loaded.
const char *phx_version_string(void);

// A number that changes whenever results change. Peers compare it before a match.
uint32_t phx_simulation_version(void);

// Fills `def` with the defaults.
PhxResult phx_world_def_init(struct PhxWorldDef *def, size_t size);

// Creates an empty world on open, flat ground.
PhxResult phx_world_create(const struct PhxWorldDef *def, struct PhxWorld **world);

// Drops pending work, joins the world's threads and frees it, also after PHX_ERROR_PANIC. Null is ignored.
// On PHX_ERROR_BUSY the world lives on. Otherwise the pointer must not be used again, which cannot be detected.
PhxResult phx_world_destroy(struct PhxWorld *world);

// Advances by one tick, or returns PHX_STALLED at once and changes nothing.
PhxResult phx_world_step(struct PhxWorld *world);

// Blocks until no background work would stall the next step.
PhxResult phx_world_wait(struct PhxWorld *world);

// Gives a hash of all simulated state, which is equal on peers that are in step.
PhxResult phx_world_hash(struct PhxWorld *world, uint64_t *hash);

// Gives about how many bytes the world has in use, with its caches and scratch space.
PhxResult phx_world_memory(struct PhxWorld *world, uint64_t *bytes);

// Gives the tick, the counts of agents and events, and the cause of a stall.
PhxResult phx_world_read(struct PhxWorld *world, struct PhxWorldState *state, size_t size);

// Sends the world's log to `callback`, at the end of each call that logs. Null, as at first, discards the log.
// Each warning comes once. `user` may be null, and is kept until the callback is replaced or the world is destroyed.
PhxResult phx_world_set_log_callback(struct PhxWorld *world, PhxLogCallback callback, void *user);

// Gives the passes that the latest phx_world_step ran, in their order; at most 32, and none if it stalled. The times
// differ between peers, so game rules must not depend on them.
PhxResult phx_world_pass_times(struct PhxWorld *world,
                               struct PhxPassTime *times,
                               size_t stride,
                               size_t capacity,
                               size_t *count);

// Tells `callback` of each pass while phx_world_step runs, for a profiler's scopes. Null, as at first, tells nobody.
// `user` may be null, and is kept until the callback is replaced or the world is destroyed.
PhxResult phx_world_set_pass_callback(struct PhxWorld *world, PhxPassCallback callback, void *user);

// Fills `def` with the defaults.
PhxResult phx_agent_def_init(struct PhxAgentDef *def, size_t size);

// All the PHX_FIELD_ bits of this library. A change with them replaces every setting, and those that your header
// lacks become their defaults.
PhxAgentFields phx_agent_all_fields(void);

// Adds `count` agents, each at its position or on the nearest free ground, and writes their ids to `agents`.
// A position's Z counts only with `lock_z`.
PhxResult phx_agents_spawn(struct PhxWorld *world,
                           const struct PhxAgentDef *def,
                           const struct PhxVec3 *positions,
                           size_t count,
                           PhxAgentId *agents);

// As phx_agents_spawn, but each agent gets its own entry of `users` as its user value.
PhxResult phx_agents_spawn_with_users(struct PhxWorld *world,
                                      const struct PhxAgentDef *def,
                                      const struct PhxVec3 *positions,
                                      const uint64_t *users,
                                      size_t count,
                                      PhxAgentId *agents);

// Replaces the settings named in `fields` with those of `def`. Its other fields are not looked at.
PhxResult phx_agents_change(struct PhxWorld *world,
                            const struct PhxAgentDef *def,
                            PhxAgentFields fields,
                            const PhxAgentId *agents,
                            size_t count);

// Lets agents be dying for `seconds`, 0 to 1e6, and then removes them.
PhxResult phx_agents_kill(struct PhxWorld *world, const PhxAgentId *agents, size_t count, float seconds);

// Removes agents at once, which makes their ids stale.
PhxResult phx_agents_remove(struct PhxWorld *world, const PhxAgentId *agents, size_t count);

// Gives the ids of all agents, the dying among them, in an order that is equal on all peers.
PhxResult phx_agents_list(struct PhxWorld *world, PhxAgentId *agents, size_t capacity, size_t *count);

// Writes one state for each id, in the same order. The state of a stale id is all zeros, and the result is then
// PHX_SOME_STALE, which is not an error.
PhxResult phx_agents_read(struct PhxWorld *world,
                          const PhxAgentId *agents,
                          size_t count,
                          struct PhxAgentState *states,
                          size_t stride);

// As phx_agents_read, for the state of return to goal.
PhxResult phx_agents_read_return(struct PhxWorld *world,
                                 const PhxAgentId *agents,
                                 size_t count,
                                 struct PhxReturnState *states,
                                 size_t stride);

// Gives one agent's state, or PHX_ERROR_STALE.
PhxResult phx_agent_read(struct PhxWorld *world, PhxAgentId agent, struct PhxAgentState *state, size_t size);

// Gives one agent's present settings, or PHX_ERROR_STALE. `def` need not have been initialised.
PhxResult phx_agent_read_def(struct PhxWorld *world, PhxAgentId agent, struct PhxAgentDef *def, size_t size);

// Tells whether an id names an agent, living or dying.
PhxResult phx_agent_exists(struct PhxWorld *world, PhxAgentId agent, PhxBool *exists);

// Fills `def` with the defaults.
PhxResult phx_move_def_init(struct PhxMoveDef *def, size_t size);

// Orders a walk, to one goal for the group or one goal for each agent. A goal's Z is ignored.
// Dying, immovable and host-driven agents are skipped. For each of the others the move ends in exactly one event:
// arrived, unreachable, stuck or interrupted.
PhxResult phx_agents_move(struct PhxWorld *world,
                          const struct PhxMoveDef *def,
                          const PhxAgentId *agents,
                          size_t count,
                          const struct PhxVec3 *goals,
                          size_t goal_count);

// Ends any order or hold, and makes where each agent comes to rest its post.
PhxResult phx_agents_stop(struct PhxWorld *world, const PhxAgentId *agents, size_t count);

// Ends any order, and makes agents stand their ground until the next.
PhxResult phx_agents_hold(struct PhxWorld *world, const PhxAgentId *agents, size_t count);

// Puts agents on the free ground nearest to one position each, or moves the group's centroid to a single position.
// An order goes on, and an idle agent's post moves with it. A position's Z counts only with `lock_z`.
PhxResult phx_agents_teleport(struct PhxWorld *world,
                              const PhxAgentId *agents,
                              size_t count,
                              const struct PhxVec3 *positions,
                              size_t position_count);

// Shoves agents at once, as far as walls allow, by one offset in cm for all or one each. Their posts stay.
PhxResult phx_agents_displace(struct PhxWorld *world,
                              const PhxAgentId *agents,
                              size_t count,
                              const struct PhxVec2 *by,
                              size_t by_count);

// Says where host-driven agents are after the next step, with one position each. Other agents are skipped.
// `facings` holds one direction each, or is null to face the way they move.
PhxResult phx_agents_drive(struct PhxWorld *world,
                           const PhxAgentId *agents,
                           size_t count,
                           const struct PhxVec3 *positions,
                           const struct PhxVec2 *facings);

// Moves up to `capacity` of the oldest events into `events`, and sets `count` to their number. The rest stay for
// the next call, so this buffer is never too short. PhxWorldState counts those that wait and those that were lost.
PhxResult phx_events_drain(struct PhxWorld *world,
                           struct PhxEvent *events,
                           size_t stride,
                           size_t capacity,
                           size_t *count);

// Stops queueing events of up to 256 `kinds`; those that already wait stay. It is no part of the simulated state, so
// it is never captured in a packet, and a restore leaves it as it is.
PhxResult phx_events_disable(struct PhxWorld *world, const PhxEventKind *kinds, size_t count);

// Undoes phx_events_disable for up to 256 `kinds`. At first every kind is enabled.
PhxResult phx_events_enable(struct PhxWorld *world, const PhxEventKind *kinds, size_t count);

// Asks `solver` at once about every pair of declared teams; steps and queries never call it. Null makes all teams
// neutral. `user` may be null. Both are kept, to ask again, until they are replaced or the world is destroyed.
PhxResult phx_world_set_attitude_solver(struct PhxWorld *world, PhxAttitudeSolver solver, void *user);

// Forgets the solver and brings the default back: equal teams are friendly, and different teams hostile.
// Entries from phx_team_set_attitude and the declared teams stay.
PhxResult phx_world_reset_attitude_solver(struct PhxWorld *world);

// Asks the solver again, because its answers have changed. Without a solver it does nothing. A snapshot or a packet
// brings a solver's answers but not the solver: it then gives PHX_ERROR_WRONG_STATE, until the solver is set here too.
PhxResult phx_world_invalidate_attitudes(struct PhxWorld *world);

// Limits the solver's questions to these teams, 0 to 255, and asks it again if there is one. Pairs with another
// team get the default. A count of 0, as at first, declares all 256, which takes 65,536 questions.
PhxResult phx_world_declare_teams(struct PhxWorld *world, const PhxTeam *teams, size_t count);

// Sets the attitude of team `from` toward team `to`, both 0 to 255, whatever the solver says.
PhxResult phx_team_set_attitude(struct PhxWorld *world, PhxTeam from, PhxTeam to, PhxAttitude attitude);

// Undoes phx_team_set_attitude, which leaves the pair to the solver again.
PhxResult phx_team_clear_attitude(struct PhxWorld *world, PhxTeam from, PhxTeam to);

// Tells how team `from` regards team `to`.
PhxResult phx_team_attitude(struct PhxWorld *world, PhxTeam from, PhxTeam to, PhxAttitude *attitude);

// Gives the 65,536 attitudes between teams 0 to 255, one byte each, at `from` * 256 + `to`.
PhxResult phx_teams_read_attitudes(struct PhxWorld *world, uint8_t *attitudes, size_t capacity, size_t *count);

// Tells how agent `from` regards agent `to`, or gives PHX_ERROR_STALE.
PhxResult phx_agent_attitude(struct PhxWorld *world, PhxAgentId from, PhxAgentId to, PhxAttitude *attitude);

// Gives agents a solver of their own, which outranks all attitudes between teams. It is asked at once, for each agent
// about each declared team; steps and queries never call it. Null takes their solvers away. `user` may be null.
// Both are kept, to ask again, until they are replaced or the agent is removed.
PhxResult phx_agents_set_attitude_solver(struct PhxWorld *world,
                                         const PhxAgentId *agents,
                                         size_t count,
                                         PhxAgentAttitudeSolver solver,
                                         void *user);

// Asks the agents' own solvers again, because their answers or the declared teams have changed.
// Agents without one are skipped. A snapshot or a packet brings a solver's answers but not the solver: for such an
// agent it gives PHX_ERROR_WRONG_STATE, until the solver is set on this world too.
PhxResult phx_agents_invalidate_attitudes(struct PhxWorld *world, const PhxAgentId *agents, size_t count);

// Sets how agents regard one other for all, or one other each, whatever their teams and any solver say.
// It lasts until it is cleared, or either agent is removed.
PhxResult phx_agents_set_grudge(struct PhxWorld *world,
                                const PhxAgentId *agents,
                                size_t count,
                                const PhxAgentId *toward,
                                size_t toward_count,
                                PhxAttitude attitude);

// Undoes phx_agents_set_grudge.
PhxResult phx_agents_clear_grudge(struct PhxWorld *world,
                                  const PhxAgentId *agents,
                                  size_t count,
                                  const PhxAgentId *toward,
                                  size_t toward_count);

// Fills `def` with the defaults.
PhxResult phx_stimulus_def_init(struct PhxStimulusDef *def, size_t size);

// Brings noises, hits and custom stimuli to their listeners at once. Each listener raises PHX_EVENT_SENSED.
// All of `stimuli` have the same `struct_size`, which is the array's stride.
PhxResult phx_stimuli_report(struct PhxWorld *world, const struct PhxStimulusDef *stimuli, size_t count);

// Lets agents be noticed by these senses again. They are sources for all senses unless `sources` said otherwise.
PhxResult phx_agents_register_sources(struct PhxWorld *world,
                                      const PhxAgentId *agents,
                                      size_t count,
                                      PhxSenseSet senses);

// Hides agents from these senses. Those who sense them now lose them in the next step.
PhxResult phx_agents_unregister_sources(struct PhxWorld *world,
                                        const PhxAgentId *agents,
                                        size_t count,
                                        PhxSenseSet senses);

// Gives what one agent senses and remembers, or PHX_ERROR_STALE: the current first, nearest first, and then the
// past, latest first. There are at most `sight_max_seen` + `memory` + 16.
PhxResult phx_agent_read_memories(struct PhxWorld *world,
                                  PhxAgentId agent,
                                  struct PhxMemory *memories,
                                  size_t stride,
                                  size_t capacity,
                                  size_t *count);

// Orders a chase of one target for all, or one each. No targets, or an id of 0, means the best sensed hostile,
// now and until the next order. A move or a patrol waits until the chase ends, and a hold is given up.
// An agent whose target is stale, dying or itself is skipped.
PhxResult phx_agents_chase(struct PhxWorld *world,
                           const PhxAgentId *agents,
                           size_t count,
                           const PhxAgentId *targets,
                           size_t target_count);

// As phx_agents_read, for each agent's target.
PhxResult phx_agents_read_targets(struct PhxWorld *world,
                                  const PhxAgentId *agents,
                                  size_t count,
                                  struct PhxTargetState *states,
                                  size_t stride);

// Fills `def` with the defaults.
PhxResult phx_patrol_def_init(struct PhxPatrolDef *def, size_t size);

// Orders a patrol, which goes on until the next order. The group walks along up to 4,096 waypoints side by side.
// One waypoint means there and back, and none means random points about each agent's post. Z is ignored.
// Dying, immovable and host-driven agents are skipped.
PhxResult phx_agents_patrol(struct PhxWorld *world,
                            const struct PhxPatrolDef *def,
                            const PhxAgentId *agents,
                            size_t count,
                            const struct PhxVec3 *waypoints,
                            size_t waypoint_count);

// As phx_agents_read, for each agent's health, action and effects.
PhxResult phx_agents_read_combat(struct PhxWorld *world,
                                 const PhxAgentId *agents,
                                 size_t count,
                                 struct PhxCombatState *states,
                                 size_t stride);

// Gives the projectiles in flight.
PhxResult phx_projectiles_read(struct PhxWorld *world,
                               struct PhxProjectile *projectiles,
                               size_t stride,
                               size_t capacity,
                               size_t *count);

// Fills `def` with the defaults.
PhxResult phx_hit_def_init(struct PhxHitDef *def, size_t size);

// Hurts or heals agents at once, by one amount for all or one each, of up to 1e9 before armour. With an amount of 0
// there is only the knock-back and the effect. The dying are skipped.
PhxResult phx_agents_hit(struct PhxWorld *world,
                         const struct PhxHitDef *def,
                         const PhxAgentId *agents,
                         size_t count,
                         const uint32_t *amounts,
                         size_t amount_count);

// As phx_agents_hit, for the agents whose edges lie in a circle.
PhxResult phx_area_hit(struct PhxWorld *world,
                       const struct PhxHitDef *def,
                       struct PhxVec2 center,
                       float radius,
                       uint32_t amount);

// Says how much of each damage type gets through to each armour class, 0 to 100,000 percent. `percent` has `count`
// entries: a row for each type, of one entry for each class, and up to 64 of both. From then on, any other type or
// class is refused, as is a table that lacks one in use. With no entries, all damage gets through.
PhxResult phx_world_set_damage_table(struct PhxWorld *world,
                                     uint32_t class_count,
                                     const uint32_t *percent,
                                     size_t count);

// Fills `def` with the defaults.
PhxResult phx_fog_def_init(struct PhxFogDef *def, size_t size);

// Starts or changes the fog of war. A new cell size starts it anew. Without fog, every team sees everything.
PhxResult phx_fog_set(struct PhxWorld *world, const struct PhxFogDef *def);

// Gives the settings of the fog of war, or PHX_ERROR_WRONG_STATE if there is none. `def` need not have been
// initialised.
PhxResult phx_fog_read_def(struct PhxWorld *world, struct PhxFogDef *def, size_t size);

// Ends the fog of war, and forgets what was explored, shared and revealed.
PhxResult phx_fog_clear(struct PhxWorld *world);

// Lets the team `to` see what the agents of `from` do, or ends that. What was explored stays. It needs fog.
PhxResult phx_fog_share(struct PhxWorld *world, PhxTeam from, PhxTeam to, PhxBool shared);

// Lifts a team's fog from a circle of up to 4,096 cells in radius, at once and for up to 1e6 `seconds`, whatever
// stands there. With 0 seconds it is only explored. It needs fog. Up to 4,096 last at once, and together they may
// cover as much as four of the largest.
PhxResult phx_fog_reveal(struct PhxWorld *world, PhxTeam team, struct PhxVec2 center, float radius, float seconds);

// Gives a team's fog for a rectangle of 1 to 4,096 `columns` and `rows` of cells, row by row. `corner` is any point in
// its first cell, the one with the least X and Y. It needs no fog.
PhxResult phx_fog_read(struct PhxWorld *world,
                       PhxTeam team,
                       struct PhxVec2 corner,
                       uint32_t columns,
                       uint32_t rows,
                       PhxVisibility *cells,
                       size_t capacity,
                       size_t *count);

// Gives what a team knows of each of `count` points on the ground.
PhxResult phx_fog_read_points(struct PhxWorld *world,
                              PhxTeam team,
                              const struct PhxVec2 *points,
                              size_t count,
                              PhxVisibility *answers);

// Gives PHX_VISIBILITY_VISIBLE for each agent that a team sees, and PHX_VISIBILITY_HIDDEN for the others. A stale id
// is hidden, and makes the result PHX_SOME_STALE.
PhxResult phx_fog_read_agents(struct PhxWorld *world,
                              PhxTeam team,
                              const PhxAgentId *agents,
                              size_t count,
                              PhxVisibility *answers);

// Fills `def` with the defaults.
PhxResult phx_map_def_init(struct PhxMapDef *def, size_t size);

// Replaces the map. Obstacles stay. Each array has a value for every cell, at row * columns + column, or is empty.
// A cost of 0 is a wall, and 1 to 255 multiply the length of a route; no costs means all 1.
// A height is that of the cell's centre, in cm; no heights means flat at 0.
PhxResult phx_map_set(struct PhxWorld *world,
                      const struct PhxMapDef *def,
                      const uint8_t *costs,
                      size_t cost_count,
                      const float *heights,
                      size_t height_count);

// Fills `def` with the defaults.
PhxResult phx_surface_def_init(struct PhxSurfaceDef *def, size_t size);

// As phx_map_set, with up to 256 `types` of surface. `surfaces` has each cell's place among those, or is empty for
// all 0. No types means a single default one. All of `types` have the same `struct_size`, which is their stride.
PhxResult phx_map_set_with_surfaces(struct PhxWorld *world,
                                    const struct PhxMapDef *def,
                                    const uint8_t *costs,
                                    size_t cost_count,
                                    const float *heights,
                                    size_t height_count,
                                    const uint8_t *surfaces,
                                    size_t surface_count,
                                    const struct PhxSurfaceDef *types,
                                    size_t type_count);

// Removes the map, which leaves open, flat ground. Obstacles stay.
PhxResult phx_map_clear(struct PhxWorld *world);

// Fills `def` with the defaults.
PhxResult phx_patch_def_init(struct PhxPatchDef *def, size_t size);

// Changes a rectangle of the map. The arrays are as for phx_map_set, but cover only the rectangle, and an empty one
// keeps the present values.
PhxResult phx_map_patch(struct PhxWorld *world,
                        const struct PhxPatchDef *def,
                        const uint8_t *costs,
                        size_t cost_count,
                        const float *heights,
                        size_t height_count);

// Changes the surfaces of a rectangle of the map, and ejects the agents to whom the new ones are closed.
PhxResult phx_map_patch_surfaces(struct PhxWorld *world,
                                 const struct PhxPatchDef *def,
                                 const uint8_t *surfaces,
                                 size_t surface_count);

// Adds a convex obstacle of 3 to 256 corners, in either winding, and ejects the agents under it.
// `id` is any number of the host's choice that no present obstacle has.
PhxResult phx_obstacle_add(struct PhxWorld *world, uint64_t id, const struct PhxVec2 *polygon, size_t corner_count);

// Fills `def` with the defaults.
PhxResult phx_obstacle_def_init(struct PhxObstacleDef *def, size_t size);

// As phx_obstacle_add, for an obstacle that lets some through, such as a gate or a fence.
PhxResult phx_obstacle_add_with(struct PhxWorld *world,
                                const struct PhxObstacleDef *def,
                                uint64_t id,
                                const struct PhxVec2 *polygon,
                                size_t corner_count);

// Removes the obstacle that was added with `id`, or gives PHX_ERROR_STALE.
PhxResult phx_obstacle_remove(struct PhxWorld *world, uint64_t id);

// Gives the Z of the ground at a point, in cm.
PhxResult phx_ground_height(struct PhxWorld *world, struct PhxVec2 at, float *height);

// Tells whether a circle of 0 to 10,000 cm is on the map and clear of walls and obstacles. Agents do not count.
// It asks for the first kind of movement and no team.
PhxResult phx_ground_is_free(struct PhxWorld *world, struct PhxVec2 at, float radius, PhxBool *is_free);

// Fills `def` with the defaults.
PhxResult phx_walker_def_init(struct PhxWalkerDef *def, size_t size);

// Builds the route graph for walkers like this one at once, so that their first far order need not wait for it.
// Call it while the game loads: on a large map it takes some tenths of a second. Setting a map does it for the default
// walker. Beyond 16 classes of walker it does nothing, and routes build the graph as they come to it.
PhxResult phx_routes_prepare(struct PhxWorld *world, const struct PhxWalkerDef *walker);

// Gives the path from each of `count` points of `from` to that of `to`, and changes nothing. Agents do not count.
// A path starts at the nearest free ground. `points` gets the corners of one path after another, and `point_count`
// their number. If `point_count` is null, no corners are given.
PhxResult phx_ground_find_paths(struct PhxWorld *world,
                                const struct PhxWalkerDef *walker,
                                const struct PhxVec2 *from,
                                const struct PhxVec2 *to,
                                size_t count,
                                struct PhxPath *paths,
                                size_t stride,
                                struct PhxVec3 *points,
                                size_t capacity,
                                size_t *point_count);

// Tells whether the walker can stand at each of `count` points of `to`, and get there from that of `from`.
// Many such questions cost far less than their paths would.
PhxResult phx_ground_can_reach(struct PhxWorld *world,
                               const struct PhxWalkerDef *walker,
                               const struct PhxVec2 *from,
                               const struct PhxVec2 *to,
                               size_t count,
                               PhxBool *reachable);

// Gives, for each of `count` points, the nearest at which the walker can stand. It fails if the walker fits nowhere.
PhxResult phx_ground_nearest_free(struct PhxWorld *world,
                                  const struct PhxWalkerDef *walker,
                                  const struct PhxVec2 *points,
                                  size_t count,
                                  struct PhxVec3 *nearest);

// Gives the Z of the ground at each of `count` points, in cm.
PhxResult phx_ground_heights(struct PhxWorld *world, const struct PhxVec2 *points, size_t count, float *heights);

// Fills `def` with the defaults.
PhxResult phx_sight_line_def_init(struct PhxSightLineDef *def, size_t size);

// Tells whether each of `count` points of `to` can be seen from that of `from`, by the rule that agents' sight
// follows. No point off the map sees or is seen.
PhxResult phx_ground_lines_of_sight(struct PhxWorld *world,
                                    const struct PhxSightLineDef *def,
                                    const struct PhxVec2 *from,
                                    const struct PhxVec2 *to,
                                    size_t count,
                                    PhxBool *visible);

// Fills `def` with the defaults.
PhxResult phx_formation_def_init(struct PhxFormationDef *def, size_t size);

// Writes the first `count` slots of a shape at once, for previews and for spawning. It needs no world, and takes no
// account of agents, ranks or ground.
PhxResult phx_formation_lattice(const struct PhxFormationDef *def, size_t count, struct PhxVec3 *slots);

// Starts to work out a slot for each of 1 to PHX_MAX_FORMATION_AGENTS agents. It moves nobody.
// Duplicates, stale ids, and agents that are dying, immovable or stopped get no slot.
PhxResult phx_formation_request(struct PhxWorld *world,
                                const struct PhxFormationDef *def,
                                const PhxAgentId *agents,
                                size_t count,
                                PhxFormationHandle *handle);

// Returns PHX_OK if the result is ready, and PHX_PENDING if it is not. Until it is, reading, taking or marching it
// gives PHX_ERROR_WRONG_STATE.
PhxResult phx_formation_poll(struct PhxWorld *world, PhxFormationHandle handle);

// Blocks until the request's work is done, then polls. With `max_ticks` above 0 the result still appears only on
// its tick, so this may return PHX_PENDING.
PhxResult phx_formation_wait(struct PhxWorld *world, PhxFormationHandle handle);

// Describes a result that is ready, and leaves it to be taken.
PhxResult phx_formation_read(struct PhxWorld *world,
                             PhxFormationHandle handle,
                             struct PhxFormationState *state,
                             size_t size);

// Gives the agents that got a slot, in the selection's order, and the goal of each. The handle is then stale.
// Both arrays hold `capacity` items. If that is too few, the result is kept.
PhxResult phx_formation_take(struct PhxWorld *world,
                             PhxFormationHandle handle,
                             PhxAgentId *agents,
                             struct PhxVec3 *goals,
                             size_t capacity,
                             size_t *count);

// Numbers the slots of a result that is ready, in the order of phx_formation_take, and leaves it to be taken.
PhxResult phx_formation_read_slots(struct PhxWorld *world,
                                   PhxFormationHandle handle,
                                   struct PhxSlotNumber *slots,
                                   size_t stride,
                                   size_t capacity,
                                   size_t *count);

// Takes a result and orders its agents to their slots, with an acceptance radius of 20 cm and the formation's facing.
PhxResult phx_formation_march(struct PhxWorld *world, PhxFormationHandle handle);

// Drops a request, whether it is pending or ready.
PhxResult phx_formation_cancel(struct PhxWorld *world, PhxFormationHandle handle);

// Fills `def` with the defaults.
PhxResult phx_guard_def_init(struct PhxGuardDef *def, size_t size);

// Orders agents to escort one ward for all, or one each, until their next order or until the ward dies.
// Dying, immovable and host-driven agents are skipped, and so is one whose ward is stale, dying or itself.
PhxResult phx_agents_guard(struct PhxWorld *world,
                           const struct PhxGuardDef *def,
                           const PhxAgentId *agents,
                           size_t count,
                           const PhxAgentId *wards,
                           size_t ward_count);

// Fills `def` with the defaults.
PhxResult phx_march_def_init(struct PhxMarchDef *def, size_t size);

// Makes agents a squad, which forms about their centroid with the shape, direction and ranks of `def`. They drop
// their orders and leave any other squad. Dying, immovable and host-driven agents are skipped, but somebody must be
// left. Within a packet `squad` becomes 0, and PHX_EVENT_SQUAD_FORMED brings the handle.
PhxResult phx_squad_form(struct PhxWorld *world,
                         const struct PhxFormationDef *def,
                         const PhxAgentId *agents,
                         size_t count,
                         PhxSquadHandle *squad);

// Ends squads, and leaves their members idle.
PhxResult phx_squads_disband(struct PhxWorld *world, const PhxSquadHandle *squads, size_t count);

// Orders a march, to one centre for each squad, or to that of one line in which all draw up side by side. For each
// squad it ends in exactly one event: arrived, unreachable, stuck or interrupted. A goal's Z is ignored.
PhxResult phx_squads_march(struct PhxWorld *world,
                           const struct PhxMarchDef *def,
                           const PhxSquadHandle *squads,
                           size_t count,
                           const struct PhxVec3 *goals,
                           size_t goal_count);

// Orders squads to attack `target` as a body, and with it any squad that it is in. It ends as a march does, with
// PHX_EVENT_SQUAD_ARRIVED once they are gone. The target's own squad is skipped.
// A stale `target` gives PHX_ERROR_STALE.
PhxResult phx_squads_attack(struct PhxWorld *world, const PhxSquadHandle *squads, size_t count, PhxAgentId target);

// Ends any march. The squads keep their ranks.
PhxResult phx_squads_halt(struct PhxWorld *world, const PhxSquadHandle *squads, size_t count);

// Gives a squad the shape of `def`. Its centre, its facing, its members' ranks and any march stay.
PhxResult phx_squad_reshape(struct PhxWorld *world, PhxSquadHandle squad, const struct PhxFormationDef *def);

// Adds members to a squad, on the terms of phx_squad_form. `ranks` holds one for each agent, or is null for rank 0.
PhxResult phx_agents_join_squad(struct PhxWorld *world,
                                const PhxAgentId *agents,
                                size_t count,
                                PhxSquadHandle squad,
                                const uint8_t *ranks);

// Takes agents out of their squads, and leaves them idle. Any order to a member takes it out too.
PhxResult phx_agents_leave_squad(struct PhxWorld *world, const PhxAgentId *agents, size_t count);

// Makes those of `agents` who are in `squad` a new squad of the same shape. Each part keeps the width that it has.
// Within a packet `part` becomes 0, and PHX_EVENT_SQUAD_FORMED brings the handle.
PhxResult phx_squad_split(struct PhxWorld *world,
                          PhxSquadHandle squad,
                          const PhxAgentId *agents,
                          size_t count,
                          PhxSquadHandle *part);

// Adds all members of `from` to `into`, which keeps its shape and its march, and disbands `from`.
PhxResult phx_squad_merge(struct PhxWorld *world, PhxSquadHandle into, PhxSquadHandle from);

// Gives the handles of all squads, in an order that is equal on all peers.
PhxResult phx_squads_list(struct PhxWorld *world, PhxSquadHandle *squads, size_t capacity, size_t *count);

// Writes one state for each handle, in the same order. The state of a stale handle is all zeros, and the result is
// then PHX_SOME_STALE, which is not an error.
PhxResult phx_squads_read(struct PhxWorld *world,
                          const PhxSquadHandle *squads,
                          size_t count,
                          struct PhxSquadState *states,
                          size_t stride);

// Gives a squad's members, in an order that is equal on all peers.
PhxResult phx_squad_list_members(struct PhxWorld *world,
                                 PhxSquadHandle squad,
                                 PhxAgentId *agents,
                                 size_t capacity,
                                 size_t *count);

// As phx_agents_read, for each agent's squad and its place there.
PhxResult phx_agents_read_squads(struct PhxWorld *world,
                                 const PhxAgentId *agents,
                                 size_t count,
                                 struct PhxSquadPlace *states,
                                 size_t stride);

// Fills `def` with the defaults.
PhxResult phx_filter_def_init(struct PhxFilterDef *def, size_t size);

// Gives the agents whose centres lie in a circle. `filter` may be null.
PhxResult phx_agents_find_in_circle(struct PhxWorld *world,
                                    const struct PhxFilterDef *filter,
                                    struct PhxVec2 center,
                                    float radius,
                                    PhxAgentId *agents,
                                    size_t capacity,
                                    size_t *count);

// Gives the agents whose centres lie in the box from corner `low` to corner `high`. `filter` may be null.
PhxResult phx_agents_find_in_box(struct PhxWorld *world,
                                 const struct PhxFilterDef *filter,
                                 struct PhxVec2 low,
                                 struct PhxVec2 high,
                                 PhxAgentId *agents,
                                 size_t capacity,
                                 size_t *count);

// Gives the agents whose centres lie in a convex polygon of 3 to 1,024 corners, in either winding.
// `filter` may be null.
PhxResult phx_agents_find_in_polygon(struct PhxWorld *world,
                                     const struct PhxFilterDef *filter,
                                     const struct PhxVec2 *polygon,
                                     size_t corner_count,
                                     PhxAgentId *agents,
                                     size_t capacity,
                                     size_t *count);

// Gives the `capacity` agents nearest to `center`, nearest first, or as many as lie within `max_distance` cm,
// which may be infinite. `filter` may be null.
PhxResult phx_agents_find_nearest(struct PhxWorld *world,
                                  const struct PhxFilterDef *filter,
                                  struct PhxVec2 center,
                                  float max_distance,
                                  PhxAgentId *agents,
                                  size_t capacity,
                                  size_t *count);

// Gives the first agent whose capsule the segment from `from` to `to` meets. Walls do not stop it.
// `filter` may be null.
PhxResult phx_agents_cast_ray(struct PhxWorld *world,
                              const struct PhxFilterDef *filter,
                              struct PhxVec3 from,
                              struct PhxVec3 to,
                              struct PhxRayHit *hit,
                              size_t size);

// As phx_agents_read, for each agent's move order and the reason why it stands. It costs more for each agent.
PhxResult phx_agents_read_orders(struct PhxWorld *world,
                                 const PhxAgentId *agents,
                                 size_t count,
                                 struct PhxOrderState *states,
                                 size_t stride);

// Gives the lines of these `kinds`: the goals, routes, fields and neighbours of `agents`, and the world's walls.
PhxResult phx_world_debug_lines(struct PhxWorld *world,
                                PhxDebugKinds kinds,
                                const PhxAgentId *agents,
                                size_t agent_count,
                                struct PhxDebugLine *lines,
                                size_t stride,
                                size_t capacity,
                                size_t *count);

// Gives the lines of these `kinds` for a formation that is ready and not yet taken: slots, footprints, assignments.
PhxResult phx_formation_debug_lines(struct PhxWorld *world,
                                    PhxFormationHandle handle,
                                    PhxDebugKinds kinds,
                                    struct PhxDebugLine *lines,
                                    size_t stride,
                                    size_t capacity,
                                    size_t *count);

// Opens a packet. Until it ends, each call that would change the world goes into the packet instead, and gives null
// for any id or handle: events report those when it applies. Reads, and formations with `max_ticks` 0, work as ever.
PhxResult phx_packet_begin(struct PhxWorld *world);

// Ends the open packet, and writes its bytes for every peer, this one too, to submit. `sequence` is any
// number that `peer` uses once for `tick`. If `capacity` is too small, the packet stays open.
PhxResult phx_packet_end(struct PhxWorld *world,
                         uint32_t tick,
                         PhxPeer peer,
                         uint32_t sequence,
                         void *buffer,
                         size_t capacity,
                         size_t *packet_size);

// Drops the open packet.
PhxResult phx_packet_cancel(struct PhxWorld *world);

// Checks a packet and describes it, for example to see that it names the peer that it came from. It needs no world.
PhxResult phx_packet_read(const void *packet, size_t packet_size, struct PhxPacketInfo *info, size_t size);

// Keeps a copy of a packet until its tick. Gives PHX_DUPLICATE for one that the world has had, PHX_ERROR_LATE if its
// tick has begun, and PHX_ERROR_BAD_DATA if it is malformed. A call in it that is invalid when it applies raises
// PHX_EVENT_REJECTED.
PhxResult phx_packet_submit(struct PhxWorld *world, const void *packet, size_t packet_size);

// Applies the tick's packets and opens the logic frame, which lasts until phx_world_step. In network mode, that is
// where game rules change the world, on every peer alike. It gives PHX_STALLED where the step would, and the step
// that follows it then never does.
PhxResult phx_tick_begin(struct PhxWorld *world);

// In network mode, says that `peer` sends `packet_count` packets for `tick` in all, which may be 0. They may arrive
// before or after this. A repeat gives PHX_DUPLICATE.
PhxResult phx_tick_close(struct PhxWorld *world, uint32_t tick, PhxPeer peer, uint32_t packet_count);

// In network mode, makes each tick from `tick` on wait for `peer`. All peers must name the same tick, which must not
// have begun; a packet is the easy way to agree. It is allowed outside the logic frame.
PhxResult phx_peer_add(struct PhxWorld *world, PhxPeer peer, uint32_t tick);

// As phx_peer_add, but ignores `peer` and its packets from `tick` on, also if that tick already waits for it.
PhxResult phx_peer_remove(struct PhxWorld *world, PhxPeer peer, uint32_t tick);

// Gives the peers that take part in the present tick, ascending. There are at most 1,024.
PhxResult phx_peers_list(struct PhxWorld *world, PhxPeer *peers, size_t capacity, size_t *count);

// Checks a packet, and gives the kind of each of its commands in their order. It needs no world.
PhxResult phx_packet_list_commands(const void *packet,
                                   size_t packet_size,
                                   PhxCommandKind *kinds,
                                   size_t capacity,
                                   size_t *count);

// Writes a snapshot. `host` is up to 1 GiB of the host's own state, which is carried but not hashed.
// Learning the size costs as much as saving, so keep the buffer and grow it on PHX_ERROR_SHORT_BUFFER.
PhxResult phx_snapshot_save(struct PhxWorld *world,
                            PhxSnapshotFlags flags,
                            const void *host,
                            size_t host_size,
                            void *buffer,
                            size_t capacity,
                            size_t *snapshot_size);

// Makes the world the one that was saved, with its tick rate, seed, peers and waiting packets. Submit again any packet
// that came after the save. Events are cleared, and handles of formations with `max_ticks` 0 turn stale.
PhxResult phx_snapshot_restore(struct PhxWorld *world, const void *snapshot, size_t snapshot_size);

// Checks the checksums of a snapshot, and says where the host's section is. It needs no world.
PhxResult phx_snapshot_read(const void *snapshot, size_t snapshot_size, struct PhxSnapshotInfo *info, size_t size);

// Gives the hash as it was right after `tick` steps, before any change that followed. It gives PHX_ERROR_STALE for a
// tick that has left the world's `hash_history`, and PHX_ERROR_WRONG_STATE for one that has yet to come.
PhxResult phx_world_hash_at(struct PhxWorld *world, uint32_t tick, uint64_t *hash);

// Mixes a checksum of the host's own state, such as health, into this hash and all later ones. It is a change like
// any other, so in network mode it belongs in the logic frame.
PhxResult phx_world_mix_checksum(struct PhxWorld *world, uint64_t checksum);

// Writes a snapshot to the file at `path`, in UTF-8, then each change and each step's hash as they come, for
// `phalanx replay`. Every `keyframe_interval` ticks it adds a snapshot to seek from; 0 is never.
PhxResult phx_recording_start(struct PhxWorld *world, const char *path, uint32_t keyframe_interval);

// Ends the recording with a snapshot. A write that failed since it began never stops the match: it is logged, and
// returned here as PHX_ERROR_SYSTEM. The recording has ended either way.
PhxResult phx_recording_stop(struct PhxWorld *world);

// Makes a session. It is a guest that waits for a host's snapshot, until phx_session_host makes it the host.
PhxResult phx_session_create(struct PhxSession **session);

// Makes a second session in the same state, with the same messages waiting.
PhxResult phx_session_copy(struct PhxSession *session, struct PhxSession **copy);

// Frees a session, and leaves its world alone. `session` may be null.
PhxResult phx_session_destroy(struct PhxSession *session);

// Starts a match from the world as it is. Input applies `input_delay` ticks later than it would alone, 0 to 120.
// If the world was restored from a match, the input that its host had sent ahead still applies. Its guests are gone.
PhxResult phx_session_host(struct PhxSession *session, struct PhxWorld *world, uint32_t input_delay);

// On the host: sends a new guest a compressed snapshot, and gives the guest's number. `host` is the game's own section
// of it. The match goes on meanwhile: ticks only wait for the guest once it has caught up. Within a logic frame it gives
// PHX_ERROR_WRONG_STATE, as does phx_session_resync.
PhxResult phx_session_admit(struct PhxSession *session,
                            struct PhxWorld *world,
                            const void *host,
                            size_t host_size,
                            PhxPeer *guest);

// On the host: puts a guest back in step with a snapshot. It joins anew, and none of its packets is lost.
PhxResult phx_session_resync(struct PhxSession *session,
                             struct PhxWorld *world,
                             PhxPeer guest,
                             const void *host,
                             size_t host_size);

// On the host: goes on without a guest.
PhxResult phx_session_dismiss(struct PhxSession *session, struct PhxWorld *world, PhxPeer guest);

// Makes a host refuse guests' packets that hold any of these kinds. It replaces the earlier list. Guests may never
// add or remove peers.
PhxResult phx_session_forbid(struct PhxSession *session, const PhxCommandKind *kinds, size_t count);

// As phx_session_forbid, for all kinds but these, and so also for those that later releases add.
PhxResult phx_session_allow_only(struct PhxSession *session, const PhxCommandKind *kinds, size_t count);

// Ends the world's open packet, sends it to all peers, and tells when it applies. A guest that is joining keeps it for
// its first tick, and `info` has PHX_FIRST_TICK.
PhxResult phx_session_send_packet(struct PhxSession *session,
                                  struct PhxWorld *world,
                                  struct PhxPacketInfo *info,
                                  size_t size);

// Ends this peer's input for the tick that is the input delay ahead. Call it before each attempt to begin a tick.
// Outside a match it does nothing.
PhxResult phx_session_close_turns(struct PhxSession *session, struct PhxWorld *world);

// Takes in a message from another peer. On a guest, `from` is PHX_HOST_PEER. `restored` tells whether the message
// completed a snapshot, which the world has then become. If it fails on the host, dismiss the guest.
PhxResult phx_session_receive(struct PhxSession *session,
                              struct PhxWorld *world,
                              PhxPeer from,
                              const void *message,
                              size_t message_size,
                              PhxBool *restored);

// Writes the next message for a peer. `capacity` is what the connection takes now: a larger message comes in parts.
// `message_size` is 0 if nothing waits for that peer, or if `capacity` is below PHX_MIN_MESSAGE_BYTES.
PhxResult phx_session_take_message(struct PhxSession *session,
                                   PhxPeer to,
                                   void *buffer,
                                   size_t capacity,
                                   size_t *message_size);

// Gives a tick after which a guest and the host differed. It comes once on each of them, until the next resync.
PhxResult phx_session_take_desync(struct PhxSession *session,
                                  struct PhxWorld *world,
                                  struct PhxDesync *desync,
                                  size_t size);

// Gives the ticks that a joining guest should run on top of those that its clock asks for. It is 0 for all others.
PhxResult phx_session_ticks_behind(struct PhxSession *session, struct PhxWorld *world, uint32_t *ticks);

// Tells who this peer is, and who is joining.
PhxResult phx_session_read(struct PhxSession *session, struct PhxSessionState *state, size_t size);

// Tells what is under way between this peer and another. The host has a link to each guest, and a guest one to the
// host. For any other peer it is all zeros.
PhxResult phx_session_read_link(struct PhxSession *session, PhxPeer peer, struct PhxLinkState *state, size_t size);

// On a guest: writes the game's own section of the latest snapshot that came.
PhxResult phx_session_read_host_data(struct PhxSession *session, void *buffer, size_t capacity, size_t *host_size);

// Runs the parallel passes of steps and hashes on the host's job system, with the same results. Null, as at first,
// uses the world's own threads, of which a `thread_count` of 1 starts none. Formations keep their own thread.
// `user` may be null, and is kept until the callback is replaced or the world is destroyed.
PhxResult phx_world_set_parallel_for(struct PhxWorld *world, PhxParallelFor callback, void *user);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* PHALANX_H */
