// Questions about the ground, with their answers in vectors. None of them changes the world.

#ifndef PHALANX_GROUND_HPP
#define PHALANX_GROUND_HPP

#include <cstddef>
#include <vector>

#include "world.hpp"

namespace phx {

// The start and the end of a path or a line.
struct Trip {
    PhxVec2 from, to;
};

struct Path {
    // Whether it ends at the goal. If not, it ends where an agent would stop.
    bool reachable = false;
    float length = 0;
    // Its corners, with both ends.
    std::vector<PhxVec3> points;
};

// Asks on behalf of one kind of walker. Each call gives one answer for each question, or an error and none.
class Ground {
  public:
    explicit Ground(WorldRef world, const PhxWalkerDef &walker = defaults(phx_walker_def_init))
        : world_(world.get()), walker_(walker) {}

    PhxResult find_paths(const std::vector<Trip> &trips, std::vector<Path> &paths) const {
        const Ends ends = ends_of(trips);
        std::vector<PhxPath> found(trips.size());
        std::vector<PhxVec3> points;
        // A buffer that is too short would mean searching twice.
        points.reserve(usual_corners * trips.size());
        const PhxResult result = collect(points, [&](PhxVec3 *corners, size_t room, size_t *count) {
            return phx_ground_find_paths(world_, &walker_, ends.from.data(), ends.to.data(), trips.size(), found.data(),
                                         sizeof(PhxPath), corners, room, count);
        });
        paths.clear();
        if (result < 0) return result;
        const PhxVec3 *first = points.data();
        for (const PhxPath &path : found) {
            paths.push_back({path.reachable != 0, path.length, {first, first + path.point_count}});
            first += path.point_count;
        }
        return result;
    }

    PhxResult can_reach(const std::vector<Trip> &trips, std::vector<PhxBool> &reachable) const {
        const Ends ends = ends_of(trips);
        return ask(trips.size(), reachable, [&](PhxBool *answers) {
            return phx_ground_can_reach(world_, &walker_, ends.from.data(), ends.to.data(), trips.size(), answers);
        });
    }

    PhxResult lines_of_sight(const std::vector<Trip> &lines, std::vector<PhxBool> &visible,
                             const PhxSightLineDef &def = defaults(phx_sight_line_def_init)) const {
        const Ends ends = ends_of(lines);
        return ask(lines.size(), visible, [&](PhxBool *answers) {
            return phx_ground_lines_of_sight(world_, &def, ends.from.data(), ends.to.data(), lines.size(), answers);
        });
    }

    PhxResult nearest_free(const std::vector<PhxVec2> &points, std::vector<PhxVec3> &nearest) const {
        return ask(points.size(), nearest, [&](PhxVec3 *answers) {
            return phx_ground_nearest_free(world_, &walker_, points.data(), points.size(), answers);
        });
    }

    PhxResult heights(const std::vector<PhxVec2> &points, std::vector<float> &found) const {
        return ask(points.size(), found,
                   [&](float *answers) { return phx_ground_heights(world_, points.data(), points.size(), answers); });
    }

  private:
    static constexpr size_t usual_corners = 128;

    struct Ends {
        std::vector<PhxVec2> from, to;
    };

    static Ends ends_of(const std::vector<Trip> &trips) {
        Ends ends;
        for (const Trip &trip : trips) {
            ends.from.push_back(trip.from);
            ends.to.push_back(trip.to);
        }
        return ends;
    }

    template <class Answer, class Call> static PhxResult ask(size_t count, std::vector<Answer> &answers, Call call) {
        answers.resize(count);
        const PhxResult result = call(answers.data());
        if (result < 0) answers.clear();
        return result;
    }

    PhxWorld *world_;
    PhxWalkerDef walker_;
};

} // namespace phx

#endif
