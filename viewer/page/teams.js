// The names and colours of teams, which are those of the command's pictures.

/** @import { Rgb } from "./types.js" */
import { catalogue } from "./catalogue.js";

export const UNAFFILIATED = 256;

/** @param {number} team */
export function teamColour(team) {
  const colours = catalogue.team_colours;
  const last = colours.length - 1;
  return colours[team === UNAFFILIATED ? last : team % last];
}

/** @param {number} team */
export function teamName(team) {
  return team === UNAFFILIATED ? "Unaffiliated" : `Team ${team}`;
}

/** @param {Rgb} colour */
export function css(colour) {
  return `rgb(${colour.join(" ")})`;
}
