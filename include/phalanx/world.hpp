// Ownership of a world, and helpers for the C calls.

#ifndef PHALANX_WORLD_HPP
#define PHALANX_WORLD_HPP

#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "../phalanx.h"

namespace phx {

using Bytes = std::vector<uint8_t>;
using Agents = std::vector<PhxAgentId>;

// A definition with its defaults: phx::defaults(phx_agent_def_init).
template <class Def> Def defaults(PhxResult (*init)(Def *, size_t)) {
    Def def{};
    init(&def, sizeof def);
    return def;
}

// Fills `items` by `call(data, capacity, &count)`, and grows it if it is too short. An error leaves it empty.
template <class Item, class Call> PhxResult collect(std::vector<Item> &items, Call call) {
    size_t count = 0;
    items.resize(items.capacity());
    PhxResult result = call(items.data(), items.size(), &count);
    if (result == PHX_ERROR_SHORT_BUFFER) {
        items.resize(count);
        result = call(items.data(), items.size(), &count);
    }
    items.resize(result < 0 ? 0 : count);
    return result;
}

// A number made from bytes, equal on every machine, for archetype keys and obstacle ids. It is FNV-1a.
inline uint64_t key_of(const void *bytes, size_t size) {
    uint64_t key = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; ++i) key = (key ^ static_cast<const uint8_t *>(bytes)[i]) * 0x100000001b3;
    return key;
}

namespace detail {

// Every supported target is little-endian, so a struct without padding is its own encoding.
template <class Plain> void append(Bytes &bytes, const Plain *items, size_t count = 1) {
    const auto *first = reinterpret_cast<const uint8_t *>(items);
    bytes.insert(bytes.end(), first, first + count * sizeof(Plain));
}

template <class Plain> bool peek(const uint8_t *bytes, size_t size, Plain &value) {
    if (size < sizeof value) return false;
    std::memcpy(&value, bytes, sizeof value);
    return true;
}

} // namespace detail

// Events in their order. Each has a serial number, which counts all that its World has gathered.
struct Events {
    uint64_t first_serial = 0;
    std::vector<PhxEvent> items;
};

// Owns a world. Its snapshots also carry the events that were not taken yet, because game rules react to those: a
// peer that lost them in a restore would fall out of step again at once.
class World {
  public:
    PhxResult create(const PhxWorldDef &def) {
        PhxWorld *created = nullptr;
        const PhxResult result = phx_world_create(&def, &created);
        if (result < 0) return result;
        *this = World();
        world_.reset(created);
        return result;
    }

    PhxWorld *get() const { return world_.get(); }

    // All zeros without a world.
    PhxWorldState state() const {
        PhxWorldState now{};
        phx_world_read(get(), &now, sizeof now);
        return now;
    }

    uint32_t tick() const { return state().tick; }

    Agents agents() const {
        Agents all;
        collect(all, [&](PhxAgentId *ids, size_t room, size_t *count) { return phx_agents_list(get(), ids, room, count); });
        return all;
    }

    std::vector<PhxPeer> peers() const {
        std::vector<PhxPeer> all;
        collect(all, [&](PhxPeer *ids, size_t room, size_t *count) { return phx_peers_list(get(), ids, room, count); });
        return all;
    }

    // One state for each id. That of a stale id is all zeros.
    std::vector<PhxAgentState> read(const Agents &ids) const {
        std::vector<PhxAgentState> states(ids.size());
        phx_agents_read(get(), ids.data(), ids.size(), states.data(), sizeof(PhxAgentState));
        return states;
    }

    // One record for each id, for debuggers. That of a stale id is all zeros.
    std::vector<PhxOrderState> read_orders(const Agents &ids) const {
        std::vector<PhxOrderState> orders(ids.size());
        phx_agents_read_orders(get(), ids.data(), ids.size(), orders.data(), sizeof(PhxOrderState));
        return orders;
    }

    // The serial number that the next event will get.
    uint64_t next_serial() {
        gather();
        return events_.first_serial + events_.items.size();
    }

    Events take_events() {
        Events rest{next_serial(), {}};
        return std::exchange(events_, std::move(rest));
    }

    PhxResult save(const Bytes &host_data, Bytes &snapshot) {
        const Bytes section = pack(host_data);
        return collect(snapshot, [&](uint8_t *buffer, size_t room, size_t *size) {
            return phx_snapshot_save(get(), 0, section.data(), section.size(), buffer, room, size);
        });
    }

    // It also takes a snapshot straight from phx_snapshot_save, whose whole host section is then the host's data.
    PhxResult restore(const uint8_t *snapshot, size_t size) {
        PhxSnapshotInfo info{};
        PhxResult result = phx_snapshot_read(snapshot, size, &info, sizeof info);
        if (result >= 0) result = phx_snapshot_restore(get(), snapshot, size);
        if (result >= 0) note_restore(snapshot + info.host_offset, static_cast<size_t>(info.host_size));
        return result;
    }

    uint32_t restore_count() const { return restore_count_; }
    const Bytes &restored_host_data() const { return host_data_; }

  private:
    // It saves and restores through the library's session.
    friend class Session;

    static constexpr uint64_t CARRIED_MAGIC = 0x53544e5645584850; // "PHXEVNTS"
    struct Carried {
        uint64_t magic;
        uint32_t stride, count;
    };
    struct Destroy {
        void operator()(PhxWorld *world) const { phx_world_destroy(world); }
    };

    void gather() {
        const size_t known = events_.items.size(), waiting = state().event_count;
        size_t count = 0;
        events_.items.resize(known + waiting);
        phx_events_drain(get(), events_.items.data() + known, sizeof(PhxEvent), waiting, &count);
        events_.items.resize(known + count);
    }

    // The host's section of a snapshot: the untaken events, then the host's data.
    Bytes pack(const Bytes &host_data) {
        gather();
        const Carried head{CARRIED_MAGIC, sizeof(PhxEvent), static_cast<uint32_t>(events_.items.size())};
        Bytes section;
        detail::append(section, &head);
        detail::append(section, events_.items.data(), events_.items.size());
        detail::append(section, host_data.data(), host_data.size());
        return section;
    }

    void note_restore(const uint8_t *section, size_t size) {
        take_events();
        unpack(section, size);
        ++restore_count_;
    }

    void unpack(const uint8_t *section, size_t size) {
        Carried head{};
        size_t at = 0;
        if (detail::peek(section, size, head) && head.magic == CARRIED_MAGIC && head.stride > 0 &&
            head.count <= (size - sizeof head) / head.stride) {
            at = sizeof head;
            for (uint32_t i = 0; i < head.count; ++i, at += head.stride) {
                PhxEvent &event = events_.items.emplace_back();
                std::memcpy(&event, section + at, head.stride < sizeof event ? head.stride : sizeof event);
            }
        }
        host_data_.assign(section + at, section + size);
    }

    std::unique_ptr<PhxWorld, Destroy> world_;
    Events events_;
    Bytes host_data_;
    uint32_t restore_count_ = 0;
};

// A parameter that takes a World, or the pointer that the C API gave.
class WorldRef {
  public:
    WorldRef(const World &world) : world_(world.get()) {}
    WorldRef(PhxWorld *world) : world_(world) {}

    PhxWorld *get() const { return world_; }

  private:
    PhxWorld *world_;
};

} // namespace phx

#endif
