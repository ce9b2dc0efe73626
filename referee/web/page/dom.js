// Small helpers for the document. Text only ever enters it as text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page lacks ${selector}`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const field = (id) => find(`#${id}`, HTMLInputElement);
/** @param {string} id */
export const menu = (id) => find(`#${id}`, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function html(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Hides figures and marks from screen readers, where a `.spoken` sentence says the same.
 * @param {HTMLElement[]} parts
 */
export function silent(...parts) {
  for (const shown of parts) shown.setAttribute("aria-hidden", "true");
  return parts;
}

/**
 * Names something for screen readers.
 * @param {Element} target
 * @param {string} name
 */
export const label = (target, name) => target.setAttribute("aria-label", name);

/**
 * Leaves equal text alone, since a screen reader repeats whatever is written to a live region.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @param {Element} button
 * @param {boolean} enabled
 */
export function enable(button, enabled) {
  button.setAttribute("aria-disabled", String(!enabled));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Replaces the children only if what they show has changed, so that focus and open menus survive.
 * @param {Element} parent
 * @param {unknown} source
 * @param {() => (Node | string)[]} draw
 */
export function redraw(parent, source, draw) {
  const key = JSON.stringify(source);
  if (drawnFrom.get(parent) === key) return;
  drawnFrom.set(parent, key);
  parent.replaceChildren(...draw());
}

/** @param {Element} element */
const isShown = (element) => element.getClientRects().length > 0;

/**
 * Changes the page. If that hides or replaces what had the keyboard's focus, something near it gets the focus.
 * @param {() => void} change
 */
export function keepingFocus(change) {
  const focused = document.activeElement;
  const section = focused?.closest("section");
  change();
  if (!(focused instanceof HTMLElement) || !section || (focused === document.activeElement && isShown(focused))) return;
  const near = section.id === "play" ? [] : section.querySelectorAll("button");
  const heirs = [focused, ...near, ...document.querySelectorAll("button.legal"), ...document.querySelectorAll("button.near")];
  const heir = heirs.find(isShown);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Scrolls as little as it takes to show these parts. If they do not all fit, the last has its way.
 * @param {string[]} ids
 */
export function reveal(...ids) {
  for (const id of ids) part(id).scrollIntoView({ block: "nearest" });
}
