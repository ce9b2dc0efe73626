// The keyboard on the board. Letters work only while the board has the focus, so they disturb no screen reader.

import { part } from "./dom.js";

/** @type {Record<string, string>} */
const SHORTCUTS = { h: "hint", u: "undo", r: "redo", p: "pause", s: "step", w: "swap", ",": "earlier", ".": "later" };
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The nearest bowl in a direction on the screen, whichever way the board is turned.
 * @param {Element} from
 * @param {[number, number]} direction
 */
function neighbour(from, [right, down]) {
  const here = from.getBoundingClientRect();
  const offsets = [...part("board").querySelectorAll("button")].map((bowl) => {
    const { x, y } = bowl.getBoundingClientRect();
    return { bowl, ahead: (x - here.x) * right + (y - here.y) * down, away: Math.hypot(x - here.x, y - here.y) };
  });
  return offsets.filter(({ ahead }) => ahead > 1).sort((a, b) => a.away - b.away)[0]?.bowl;
}

export function setUpKeys() {
  part("board").addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || !(event.target instanceof Element)) return;
    const shortcut = SHORTCUTS[event.key.toLowerCase()];
    if (event.key in ARROWS) neighbour(event.target, ARROWS[event.key])?.focus();
    else if (shortcut && !part(shortcut).hidden) part(shortcut).click();
    else return;
    event.preventDefault();
  });
}
