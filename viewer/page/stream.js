// The frames. The page asks for each one when it is ready to draw it, so a slow or hidden tab is sent nothing.

/** @import { Header } from "./types.js" */

const RETRY_MS = 1500;

/** What the server sent for one look. src/bin/phalanx/view/frame has the format. */
export class Frame {
  /** @param {ArrayBuffer} buffer */
  constructor(buffer) {
    const end = buffer.byteLength - 4;
    const length = new DataView(buffer).getUint32(end, true);
    this.buffer = buffer;
    /** @type {Header} */
    this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, end - length, length)));
  }

  /** @param {string} name */
  part(name) {
    const [start, end] = this.header.parts[name];
    return new DataView(this.buffer, start, end - start);
  }

  /** @param {string} name */
  bytes(name) {
    const part = this.part(name);
    return new Uint8Array(this.buffer, part.byteOffset, part.byteLength);
  }
}

export class Stream {
  /** @type {WebSocket | null} */
  #socket = null;
  /** The last look that was sent, without its serial number. */
  #look = "";
  #serial = 0;
  #answered = 0;
  #isWaiting = false;

  /**
   * @param {(frame: Frame) => void} onFrame
   * @param {(reason: string) => void} onLoss The reason is empty unless the server gave one.
   */
  constructor(onFrame, onLoss) {
    this.onFrame = onFrame;
    this.onLoss = onLoss;
    this.#connect();
  }

  #connect() {
    const socket = new WebSocket(`ws://${location.host}/frames`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#socket = socket;
      this.#answered = this.#serial;
      this.#isWaiting = false;
    };
    socket.onmessage = (message) => {
      const frame = new Frame(message.data);
      this.#answered = frame.header.serial;
      this.#isWaiting = false;
      this.onFrame(frame);
    };
    socket.onclose = ({ reason }) => {
      this.#socket = null;
      this.onLoss(reason);
      setTimeout(() => this.#connect(), RETRY_MS);
    };
  }

  /**
   * The server answers a new look at once, and the same look when there is something new to see.
   * @param {object} look
   */
  want(look) {
    const text = JSON.stringify(look);
    const isNew = text !== this.#look;
    if (!this.#socket || this.#answered !== this.#serial || (this.#isWaiting && !isNew)) return;
    if (isNew) this.#serial += 1;
    this.#look = text;
    this.#isWaiting = true;
    this.#socket.send(JSON.stringify({ ...look, serial: this.#serial }));
  }
}
