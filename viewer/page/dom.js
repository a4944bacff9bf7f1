// Builds the page's elements. Strings only ever become text, so no name in a scene can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} id */
export function byId(id) {
  return typedById(id, HTMLElement);
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function typedById(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/**
 * @param {string} title
 * @param {() => unknown} onclick
 * @param {(Node | string)[]} children
 */
export function button(title, onclick, ...children) {
  return make("button", { type: "button", title, onclick }, ...children);
}

/** @param {string} colour */
export function swatch(colour) {
  const element = make("i", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/** @param {[string, Node | string][]} rows */
export function definitions(rows) {
  return make("dl", {}, ...rows.flatMap(([term, meaning]) => [make("dt", {}, term), make("dd", {}, meaning)]));
}

/**
 * Leaves equal text alone, so that the user can select it.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Gives a test of whether a value differs from the one that it was last given. */
export function changeTest() {
  let last = "";
  return (/** @type {unknown} */ value) => {
    const before = last;
    last = JSON.stringify([value]);
    return last !== before;
  };
}

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });

/** @param {number} value */
export function figure(value) {
  return NUMBERS.format(value);
}

const ICONS = {
  select: "M6 3l13 9-6 1.5L10 20z",
  pan: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  units: "M5 7a2 2 0 104 0 2 2 0 10-4 0M15 7a2 2 0 104 0 2 2 0 10-4 0M5 17a2 2 0 104 0 2 2 0 10-4 0M17 13v8M13 17h8",
  wall: "M3 6h18v12H3zM3 12h18M9 6v6M15 12v6",
  building: "M5 21V4h3v3h2.5V4h3v3H16V4h3v17zM10 21v-5h4v5",
  erase: "M9 20l-5-5L14 5l7 7-8 8zM9 10l7 7M9 20h11",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  play: "M8 5l11 7-11 7z",
  pause: "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
  step: "M6 6l9 6-9 6zM18 6v12",
  back: "M18 6l-9 6 9 6zM6 6v12",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.ariaHidden = "true";
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return picture;
}
