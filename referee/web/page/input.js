// Turns clicks and keys into what the user meant: one press for a double click, none for a hold, and one
// choice for a walk through a menu.

import { part, write } from "./dom.js";

/** A bowl that is held this long was being previewed. */
const HOLD_MS = 500;
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PIXELS = 24;

/**
 * A press does nothing while the button is disabled, or while its last press waits for the server.
 * @param {HTMLElement} button
 * @param {() => unknown} handler
 */
export function onPress(button, handler) {
  let busy = false;
  button.addEventListener("click", async () => {
    if (busy || button.getAttribute("aria-disabled") === "true") return;
    busy = true;
    try {
      await handler();
    } finally {
      busy = false;
    }
  });
}

/** @type {HTMLSelectElement | null} The menu that shows an entry which is not chosen yet. */
let browsed = null;
/** @type {WeakMap<HTMLSelectElement, string>} */
const chosen = new WeakMap();

/** @param {HTMLSelectElement | null} menu */
function browse(menu) {
  browsed = menu;
  write(part("choosing"), menu ? "Enter chooses this entry; Escape keeps the old one." : "");
}

/**
 * A closed menu changes with every arrow key or letter. Those changes wait for Enter, or for leaving the menu.
 * @param {HTMLSelectElement} menu
 * @param {() => unknown} handler
 */
export function onChoose(menu, handler) {
  let typing = false;
  const choose = () => {
    browse(null);
    if (menu.value !== chosen.get(menu)) handler();
  };
  menu.addEventListener("keydown", (event) => {
    typing = !["Enter", "Tab", " "].includes(event.key) && !event.altKey;
    setTimeout(() => (typing = false));
    if (browsed !== menu || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") menu.value = chosen.get(menu) ?? "";
    choose();
  });
  // A letter takes effect on `keypress`, which may come after the timer above.
  menu.addEventListener("keypress", (event) => {
    typing = !["Enter", " "].includes(event.key);
    setTimeout(() => (typing = false));
  });
  menu.addEventListener("change", () => (typing ? browse(menu) : choose()));
  menu.addEventListener("blur", () => browsed === menu && document.hasFocus() && choose());
}

/**
 * Shows what the server has, unless the user is walking through the menu.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 */
export function showChoice(menu, value) {
  chosen.set(menu, value);
  if (browsed !== menu && menu.value !== value) menu.value = value;
}

/**
 * Some phones do not count taps as browsers count clicks.
 * @param {PointerEvent} tap
 * @param {PointerEvent} before
 */
const isSecondTap = (tap, before) =>
  tap.pointerType === "touch" &&
  tap.timeStamp - before.timeStamp < DOUBLE_TAP_MS &&
  Math.hypot(tap.x - before.x, tap.y - before.y) < DOUBLE_TAP_PIXELS;

export function setUpInput() {
  /** @type {PointerEvent[]} The last two, the latest first. */
  let presses = [];
  addEventListener("pointerdown", (event) => (presses = [event, ...presses.slice(0, 1)]), true);

  /** @param {MouseEvent} click */
  const isUnmeant = (click) => {
    const [press, before] = presses;
    const button = click.target instanceof Element && click.target.closest("button:not(.repeats)");
    // The keyboard's clicks have no count.
    if (!button || !press || click.detail === 0) return false;
    const held = button.matches(".place") && click.timeStamp - press.timeStamp > HOLD_MS;
    return held || click.detail > 1 || (before && isSecondTap(press, before));
  };
  /** @param {Event} event */
  const drop = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => isUnmeant(event) && drop(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && drop(event), true);
}
