// Health, weapons and projectiles.
#include "check.h"
#include "suites.h"

static PhxAgentId spawn_dummy(PhxWorld *world, float x) {
    PhxAgentDef def = default_agent();
    def.team = 2;
    def.health = 100;
    def.armor_flat = 3;
    return spawn_at(world, &def, x, 0);
}

static PhxCombatState combat_state(PhxWorld *world, PhxAgentId agent) {
    PhxCombatState state;
    OK(phx_agents_read_combat(world, &agent, 1, &state, sizeof state));
    return state;
}

static void an_arrow_flies_and_hurts(void) {
    PhxWorld *world = open_world();
    PhxAgentDef def = default_agent();
    def.weapons.count = 1;
    def.weapons.items[0].range = 2500;
    def.weapons.items[0].projectile_enable = 1;
    const PhxAgentId archer = spawn_at(world, &def, 0, 0), dummy = spawn_dummy(world, 2000);
    OK(phx_agents_chase(world, &archer, 1, &dummy, 1));
    run_until(world, PHX_EVENT_ATTACKED);
    EXPECT(combat_state(world, archer).action == PHX_ACTION_RELEASE);

    PhxProjectile arrow;
    size_t count = 0;
    FAILS(phx_projectiles_read(world, NULL, sizeof arrow, 0, &count), PHX_ERROR_SHORT_BUFFER, "needs 1");
    OK(phx_projectiles_read(world, &arrow, sizeof arrow, 1, &count));
    EXPECT(arrow.source == archer && arrow.target == dummy && is_within(arrow.destination, 2000, 0, 1));
    const PhxEvent hit = run_until(world, PHX_EVENT_DAMAGED);
    EXPECT(hit.tick == arrow.landing_tick && hit.agent == dummy && hit.other == archer && hit.amount == 7);
    INVALID(phx_agents_read_combat(world, &dummy, 1, NULL, sizeof(PhxCombatState)), "states is null");

    def.weapons.items[0].period = -1;
    INVALID(phx_agents_change(world, &def, PHX_FIELD_WEAPONS, &archer, 1), "weapons[0].period");
    def.weapons.count = PHX_MAX_WEAPONS + 1;
    FAILS(phx_agents_change(world, &def, PHX_FIELD_WEAPONS, &archer, 1), PHX_ERROR_LIMIT, "weapons.count");
    close_world(world);
}

static void the_host_hurts_and_heals(void) {
    PhxWorld *world = open_world();
    const PhxAgentId dummy = spawn_dummy(world, 0);
    const uint32_t percent[] = {100, 200}, amount = 20;
    const PhxVec2 origin = {0, 0};
    PhxHitDef def;
    INVALID(phx_hit_def_init(NULL, sizeof def), "def is null");
    OK(phx_hit_def_init(&def, sizeof def));
    INVALID(phx_world_set_damage_table(world, 3, percent, 2), "whole rows");
    OK(phx_world_set_damage_table(world, 1, percent, 2));
    def.damage_type = 1;
    OK(phx_agents_hit(world, &def, &dummy, 1, &amount, 1));
    EXPECT(combat_state(world, dummy).health == 63);
    def.heals = 1;
    OK(phx_area_hit(world, &def, origin, 100, 7));
    EXPECT(combat_state(world, dummy).health == 70);
    INVALID(phx_area_hit(world, &def, origin, 100, UINT32_MAX), "amount");
    def.damage_type = 2;
    INVALID(phx_agents_hit(world, &def, &dummy, 1, &amount, 1), "damage_type is 2");
    close_world(world);
}

void test_combat(void) {
    an_arrow_flies_and_hurts();
    the_host_hurts_and_heals();
}
