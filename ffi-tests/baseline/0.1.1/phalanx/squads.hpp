// Squads, with their members and states in vectors.

#ifndef PHALANX_SQUADS_HPP
#define PHALANX_SQUADS_HPP

#include <vector>

#include "world.hpp"

namespace phx {

// Names a squad of one world. It owns nothing: copies name the same squad, which lasts until it is disbanded.
class Squad {
  public:
    explicit Squad(WorldRef world, PhxSquadHandle handle = 0) : world_(world.get()), handle_(handle) {}

    // Within a packet the handle becomes 0, and PHX_EVENT_SQUAD_FORMED brings the real one.
    PhxResult form(const PhxFormationDef &shape, const Agents &agents) {
        return phx_squad_form(world_, &shape, agents.data(), agents.size(), &handle_);
    }

    PhxResult march(PhxVec3 goal, const PhxMarchDef &def = defaults(phx_march_def_init)) const {
        return phx_squads_march(world_, &def, &handle_, 1, &goal, 1);
    }

    PhxResult split(const Agents &agents, Squad &part) const {
        PhxSquadHandle handle = 0;
        const PhxResult result = phx_squad_split(world_, handle_, agents.data(), agents.size(), &handle);
        if (result >= 0) part = Squad(world_, handle);
        return result;
    }

    PhxResult add(const Agents &agents, uint8_t rank = 0) const {
        return phx_agents_join_squad(world_, agents.data(), agents.size(), handle_, Bytes(agents.size(), rank).data());
    }

    PhxResult absorb(const Squad &other) const { return phx_squad_merge(world_, handle_, other.handle_); }
    PhxResult reshape(const PhxFormationDef &shape) const { return phx_squad_reshape(world_, handle_, &shape); }
    PhxResult attack(PhxAgentId target) const { return phx_squads_attack(world_, &handle_, 1, target); }
    PhxResult halt() const { return phx_squads_halt(world_, &handle_, 1); }
    PhxResult disband() const { return phx_squads_disband(world_, &handle_, 1); }

    PhxSquadHandle handle() const { return handle_; }

    // All zeros once it is gone.
    PhxSquadState state() const {
        PhxSquadState now{};
        phx_squads_read(world_, &handle_, 1, &now, sizeof now);
        return now;
    }

    // None once it is gone.
    Agents members() const {
        Agents agents;
        collect(agents, [&](PhxAgentId *ids, size_t room, size_t *count) {
            return phx_squad_list_members(world_, handle_, ids, room, count);
        });
        return agents;
    }

  private:
    PhxWorld *world_;
    PhxSquadHandle handle_;
};

// The states of all squads.
inline std::vector<PhxSquadState> read_squads(WorldRef world) {
    std::vector<PhxSquadHandle> handles;
    collect(handles, [&](PhxSquadHandle *all, size_t room, size_t *count) {
        return phx_squads_list(world.get(), all, room, count);
    });
    std::vector<PhxSquadState> states(handles.size());
    phx_squads_read(world.get(), handles.data(), handles.size(), states.data(), sizeof(PhxSquadState));
    return states;
}

} // namespace phx

#endif
