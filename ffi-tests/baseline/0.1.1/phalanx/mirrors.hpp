// What the host keeps beside a world: attitudes, and the entities of its agents.

#ifndef PHALANX_MIRRORS_HPP
#define PHALANX_MIRRORS_HPP

#include <algorithm>
#include <map>
#include <unordered_map>

#include "world.hpp"

namespace phx {

// A copy of the attitudes between teams, which any thread may read and which outlives its world.
class AttitudeTable {
  public:
    // Gives whether any attitude has changed. Before the first update, all are neutral.
    bool update(const World &world) {
        Bytes now(attitudes_.size());
        size_t count = 0;
        if (phx_teams_read_attitudes(world.get(), now.data(), now.size(), &count) < 0 || now == attitudes_) return false;
        attitudes_ = std::move(now);
        return true;
    }

    PhxAttitude get(uint8_t from, uint8_t to) const { return attitudes_[size_t{from} * 256 + to]; }

  private:
    Bytes attitudes_ = Bytes(size_t{256} * 256, PHX_ATTITUDE_NEUTRAL);
};

// Pairs agents with the host's entities, which are any numbers but 0. Agents of archetype 0 have none.
class Roster {
  public:
    // What the host must do for its entities to match the agents.
    struct Plan {
        // These are unlinked already, so an observer of their destruction finds no agent to remove.
        std::vector<uint64_t> destroy;
        // By archetype. Create an entity for each, and link it.
        std::map<uint32_t, std::vector<PhxAgentState>> create;
    };

    void link(PhxAgentId agent, uint32_t archetype, uint64_t entity) {
        links_[agent] = {entity, archetype};
        agents_[entity] = agent;
    }

    // Gives the agent that the entity had, or 0.
    PhxAgentId unlink(uint64_t entity) {
        const PhxAgentId agent = agent_of(entity);
        agents_.erase(entity);
        links_.erase(agent);
        return agent;
    }

    PhxAgentId agent_of(uint64_t entity) const {
        const auto found = agents_.find(entity);
        return found == agents_.end() ? 0 : found->second;
    }

    uint64_t entity_of(PhxAgentId agent) const {
        const auto found = links_.find(agent);
        return found == links_.end() ? 0 : found->second.entity;
    }

    size_t size() const { return links_.size(); }

    // The agents that have an entity, in no order.
    Agents linked() const {
        Agents ids;
        ids.reserve(size());
        for (const auto &entry : links_) ids.push_back(entry.first);
        return ids;
    }

    // Looks at these agents only: those that events name, or after a restore linked() and World::agents().
    Plan match(const World &world, Agents ids) {
        std::sort(ids.begin(), ids.end());
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        const std::vector<PhxAgentState> states = world.read(ids);
        Plan plan;
        for (size_t i = 0; i < ids.size(); ++i) {
            const auto found = links_.find(ids[i]);
            if (found != links_.end()) {
                // After a restore the same id can name another kind of unit.
                if (states[i].id != 0 && states[i].archetype == found->second.archetype) continue;
                plan.destroy.push_back(found->second.entity);
                unlink(plan.destroy.back());
            }
            if (states[i].archetype != 0) plan.create[states[i].archetype].push_back(states[i]);
        }
        return plan;
    }

  private:
    struct Link {
        uint64_t entity;
        uint32_t archetype;
    };
    std::unordered_map<PhxAgentId, Link> links_;
    std::unordered_map<uint64_t, PhxAgentId> agents_;
};

} // namespace phx

#endif
