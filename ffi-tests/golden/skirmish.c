// Every sense, personal attitudes, chases and patrols, with a move to a new world every few ticks.
#include "golden.h"

enum { ARMY = 400, SQUAD = 10, TICKS = 100 };
enum { SMELL = PHX_SENSE_FIRST_CUSTOM };

static PhxWorld *world;
static PhxAgentId red[ARMY];
static PhxAgentId blue[ARMY];
static PhxAgentId scouts[SQUAD];
static PhxAgentId sentries[SQUAD];

static PhxAttitude solve(void *user, PhxAgentId observer, PhxTeam to) {
    (void)user;
    return (PhxAttitude)((observer + to) % 3);
}

static void muster(void) {
    const PhxVec2 wall[] = {{-90, -500}, {110, -450}, {60, 600}, {-70, 550}};
    OK(phx_obstacle_add(world, 1, wall, COUNT(wall)));
    PhxAgentDef def = default_agent();
    def.sight_enable = def.hearing_enable = def.damage_enable = 1;
    def.sight_radius = 900;
    def.sight_lose_radius = 1050;
    def.sight_half_angle = 67;
    def.sight_interval = 0.2f;
    def.sight_max_age = def.hearing_max_age = 0.5f;
    def.sight_auto_success_range = 120;
    def.team = 1;
    spawn_block(world, &def, at(-1700, 0), ARMY, red);
    def.team = 2;
    def.facing = (PhxVec2){-1, 0};
    def.chase_enable = def.touch_enable = def.team_sense_enable = 1;
    def.chase_leash = 700;
    def.team_sense_range = 500;
    def.custom_senses = 1U << SMELL;
    spawn_block(world, &def, at(1700, 90), ARMY, blue);
    spawn_block(world, &def, at(0, -2600), SQUAD, scouts);
    spawn_block(world, &def, at(0, 2600), SQUAD, sentries);
}

static void give_orders(void) {
    const PhxVec3 goal = at(2500, 0);
    const PhxVec3 beat[] = {at(300, -2500), at(500, -2100), at(-200, -1900)};
    PhxMoveDef move = default_move();
    move.attack = 1;
    OK(phx_agents_move(world, &move, red, ARMY, &goal, 1));
    PhxPatrolDef patrol;
    OK(phx_patrol_def_init(&patrol, sizeof patrol));
    patrol.back_and_forth = 1;
    OK(phx_agents_patrol(world, &patrol, scouts, SQUAD, beat, COUNT(beat)));
    patrol.radius = 300;
    patrol.pause_max = 0.4f;
    OK(phx_agents_patrol(world, &patrol, sentries, SQUAD, NULL, 0));
}

static void report(void) {
    PhxStimulusDef stimuli[3];
    OK(phx_stimulus_def_init(stimuli, sizeof *stimuli));
    stimuli[0].source = red[0];
    stimuli[0].position = at(300, 700);
    stimuli[0].strength = 0.37f;
    stimuli[0].range = 2500;
    stimuli[1] = stimuli[2] = stimuli[0];
    stimuli[1].sense = PHX_SENSE_DAMAGE;
    stimuli[1].receiver = sentries[0];
    stimuli[2].sense = SMELL;
    stimuli[2].range = 900;
    OK(phx_stimuli_report(world, stimuli, COUNT(stimuli)));
}

static void run_rules(int tick) {
    const PhxTeam teams[] = {1, 2};
    switch (tick) {
    case 0: give_orders(); break;
    case 8: report(); break;
    case 20:
        OK(phx_agents_set_grudge(world, scouts, 4, &scouts[9], 1, PHX_ATTITUDE_HOSTILE));
        OK(phx_agents_chase(world, &blue[ARMY - 10], 5, &blue[ARMY - 1], 1));
        OK(phx_agents_chase(world, &red[100], 20, NULL, 0));
        break;
    case 39:
        OK(phx_world_declare_teams(world, teams, COUNT(teams)));
        OK(phx_agents_set_attitude_solver(world, blue, 60, solve, NULL));
        OK(phx_agents_unregister_sources(world, red, 15, 1U << PHX_SENSE_SIGHT));
        break;
    case 60:
        OK(phx_agents_kill(world, blue, 90, 0.3f));
        OK(phx_agents_clear_grudge(world, scouts, 2, &scouts[9], 1));
        OK(phx_agents_register_sources(world, red, 15, 1U << PHX_SENSE_SIGHT));
        break;
    default: break;
    }
}

uint64_t play_skirmish(void) {
    uint64_t digest = 0;
    world = golden_world(30, 0);
    muster();
    for (int tick = 0; tick < TICKS; ++tick) {
        run_rules(tick);
        if (tick % 13 == 0) world = move_to_new_world(world, 0);
        golden_step(world, &digest);
    }
    OK(phx_world_destroy(world));
    for (PhxEventKind kind = PHX_EVENT_SENSED; kind <= PHX_EVENT_PATROL_POINT; ++kind) EXPECT(was_raised(kind));
    return digest;
}
