// Every export, with each of its arguments in turn null, stale or out of range.
#include <stdio.h>

#include "suites.h"
#include "sweep/sweep.h"

static const PhxVec3 points[] = {{100, 300, 0}, {400, 300, 0}};
static const PhxVec3 above[] = {{0, 0, 900}};
static const PhxVec2 corners[] = {{-300, -300}, {-100, -300}, {-200, -100}};
static const PhxVec2 high[] = {{600, 600}};

static void trace_no_pass(void *user, const char *name) { (void)user, (void)name; }
static void log_nothing(void *user, PhxLogLevel level, const char *message) { (void)user, (void)level, (void)message; }

static void run_in_order(void *user, uint32_t count, PhxTask task, void *context) {
    (void)user;
    for (uint32_t i = 0; i < count; ++i) task(context, i);
}

static PhxAttitude solve_teams(void *user, PhxTeam from, PhxTeam to) { return user && from != to; }

static PhxAttitude solve_agent(void *user, PhxAgentId observer, PhxTeam to) { return user && observer && to; }

static PhxWorldDef serial_world(void) {
    PhxWorldDef def;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = 1;
    return def;
}

static void join_a_network(void) {
    PhxWorldDef def = serial_world();
    def.network = 1;
    close_world(stage.world);
    stage.world = open_world_with(&def);
    OK(phx_peer_add(stage.world, 1, 0));
    OK(phx_tick_close(stage.world, 0, 1, 0));
    OK(phx_world_step(stage.world));
}

static void definitions(void) {
    SWEEP(phx_world_def_init(OUTPUT(0), SIZE(sizeof(PhxWorldDef))));
    SWEEP(phx_agent_def_init(OUTPUT(0), SIZE(sizeof(PhxAgentDef))));
    SWEEP(phx_move_def_init(OUTPUT(0), SIZE(sizeof(PhxMoveDef))));
    SWEEP(phx_stimulus_def_init(OUTPUT(0), SIZE(sizeof(PhxStimulusDef))));
    SWEEP(phx_patrol_def_init(OUTPUT(0), SIZE(sizeof(PhxPatrolDef))));
    SWEEP(phx_guard_def_init(OUTPUT(0), SIZE(sizeof(PhxGuardDef))));
    SWEEP(phx_map_def_init(OUTPUT(0), SIZE(sizeof(PhxMapDef))));
    SWEEP(phx_patch_def_init(OUTPUT(0), SIZE(sizeof(PhxPatchDef))));
    SWEEP(phx_surface_def_init(OUTPUT(0), SIZE(sizeof(PhxSurfaceDef))));
    SWEEP(phx_obstacle_def_init(OUTPUT(0), SIZE(sizeof(PhxObstacleDef))));
    SWEEP(phx_walker_def_init(OUTPUT(0), SIZE(sizeof(PhxWalkerDef))));
    SWEEP(phx_formation_def_init(OUTPUT(0), SIZE(sizeof(PhxFormationDef))));
    SWEEP(phx_filter_def_init(OUTPUT(0), SIZE(sizeof(PhxFilterDef))));
}

static void worlds(void) {
    PhxWorldDef def = serial_world();
    PhxWorld *other = NULL;
    SWEEP(phx_world_create(DEF(def, tick_rate), NEEDED(&other)));
    SWEEP(phx_world_destroy(NULLABLE(other)));
    SWEEP(phx_world_step(WORLD()));
    SWEEP(phx_world_wait(WORLD()));
    SWEEP(phx_world_hash(WORLD(), OUTPUT(0)));
    SWEEP(phx_world_memory(WORLD(), OUTPUT(0)));
    SWEEP(phx_world_pass_times(WORLD(), OUTPUT(0), SIZE(sizeof(PhxPassTime)), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_world_read(WORLD(), OUTPUT(0), SIZE(sizeof(PhxWorldState))));
    SWEEP(phx_world_set_log_callback(WORLD(), NULLABLE(log_nothing), NULLABLE(&stage)));
    SWEEP(phx_world_set_pass_callback(WORLD(), NULLABLE(trace_no_pass), NULLABLE(&stage)));
    SWEEP(phx_world_set_parallel_for(WORLD(), NULLABLE(run_in_order), NULLABLE(&stage)));
    SWEEP(phx_events_drain(WORLD(), OUTPUT(0), SIZE(sizeof(PhxEvent)), SIZE(ROOM), OUTPUT(1)));
    const PhxEventKind kinds[] = {PHX_EVENT_LOST}, no_kinds[] = {UINT32_MAX};
    SWEEP(phx_events_disable(WORLD(), NEEDED(OR_INVALID(no_kinds, kinds)), SIZE(1)));
    SWEEP(phx_events_enable(WORLD(), NEEDED(OR_INVALID(no_kinds, kinds)), SIZE(1)));
    SWEEP(phx_world_debug_lines(WORLD(), RANGED(PHX_DEBUG_GOAL), AGENTS(), SIZE(2), OUTPUT(0),
                                SIZE(sizeof(PhxDebugLine)), SIZE(ROOM), OUTPUT(1)));
}

static void agents(void) {
    PhxAgentDef def = default_agent();
    const uint64_t users[] = {1, 2};
    SWEEP(phx_agents_spawn(WORLD(), DEF(def, radius), POINTS(points), SIZE(2), OUTPUT(0)));
    SWEEP(phx_agents_spawn_with_users(WORLD(), DEF(def, team), POINTS(points), NEEDED(users), SIZE(2), OUTPUT(0)));
    SWEEP(phx_agents_change(WORLD(), DEF(def, speed), BITS(PHX_FIELD_SPEED), AGENTS(), SIZE(2)));
    SWEEP(phx_agents_kill(WORLD(), AGENTS(), SIZE(2), LENGTH(1.0f)));
    SWEEP(phx_agents_remove(WORLD(), AGENTS(), SIZE(2)));
    SWEEP(phx_agents_list(WORLD(), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_agents_read(WORLD(), AGENTS(), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxAgentState))));
    SWEEP(phx_agents_read_return(WORLD(), AGENTS(), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxReturnState))));
    SWEEP(phx_agents_read_orders(WORLD(), AGENTS(), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxOrderState))));
    SWEEP(phx_agents_read_targets(WORLD(), AGENTS(), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxTargetState))));
    SWEEP(phx_agent_read(WORLD(), AGENT(PHX_ERROR_STALE), OUTPUT(0), SIZE(sizeof(PhxAgentState))));
    SWEEP(phx_agent_read_def(WORLD(), AGENT(PHX_ERROR_STALE), OUTPUT(0), SIZE(sizeof(PhxAgentDef))));
    SWEEP(phx_agent_exists(WORLD(), AGENT(ACCEPTED), OUTPUT(0)));
}

static void orders(void) {
    PhxMoveDef move = default_move();
    PhxPatrolDef patrol;
    OK(phx_patrol_def_init(&patrol, sizeof patrol));
    PhxGuardDef guard;
    OK(phx_guard_def_init(&guard, sizeof guard));
    SWEEP(phx_agents_move(WORLD(), DEF(move, queue), AGENTS(), SIZE(2), POINTS(points), SIZE(2)));
    SWEEP(phx_agents_stop(WORLD(), AGENTS(), SIZE(2)));
    SWEEP(phx_agents_hold(WORLD(), AGENTS(), SIZE(2)));
    SWEEP(phx_agents_teleport(WORLD(), AGENTS(), SIZE(2), POINTS(points), SIZE(2)));
    SWEEP(phx_agents_displace(WORLD(), AGENTS(), SIZE(2), POINTS(corners), SIZE(2)));
    SWEEP(phx_agents_drive(WORLD(), AGENTS(), SIZE(2), POINTS(points), NULLABLE(COORDINATES(corners))));
    SWEEP(phx_agents_chase(WORLD(), AGENTS(), SIZE(2), AGENTS(), SIZE(1)));
    SWEEP(phx_agents_patrol(WORLD(), DEF(patrol, radius), AGENTS(), SIZE(2), POINTS(points), SIZE(2)));
    SWEEP(phx_agents_guard(WORLD(), DEF(guard, distance), AGENTS(), SIZE(2), AGENTS(), SIZE(1)));
}

static void attitudes(void) {
    const PhxTeam teams[] = {0, 1}, no_teams[] = {0, 256};
    SWEEP(phx_world_set_attitude_solver(WORLD(), NULLABLE(solve_teams), NULLABLE(&stage)));
    SWEEP(phx_world_reset_attitude_solver(WORLD()));
    SWEEP(phx_world_invalidate_attitudes(WORLD()));
    SWEEP(phx_world_declare_teams(WORLD(), NEEDED(OR_INVALID(no_teams, teams)), SIZE(2)));
    SWEEP(phx_team_set_attitude(WORLD(), RANGED(0), RANGED(1), RANGED(PHX_ATTITUDE_NEUTRAL)));
    SWEEP(phx_team_clear_attitude(WORLD(), RANGED(0), RANGED(1)));
    SWEEP(phx_team_attitude(WORLD(), RANGED(0), RANGED(1), OUTPUT(0)));
    SWEEP(phx_teams_read_attitudes(WORLD(), OUTPUT(0), SIZE(BYTES), OUTPUT(1)));
    SWEEP(phx_agent_attitude(WORLD(), AGENT(PHX_ERROR_STALE), AGENT(PHX_ERROR_STALE), OUTPUT(0)));
    SWEEP(phx_agents_set_attitude_solver(WORLD(), AGENTS(), SIZE(2), NULLABLE(solve_agent), NULLABLE(&stage)));
    SWEEP(phx_agents_invalidate_attitudes(WORLD(), AGENTS(), SIZE(2)));
    SWEEP(phx_agents_set_grudge(WORLD(), AGENTS(), SIZE(2), AGENTS(), SIZE(1), RANGED(PHX_ATTITUDE_HOSTILE)));
    SWEEP(phx_agents_clear_grudge(WORLD(), AGENTS(), SIZE(2), AGENTS(), SIZE(1)));
}

static void senses(void) {
    PhxStimulusDef noise, stale_noise;
    OK(phx_stimulus_def_init(&noise, sizeof noise));
    stale_noise = noise;
    SWEEP_AFTER(stale_noise.source = stale_noise.receiver = stage.stale_agents[0],
                phx_stimuli_report(WORLD(), NEEDED(OR(&stale_noise, ACCEPTED, DEF(noise, sense))), SIZE(1)));
    SWEEP(phx_agents_register_sources(WORLD(), AGENTS(), SIZE(2), ANY(1)));
    SWEEP(phx_agents_unregister_sources(WORLD(), AGENTS(), SIZE(2), ANY(1)));
    SWEEP(phx_agent_read_memories(WORLD(), AGENT(PHX_ERROR_STALE), OUTPUT(0), SIZE(sizeof(PhxMemory)), SIZE(ROOM),
                                  OUTPUT(1)));
}

static void ground(void) {
    const uint8_t costs[] = {1, 1, 1, 0};
    const float heights[] = {0, 0, 10, 10};
    PhxMapDef map;
    PhxPatchDef patch;
    OK(phx_map_def_init(&map, sizeof map));
    OK(phx_patch_def_init(&patch, sizeof patch));
    map.columns = map.rows = patch.columns = patch.rows = 2;
    SWEEP(phx_map_set(WORLD(), DEF(map, columns), NEEDED(costs), SIZE(4), POINTS(heights), SIZE(4)));
    SWEEP(phx_map_patch(WORLD(), DEF(patch, first_row), NEEDED(costs), SIZE(4), POINTS(heights), SIZE(4)));
    const uint8_t surfaces[] = {0, 0, 0, 0};
    PhxSurfaceDef surface;
    PhxObstacleDef gate;
    OK(phx_surface_def_init(&surface, sizeof surface));
    OK(phx_obstacle_def_init(&gate, sizeof gate));
    SWEEP(phx_map_set_with_surfaces(WORLD(), DEF(map, columns), NEEDED(costs), SIZE(4), POINTS(heights), SIZE(4),
                                    NEEDED(surfaces), SIZE(4), DEF(surface, open_to), SIZE(1)));
    SWEEP(phx_map_patch_surfaces(WORLD(), DEF(patch, first_row), NEEDED(surfaces), SIZE(4)));
    SWEEP(phx_obstacle_add_with(WORLD(), DEF(gate, owner), ANY(OR(stage.obstacle, REFUSED, 1)), POINTS(corners),
                                SIZE(3)));
    SWEEP(phx_map_clear(WORLD()));
    SWEEP(phx_obstacle_add(WORLD(), ANY(OR(stage.obstacle, REFUSED, 1)), POINTS(corners), SIZE(3)));
    SWEEP(phx_obstacle_remove(WORLD(), ID(stage.obstacle, stage.obstacle + 1, PHX_ERROR_STALE)));
    SWEEP(phx_ground_height(WORLD(), VEC2(high), OUTPUT(0)));
    SWEEP(phx_ground_is_free(WORLD(), VEC2(high), LENGTH(40.0f), OUTPUT(0)));
}

static void ground_queries(void) {
    const PhxVec2 from[] = {{0, 0}, {800, 1000}};
    const PhxVec2 to[] = {{500, 0}, {1200, 1000}};
    PhxWalkerDef walker;
    OK(phx_walker_def_init(&walker, sizeof walker));
    SWEEP(phx_routes_prepare(WORLD(), DEF(walker, radius)));
    SWEEP(phx_ground_find_paths(WORLD(), DEF(walker, movement_kind), POINTS(from), POINTS(to), SIZE(2), OUTPUT(0),
                                SIZE(sizeof(PhxPath)), OUTPUT(1), SIZE(ROOM), NULLABLE((void *)&outputs[2])));
    SWEEP(phx_ground_can_reach(WORLD(), DEF(walker, team), POINTS(from), POINTS(to), SIZE(2), OUTPUT(0)));
    SWEEP(phx_ground_nearest_free(WORLD(), DEF(walker, radius), POINTS(from), SIZE(2), OUTPUT(0)));
    SWEEP(phx_ground_heights(WORLD(), POINTS(from), SIZE(2), OUTPUT(0)));
    PhxSightLineDef line;
    OK(phx_sight_line_def_init(&line, sizeof line));
    SWEEP(phx_sight_line_def_init(OUTPUT(0), SIZE(sizeof line)));
    SWEEP(phx_ground_lines_of_sight(WORLD(), DEF(line, from_height), POINTS(from), POINTS(to), SIZE(2), OUTPUT(0)));
}

static void formations(void) {
    PhxFormationDef def = default_formation();
    SWEEP(phx_formation_lattice(DEF(def, shape), SIZE(2), OUTPUT(0)));
    SWEEP(phx_formation_request(WORLD(), DEF(def, max_ticks), AGENTS(), SIZE(2), OUTPUT(0)));
    SWEEP(phx_formation_poll(WORLD(), HANDLE()));
    SWEEP(phx_formation_wait(WORLD(), HANDLE()));
    SWEEP(phx_formation_read(WORLD(), HANDLE(), OUTPUT(0), SIZE(sizeof(PhxFormationState))));
    SWEEP(phx_formation_take(WORLD(), HANDLE(), OUTPUT(0), OUTPUT(1), SIZE(ROOM), OUTPUT(2)));
    SWEEP(phx_formation_read_slots(WORLD(), HANDLE(), OUTPUT(0), SIZE(sizeof(PhxSlotNumber)), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_formation_march(WORLD(), HANDLE()));
    SWEEP(phx_formation_cancel(WORLD(), HANDLE()));
    SWEEP(phx_formation_debug_lines(WORLD(), HANDLE(), RANGED(PHX_DEBUG_SLOT), OUTPUT(0), SIZE(sizeof(PhxDebugLine)),
                                    SIZE(ROOM), OUTPUT(1)));
}

static void combat(void) {
    const uint32_t amounts[] = {10, 20};
    PhxHitDef def;
    OK(phx_hit_def_init(&def, sizeof def));
    SWEEP(phx_hit_def_init(OUTPUT(0), SIZE(sizeof(PhxHitDef))));
    SWEEP(phx_agents_hit(WORLD(), DEF(def, damage_type), AGENTS(), SIZE(2), NEEDED(amounts), SIZE(2)));
    SWEEP(phx_area_hit(WORLD(), DEF(def, falloff), VEC2(high), LENGTH(900.0f), RANGED(10)));
    SWEEP(phx_world_set_damage_table(WORLD(), RANGED(1), NEEDED(amounts), SIZE(2)));
    SWEEP(phx_agents_read_combat(WORLD(), AGENTS(), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxCombatState))));
    SWEEP(phx_projectiles_read(WORLD(), OUTPUT(0), SIZE(sizeof(PhxProjectile)), SIZE(ROOM), OUTPUT(1)));
}

static void fog(void) {
    PhxFogDef def;
    OK(phx_fog_def_init(&def, sizeof def));
    SWEEP(phx_fog_def_init(OUTPUT(0), SIZE(sizeof(PhxFogDef))));
    SWEEP(phx_fog_set(WORLD(), DEF(def, cell_size)));
    SWEEP(phx_fog_clear(WORLD()));
    SWEEP_AFTER(OK(phx_fog_set(stage.world, &def)), phx_fog_read_def(WORLD(), OUTPUT(0), SIZE(sizeof def)));
    SWEEP_AFTER(OK(phx_fog_set(stage.world, &def)), phx_fog_share(WORLD(), RANGED(0), RANGED(1), RANGED(1)));
    SWEEP_AFTER(OK(phx_fog_set(stage.world, &def)),
                phx_fog_reveal(WORLD(), RANGED(0), VEC2(high), LENGTH(900.0f), LENGTH(1.0f)));
    SWEEP(phx_fog_read(WORLD(), RANGED(0), VEC2(high), RANGED(2), RANGED(2), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_fog_read_points(WORLD(), RANGED(0), POINTS(corners), SIZE(3), OUTPUT(0)));
    SWEEP(phx_fog_read_agents(WORLD(), RANGED(0), AGENTS(), SIZE(2), OUTPUT(0)));
}

static void queries(void) {
    PhxFilterDef all, stale;
    OK(phx_filter_def_init(&all, sizeof all));
    // Every stage has the same ids.
    stale = all;
    stale.observer_agent = stage.stale_agents[0];
    SWEEP(phx_agents_find_in_circle(WORLD(), FILTER(all, stale), VEC2(high), LENGTH(900.0f), OUTPUT(0), SIZE(ROOM),
                                    OUTPUT(1)));
    SWEEP(phx_agents_find_in_box(WORLD(), FILTER(all, stale), VEC2(corners), VEC2(high), OUTPUT(0), SIZE(ROOM),
                                 OUTPUT(1)));
    SWEEP(phx_agents_find_in_polygon(WORLD(), FILTER(all, stale), POINTS(corners), SIZE(3), OUTPUT(0), SIZE(ROOM),
                                     OUTPUT(1)));
    SWEEP(phx_agents_find_nearest(WORLD(), FILTER(all, stale), VEC2(high), LENGTH(900.0f), OUTPUT(0), SIZE(ROOM),
                                  OUTPUT(1)));
    SWEEP(phx_agents_cast_ray(WORLD(), FILTER(all, stale), VEC3(above), VEC3(points), OUTPUT(0),
                              SIZE(sizeof(PhxRayHit))));
}

static void packets(void) {
    SWEEP(phx_packet_begin(WORLD()));
    SWEEP_AFTER(OK(phx_packet_begin(stage.world)),
                phx_packet_end(WORLD(), ANY(1), RANGED(0), ANY(0), OUTPUT(0), SIZE(BYTES), OUTPUT(1)));
    SWEEP_AFTER(OK(phx_packet_begin(stage.world)), phx_packet_cancel(WORLD()));
    SWEEP(phx_packet_read(NEEDED(stage.packet), SIZE(stage.packet_size), OUTPUT(0), SIZE(sizeof(PhxPacketInfo))));
    SWEEP(phx_packet_list_commands(NEEDED(stage.packet), SIZE(stage.packet_size), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_packet_submit(WORLD(), NEEDED(stage.packet), SIZE(stage.packet_size)));
    SWEEP(phx_tick_begin(WORLD()));
    SWEEP_AFTER(join_a_network(), phx_tick_close(WORLD(), ANY(1), RANGED(1), ANY(0)));
    SWEEP_AFTER(join_a_network(), phx_peer_add(WORLD(), RANGED(2), ANY(OR(0, PHX_ERROR_LATE, 5))));
    SWEEP_AFTER(join_a_network(), phx_peer_remove(WORLD(), RANGED(1), ANY(OR(0, PHX_ERROR_LATE, 5))));
    SWEEP_AFTER(join_a_network(), phx_peers_list(WORLD(), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
}

static void snapshots(void) {
    const char *path = "arguments.replay";
    SWEEP(phx_snapshot_save(WORLD(), RANGED(0), NEEDED("host"), SIZE(4), OUTPUT(0), SIZE(BYTES), OUTPUT(1)));
    SWEEP(phx_snapshot_restore(WORLD(), NEEDED(stage.snapshot), SIZE(stage.snapshot_size)));
    SWEEP(phx_snapshot_read(NEEDED(stage.snapshot), SIZE(stage.snapshot_size), OUTPUT(0),
                            SIZE(sizeof(PhxSnapshotInfo))));
    SWEEP_AFTER(join_a_network(), phx_world_hash_at(WORLD(), RANGED(1), OUTPUT(0)));
    SWEEP(phx_world_mix_checksum(WORLD(), ANY(1)));
    SWEEP(phx_recording_start(WORLD(), NEEDED(OR("absent/arguments.replay", PHX_ERROR_SYSTEM, path)), ANY(0)));
    SWEEP_AFTER(OK(phx_recording_start(stage.world, path, 0)), phx_recording_stop(WORLD()));
    EXPECT(remove(path) == 0);
}

static PhxSession *session;

static void start_a_session(void) {
    join_a_network();
    OK(phx_session_destroy(session));
    OK(phx_session_create(&session));
}

// Peer 1 of the network is gone, so the guest is peer 2.
static void host_a_guest(void) {
    PhxPeer guest = 0;
    start_a_session();
    OK(phx_session_host(session, stage.world, 2));
    OK(phx_session_admit(session, stage.world, NULL, 0, &guest));
    EXPECT(guest == 2);
}

// The stage's snapshot becomes the host's first message to the new session.
static void await_a_welcome(void) {
    host_a_guest();
    OK(phx_session_take_message(session, 2, stage.snapshot, BYTES, &stage.snapshot_size));
    start_a_session();
}

static void sessions(void) {
    const PhxCommandKind kinds[] = {PHX_COMMAND_SPAWN}, no_kinds[] = {UINT32_MAX};
    PhxSession *other = NULL;
    SWEEP(phx_session_create(NEEDED(&session)));
    SWEEP(phx_session_copy(NEEDED(session), NEEDED(&other)));
    SWEEP(phx_session_destroy(NULLABLE(other)));
    SWEEP_AFTER(start_a_session(), phx_session_host(NEEDED(session), WORLD(), RANGED(2)));
    SWEEP_AFTER(host_a_guest(), phx_session_admit(NEEDED(session), WORLD(), NEEDED("host"), SIZE(4), OUTPUT(0)));
    SWEEP_AFTER(host_a_guest(), phx_session_resync(NEEDED(session), WORLD(), RANGED(2), NEEDED("host"), SIZE(4)));
    SWEEP_AFTER(host_a_guest(), phx_session_dismiss(NEEDED(session), WORLD(), RANGED(2)));
    SWEEP(phx_session_forbid(NEEDED(session), NEEDED(OR_INVALID(no_kinds, kinds)), SIZE(1)));
    SWEEP(phx_session_allow_only(NEEDED(session), NEEDED(OR_INVALID(no_kinds, kinds)), SIZE(1)));
    SWEEP_AFTER((host_a_guest(), OK(phx_packet_begin(stage.world))),
                phx_session_send_packet(NEEDED(session), WORLD(), OUTPUT(0), SIZE(sizeof(PhxPacketInfo))));
    SWEEP_AFTER(host_a_guest(), phx_session_close_turns(NEEDED(session), WORLD()));
    SWEEP_AFTER(await_a_welcome(), phx_session_receive(NEEDED(session), WORLD(), RANGED(PHX_HOST_PEER),
                                                       NEEDED(stage.snapshot), SIZE(stage.snapshot_size), OUTPUT(0)));
    SWEEP_AFTER(host_a_guest(), phx_session_take_message(NEEDED(session), RANGED(2), OUTPUT(0), SIZE(BYTES), OUTPUT(1)));
    SWEEP(phx_session_take_desync(NEEDED(session), WORLD(), OUTPUT(0), SIZE(sizeof(PhxDesync))));
    SWEEP(phx_session_ticks_behind(NEEDED(session), WORLD(), OUTPUT(0)));
    SWEEP(phx_session_read(NEEDED(session), OUTPUT(0), SIZE(sizeof(PhxSessionState))));
    SWEEP(phx_session_read_link(NEEDED(session), RANGED(2), OUTPUT(0), SIZE(sizeof(PhxLinkState))));
    SWEEP(phx_session_read_host_data(NEEDED(session), OUTPUT(0), SIZE(BYTES), OUTPUT(1)));
    OK(phx_session_destroy(session));
}

static PhxSquadHandle pair[2];

static void form_two_squads(void) {
    const PhxFormationDef def = default_formation();
    for (size_t i = 0; i < 2; ++i) OK(phx_squad_form(stage.world, &def, &stage.agents[i], 1, &pair[i]));
}

// A list that must hold a member of the squad.
#define SOME_AGENTS() NEEDED(OR_INVALID(stage.stale_agents, stage.agents))
#define SQUAD(index) ID(pair[index], pair[index] + 64, PHX_ERROR_STALE)

static void squads(void) {
    PhxFormationDef shape = default_formation();
    PhxMarchDef march;
    const uint8_t ranks[] = {0, 1};
    OK(phx_march_def_init(&march, sizeof march));
    SWEEP(phx_march_def_init(OUTPUT(0), SIZE(sizeof(PhxMarchDef))));
    SWEEP(phx_squad_form(WORLD(), DEF(shape, shape), AGENTS(), SIZE(2), OUTPUT(0)));
    SWEEP_AFTER(form_two_squads(), phx_squads_disband(WORLD(), NEEDED(pair), SIZE(2)));
    SWEEP_AFTER(form_two_squads(),
                phx_squads_march(WORLD(), DEF(march, queue), NEEDED(pair), SIZE(2), POINTS(points), SIZE(2)));
    SWEEP_AFTER(form_two_squads(), phx_squads_attack(WORLD(), NEEDED(pair), SIZE(2), AGENT(PHX_ERROR_STALE)));
    SWEEP_AFTER(form_two_squads(), phx_squads_halt(WORLD(), NEEDED(pair), SIZE(2)));
    SWEEP_AFTER(form_two_squads(), phx_squad_reshape(WORLD(), SQUAD(0), DEF(shape, shape)));
    SWEEP_AFTER(form_two_squads(), phx_agents_join_squad(WORLD(), AGENTS(), SIZE(2), SQUAD(0), NULLABLE(ranks)));
    SWEEP_AFTER(form_two_squads(), phx_agents_leave_squad(WORLD(), AGENTS(), SIZE(2)));
    SWEEP_AFTER(form_two_squads(),
                phx_squad_split(WORLD(), SQUAD(0), SOME_AGENTS(), SIZE(2),
                                OUTPUT(0)));
    SWEEP_AFTER(form_two_squads(), phx_squad_merge(WORLD(), SQUAD(0), SQUAD(1)));
    SWEEP_AFTER(form_two_squads(), phx_squads_list(WORLD(), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
    SWEEP_AFTER(form_two_squads(),
                phx_squads_read(WORLD(), NEEDED(pair), SIZE(2), OUTPUT(0), SIZE(sizeof(PhxSquadState))));
    SWEEP_AFTER(form_two_squads(), phx_squad_list_members(WORLD(), SQUAD(0), OUTPUT(0), SIZE(ROOM), OUTPUT(1)));
    SWEEP(phx_agents_read_squads(WORLD(), AGENTS(), SIZE(2), OUTPUT(0),
                                 SIZE(sizeof(PhxSquadPlace))));
}

void test_arguments(void) {
    definitions();
    worlds();
    agents();
    orders();
    attitudes();
    senses();
    ground();
    ground_queries();
    formations();
    combat();
    fog();
    squads();
    queries();
    packets();
    snapshots();
    sessions();
}
