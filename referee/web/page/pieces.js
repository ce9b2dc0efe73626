// Draws a count of stones in each theme, in a box that is 100 wide and centred on the origin.

import { html, svg } from "./dom.js";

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

/** @param {number} value */
function coin(value) {
  const metal = value >= 20 ? "gold" : value >= 5 ? "silver" : "copper";
  return [
    svg("circle", { r: 19, class: `coin ${metal}` }),
    svg("circle", { r: 15.5, class: "rim" }),
    svg("text", { class: "face", y: 7 }, String(value)),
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
 * Lays pieces out in rows, as large as fit.
 * @param {number[]} values
 * @param {(value: number) => Element[]} draw
 */
function inRows(values, draw) {
  const columns = Math.ceil(Math.sqrt(values.length));
  const rows = Math.ceil(values.length / columns);
  const cell = Math.min(54, 100 / Math.hypot(columns, rows) + 3 / columns);
  return values.map((value, index) => {
    const row = Math.floor(index / columns);
    const x = ((index % columns) - (Math.min(columns, values.length - row * columns) - 1) / 2) * cell;
    const transform = `translate(${x} ${(row - (rows - 1) / 2) * cell}) scale(${cell / 40})`;
    return svg("g", { transform, "data-value": value }, ...draw(value));
  });
}

/**
 * Stones lie as the seeds of a sunflower do, so each keeps its spot when another comes.
 * @param {number} count
 * @param {number} place
 */
function heap(count, place) {
  const radius = Math.min(11.5, 44 / (1.25 * Math.sqrt(count) + 1));
  return Array.from({ length: count }, (_, index) => {
    const [angle, reach] = [place * 2 + index * GOLDEN_ANGLE, 1.25 * radius * Math.sqrt(index + 0.4)];
    const at = { cx: reach * Math.cos(angle), cy: reach * Math.sin(angle), r: radius };
    const glass = svg("circle", { ...at, fill: GLASS[(place * 5 + index) % GLASS.length] });
    return svg("g", { "data-value": 1 }, glass, svg("circle", { ...at, fill: "url(#shine)" }));
  });
}

/**
 * @param {string} theme
 * @param {number} count
 * @param {number} place
 */
export function drawPieces(theme, count, place) {
  if (theme === "coins") return inRows(makeChange(count, COINS), coin);
  if (theme === "notes") return inRows(makeChange(count, NOTES), note);
  if (theme === "stones") return heap(count, place);
  return [svg("text", { class: count ? "figure" : "figure nought", y: 15, "data-value": count }, String(count))];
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
