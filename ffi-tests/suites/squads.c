// Squads.
#include "check.h"
#include "suites.h"

enum { MEN = 8 };

static PhxSquadHandle form_row(PhxWorld *world, PhxAgentId *men) {
    const PhxAgentDef def = default_agent();
    const PhxFormationDef shape = default_formation();
    PhxSquadHandle squad = 0;
    spawn_row(world, &def, MEN, men);
    OK(phx_squad_form(world, &shape, men, MEN, &squad));
    return squad;
}

static PhxSquadState squad_state(PhxWorld *world, PhxSquadHandle squad) {
    PhxSquadState state;
    OK(phx_squads_read(world, &squad, 1, &state, sizeof state));
    return state;
}

static void a_march_ends_in_one_event(void) {
    PhxWorld *world = open_world();
    PhxAgentId men[MEN];
    const PhxSquadHandle squad = form_row(world, men);
    const PhxVec3 goal = {3000, 500, 0};
    PhxMarchDef march;
    OK(phx_march_def_init(&march, sizeof march));
    march.facing = (PhxVec2){0, 2};
    march.width = 360;
    OK(phx_squads_march(world, &march, &squad, 1, &goal, 1));
    EXPECT(squad_state(world, squad).activity == PHX_SQUAD_MARCHING);
    EXPECT(run_until(world, PHX_EVENT_SQUAD_ARRIVED).value == squad);
    const PhxSquadState state = squad_state(world, squad);
    EXPECT(is_within(state.center, 3000, 500, 1) && state.facing.y > 0.99F && state.size.y == 360);
    EXPECT(state.activity == PHX_SQUAD_STANDING && agent_state(world, men[0]).activity == PHX_ACTIVITY_IN_RANK);

    OK(phx_squads_march(world, &march, &squad, 1, &(PhxVec3){0, 0, 0}, 1));
    OK(phx_squads_halt(world, &squad, 1));
    EXPECT(run_until(world, PHX_EVENT_SQUAD_INTERRUPTED).value == squad);
    march.width = -1;
    INVALID(phx_squads_march(world, &march, &squad, 1, &goal, 1), "width is -1");
    INVALID(phx_march_def_init(&march, 0), "size is 0");
    close_world(world);
}

static void members_come_and_go(void) {
    PhxWorld *world = open_world();
    PhxAgentId men[MEN], listed[MEN];
    PhxSquadHandle part = 0, all[2];
    PhxSquadPlace places[MEN];
    size_t count = 0;
    const PhxSquadHandle squad = form_row(world, men);
    OK(phx_squad_split(world, squad, men, 3, &part));
    OK(phx_agents_leave_squad(world, &men[3], 1));
    OK(phx_agents_read_squads(world, men, MEN, places, sizeof *places));
    EXPECT(places[0].squad == part && places[3].squad == 0 && places[4].squad == squad);
    OK(phx_squads_list(world, all, 2, &count));
    EXPECT(count == 2 && all[0] == squad && all[1] == part);
    FAILS(phx_squads_list(world, all, 1, &count), PHX_ERROR_SHORT_BUFFER, "needs 2");
    INVALID(phx_squad_split(world, squad, men, 3, &all[0]), "nobody who can join");
    INVALID(phx_squad_merge(world, squad, squad), "must not be the squad that it joins");

    OK(phx_squad_merge(world, squad, part));
    OK(phx_agents_join_squad(world, men, MEN, squad, NULL));
    OK(phx_squad_list_members(world, squad, listed, MEN, &count));
    EXPECT(count == MEN);
    PhxFormationDef shape = default_formation();
    shape.shape = PHX_SHAPE_CIRCLE;
    OK(phx_squad_reshape(world, squad, &shape));
    shape.shape = PHX_SHAPE_SLOTS;
    INVALID(phx_squad_reshape(world, squad, &shape), "points holds 0 slots");
    INVALID(phx_squad_form(world, &shape, men, 0, &part), "at least one member");
    INVALID(phx_agents_leave_squad(world, NULL, 1), "agents is null");
    INVALID(phx_agents_read_squads(world, men, MEN, NULL, sizeof *places), "states is null");
    close_world(world);
}

static void an_attack_ends_when_its_target_is_gone(void) {
    PhxWorld *world = open_world();
    PhxAgentId men[MEN];
    const PhxSquadHandle squad = form_row(world, men);
    const PhxAgentDef def = default_agent();
    const PhxAgentId target = spawn_at(world, &def, 3000, 1000);
    OK(phx_squads_attack(world, &squad, 1, target));
    EXPECT(run_until(world, PHX_EVENT_IN_RANGE).other == target);
    EXPECT(squad_state(world, squad).activity == PHX_SQUAD_FIGHTING);
    OK(phx_agents_remove(world, &target, 1));
    EXPECT(run_until(world, PHX_EVENT_SQUAD_ARRIVED).value == squad);
    FAILS(phx_squads_attack(world, &squad, 1, target), PHX_ERROR_STALE, "removed");
    close_world(world);
}

static void a_stale_handle_is_refused(void) {
    PhxWorld *world = open_world();
    PhxAgentId men[MEN];
    PhxSquadState state;
    size_t count = 0;
    const PhxSquadHandle squad = form_row(world, men);
    OK(phx_squads_disband(world, &squad, 1));
    EXPECT(agent_state(world, men[0]).activity == PHX_ACTIVITY_IDLE);
    FAILS(phx_squads_disband(world, &squad, 1), PHX_ERROR_STALE, "disbanded");
    FAILS(phx_squads_halt(world, &squad, 1), PHX_ERROR_STALE, "disbanded");
    FAILS(phx_agents_join_squad(world, men, 1, squad, NULL), PHX_ERROR_STALE, "disbanded");
    FAILS(phx_squad_list_members(world, squad, men, MEN, &count), PHX_ERROR_STALE, "disbanded");
    GIVES(phx_squads_read(world, &squad, 1, &state, sizeof state), PHX_SOME_STALE);
    EXPECT(is_filled(&state, sizeof state, 0));
    INVALID(phx_squads_read(world, &squad, 1, NULL, sizeof state), "states is null");
    close_world(world);
}

static void a_formation_numbers_its_slots(void) {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    PhxFormationDef shape = default_formation();
    PhxFormationHandle handle = 0;
    PhxAgentId men[MEN];
    PhxVec3 goals[MEN];
    PhxSlotNumber slots[MEN];
    size_t count = 0;
    spawn_row(world, &def, MEN, men);
    shape.region.y = 360;
    OK(phx_formation_request(world, &shape, men, MEN, &handle));
    OK(phx_formation_wait(world, handle));
    OK(phx_formation_read_slots(world, handle, slots, sizeof *slots, MEN, &count));
    OK(phx_formation_take(world, handle, men, goals, MEN, &count));
    for (size_t i = 0; i < MEN; ++i) {
        EXPECT(is_within(goals[i], 60 - 120 * (float)slots[i].row, 120 * (float)slots[i].file - 180, 1));
        EXPECT(slots[i].index == 4 * slots[i].row + slots[i].file);
    }
    FAILS(phx_formation_read_slots(world, handle, slots, sizeof *slots, MEN, &count), PHX_ERROR_STALE, "formation");
    close_world(world);
}

void test_squads(void) {
    a_march_ends_in_one_event();
    members_come_and_go();
    an_attack_ends_when_its_target_is_gone();
    a_stale_handle_is_refused();
    a_formation_numbers_its_slots();
}
