// From fixed ticks and floats to the frames and coordinates of the host.

#ifndef PHALANX_VIEW_HPP
#define PHALANX_VIEW_HPP

#include <algorithm>
#include <array>
#include <cmath>

#include "../phalanx.h"

namespace phx {

// Turns frame times into fixed ticks: add(seconds), then step and spend() for as long as is_due().
class TickClock {
  public:
    TickClock() = default;
    TickClock(uint32_t tick_rate, uint32_t max_catch_up) : rate_(tick_rate), cap_(max_catch_up > 0 ? max_catch_up : 1) {}

    // Whole ticks beyond the cap are dropped, so that a slow frame or a long stall cannot make the next frame slower.
    void add(double seconds) {
        if (seconds > 0) owed_ += (seconds < 1e6 ? seconds : 1e6) * rate_;
        if (owed_ >= cap_ + 1) owed_ = cap_ + (owed_ - std::floor(owed_));
    }

    bool is_due() const { return owed_ >= 1; }
    void spend() { owed_ -= 1; }

    // How far to draw agents from their previous to their present position. It rests at 1 during a stall.
    float alpha() const { return is_due() ? 1.0F : static_cast<float>(owed_); }

  private:
    double rate_ = 30, cap_ = 4, owed_ = 0;
};

// A point or a direction in the host's world.
struct Point {
    double x = 0, y = 0, z = 0;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }

// Subtracts in doubles before it narrows, so a battle far from the host's zero loses no precision.
inline PhxVec3 to_simulation(Point point, Point origin) {
    const Point local = point - origin;
    return {static_cast<float>(local.x), static_cast<float>(local.y), static_cast<float>(local.z)};
}

inline Point to_host(PhxVec3 point, Point origin) { return Point{point.x, point.y, point.z} + origin; }

// Where to draw an agent.
inline Point interpolate(const PhxAgentState &state, float alpha, Point origin) {
    const Point now = to_host(state.position, origin), before = to_host(state.previous_position, origin);
    return state.teleported != 0 ? now : before + (now - before) * alpha;
}

// A state holds no previous yaw, so whoever draws an agent keeps one of these for it.
struct YawHistory {
    float before = 0, now = 0;
    uint32_t tick = UINT32_MAX;
};

// Which way to draw an agent, in degrees. It turns the short way round, and may pass 180.
inline float interpolate_yaw(YawHistory &history, const PhxAgentState &state, uint32_t tick, float alpha) {
    const bool has_jumped = state.teleported != 0 || tick < history.tick;
    if (has_jumped || tick != history.tick) history.before = has_jumped ? state.yaw : history.now;
    history.now = state.yaw;
    history.tick = tick;
    return history.before + std::remainder(history.now - history.before, 360.0F) * alpha;
}

struct Ray {
    Point start, direction;
};

// What lies behind a rectangle on the screen, in a perspective or an orthographic view.
class Frustum {
  public:
    // The rays through the rectangle's corners, in either winding, with unit directions.
    explicit Frustum(const std::array<Ray, 4> &corners) {
        const auto ahead = [](const Ray &ray) { return ray.start + ray.direction * 1000; };
        const Point inside = (ahead(corners[0]) + ahead(corners[2])) * 0.5;
        for (size_t i = 0; i < 4; ++i) {
            const Point a = corners[i].direction, b = ahead(corners[(i + 1) % 4]) - corners[i].start;
            const Point normal{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
            planes_[i] = {corners[i].start, normal * (dot(normal, inside - corners[i].start) < 0 ? -1 : 1)};
        }
        planes_[4] = {corners[0].start, corners[0].direction + corners[2].direction};
    }

    bool contains(Point point) const {
        const auto is_inside = [&](const Ray &plane) { return dot(plane.direction, point - plane.start) > 0; };
        return std::all_of(planes_.begin(), planes_.end(), is_inside);
    }

  private:
    static double dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    std::array<Ray, 5> planes_;
};

} // namespace phx

#endif
