// A host that calls every function that the header beside it added. No later release changes it.
// It relies only on what the header promises, and never on how exactly a crowd moves.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "phalanx.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define EXPECT(condition) expect(condition, #condition)
#define OK(call) EXPECT((call) == PHX_OK)

enum { ROMANS = 1, GAULS = 2, FOOT = 0, BOAT = 1, SIDE = 60, MEN = 8, ROOM = 64 };

static PhxWorld *world;
static size_t count;
static uint8_t bytes[1 << 18];

static void expect(int holds, const char *text) {
    if (holds) return;
    fprintf(stderr, "expected %s\nlast error: %s\n", text, phx_last_error());
    abort();
}

static PhxWorld *create(PhxBool network) {
    PhxWorldDef def;
    PhxWorld *created = NULL;
    OK(phx_world_def_init(&def, sizeof def));
    def.thread_count = 1;
    def.network = network;
    OK(phx_world_create(&def, &created));
    return created;
}

static uint64_t hash(PhxWorld *of) {
    uint64_t value = 0;
    OK(phx_world_hash(of, &value));
    return value;
}

static void step(int ticks) {
    for (; ticks > 0; --ticks) OK(phx_world_step(world));
}

static PhxEvent next_event(PhxEventKind kind) {
    PhxEvent event = {0};
    for (int tries = 0; event.kind != kind; ++tries) {
        OK(phx_events_drain(world, &event, sizeof event, 1, &count));
        if (count == 0) step(1);
        EXPECT(tries < 5000);
    }
    return event;
}

static PhxAgentDef unit(PhxTeam team) {
    PhxAgentDef def;
    OK(phx_agent_def_init(&def, sizeof def));
    def.team = team;
    return def;
}

static PhxAgentId spawn(PhxAgentDef def, float x, float y) {
    PhxAgentId agent = 0;
    OK(phx_agents_spawn(world, &def, &(PhxVec3){x, y, 0}, 1, &agent));
    return agent;
}

static PhxCombatState combat_state(PhxAgentId agent) {
    PhxCombatState state;
    OK(phx_agents_read_combat(world, &agent, 1, &state, sizeof state));
    return state;
}

// A river from X = 3,000 to 3,200, with a ford at its low end that only the Romans pass.
static void river(void) {
    const PhxVec2 gate[] = {{3000, 0}, {3200, 0}, {3200, 400}, {3000, 400}};
    const uint8_t land[2 * 4] = {0};
    uint8_t surfaces[SIDE * SIDE];
    PhxSurfaceDef types[2];
    PhxMapDef map;
    PhxPatchDef ford;
    PhxObstacleDef owned;
    for (size_t i = 0; i < COUNT(surfaces); ++i) surfaces[i] = i % SIDE / 2 == 15;
    for (size_t i = 0; i < COUNT(types); ++i) OK(phx_surface_def_init(&types[i], sizeof types[i]));
    OK(phx_map_def_init(&map, sizeof map));
    OK(phx_patch_def_init(&ford, sizeof ford));
    OK(phx_obstacle_def_init(&owned, sizeof owned));
    EXPECT(types[0].open_to == PHX_MOVEMENT_KINDS_ALL && owned.owner == PHX_TEAM_ANY);
    types[1].open_to = 1u << BOAT;
    map.columns = map.rows = SIDE;
    ford.first_column = 30;
    ford.columns = 2;
    ford.rows = 4;
    owned.owner = ROMANS;
    OK(phx_map_set_with_surfaces(world, &map, NULL, 0, NULL, 0, surfaces, COUNT(surfaces), types, COUNT(types)));
    OK(phx_map_patch_surfaces(world, &ford, land, COUNT(land)));
    OK(phx_obstacle_add_with(world, &owned, 1, gate, COUNT(gate)));
}

static void ground(void) {
    const PhxVec2 west[] = {{2000, 2000}, {2000, 200}}, east[] = {{4000, 2000}, {4000, 200}}, water = {3050, 2000};
    PhxWalkerDef walker;
    PhxSightLineDef line;
    PhxPath path;
    PhxVec3 points[ROOM];
    PhxBool answers[2];
    float height = 1;
    OK(phx_walker_def_init(&walker, sizeof walker));
    OK(phx_sight_line_def_init(&line, sizeof line));
    EXPECT(walker.radius == 40 && walker.movement_kind == FOOT && line.from_height == 80);
    OK(phx_ground_can_reach(world, &walker, west, east, 1, answers));
    EXPECT(!answers[0]);
    walker.team = ROMANS;
    OK(phx_routes_prepare(world, &walker));
    OK(phx_ground_find_paths(world, &walker, west, east, 1, &path, sizeof path, points, ROOM, &count));
    EXPECT(path.reachable && path.length > 3000 && path.point_count == count && points[count - 1].x == east[0].x);
    OK(phx_ground_nearest_free(world, &walker, &water, 1, points));
    OK(phx_ground_heights(world, &water, 1, &height));
    OK(phx_ground_lines_of_sight(world, &line, west, east, 2, answers));
    EXPECT(points[0].x < 3000 && height == 0 && answers[0] && !answers[1]);
}

static void persistent_move(void) {
    const PhxAgentId gaul = spawn(unit(GAULS), 2500, 200);
    PhxMoveDef move;
    PhxOrderState order = {0};
    OK(phx_move_def_init(&move, sizeof move));
    move.persist = 1;
    OK(phx_agents_move(world, &move, &gaul, 1, &(PhxVec3){4000, 200, 0}, 1));
    step(300);
    OK(phx_agents_read_orders(world, &gaul, 1, &order, sizeof order));
    EXPECT(order.holdup == PHX_HOLDUP_SHUT_OUT && order.goal_count == 1 && order.goal.x == 4000);
    OK(phx_obstacle_remove(world, 1));
    EXPECT(next_event(PHX_EVENT_ARRIVED).agent == gaul);
    OK(phx_agents_remove(world, &gaul, 1));
}

static void archery(void) {
    const uint32_t percent[] = {100, 50};
    PhxAgentDef archer = unit(ROMANS), tower = unit(GAULS);
    PhxProjectile arrow;
    archer.weapons.count = 1;
    archer.weapons.items[0].damage = 30;
    archer.weapons.items[0].range = 1500;
    archer.weapons.items[0].projectile_enable = 1;
    tower.health = 20;
    tower.armor_class = 1;
    tower.armor_flat = 3;
    tower.footprint = (PhxFootprint){3, {{-100, -100}, {100, 0}, {-100, 100}}};
    OK(phx_world_set_damage_table(world, 2, percent, COUNT(percent)));
    const PhxAgentId shooter = spawn(archer, 500, 5000), target = spawn(tower, 1500, 5000);
    OK(phx_agents_chase(world, &shooter, 1, &target, 1));
    EXPECT(next_event(PHX_EVENT_ATTACKED).other == target && combat_state(shooter).action == PHX_ACTION_RELEASE);
    OK(phx_projectiles_read(world, &arrow, sizeof arrow, 1, &count));
    const PhxEvent hit = next_event(PHX_EVENT_DAMAGED);
    EXPECT(arrow.source == shooter && hit.tick == arrow.landing_tick && hit.amount == 12);
    EXPECT(combat_state(target).health == 8 && next_event(PHX_EVENT_DIED).other == shooter);
}

static void spells(void) {
    const PhxEventKind all = PHX_ALL_EVENTS, healed = PHX_EVENT_HEALED;
    const uint32_t amount = 30;
    PhxAgentDef def = unit(ROMANS);
    PhxHitDef hit;
    PhxEvent events[ROOM];
    def.health = 100;
    const PhxAgentId victim = spawn(def, 500, 4000);
    OK(phx_hit_def_init(&hit, sizeof hit));
    OK(phx_events_drain(world, events, sizeof events[0], ROOM, &count));
    OK(phx_events_disable(world, &all, 1));
    OK(phx_events_enable(world, &healed, 1));
    hit.effect_duration = 5;
    hit.effect_stun = 1;
    OK(phx_agents_hit(world, &hit, &victim, 1, &amount, 1));
    hit.heals = 1;
    OK(phx_area_hit(world, &hit, (PhxVec2){500, 4000}, 100, 10));
    OK(phx_events_drain(world, events, sizeof events[0], ROOM, &count));
    EXPECT(count == 1 && events[0].amount == 10 && combat_state(victim).health == 80 && combat_state(victim).stunned);
    OK(phx_events_enable(world, &all, 1));
}

static void fog(void) {
    const PhxVec2 near_and_far[] = {{5000, 5000}, {5000, 1000}};
    PhxAgentDef scout = unit(ROMANS);
    PhxFogDef def;
    PhxVisibility answers[2];
    OK(phx_fog_def_init(&def, sizeof def));
    def.cell_size = 100;
    OK(phx_fog_set(world, &def));
    OK(phx_fog_read_def(world, &def, sizeof def));
    scout.vision = 800;
    const PhxAgentId seen[] = {spawn(scout, 5000, 5300), spawn(unit(PHX_TEAM_UNAFFILIATED), 5000, 2000)};
    OK(phx_fog_share(world, ROMANS, GAULS, 1));
    OK(phx_fog_reveal(world, GAULS, near_and_far[1], 300, 0));
    step(30);
    OK(phx_fog_read_points(world, GAULS, near_and_far, 2, answers));
    EXPECT(def.cell_size == 100 && answers[0] == PHX_VISIBILITY_VISIBLE && answers[1] == PHX_VISIBILITY_EXPLORED);
    OK(phx_fog_read_agents(world, GAULS, seen, 2, answers));
    EXPECT(answers[0] == PHX_VISIBILITY_VISIBLE && answers[1] == PHX_VISIBILITY_HIDDEN);
    OK(phx_fog_read(world, ROMANS, (PhxVec2){0, 0}, SIDE, SIDE, bytes, sizeof bytes, &count));
    EXPECT(count == (size_t)SIDE * SIDE && bytes[(50 * SIDE) + 50] == PHX_VISIBILITY_VISIBLE && bytes[0] == 0);
    OK(phx_fog_clear(world));
}

static void escort_and_slots(PhxAgentId *men) {
    PhxGuardDef guard;
    PhxFormationDef def;
    PhxFormationHandle handle = 0;
    PhxSlotNumber slots[MEN];
    PhxAgentState state;
    OK(phx_guard_def_init(&guard, sizeof guard));
    OK(phx_agents_guard(world, &guard, &men[1], 1, men, 1));
    OK(phx_agent_read(world, men[1], &state, sizeof state));
    OK(phx_formation_def_init(&def, sizeof def));
    def.center = (PhxVec3){1000, 1000, 0};
    def.in_background = 1;
    OK(phx_formation_request(world, &def, men, 4, &handle));
    OK(phx_formation_wait(world, handle));
    OK(phx_formation_read_slots(world, handle, slots, sizeof slots[0], MEN, &count));
    EXPECT(state.activity == PHX_ACTIVITY_GUARDING && count == 4 && slots[0].index == (2 * slots[0].row) + slots[0].file);
}

static PhxSquadHandle muster(const PhxAgentId *men) {
    PhxFormationDef shape;
    PhxSquadHandle squad = 0, part = 0, all[ROOM];
    PhxSquadPlace place;
    PhxAgentId members[MEN];
    OK(phx_formation_def_init(&shape, sizeof shape));
    OK(phx_squad_form(world, &shape, men, MEN - 2, &squad));
    OK(phx_agents_join_squad(world, &men[MEN - 2], 2, squad, NULL));
    OK(phx_agents_leave_squad(world, men, 1));
    OK(phx_squad_split(world, squad, &men[1], 2, &part));
    OK(phx_agents_read_squads(world, &men[1], 1, &place, sizeof place));
    OK(phx_squads_list(world, all, ROOM, &count));
    EXPECT(count == 2 && place.squad == part);
    OK(phx_squad_merge(world, squad, part));
    OK(phx_squad_reshape(world, squad, &shape));
    OK(phx_squad_list_members(world, squad, members, MEN, &count));
    EXPECT(count == MEN - 1);
    return squad;
}

static void squads(void) {
    PhxAgentId men[MEN];
    PhxMarchDef march;
    PhxSquadState state;
    for (int i = 0; i < MEN; ++i) men[i] = spawn(unit(ROMANS), 500, 500 + (120 * (float)i));
    escort_and_slots(men);
    const PhxSquadHandle squad = muster(men);
    OK(phx_march_def_init(&march, sizeof march));
    OK(phx_squads_march(world, &march, &squad, 1, &(PhxVec3){1500, 2500, 0}, 1));
    EXPECT(next_event(PHX_EVENT_SQUAD_ARRIVED).value == squad);
    OK(phx_squads_read(world, &squad, 1, &state, sizeof state));
    EXPECT(state.member_count == MEN - 1 && state.center.y > 2400 && state.center.y < 2600);
    OK(phx_squads_attack(world, &squad, 1, spawn(unit(GAULS), 1500, 500)));
    OK(phx_squads_halt(world, &squad, 1));
    EXPECT(next_event(PHX_EVENT_SQUAD_INTERRUPTED).value == squad);
    OK(phx_squads_disband(world, &squad, 1));
    EXPECT(phx_squads_read(world, &squad, 1, &state, sizeof state) == PHX_SOME_STALE && state.activity == PHX_SQUAD_NONE);
}

static void note_pass(void *user, const char *name) { *(int *)user += name == NULL; }

static void tools(void) {
    int steps = 0;
    PhxCommandKind kind = 0;
    size_t size = 0;
    OK(phx_world_set_pass_callback(world, note_pass, &steps));
    step(2);
    OK(phx_world_set_pass_callback(world, NULL, NULL));
    OK(phx_packet_begin(world));
    OK(phx_fog_clear(world));
    OK(phx_packet_end(world, 0, 0, 0, bytes, sizeof bytes, &size));
    OK(phx_packet_list_commands(bytes, size, &kind, 1, &count));
    EXPECT(steps == 2 && kind == PHX_COMMAND_SET_FOG && (phx_agent_all_fields() & PHX_FIELD_CLIMB_RATE) != 0);
}

typedef struct Peer {
    PhxWorld *world;
    PhxSession *session;
    PhxPeer number;
    PhxBool was_restored;
} Peer;

static void run_frame(const Peer *peer, Peer *other) {
    size_t size = 0;
    uint32_t behind = 0;
    OK(phx_session_ticks_behind(peer->session, peer->world, &behind));
    OK(phx_session_close_turns(peer->session, peer->world));
    if (phx_tick_begin(peer->world) == PHX_OK) OK(phx_world_step(peer->world));
    for (;;) {
        PhxBool restored = 0;
        OK(phx_session_take_message(peer->session, other->number, bytes, PHX_MIN_MESSAGE_BYTES, &size));
        if (size == 0) return;
        OK(phx_session_receive(other->session, other->world, peer->number, bytes, size, &restored));
        other->was_restored |= restored;
    }
}

static void play(Peer *host, Peer *guest) {
    for (int frame = 0; frame < 60; ++frame) {
        run_frame(host, guest);
        run_frame(guest, host);
    }
}

static void start_match(Peer *host, Peer *guest) {
    const PhxCommandKind spawns = PHX_COMMAND_SPAWN;
    PhxLinkState link;
    OK(phx_session_create(&host->session));
    OK(phx_session_copy(host->session, &guest->session));
    OK(phx_session_forbid(host->session, &spawns, 1));
    OK(phx_session_allow_only(host->session, &spawns, 1));
    OK(phx_session_host(host->session, host->world, 3));
    OK(phx_session_admit(host->session, host->world, "gold", 4, &guest->number));
    OK(phx_session_read_link(host->session, guest->number, &link, sizeof link));
    play(host, guest);
    OK(phx_session_read_host_data(guest->session, bytes, sizeof bytes, &count));
    EXPECT(link.queued_bytes > 0 && guest->was_restored && count == 4 && memcmp(bytes, "gold", 4) == 0);
}

static void match(void) {
    Peer host = {create(1), NULL, PHX_HOST_PEER, 0}, guest = {create(1), NULL, PHX_NO_PEER, 0};
    PhxPacketInfo sent;
    PhxSessionState state;
    PhxDesync desync;
    PhxAgentId agent = 0;
    start_match(&host, &guest);
    world = guest.world;
    OK(phx_packet_begin(world));
    EXPECT(spawn(unit(GAULS), 0, 0) == 0);
    OK(phx_session_send_packet(guest.session, world, &sent, sizeof sent));
    OK(phx_session_resync(host.session, host.world, guest.number, NULL, 0));
    play(&host, &guest);
    OK(phx_session_read(guest.session, &state, sizeof state));
    OK(phx_session_take_desync(host.session, host.world, &desync, sizeof desync));
    OK(phx_agents_list(host.world, &agent, 1, &count));
    EXPECT(count == 1 && sent.peer == guest.number && state.peer == guest.number && desync.peer == PHX_NO_PEER);
    OK(phx_session_dismiss(host.session, host.world, guest.number));
    OK(phx_session_destroy(host.session));
    OK(phx_session_destroy(guest.session));
    OK(phx_world_destroy(host.world));
    OK(phx_world_destroy(guest.world));
}

int main(void) {
    EXPECT(phx_version() >= PHX_VERSION);
    world = create(0);
    river();
    ground();
    persistent_move();
    archery();
    spells();
    fog();
    squads();
    tools();
    printf("the battle ends with the hash %016llx\n", (unsigned long long)hash(world));
    OK(phx_world_destroy(world));
    match();
    return 0;
}
