// Following formations, moves and marches until they end.

#ifndef PHALANX_REQUESTS_HPP
#define PHALANX_REQUESTS_HPP

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "world.hpp"

namespace phx {

// Who knows of a request.
enum class Scope : uint8_t {
    // There are no other peers.
    Alone,
    // Every peer makes it in the same logic frame.
    AllPeers,
    // Only this peer makes it, so it must leave the hash alone.
    ThisPeer,
};

// One formation request. It is ready `max_ticks` steps after its start, which for all peers is at least 2.
class FormationRequest {
  public:
    PhxResult start(const World &world, PhxFormationDef def, const Agents &agents, Scope scope) {
        // Peers finish at different times, so they need a tick to agree on. With 1, the step of this logic frame would block.
        if (scope == Scope::AllPeers && def.max_ticks < 2) def.max_ticks = 2;
        scope_ = scope;
        started_ = world.tick();
        ticks_ = def.max_ticks;
        handle_ = 0;
        if (scope == Scope::ThisPeer) def.max_ticks = 0;
        return phx_formation_request(world.get(), &def, agents.data(), agents.size(), &handle_);
    }

    PhxFormationHandle handle() const { return handle_; }

    // PHX_OK, PHX_PENDING or an error.
    PhxResult poll(const World &world) const {
        return is_due(world) ? phx_formation_poll(world.get(), handle_) : PHX_PENDING;
    }

    // Whether the host must put off the next tick. In the other scopes the world stalls by itself.
    bool is_late(const World &world) const {
        return scope_ == Scope::ThisPeer && ticks_ > 0 && is_due(world) && poll(world) == PHX_PENDING;
    }

    PhxResult take(const World &world, Agents &agents, std::vector<PhxVec3> &goals) {
        const PhxResult result = collect(agents, [&](PhxAgentId *ids, size_t room, size_t *count) {
            goals.resize(room);
            return phx_formation_take(world.get(), handle_, ids, goals.data(), room, count);
        });
        goals.resize(agents.size());
        if (result >= 0) handle_ = 0;
        return result;
    }

    // A request of all peers is left to expire, since this peer may be the only one to cancel.
    void cancel(const World &world) {
        if (handle_ != 0 && scope_ != Scope::AllPeers) phx_formation_cancel(world.get(), handle_);
        handle_ = 0;
    }

    // Call it after a restore. If it gives false, the handle is forgotten, as it may name another request by now.
    bool survives_restore(const World &world) {
        const uint32_t tick = world.tick();
        if (scope_ != Scope::AllPeers || tick <= started_ || tick - started_ > ticks_) handle_ = 0;
        return handle_ != 0;
    }

  private:
    bool is_due(const World &world) const { return world.tick() - started_ >= ticks_; }

    PhxFormationHandle handle_ = 0;
    Scope scope_ = Scope::Alone;
    uint32_t started_ = 0, ticks_ = 0;
};

// When a packet applies. For a guest that is still joining, the tick is PHX_FIRST_TICK.
struct Address {
    uint32_t tick = 0;
    PhxPeer peer = PHX_NO_PEER;
    uint32_t sequence = 0;
};

namespace detail {

// Where an agent or a squad is with its order.
struct Progress {
    bool exists, is_under_way;
    PhxVec3 position;
    float radius;
};

// How a move of agents ends.
struct Moves {
    static constexpr PhxEventKind ARRIVED = PHX_EVENT_ARRIVED;

    static uint64_t subject(const PhxEvent &event) { return event.agent; }

    static bool is_ending(PhxEventKind kind) {
        return kind == PHX_EVENT_ARRIVED || kind == PHX_EVENT_UNREACHABLE || kind == PHX_EVENT_STUCK ||
               kind == PHX_EVENT_INTERRUPTED || kind == PHX_EVENT_REMOVED;
    }

    static std::vector<Progress> read(const World &world, const Agents &agents) {
        std::vector<Progress> all;
        all.reserve(agents.size());
        for (const PhxAgentState &state : world.read(agents)) {
            const bool walks = state.activity == PHX_ACTIVITY_MOVING || state.activity == PHX_ACTIVITY_CHASING;
            all.push_back({state.id != 0, walks, state.position, state.radius});
        }
        return all;
    }
};

// How a march of squads ends.
struct Marches {
    static constexpr PhxEventKind ARRIVED = PHX_EVENT_SQUAD_ARRIVED;

    static uint64_t subject(const PhxEvent &event) { return event.value; }

    static bool is_ending(PhxEventKind kind) {
        return kind == PHX_EVENT_SQUAD_ARRIVED || kind == PHX_EVENT_SQUAD_UNREACHABLE || kind == PHX_EVENT_SQUAD_STUCK ||
               kind == PHX_EVENT_SQUAD_INTERRUPTED || kind == PHX_EVENT_SQUAD_DISBANDED;
    }

    static std::vector<Progress> read(const World &world, const std::vector<PhxSquadHandle> &squads) {
        std::vector<PhxSquadState> states(squads.size());
        phx_squads_read(world.get(), squads.data(), squads.size(), states.data(), sizeof(PhxSquadState));
        std::vector<Progress> all;
        all.reserve(states.size());
        for (const PhxSquadState &state : states) {
            // A squad also fights at rest, and its goal is then its centre.
            const bool has_goal = state.goal.x != state.center.x || state.goal.y != state.center.y;
            const bool marches = state.activity == PHX_SQUAD_MARCHING || state.activity == PHX_SQUAD_WAITING || has_goal;
            all.push_back({state.handle != 0, marches, state.center, state.size.y / 2});
        }
        return all;
    }
};

// Follows one order, which is not queued, until it has ended for all who got it.
template <class Orders> class OrderWatch {
  public:
    OrderWatch() = default;

    // Make it right after the order. `packet` says when that applies, or is null if it has.
    OrderWatch(World &world, const std::vector<uint64_t> &ids, const std::vector<PhxVec3> &goals, float acceptance_radius,
               const Address *packet)
        : order_(ids), acceptance_radius_(acceptance_radius), first_serial_(world.next_serial()) {
        for (size_t i = 0; i < ids.size() && !goals.empty(); ++i) walking_[ids[i]] = goals[i < goals.size() ? i : 0];
        if (packet != nullptr) packet_ = *packet;
        else settle(world);
    }

    // Give it every batch of events, as soon as that is taken.
    void see(const World &world, const Events &events) {
        if (packet_.tick == PHX_FIRST_TICK && has_joined(world)) packet_.tick = world.tick();
        for (size_t i = 0; i < events.items.size(); ++i) {
            const PhxEvent &event = events.items[i];
            was_rejected_ = was_rejected_ || (event.kind == PHX_EVENT_REJECTED && is_from_packet(event));
            if (events.first_serial + i < first_serial_ || !Orders::is_ending(event.kind) || !follows_packet(event)) continue;
            const uint64_t id = Orders::subject(event);
            if (walking_.erase(id) > 0 && event.kind == Orders::ARRIVED) arrived_.push_back(id);
        }
        const PhxWorldState now = world.state();
        const bool has_applied = !is_packet() || now.tick + now.in_logic_frame > packet_.tick;
        if (has_applied && (!is_settled_ || now.events_dropped != events_dropped_)) settle(world);
    }

    // A restore can skip the events that ended the move, or undo the order.
    void note_restore() { is_settled_ = false; }

    bool is_done() const { return walking_.empty(); }

    // Whether a call in the order's packet was invalid.
    bool was_rejected() const { return was_rejected_; }

    // In the order of the selection.
    Agents arrived() const {
        Agents sorted = arrived_, ids;
        std::sort(sorted.begin(), sorted.end());
        for (const PhxAgentId id : order_)
            if (std::binary_search(sorted.begin(), sorted.end(), id)) ids.push_back(id);
        return ids;
    }

  private:
    bool has_joined(const World &world) const {
        const std::vector<PhxPeer> peers = world.peers();
        return std::binary_search(peers.begin(), peers.end(), packet_.peer);
    }

    bool is_packet() const { return packet_.peer != PHX_NO_PEER; }

    bool is_from_packet(const PhxEvent &event) const {
        return std::tie(event.tick, event.peer, event.sequence) == std::tie(packet_.tick, packet_.peer, packet_.sequence);
    }

    // The packet itself interrupts earlier moves. Events of no packet come last in a tick, and PHX_NO_PEER sorts so.
    bool follows_packet(const PhxEvent &event) const {
        return !is_packet() ||
               std::tie(event.tick, event.peer, event.sequence) > std::tie(packet_.tick, packet_.peer, packet_.sequence);
    }

    // No event will come for those who are not on their way, so they are judged by where they stand.
    void settle(const World &world) {
        const std::vector<Progress> all = Orders::read(world, order_);
        for (size_t i = 0; i < order_.size(); ++i) {
            const Progress &progress = all[i];
            const auto found = walking_.find(order_[i]);
            if (found == walking_.end() || progress.is_under_way) continue;
            const float x = progress.position.x - found->second.x, y = progress.position.y - found->second.y;
            const float reach = acceptance_radius_ + progress.radius;
            if (progress.exists && x * x + y * y <= reach * reach) arrived_.push_back(order_[i]);
            walking_.erase(found);
        }
        is_settled_ = true;
        events_dropped_ = world.state().events_dropped;
    }

    Agents order_, arrived_;
    std::unordered_map<PhxAgentId, PhxVec3> walking_;
    float acceptance_radius_ = 0;
    uint64_t first_serial_ = 0, events_dropped_ = 0;
    Address packet_;
    bool is_settled_ = false, was_rejected_ = false;
};

} // namespace detail

// Follows a move of agents.
class MoveWatch : public detail::OrderWatch<detail::Moves> {
  public:
    using OrderWatch::OrderWatch;
};

// Follows a march of squads.
class MarchWatch : public detail::OrderWatch<detail::Marches> {
  public:
    using OrderWatch::OrderWatch;
};

} // namespace phx

#endif
