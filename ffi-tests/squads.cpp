// phx::Squad, from forming to disbanding.
#include "check.h"
#include "phalanx.hpp"

int main() {
    PhxWorld *world = open_world();
    const PhxAgentDef def = default_agent();
    phx::Agents agents(6);
    spawn_row(world, &def, agents.size(), agents.data());

    phx::Squad squad(world);
    phx::Squad part(world);
    OK(squad.form(default_formation(), {agents.begin(), agents.begin() + 4}));
    OK(squad.add({agents[4], agents[5]}));
    OK(squad.split({agents[0]}, part));
    EXPECT(phx::read_squads(world).size() == 2 && part.members() == phx::Agents{agents[0]});
    OK(squad.absorb(part));
    EXPECT(part.state().handle == 0 && part.members().empty());

    OK(squad.reshape(default_formation()));
    OK(squad.march({2000, 0, 0}));
    EXPECT(run_until(world, PHX_EVENT_SQUAD_ARRIVED).value == squad.handle());
    EXPECT(is_within(squad.state().center, 2000, 0, 1) && squad.members().size() == 6);
    OK(squad.attack(spawn_at(world, &def, 5000, 0)));
    OK(squad.halt());
    OK(squad.disband());
    EXPECT(squad.halt() == PHX_ERROR_STALE);
    close_world(world);
}
