// phx::Ground, which asks about the ground.
#include "check.h"
#include "phalanx.hpp"

int main() {
    PhxWorld *world = open_world();
    const PhxVec2 wall[] = {{0, -1000}, {200, -1000}, {200, 1000}, {0, 1000}};
    OK(phx_obstacle_add(world, 1, wall, COUNT(wall)));
    const phx::Ground ground(world);
    const std::vector<phx::Trip> trips = {{{-500, 0}, {700, 0}}, {{-500, 0}, {150, 0}}, {{-500, 0}, {-900, 0}}};

    std::vector<phx::Path> paths;
    OK(ground.find_paths(trips, paths));
    EXPECT(paths.size() == 3 && paths[0].reachable && paths[0].points.size() >= 3 && paths[0].length > 2400);
    EXPECT(!paths[1].reachable && is_within(paths[1].points.back(), -40, 0, 1));
    EXPECT(paths[2].points.size() == 2 && paths[2].length == 400);

    std::vector<PhxBool> answers;
    OK(ground.can_reach(trips, answers));
    EXPECT((answers == std::vector<PhxBool>{1, 0, 1}));
    OK(ground.lines_of_sight(trips, answers));
    EXPECT((answers == std::vector<PhxBool>{0, 0, 1}));

    std::vector<PhxVec3> nearest;
    std::vector<float> heights;
    OK(ground.nearest_free({{150, 0}}, nearest));
    OK(ground.heights({{150, 0}}, heights));
    EXPECT(nearest.size() == 1 && is_within(nearest[0], 240, 0, 1) && heights == std::vector<float>{0});

    EXPECT(ground.find_paths({{{0, 0}, {9e9F, 0}}}, paths) == PHX_ERROR_INVALID_ARGUMENT);
    EXPECT(ground.heights({{9e9F, 0}}, heights) == PHX_ERROR_INVALID_ARGUMENT);
    EXPECT(paths.empty() && heights.empty());
    close_world(world);
}
