// Two armed hosts fight under fog, half of them in squads. They are large enough for the work to be shared out.
#include "golden.h"

enum { SQUADS = 20, SQUAD = 25, LOOSE = 600, TICKS = 30 };

static PhxAgentDef soldier(int side, PhxBool is_archer) {
    PhxAgentDef def = default_agent();
    def.facing = (PhxVec2){(float)-side, 0};
    def.team = (PhxTeam)(side + 1);
    def.sight_enable = 1;
    def.sight_radius = def.sight_lose_radius = def.vision = 1200;
    def.uses_spotters = is_archer;
    def.health = 30;
    def.weapons.count = 1;
    def.weapons.items[0].period = 0.5f;
    def.weapons.items[0].range = is_archer ? 1100.0f : 50.0f;
    def.weapons.items[0].projectile_enable = is_archer;
    def.weapons.items[0].projectile_scatter = 35;
    return def;
}

// `side` is -1 or 1.
static void muster(PhxWorld *world, int side) {
    static PhxAgentId agents[LOOSE];
    PhxFormationDef shape = default_formation();
    PhxMoveDef move = default_move();
    PhxMarchDef march;
    OK(phx_march_def_init(&march, sizeof march));
    move.attack = march.attack = 1;
    for (int number = 0; number < SQUADS; ++number) {
        const PhxAgentDef def = soldier(side, number % 3 == 0);
        const PhxVec3 goal = at(-2000 * side, 700 * number);
        PhxSquadHandle squad = 0;
        shape.direction = def.facing;
        spawn_block(world, &def, at(550 * side, 700 * number + 31 * side), SQUAD, agents);
        OK(phx_squad_form(world, &shape, agents, SQUAD, &squad));
        OK(phx_squads_march(world, &march, &squad, 1, &goal, 1));
    }
    const PhxAgentDef def = soldier(side, side > 0);
    const PhxVec3 goal = at(-2000 * side, -2500);
    spawn_block(world, &def, at(1700 * side, -2500), LOOSE, agents);
    OK(phx_agents_move(world, &move, agents, LOOSE, &goal, 1));
}

uint64_t play_melee(void) {
    const PhxVec2 hut[] = {{-150, -2700}, {130, -2650}, {100, -2300}, {-120, -2350}};
    PhxWorld *world = golden_world(10, 0);
    PhxFogDef fog;
    OK(phx_fog_def_init(&fog, sizeof fog));
    OK(phx_fog_set(world, &fog));
    OK(phx_obstacle_add(world, 1, hut, COUNT(hut)));
    muster(world, -1);
    muster(world, 1);

    uint64_t digest = 0;
    for (int tick = 0; tick < TICKS; ++tick) golden_step(world, &digest);
    EXPECT(world_state(world).agent_count < 2 * (SQUADS * SQUAD + LOOSE));
    OK(phx_world_destroy(world));
    return digest;
}
