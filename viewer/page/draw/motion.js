// Glides each agent from where it is drawn to where the latest frame has it, since the screen is faster than the ticks.

/** @import { Frame } from "../stream.js" */

/** The bytes of an agent in a frame. src/bin/phalanx/view/frame/agents.rs has their meaning. */
const RECORD = 13;
const SLOT_MASK = (1 << 21) - 1;
const FLYING = 4;
/** The words of an agent for the shader: from where, to where, and the rest of its record. */
export const WORDS = 7;

/** Whoever moves farther than this in a tick, in cm, was teleported. */
const JUMP = 200;
const LONGEST_GLIDE_MS = 400;

export class Motion {
  /** Of the agents in the latest frame, in cm. */
  largestRadius = 0;
  /** By slot: where it glides from and to. */
  #paths = new Float32Array(0);
  /** By slot: the last frame that it was in. */
  #stamps = new Uint32Array(0);
  #stamp = 1;
  #words = new Float32Array(0);
  #epoch = -1;
  #tick = 0;
  /** When the tick last changed, and how long that takes on average. */
  #tickTime = 0;
  #interval = 33;
  #start = 0;
  #end = 0;

  /** @param {number} now */
  progress(now) {
    return now >= this.#end ? 1 : (now - this.#start) / (this.#end - this.#start);
  }

  /**
   * Gives the words of all agents in the frame, with the flyers last.
   * @param {Frame} frame
   * @param {number} now
   */
  follow(frame, now) {
    const progress = this.progress(now);
    const farthest = this.#schedule(frame, now);
    const [[left, top], [stepX, stepY]] = frame.header.grid;
    const records = frame.part("agents");
    const count = records.byteLength / RECORD;
    if (this.#words.length < WORDS * count) this.#words = new Float32Array(2 * WORDS * count);
    const floats = this.#words;
    const integers = new Uint32Array(floats.buffer);
    const stamp = ++this.#stamp;
    let nextWalker = 0;
    let lastFlyer = count;
    let largest = 0;

    for (let at = 0; at < records.byteLength; at += RECORD) {
      const x = left + stepX * records.getUint16(at, true);
      const y = top + stepY * records.getUint16(at + 2, true);
      const identity = records.getUint32(at + 4, true);
      const flags = records.getUint8(at + 12);
      largest = Math.max(largest, records.getUint8(at + 10), records.getUint8(at + 11));
      const slot = identity & SLOT_MASK;
      if (slot >= this.#stamps.length) this.#grow(slot);

      const paths = this.#paths;
      const path = 4 * slot;
      const drawnX = paths[path] + progress * (paths[path + 2] - paths[path]);
      const drawnY = paths[path + 1] + progress * (paths[path + 3] - paths[path + 1]);
      const glides = this.#stamps[slot] === stamp - 1 && Math.abs(x - drawnX) + Math.abs(y - drawnY) < farthest;
      this.#stamps[slot] = stamp;

      const word = WORDS * (flags & FLYING ? --lastFlyer : nextWalker++);
      floats[word] = paths[path] = glides ? drawnX : x;
      floats[word + 1] = paths[path + 1] = glides ? drawnY : y;
      floats[word + 2] = paths[path + 2] = x;
      floats[word + 3] = paths[path + 3] = y;
      integers[word + 4] = identity;
      integers[word + 5] = records.getUint32(at + 8, true);
      integers[word + 6] = flags;
    }
    this.largestRadius = 2 ** (largest >> 4) * (1 + (largest & 15) / 16);
    return floats.subarray(0, WORDS * count);
  }

  /**
   * Sets when this glide ends, and gives the farthest that it may go. A frame of the same tick only adds to the view.
   * @param {Frame} frame
   * @param {number} now
   */
  #schedule({ header: { epoch, tick, playing } }, now) {
    const ticks = tick - this.#tick;
    const glides = playing && epoch === this.#epoch && ticks >= 0;
    if (ticks !== 0) {
      this.#interval += 0.3 * (Math.min(now - this.#tickTime, LONGEST_GLIDE_MS) - this.#interval);
      this.#tickTime = now;
      // A little late, so that nobody halts before a frame that is a little late too.
      this.#end = now + 1.2 * this.#interval;
    }
    if (!glides) this.#end = now;
    this.#start = now;
    this.#epoch = epoch;
    this.#tick = tick;
    return glides ? JUMP * (ticks + 2) : 0;
  }

  /** @param {number} slot */
  #grow(slot) {
    const paths = new Float32Array(8 * (slot + 1));
    const stamps = new Uint32Array(2 * (slot + 1));
    paths.set(this.#paths);
    stamps.set(this.#stamps);
    this.#paths = paths;
    this.#stamps = stamps;
  }
}
