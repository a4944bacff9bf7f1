// A lockstep match over any reliable, ordered transport.

#ifndef PHALANX_SESSION_HPP
#define PHALANX_SESSION_HPP

// Programs may count on getting <map> from here.
#include <map>

#include "channel.hpp"
#include "requests.hpp"

namespace phx {

// The kind of each command in a packet, in their order, so that a host can vet it.
inline PhxResult list_commands(const Bytes &packet, std::vector<PhxCommandKind> &kinds) {
    return collect(kinds, [&](PhxCommandKind *items, size_t room, size_t *count) {
        return phx_packet_list_commands(packet.data(), packet.size(), items, room, count);
    });
}

// Owns a PhxSession: a match in which a host relays for its guests. The world must be in network mode.
class Session {
  public:
    static constexpr PhxPeer HOST = PHX_HOST_PEER;

    // Null, or a message that stays valid until this thread's next error.
    using Fault = const char *;

    struct Desync {
        PhxPeer peer;
        uint32_t tick;
    };

    Session() = default;
    Session(const Session &other) { phx_session_copy(other.get(), &session_); }
    Session(Session &&other) noexcept : session_(std::exchange(other.session_, nullptr)) {}
    ~Session() { phx_session_destroy(session_); }

    Session &operator=(Session other) noexcept {
        std::swap(session_, other.session_);
        return *this;
    }

    // It is made on first use, so a Session that was moved from is as good as a new one.
    PhxSession *get() const {
        if (session_ == nullptr) phx_session_create(&session_);
        return session_;
    }

    PhxSessionState state() const {
        PhxSessionState now{};
        now.peer = PHX_NO_PEER;
        if (session_ != nullptr) phx_session_read(session_, &now, sizeof now);
        return now;
    }

    // What is under way between this peer and another. All zeros if they have no link.
    PhxLinkState link(PhxPeer other) const {
        PhxLinkState now{};
        if (other != PHX_NO_PEER) phx_session_read_link(get(), other, &now, sizeof now);
        return now;
    }

    bool is_running() const { return peer() != PHX_NO_PEER; }
    bool is_host() const { return peer() == HOST; }
    PhxPeer peer() const { return state().peer; }

    // The ticks that a joining guest should run on top of those that its clock asks for.
    uint32_t ticks_behind(const World &world) const {
        uint32_t ticks = 0;
        phx_session_ticks_behind(get(), world.get(), &ticks);
        return ticks;
    }

    // Starts a match. Input applies `input_delay` ticks later than it would alone.
    Fault host(const World &world, uint32_t input_delay) { return fault(phx_session_host(get(), world.get(), input_delay)); }

    // On the host: sends a guest the world, and goes on meanwhile. With PHX_NO_PEER the guest is new, and gets its number.
    Fault admit(World &world, PhxPeer &guest, const Bytes &host_data) {
        const Bytes section = world.pack(host_data);
        if (guest == PHX_NO_PEER) return fault(phx_session_admit(get(), world.get(), section.data(), section.size(), &guest));
        return fault(phx_session_resync(get(), world.get(), guest, section.data(), section.size()));
    }

    // On the host: goes on without a guest.
    Fault dismiss(const World &world, PhxPeer guest) { return fault(phx_session_dismiss(get(), world.get(), guest)); }

    // Makes a host refuse guests' packets that hold any of these kinds.
    Fault forbid(const std::vector<PhxCommandKind> &kinds) {
        return fault(phx_session_forbid(get(), kinds.data(), kinds.size()));
    }

    // Forbids all kinds but these, and so also those that later releases add.
    Fault allow_only(const std::vector<PhxCommandKind> &kinds) {
        return fault(phx_session_allow_only(get(), kinds.data(), kinds.size()));
    }

    // Ends the world's open packet, and sends it to all. One that cannot be sent is dropped.
    Fault send_packet(const World &world, Address &address) {
        PhxPacketInfo info{};
        if (const Fault cause = fault(phx_session_send_packet(get(), world.get(), &info, sizeof info))) {
            phx_packet_cancel(world.get());
            return cause;
        }
        address = {info.tick, info.peer, info.sequence};
        return nullptr;
    }

    // Call it before each attempt to begin a tick. It ends this peer's input for the tick `input_delay` ahead.
    Fault close_turns(const World &world) {
        return is_running() ? fault(phx_session_close_turns(get(), world.get())) : nullptr;
    }

    // A guest's world may be restored by this. If it fails on the host, dismiss the guest.
    Fault receive(World &world, PhxPeer from, const Bytes &message) {
        PhxBool restored = 0;
        const PhxPeer sender = is_host() ? from : HOST;
        const PhxResult result = phx_session_receive(get(), world.get(), sender, message.data(), message.size(), &restored);
        if (restored == 0) return fault(result);
        Bytes section;
        collect(section, [&](uint8_t *buffer, size_t room, size_t *size) {
            return phx_session_read_host_data(get(), buffer, room, size);
        });
        world.note_restore(section.data(), section.size());
        return nullptr;
    }

    // What waits to be sent to a peer, in order, and in all no more than `room` bytes. The rest waits for the next call.
    std::vector<Bytes> take_messages(PhxPeer to, size_t room = SIZE_MAX) {
        std::vector<Bytes> messages;
        const auto queued = static_cast<size_t>(link(to).queued_bytes);
        if (queued == 0) return messages;
        // The rest of a message that has begun to go out in parts needs a header of its own.
        Bytes buffer(std::min<size_t>(room, queued + PHX_MIN_MESSAGE_BYTES));
        for (size_t size = 0;; room -= size) {
            const PhxResult result = phx_session_take_message(get(), to, buffer.data(), std::min<size_t>(room, buffer.size()), &size);
            if (result < 0 || size == 0) return messages;
            messages.emplace_back(buffer.data(), buffer.data() + size);
        }
    }

    // A tick after which a guest and the host differed. It comes once on each of them, until the next admit().
    std::vector<Desync> take_desyncs(const World &world) {
        std::vector<Desync> found;
        PhxDesync next{};
        while (is_running() && phx_session_take_desync(get(), world.get(), &next, sizeof next) >= 0 && next.peer != PHX_NO_PEER)
            found.push_back({next.peer, next.tick});
        return found;
    }

  private:
    static Fault fault(PhxResult result) { return result < 0 ? phx_last_error() : nullptr; }

    mutable PhxSession *session_ = nullptr;
};

} // namespace phx

#endif
