// What the two players would click on. Each acts only on what its team sees.
#include "rts.h"

static int sees(PhxWorld *world, PhxTeam team, PhxAgentId agent) {
    PhxVisibility answer = PHX_VISIBILITY_HIDDEN;
    check(phx_fog_read_agents(world, team, &agent, 1, &answer));
    return answer == PHX_VISIBILITY_VISIBLE;
}

static int attack_march(PhxWorld *world, const PhxSquadHandle *squads, size_t count, PhxVec3 goal) {
    PhxMarchDef march;
    phx_march_def_init(&march, sizeof march);
    march.attack = 1;
    check(phx_squads_march(world, &march, squads, count, &goal, 1));
    return 1;
}

// The garrison goes to meet the first raider that the town sees within its wall.
int play_town(PhxWorld *world, const Game *game, Plan *plan) {
    PhxFilterDef filter;
    PhxAgentId intruder = 0;
    size_t count = 0;
    phx_filter_def_init(&filter, sizeof filter);
    filter.team = RAIDERS;
    filter.visible_to = TOWN;
    check(phx_agents_find_nearest(world, &filter, (PhxVec2){YARD.x, YARD.y}, 800, &intruder, 1, &count));
    if (count == 0 || plan->target != 0) return 0;
    plan->target = intruder;
    check(phx_squads_attack(world, &game->garrison, 1, intruder));
    return 1;
}

// They march until they see the palisade, break it, go through, and burn the hall.
int play_raiders(PhxWorld *world, const Game *game, Plan *plan) {
    const PhxAgentId wanted = game->is_breached ? game->hall : game->wall;
    if (plan->target != wanted && sees(world, RAIDERS, wanted)) {
        plan->target = wanted;
        check(phx_squads_attack(world, game->raiders, RAIDER_SQUADS, wanted));
        return 1;
    }
    if (!plan->has_marched) {
        plan->has_marched = 1;
        return attack_march(world, game->raiders, RAIDER_SQUADS, (PhxVec3){300, 1000, 0});
    }
    if (game->is_breached && !plan->is_inside && plan->target != game->hall) {
        plan->is_inside = 1;
        return attack_march(world, game->raiders, 1, YARD);
    }
    return 0;
}
