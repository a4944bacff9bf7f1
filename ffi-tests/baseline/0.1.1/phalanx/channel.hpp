// Large messages over a transport that only takes small ones.

#ifndef PHALANX_CHANNEL_HPP
#define PHALANX_CHANNEL_HPP

#include <deque>

#include "world.hpp"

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

    // What has been sent, but not yet taken in chunks.
    size_t queued_bytes() const { return outgoing_.size(); }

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

} // namespace phx

#endif
