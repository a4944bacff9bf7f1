// The scenes of the tests.

/** @import { Point } from "../page/types.js" */

/** Nine reds, agents 0 to 8, and a blue far from them. Nobody moves unless told to. */
export const FIELD = `ticks = 300
[map]
origin = [-3000, -2000]
size = [60, 40]
[[groups]]
name = "red"
team = 1
count = 9
radius = 60
spacing = 200
center = [-1500, 0]
health = 100
weapons = [{ damage = 20 }]
[[groups]]
name = "blue"
team = 2
radius = 100
positions = [[1500, 0]]
health = 2000
`;

/** @type {[Point, Point]} */
export const AROUND_RED = [
  [-1950, -450],
  [-1050, 450],
];

/** The same with all that there is to draw: a wall to march round, a house, an archer, and fog. */
export const SKIRMISH = `${FIELD}
[fog]
[[map.patches]]
corner = [26, 0]
size = [3, 26]
costs = 0
[[groups]]
name = "house"
team = 2
positions = [[1500, -1200]]
footprint = [[-300, -300], [300, -300], [300, 300], [-300, 300]]
[[groups]]
name = "archer"
team = 1
positions = [[500, 0]]
vision = 600
sight = {}
chase = {}
weapons = [{ damage = 900, range = 1500, period = 20, projectile = { speed = 500 } }]
[[commands]]
do = "move"
group = "red"
to = [500, 1200]
`;
