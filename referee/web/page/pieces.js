// Draws a count of stones in each theme, in a hollow of radius 50 around the origin. A piece has radius 20.

import { html, svg } from "./dom.js";

/** @typedef {{x: number, y: number}} Shape How far a hollow is drawn out each way; a bowl's is not at all. */
/** @typedef {{x: number, y: number, radius: number}} Spot */

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const GLASS = ["#3fb6d3", "#f4bf3f", "#ea6a5a", "#6cc777", "#f3ede0", "#a58be8"];
const COINS = [50, 20, 10, 5, 2, 1];
/** Notes by their beats: double whole, whole, dotted half, half and quarter. */
const NOTES = [8, 4, 3, 2, 1];

/**
 * The fewest pieces that add up to the count.
 * @param {number} count
 * @param {number[]} values
 */
function makeChange(count, values) {
  return values.flatMap((value) => {
    const pieces = Math.floor(count / value);
    count -= pieces * value;
    return Array.from({ length: pieces }, () => value);
  });
}

/** @param {number} colour */
function stone(colour) {
  return [GLASS[colour % GLASS.length], "url(#shine)"].map((fill) => svg("circle", { r: 20, fill }));
}

/** @param {number} value */
function coin(value) {
  const metal = value >= 20 ? "gold" : value >= 5 ? "silver" : "copper";
  return [
    svg("circle", { r: 19.5, class: `coin ${metal}` }),
    svg("text", { class: value < 10 ? "face" : "face wide" }, String(value)),
  ];
}

/** @param {number} beats */
function note(beats) {
  if (beats >= 4) {
    const head = "M-11 0a11 7.5 0 1 0 22 0a11 7.5 0 1 0-22 0M-3-4.8a4.2 6-35 1 0 6 9.6a4.2 6-35 1 0-6-9.6";
    const bars = beats > 4 ? [svg("path", { class: "stem", d: "M-16-9v18M-12-9v18M12-9v18M16-9v18" })] : [];
    return [svg("path", { class: "head", d: head }), ...bars];
  }
  return [
    svg("ellipse", { rx: 7.5, ry: 5, transform: "translate(-3 12) rotate(-22)", class: beats > 1 ? "stem" : "stem head" }),
    svg("path", { class: "stem", d: "M4.2 10V-18" }),
    ...(beats === 3 ? [svg("circle", { cx: 12, cy: 12, r: 2.4, class: "head" })] : []),
  ];
}

/**
 * A disc of its own keeps each note apart from the next.
 * @param {number} beats
 */
function noteOnDisc(beats) {
  return [svg("circle", { r: 19, class: "disc" }), svg("g", { class: "note", transform: "scale(0.8)" }, ...note(beats))];
}

/**
 * Whether a round piece lies within the hollow.
 * @param {Spot} spot
 * @param {Shape} shape
 */
function fits({ x, y, radius }, shape) {
  return Math.hypot(Math.max(0, Math.abs(x) - shape.x), Math.max(0, Math.abs(y) - shape.y)) + radius <= 48;
}

/**
 * Spots in rows, as large as fit.
 * @param {number} count
 * @param {Shape} shape
 * @returns {Spot[]}
 */
function inRows(count, shape) {
  for (let radius = 30; ; radius *= 0.98) {
    for (let columns = count; columns > 0; columns--) {
      const rows = Math.ceil(count / columns);
      const spots = Array.from({ length: count }, (_, index) => {
        const row = Math.floor(index / columns);
        const inRow = Math.min(columns, count - row * columns);
        return { x: (2 * (index % columns) - inRow + 1) * radius, y: (2 * row - rows + 1) * radius, radius };
      });
      if (spots.every((spot) => fits(spot, shape))) return spots;
    }
  }
}

/**
 * Spots as the seeds of a sunflower lie, so each stone keeps its own when another comes.
 * @param {number} count
 * @param {Shape} shape
 * @param {number} turn
 * @returns {Spot[]}
 */
function inHeap(count, shape, turn) {
  for (let radius = 11.5; ; radius *= 0.95) {
    const spots = Array.from({ length: 4 * count }, (_, index) => {
      const [angle, reach] = [turn + index * GOLDEN_ANGLE, 1.24 * radius * Math.sqrt(index + 0.5)];
      return { x: reach * Math.cos(angle), y: reach * Math.sin(angle), radius };
    }).filter((spot) => fits(spot, shape));
    if (spots.length >= count) return spots;
  }
}

/**
 * @param {string} theme
 * @param {number} count
 * @param {number} place
 * @param {Shape} shape
 */
export function drawPieces(theme, count, place, shape) {
  if (theme === "number") {
    return [svg("text", { class: count ? "figure" : "figure nought", y: 15, "data-value": count }, String(count))];
  }
  if (count === 0) return [];
  const values = makeChange(count, theme === "coins" ? COINS : theme === "notes" ? NOTES : [1]);
  const spots = theme === "stones" ? inHeap(count, shape, 2 * place) : inRows(values.length, shape);
  return values.map((value, index) => {
    const { x, y, radius } = spots[index];
    const piece = theme === "coins" ? coin(value) : theme === "notes" ? noteOnDisc(value) : stone(5 * place + index);
    return svg("g", { transform: `translate(${x} ${y}) scale(${radius / 20})`, "data-value": value }, ...piece);
  });
}

/**
 * What each note is worth; the other themes explain themselves.
 * @param {string} theme
 */
export function drawLegend(theme) {
  const entry = (/** @type {number} */ beats) =>
    html("span", "", svg("svg", { viewBox: "-20 -20 40 40" }, ...note(beats)), `= ${beats}`);
  return theme === "notes" ? [...NOTES].reverse().map(entry) : [];
}
