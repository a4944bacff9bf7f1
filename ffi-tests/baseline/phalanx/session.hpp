// A lockstep match over any reliable, ordered transport.

#ifndef PHALANX_SESSION_HPP
#define PHALANX_SESSION_HPP

#include <deque>
#include <map>

#include "requests.hpp"

namespace phx {

// Carries messages of any size over a reliable, ordered transport that only takes small ones. Small messages share a
// chunk, and only WINDOW chunks are under way at once, so a snapshot cannot overflow the transport's buffer.
class Channel {
  public:
    static constexpr size_t CHUNK_BYTES = 1024;
    static constexpr uint32_t WINDOW = 64;

    explicit Channel(size_t max_incoming_bytes = size_t{1} << 30U) : max_incoming_(max_incoming_bytes) {}

    void send(const Bytes &message) {
        const uint64_t size = message.size();
        Bytes head;
        detail::append(head, &size);
        outgoing_.insert(outgoing_.end(), head.begin(), head.end());
        outgoing_.insert(outgoing_.end(), message.begin(), message.end());
    }

    // The next chunk to put on the wire, if there is one. Each starts with the count of chunks received.
    bool take_chunk(Bytes &chunk) {
        const size_t room = sent_ - acknowledged_ < WINDOW ? CHUNK_BYTES - sizeof received_ : 0;
        const auto size = static_cast<std::ptrdiff_t>(outgoing_.size() < room ? outgoing_.size() : room);
        if (size == 0 && received_ - reported_ < WINDOW / 4) return false;
        chunk.clear();
        detail::append(chunk, &received_);
        chunk.insert(chunk.end(), outgoing_.begin(), outgoing_.begin() + size);
        outgoing_.erase(outgoing_.begin(), outgoing_.begin() + size);
        reported_ = received_;
        sent_ += size > 0 ? 1 : 0;
        return true;
    }

    // Appends the messages that the chunk completes. False means that the other end broke the rules, and is for good.
    bool receive(const uint8_t *chunk, size_t size, std::vector<Bytes> &messages) {
        is_broken_ = is_broken_ || size > CHUNK_BYTES || !detail::peek(chunk, size, acknowledged_);
        if (is_broken_) return false;
        received_ += size > sizeof received_ ? 1 : 0;
        incoming_.insert(incoming_.end(), chunk + sizeof received_, chunk + size);
        for (uint64_t length = 0; detail::peek(incoming_.data(), incoming_.size(), length);) {
            is_broken_ = length > max_incoming_;
            if (is_broken_ || incoming_.size() - sizeof length < length) break;
            const auto first = incoming_.begin() + sizeof length, last = first + static_cast<std::ptrdiff_t>(length);
            messages.emplace_back(first, last);
            incoming_.erase(incoming_.begin(), last);
        }
        return !is_broken_;
    }

  private:
    std::deque<uint8_t> outgoing_;
    Bytes incoming_;
    size_t max_incoming_;
    uint32_t sent_ = 0, acknowledged_ = 0, received_ = 0, reported_ = 0;
    bool is_broken_ = false;
};

// A lockstep match in which a host relays for its guests. All that a guest hears comes through one ordered stream, so
// a snapshot in that stream is all it takes to join, or to get back in step. The world must be in network mode.
class Session {
  public:
    static constexpr PhxPeer HOST = 0;

    // Null, or a message that stays valid until this thread's next error.
    using Fault = const char *;

    struct Desync {
        PhxPeer peer;
        uint32_t tick;
    };

    bool is_running() const { return peer_ != PHX_NO_PEER; }
    bool is_host() const { return peer_ == HOST; }
    PhxPeer peer() const { return peer_; }

    // Starts a match. Input applies `input_delay` ticks later than it would alone.
    Fault host(const World &world, uint32_t input_delay) {
        if (is_running()) return "the match has started already";
        if (input_delay > MAX_DELAY) return "the input delay must be at most 120 ticks";
        const uint32_t tick = world.tick();
        // A saved match names the peers that it had, and would wait for them.
        const std::vector<PhxPeer> former = world.peers();
        for (const PhxPeer other : former) phx_peer_remove(world.get(), other, tick);
        if (phx_peer_add(world.get(), HOST, tick) < 0) return phx_last_error();
        peer_ = HOST;
        delay_ = input_delay;
        last_guest_ = former.empty() ? HOST : former.back();
        open_tick_ = former.empty() ? tick : close_saved_turns(world);
        return nullptr;
    }

    // On the host: sends a guest the world. With PHX_NO_PEER the guest is new, and gets its number.
    Fault admit(World &world, PhxPeer &guest, const Bytes &host_data) {
        if (!is_host() || (guest != PHX_NO_PEER && links_.count(guest) == 0)) return "that is no guest of this host";
        if (guest == PHX_NO_PEER) {
            // Nobody can have begun a tick that the host has yet to close.
            if (const Fault fault = publish(world, {Kind::Join, last_guest_ + 1, open_tick_}, {})) return fault;
            guest = ++last_guest_;
            links_[guest].open_tick = open_tick_;
        }
        Bytes snapshot;
        if (world.save(host_data, snapshot) < 0) return phx_last_error();
        Link &link = links_[guest];
        start_epoch(link, link.epoch + 1);
        link.outbox.push_back(encode({Kind::Welcome, guest, link.open_tick, delay_, link.epoch}, snapshot));
        return nullptr;
    }

    // On the host: goes on without a guest.
    Fault dismiss(const World &world, PhxPeer guest) {
        const auto found = links_.find(guest);
        if (!is_host() || found == links_.end()) return "that is no guest of this host";
        const uint32_t tick = found->second.open_tick;
        links_.erase(found);
        return publish(world, {Kind::Leave, guest, tick}, {});
    }

    // Ends the world's open packet, and sends it to all.
    Fault send_packet(const World &world, Address &address) {
        address = {open_tick_, peer_, packet_count_};
        Bytes packet;
        const PhxResult result = collect(packet, [&](uint8_t *buffer, size_t room, size_t *size) {
            return phx_packet_end(world.get(), address.tick, address.peer, address.sequence, buffer, room, size);
        });
        const Fault fault = result < 0 ? phx_last_error() : publish(world, {Kind::Packet, peer_, open_tick_}, packet);
        if (result < 0) phx_packet_cancel(world.get());
        if (fault == nullptr) ++packet_count_;
        return fault;
    }

    // Call it before each attempt to begin a tick. It ends this peer's input for the tick `input_delay` ahead.
    Fault close_turns(const World &world) {
        Header header{Kind::Close, peer_};
        header.epoch = is_host() || !is_running() ? 0 : links_[HOST].epoch;
        const uint32_t tick = world.tick();
        if (tick > 0 && phx_world_hash_at(world.get(), tick, &header.hash) >= 0) header.hash_tick = tick;
        for (; is_running() && open_tick_ <= tick + delay_; ++open_tick_, packet_count_ = 0) {
            header.tick = open_tick_;
            header.number = packet_count_;
            if (const Fault fault = publish(world, header, {})) return fault;
        }
        return nullptr;
    }

    // A guest's world may be restored by this. If it fails on the host, dismiss the guest.
    Fault receive(World &world, PhxPeer from, const Bytes &message) {
        Header header;
        if (!detail::peek(message.data(), message.size(), header)) return "a message is too short";
        const Bytes body(message.begin() + sizeof header, message.end());
        if (is_host()) return relay(world, from, header, body);
        if (header.kind == Kind::Welcome) return join(world, header, body);
        // Until then, all that comes belongs to an earlier match.
        if (!is_running()) return nullptr;
        if (header.kind == Kind::Close && header.peer == HOST) note_hash(links_[HOST], header);
        return apply(world, header, body);
    }

    // What waits to be sent to a peer, in order.
    std::vector<Bytes> take_messages(PhxPeer to) {
        const auto found = links_.find(to);
        return found == links_.end() ? std::vector<Bytes>() : std::exchange(found->second.outbox, {});
    }

    // A tick after which a guest and the host differed. It comes once on each of them, until the next admit().
    std::vector<Desync> take_desyncs(const World &world) {
        std::vector<Desync> found;
        const uint32_t now = world.tick();
        for (auto &[other, link] : links_) {
            for (; !link.hashes.empty() && link.hashes.front().first <= now; link.hashes.pop_front()) {
                const auto [tick, theirs] = link.hashes.front();
                uint64_t ours = 0;
                if (link.has_diverged || phx_world_hash_at(world.get(), tick, &ours) < 0 || ours == theirs) continue;
                link.has_diverged = true;
                found.push_back({is_host() ? other : peer_, tick});
            }
        }
        return found;
    }

  private:
    // Well within the 256 hashes that a world keeps.
    static constexpr uint32_t MAX_DELAY = 120;

    enum class Kind : uint32_t { Packet, Close, Join, Leave, Welcome };

    struct Header {
        Kind kind = Kind::Packet;
        PhxPeer peer = 0;
        uint32_t tick = 0;
        // The packets of a closed tick, or a welcome's input delay.
        uint32_t number = 0;
        // Counts a guest's snapshots, so that hashes from before the latest are passed over.
        uint32_t epoch = 0;
        uint32_t hash_tick = 0;
        uint64_t hash = 0;
    };

    struct Link {
        std::vector<Bytes> outbox;
        std::deque<std::pair<uint32_t, uint64_t>> hashes;
        uint32_t open_tick = 0, packet_count = 0, epoch = 0;
        bool has_diverged = false;
    };

    static void note_hash(Link &link, const Header &header) {
        if (header.hash_tick > 0 && header.hash_tick <= header.tick) link.hashes.emplace_back(header.hash_tick, header.hash);
    }

    static void start_epoch(Link &link, uint32_t epoch) {
        link.epoch = epoch;
        link.has_diverged = false;
        link.hashes.clear();
    }

    static Bytes encode(const Header &header, const Bytes &body) {
        Bytes message;
        detail::append(message, &header);
        detail::append(message, body.data(), body.size());
        return message;
    }

    // The input that a saved host had sent ahead still applies. Gives the first tick after it.
    static uint32_t close_saved_turns(const World &world) {
        uint32_t tick = world.tick();
        for (PhxResult result = PHX_DUPLICATE; result == PHX_DUPLICATE; ++tick) {
            // Only the right count of packets is accepted, or for a tick that was still open, the least that fits.
            uint32_t count = 0;
            do result = phx_tick_close(world.get(), tick, HOST, count++);
            while (result == PHX_ERROR_INVALID_ARGUMENT);
        }
        return tick;
    }

    static Fault apply(const World &world, const Header &header, const Bytes &body) {
        PhxResult result = PHX_OK;
        switch (header.kind) {
        case Kind::Packet: result = phx_packet_submit(world.get(), body.data(), body.size()); break;
        case Kind::Close: result = phx_tick_close(world.get(), header.tick, header.peer, header.number); break;
        case Kind::Join: result = phx_peer_add(world.get(), header.peer, header.tick); break;
        case Kind::Leave: result = phx_peer_remove(world.get(), header.peer, header.tick); break;
        default: return "a message is of an unknown kind";
        }
        return result < 0 ? phx_last_error() : nullptr;
    }

    // The host also echoes a guest's own messages, which gives back those that a snapshot took from it.
    Fault publish(const World &world, const Header &header, const Bytes &body) {
        if (const Fault fault = apply(world, header, body)) return fault;
        for (auto &entry : links_) entry.second.outbox.push_back(encode(header, body));
        return nullptr;
    }

    Fault relay(const World &world, PhxPeer from, const Header &header, const Bytes &body) {
        const auto found = links_.find(from);
        if (found == links_.end()) return "a message came from no guest of this host";
        Link &link = found->second;
        if (header.peer != from || header.tick != link.open_tick) return "a guest spoke for another peer or tick";
        if (header.kind == Kind::Packet) {
            PhxPacketInfo info{};
            if (phx_packet_read(body.data(), body.size(), &info, sizeof info) < 0) return phx_last_error();
            if (info.peer != from || info.tick != link.open_tick || info.sequence != link.packet_count)
                return "a guest's packet names another peer, tick or place";
        } else if (header.kind != Kind::Close || header.number != link.packet_count) {
            return "a guest may only send packets, and close a tick with their count";
        }
        if (const Fault fault = publish(world, header, body)) return fault;
        const bool is_close = header.kind == Kind::Close;
        link.packet_count = is_close ? 0 : link.packet_count + 1;
        link.open_tick += is_close ? 1 : 0;
        if (is_close && header.epoch == link.epoch) note_hash(link, header);
        return nullptr;
    }

    Fault join(World &world, const Header &header, const Bytes &snapshot) {
        if (header.peer == HOST || header.peer == PHX_NO_PEER || header.number > MAX_DELAY) return "a welcome is malformed";
        if (world.restore(snapshot.data(), snapshot.size()) < 0) return phx_last_error();
        if (peer_ != header.peer) {
            open_tick_ = header.tick;
            packet_count_ = 0;
            links_.clear();
        }
        peer_ = header.peer;
        delay_ = header.number;
        start_epoch(links_[HOST], header.epoch);
        return nullptr;
    }

    // The host has one for each guest, and a guest one for the host.
    std::map<PhxPeer, Link> links_;
    PhxPeer peer_ = PHX_NO_PEER, last_guest_ = HOST;
    uint32_t delay_ = 0, open_tick_ = 0, packet_count_ = 0;
};

} // namespace phx

#endif
