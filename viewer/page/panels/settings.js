// The fields for settings, made from their declarations.

/** @import { Setting, Value, Values } from "../types.js" */
import { button, figure, make } from "../dom.js";
import { messageOf } from "../toasts.js";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} element
 * @property {(value: Value) => void} show
 * @property {(words: string) => boolean} filter Hides what does not hold the words, and tells whether anything does.
 */

/** @typedef {(value: Value) => Promise<unknown>} Commit It rejects with the reason for a refusal. */

/** @param {number} value */
function bound(value) {
  return value >= 1e9 && !Number.isSafeInteger(value) ? value.toExponential(1) : figure(value);
}

/** @param {Setting} setting */
function limits({ kind, range, unit, default: standard }) {
  const ends = range ? `${bound(range[0])} to ${bound(range[1])}` : "";
  const allowed = kind === "polygon" ? `${ends} corners, in ${unit}` : `${ends} ${unit}`.trim();
  const shown = String(standard).length > 36 ? "all" : standard;
  return [allowed, `default ${shown}`].filter(Boolean).join(" · ");
}

/**
 * @param {Setting} setting
 * @param {string} path
 * @param {Commit} commit
 * @returns {Editor}
 */
function field(setting, path, commit) {
  const isFlag = setting.kind === "flag";
  const input = make("input", {
    type: isFlag ? "checkbox" : "text",
    id: `setting.${path}`,
    ariaLabel: path,
    spellcheck: false,
    autocomplete: "off",
  });
  const fault = make("p", { className: "fault", role: "alert" });
  const element = make(
    "div",
    { className: `setting ${isFlag || setting.kind === "number" ? "" : "wide"}`, title: setting.doc },
    make("label", { htmlFor: input.id }, setting.key),
    input,
    make("small", {}, limits(setting)),
    make("small", { className: "doc" }, setting.doc),
    fault,
  );
  let present = "";
  let isEdited = false;

  /** @param {string} message */
  const setFault = (message) => {
    fault.textContent = message;
    input.ariaInvalid = String(message !== "");
  };
  const refresh = () => {
    if (isFlag) input.checked = present === "true";
    else if (!isEdited && input.value !== present) input.value = present;
  };
  input.oninput = () => {
    isEdited = true;
  };
  input.onchange = async () => {
    const typed = isFlag ? String(input.checked) : input.value.trim() || String(setting.default);
    const failure = await commit(typed).then(() => "", messageOf);
    setFault(failure);
    // What was refused stays in the field, to be mended.
    isEdited = failure !== "" && document.activeElement === input;
    if (!failure) present = typed;
    refresh();
  };
  input.onblur = () => {
    isEdited = false;
    refresh();
  };
  input.onfocus = () => setFault("");
  input.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    input.value = present;
    setFault("");
    input.blur();
  };

  return {
    element,
    show(value) {
      if (value === present) return;
      present = String(value);
      element.classList.toggle("changed", value !== setting.default);
      refresh();
    },
    filter(words) {
      element.hidden = !`${path} ${setting.doc}`.toLowerCase().includes(words);
      return !element.hidden;
    },
  };
}

/**
 * Editors for the members of a group. Each commits a group of that member alone.
 * @param {Setting[]} settings
 * @param {string} prefix
 * @param {(value: Values) => Promise<unknown>} commit
 */
export function members(settings, prefix, commit) {
  const editors = settings.map((setting) => {
    const build = { group, list }[String(setting.kind)] ?? field;
    return build(setting, prefix + setting.key, (value) => commit({ [setting.key]: value }));
  });
  return {
    elements: editors.map((editor) => editor.element),
    /** @param {Values} values */
    show(values) {
      for (const [index, { key }] of settings.entries()) editors[index].show(values[key]);
    },
    /** @param {string} words */
    filter: (words) => editors.filter((editor) => editor.filter(words)).length > 0,
  };
}

/** @param {Setting} setting */
function folder({ key, doc }) {
  const note = make("small");
  const element = make("details", { className: "group" }, make("summary", { title: doc }, key, note));
  /**
   * @param {boolean} fits
   * @param {string} words
   */
  const reveal = (fits, words) => {
    element.hidden = !fits;
    element.open = fits && words !== "";
    return fits;
  };
  return { element, note, reveal };
}

/**
 * @param {Setting} setting
 * @param {string} path
 * @param {Commit} commit
 * @returns {Editor}
 */
function group(setting, path, commit) {
  const { element, note, reveal } = folder(setting);
  const inner = members(setting.members, `${path}.`, commit);
  element.append(...inner.elements);
  return {
    element,
    show(value) {
      const values = /** @type {Values} */ (value);
      note.textContent = values.enable === undefined ? "" : values.enable === "true" ? "on" : "off";
      inner.show(values);
    },
    filter: (words) => reveal(inner.filter(words), words),
  };
}

/**
 * @param {Value} whole
 * @param {Value} part
 * @returns {Value}
 */
function merged(whole, part) {
  if (typeof part === "string" || Array.isArray(part)) return part;
  const values = /** @type {Values} */ (whole);
  return { ...values, ...Object.fromEntries(Object.entries(part).map(([key, it]) => [key, merged(values[key], it)])) };
}

/**
 * A list is only ever replaced as a whole.
 * @param {Setting} setting
 * @param {string} path
 * @param {Commit} commit
 * @returns {Editor}
 */
function list(setting, path, commit) {
  const { element, note, reveal } = folder(setting);
  const items = make("div");
  const fault = make("p", { className: "fault", role: "alert" });
  /** @type {Value[]} */
  let values = [];
  /** @type {Editor[]} */
  let editors = [];

  /** @param {Value[]} next */
  const resize = async (next) => {
    fault.textContent = await commit(next).then(() => "", messageOf);
  };
  /** @param {number} index */
  const item = (index) => {
    const key = `${setting.key}[${index}]`;
    const editor = group({ ...setting, key }, `${path}[${index}]`, (part) =>
      commit(values.with(index, merged(values[index], part))),
    );
    editor.element.append(button("", () => resize(values.toSpliced(index, 1)), `Remove ${key}`));
    editor.element.toggleAttribute("open", true);
    return editor;
  };
  element.append(
    items,
    fault,
    button("", () => resize([...values, {}]), `Add to ${setting.key}`),
  );

  return {
    element,
    show(value) {
      values = /** @type {Value[]} */ (value);
      if (editors.length !== values.length) {
        editors = values.map((_, index) => item(index));
        items.replaceChildren(...editors.map((editor) => editor.element));
      }
      note.textContent = `${values.length} of at most ${setting.range?.[1]}`;
      for (const [index, editor] of editors.entries()) editor.show(values[index]);
    },
    filter: (words) =>
      reveal(editors.filter((editor) => editor.filter(words)).length > 0 || path.includes(words), words),
  };
}
