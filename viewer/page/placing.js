// Places units, walls and buildings, each as the command of a scene that does so.

/** @import { Point, Value } from "./types.js" */
import { app } from "./app.js";
import { catalogue } from "./catalogue.js";
import { byId, make } from "./dom.js";
import { act } from "./server.js";
import { toast } from "./toasts.js";

const SOLDIER = "sight = { radius = 2000, lose_radius = 2400, half_angle = 180 }\nvision = 2400\nchase = {}";
const COPY = "Like the inspected";

/** @type {Record<string, {radius: number, keys: string}>} */
const UNITS = {
  Swordsmen: { radius: 40, keys: `${SOLDIER}\nspeed = 400\nhealth = 100\nweapons = [{ damage = 20, range = 60 }]` },
  Archers: {
    radius: 32,
    keys: `${SOLDIER}\nspeed = 420\nhealth = 60\nweapons = [{ damage = 10, range = 1500, projectile = {} }]`,
  },
  Riders: {
    radius: 55,
    keys: `${SOLDIER}\nspeed = 900\nmass = 600\navoidance = [100, 55]\nhealth = 180\ncharge = {}\nweapons = [{ damage = 25, range = 80 }]`,
  },
  Giants: {
    radius: 160,
    keys: `${SOLDIER}\nspeed = 300\nhealth = 2500\nweapons = [{ damage = 70, period = 2, knockback = 200, splash = { radius = 150 } }]`,
  },
  Flyers: {
    radius: 50,
    keys: `${SOLDIER}\nspeed = 800\nflying = true\nhealth = 80\nweapons = [{ damage = 12, range = 900, projectile = {} }]`,
  },
  Walkers: { radius: 40, keys: "" },
};

/** @type {Record<string, string>} */
const BUILDINGS = {
  House: "health = 2000\nvision = 1200",
  Tower: `${SOLDIER}\nhealth = 1500\nweapons = [{ damage = 25, range = 1500, half_angle = 180, projectile = {} }]`,
};

/** From one unit to the next, in radii, as the server has it for lines. */
export const SPACING = 3;
const BUILDING_SIDE = 400;
const SHORTEST_WALL = 400;

/** @param {string[]} names */
function choice(names) {
  return make("select", {}, ...names.map((name) => make("option", {}, name)));
}

const fields = {
  unit: choice([...Object.keys(UNITS), COPY]),
  building: choice(Object.keys(BUILDINGS)),
  count: make("input", { type: "number", min: "1", max: "200000", value: "48" }),
  team: make("input", { type: "number", min: "0", max: "255", value: "1" }),
  thickness: make("input", { type: "number", min: "1", step: "any", value: "120" }),
};

/** @type {Partial<Record<string, [string, HTMLElement][]>>} */
const PALETTES = {
  units: [
    ["Kind", fields.unit],
    ["Count", fields.count],
    ["Team", fields.team],
  ],
  wall: [["Thickness, cm", fields.thickness]],
  building: [
    ["Kind", fields.building],
    ["Team", fields.team],
  ],
};

/** Shows the options of the present tool. */
export function showPalette() {
  const rows = PALETTES[app.tool] ?? [];
  byId("palette").hidden = rows.length === 0;
  byId("palette").replaceChildren(
    ...rows.map(([name, field]) => make("label", {}, name, Object.assign(field, { ariaLabel: name }))),
  );
}

/**
 * @param {Value} value
 * @returns {string}
 */
function toml(value) {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  return `{ ${Object.entries(value)
    .map(([key, member]) => `${key} = ${toml(member)}`)
    .join(", ")} }`;
}

/** @param {Point} point */
function written(point) {
  return `[${point.map(Math.round).join(", ")}]`;
}

/** The kind of unit that the palette names, if there is one. */
function chosenUnit() {
  const { value } = fields.unit;
  if (value !== COPY) return { name: value.toLowerCase(), ...UNITS[value] };
  const values = app.state?.settings;
  if (!values) return null;
  const own = catalogue.settings.filter(({ key }) => !["team", "facing", "radius"].includes(key));
  const changed = own.filter((setting) => toml(values[setting.key]) !== toml(setting.default));
  const keys = changed.map(({ key }) => `${key} = ${toml(values[key])}`).join("\n");
  return { name: "copies", radius: Number(values.radius), keys };
}

/** The side of the block that a click would place. */
export function blockSide() {
  return Math.ceil(Math.sqrt(Math.max(Number(fields.count.value), 1))) * SPACING * (chosenUnit()?.radius ?? 40);
}

/**
 * @param {string} name
 * @param {string[]} lines
 */
function command(name, lines) {
  return act({ command: { name, text: lines.join("\n") } });
}

/**
 * @param {Point} center
 * @param {Point} direction
 */
export function placeUnits(center, direction) {
  const unit = chosenUnit();
  if (!unit) return toast("Click a unit first, to have one to copy.");
  return command(unit.name, [
    'do = "spawn"',
    `team = ${Number(fields.team.value)}`,
    `count = ${Number(fields.count.value)}`,
    `center = ${written(center)}`,
    `direction = ${written([1000 * direction[0], 1000 * direction[1]])}`,
    `spacing = ${SPACING * unit.radius}`,
    `radius = ${unit.radius}`,
    unit.keys,
  ]);
}

/**
 * A rectangle along a line.
 * @param {Point} from
 * @param {Point} to
 * @param {number} width
 * @returns {Point[]}
 */
export function strip([x0, y0], [x1, y1], width) {
  const share = width / 2 / Math.hypot(x1 - x0, y1 - y0);
  const x = (y0 - y1) * share;
  const y = (x1 - x0) * share;
  return [
    [x0 - x, y0 - y],
    [x1 - x, y1 - y],
    [x1 + x, y1 + y],
    [x0 + x, y0 + y],
  ];
}

/**
 * @param {Point} from
 * @param {Point | null} to Null for a click.
 */
export function wallCorners(from, to) {
  const [x, y] = from;
  const width = Number(fields.thickness.value);
  return to ? strip(from, to, width) : strip([x - SHORTEST_WALL / 2, y], [x + SHORTEST_WALL / 2, y], width);
}

/** @param {Point[]} corners */
export function placeWall(corners) {
  return command("wall", ['do = "add_obstacle"', `polygon = [${corners.map(written).join(", ")}]`]);
}

/**
 * @param {Point} from
 * @param {Point | null} to Null for a click.
 * @returns {Point[]}
 */
export function buildingCorners([x, y], to) {
  if (to) return [[x, y], [to[0], y], to, [x, to[1]]];
  return strip([x - BUILDING_SIDE / 2, y], [x + BUILDING_SIDE / 2, y], BUILDING_SIDE);
}

/** @param {Point[]} corners */
export function placeBuilding(corners) {
  const x = (corners[0][0] + corners[2][0]) / 2;
  const y = (corners[0][1] + corners[2][1]) / 2;
  return command(fields.building.value.toLowerCase(), [
    'do = "spawn"',
    `team = ${Number(fields.team.value)}`,
    `positions = [${written([x, y])}]`,
    `footprint = [${corners.map((corner) => written([corner[0] - x, corner[1] - y])).join(", ")}]`,
    BUILDINGS[fields.building.value],
  ]);
}
