// The shapes of what the server sends. src/bin/phalanx/view has the other side.

/** @typedef {[number, number]} Point X and Y, in cm unless a name says pixels. */
/** @typedef {[number, number, number]} Rgb From 0 to 255. */

/**
 * @typedef {object} Status
 * @property {number} epoch Changes whenever another scene or replay is shown.
 * @property {number} tick
 * @property {number} agents
 * @property {number | null} goal The tick that a seek is on its way to.
 * @property {boolean} playing
 * @property {number | null} speed Null is as fast as the machine goes.
 * @property {string | null} hash Only while time stands still.
 * @property {[Point, Point] | null} [extent] Only in the answer to a survey.
 */

/**
 * @typedef {object} Difference
 * @property {boolean} same If so, the rest is absent.
 * @property {number} tick
 * @property {number | null} agent
 * @property {string} field
 * @property {[string, string]} values
 * @property {string | null} note
 */

/**
 * @typedef {object} Review
 * @property {{name: string, first: number, last: number, faults: string[]}[]} replays
 * @property {number} side
 * @property {Difference | null} difference
 */

/**
 * @typedef {object} About
 * @property {number} tick_rate
 * @property {boolean} has_fog
 * @property {[number, "error" | "warning", string][]} notices
 * @property {Review} [review]
 * @property {{name: string, ticks: number, groups: [string, number][], played: number, tuned: number}} [battle]
 */

/**
 * @typedef {object} AgentState
 * @property {number} team
 * @property {[number, number, number]} position
 * @property {number} radius
 * @property {number} speed
 * @property {number} yaw
 * @property {string} activity
 * @property {string} order
 * @property {string | null} holdup
 * @property {[number, number]} health
 * @property {{number: number, in_range: boolean} | null} target
 * @property {string} return
 */

/**
 * @typedef {object} Inspected
 * @property {number} number
 * @property {number} slot
 * @property {string | null} group
 * @property {{tick: number, kind: string, other: number | null, amount: number}[]} events
 * @property {AgentState | null} state Null once the agent is gone.
 */

/** @typedef {{low: Point, high: Point, size: Point}} Layout Where the texels of an image lie. */
/** @typedef {{slot: number, team: number, corners: Point[], selected: boolean, dying: boolean}} Building */
/** @typedef {{corners: Point[], colour: Rgb}} Obstacle */
/** @typedef {string | Value[] | {[key: string]: Value}} Value A setting's value. Its leaves are TOML. */
/** @typedef {{[key: string]: Value}} Values */

/**
 * The keys that a frame's header has only if they have changed.
 * @typedef {object} News
 * @property {string[]} pass_names
 * @property {About} about
 * @property {Building[]} buildings
 * @property {Obstacle[]} obstacles
 * @property {Layout | null} map
 * @property {Layout | null} fog
 * @property {Inspected | null} inspected
 * @property {Values | null} settings
 */

/**
 * The keys that it always has, besides the status.
 * @typedef {object} Tally
 * @property {number} serial That of the look which it answers.
 * @property {number[][]} steps For each step since the last frame, the microseconds of each of `pass_names`.
 * @property {[Point, Point]} grid The origin and the step of positions.
 * @property {[number, number][]} teams Each with the number of its living agents.
 * @property {[number, number]} selected Their number, and their least radius.
 * @property {Record<string, [number, number]>} parts The start and the end of each binary part.
 */

/** @typedef {Status & Tally & Partial<News>} Header */
/** @typedef {Status & Tally & News} State The latest of every key. */

/**
 * @typedef {object} Setting
 * @property {string} key
 * @property {string} doc
 * @property {"flag" | "number" | "text" | "polygon" | "group" | "list"} kind
 * @property {string} unit
 * @property {[number, number] | null} range
 * @property {Value} default
 * @property {Setting[]} members
 */

/**
 * @typedef {object} Catalogue
 * @property {string} version
 * @property {{name: string, about: string}[]} examples
 * @property {Setting[]} settings
 * @property {Rgb[]} team_colours The last is for agents without a team.
 * @property {number} upload_limit
 */

export {};
