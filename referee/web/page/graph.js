// The value through the game, with MIN's lead upwards and a dot on each mistake.

import { find, label, redraw, svg } from "./dom.js";
import { mistakeOf, showMove } from "./moves.js";
import { preferences } from "./preferences.js";
import { onRender, shownEnd, shownLine, shownNode, state } from "./state.js";
import { counted, lossWords, numberWords, signed } from "./words.js";
/** @import {Game} from "./types.js" */

const PLOT = { left: 30, right: 314, middle: 60, reach: 42, band: 57, width: 320 };

/** @param {Game} game */
const graphStep = (game) => (PLOT.right - PLOT.left) / Math.max(shownLine(game).length - 1, 10);

/** @param {Game} game */
function drawGraph(game) {
  const line = shownLine(game);
  const worths = line.map((node) => node.analysis?.worth);
  const most = Math.max(4, ...worths.map((worth) => Math.abs(worth?.value ?? 0)));
  const x = (/** @type {number} */ index) => PLOT.left + index * graphStep(game);
  const y = (/** @type {number} */ value) => PLOT.middle - (value / most) * PLOT.reach;
  const band = { x: PLOT.left, width: PLOT.right - PLOT.left, height: PLOT.band };
  const [top, bottom] = [PLOT.middle - PLOT.band, PLOT.middle + PLOT.band];
  const drawn = [
    svg("rect", { ...band, y: top, class: "MIN" }),
    svg("rect", { ...band, y: y(0), class: "MAX" }),
    svg("text", { x: PLOT.left + 4, y: top + 10 }, "MIN ahead"),
    svg("text", { x: PLOT.left + 4, y: bottom - 3 }, "MAX ahead"),
    ...[most, 0, -most].map((value) => svg("text", { x: PLOT.left - 4, y: y(value) + 3, class: "tick" }, signed(value))),
    svg("path", { d: `M${x(line.indexOf(shownNode(game)))} ${top}V${bottom}`, class: "cursor" }),
  ];
  const dots = [];
  for (const [index, worth] of worths.entries()) {
    if (!worth) continue;
    const before = worths[index - 1] ?? worth;
    const d = `M${x(worths[index - 1] ? index - 1 : index)} ${y(before.value)}L${x(index)} ${y(worth.value)}`;
    drawn.push(svg("path", { d, class: before.exact && worth.exact ? "line" : "line estimated" }));
    const [{ ply }, lost] = [line[index], mistakeOf(line[index])];
    if (!ply || !lost) continue;
    const title = svg("title", {}, `${numberWords(ply)} lost ${lossWords(lost)}`);
    dots.push(svg("circle", { cx: x(index), cy: y(worth.value), r: 3.2, class: "mistake" }, title));
  }
  return [...drawn, ...dots];
}

export function setUpGraph() {
  const graph = find("#graph", SVGElement);
  graph.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    const along = ((event.clientX - box.x) / box.width) * PLOT.width - PLOT.left;
    const node = state.game && shownLine(state.game)[Math.round(along / graphStep(state.game))];
    if (state.game && node) showMove(state.game, node.id, shownEnd(state.game));
  });
  onRender((game) => {
    const mistakes = shownLine(game).filter(mistakeOf).length;
    graph.toggleAttribute("hidden", !preferences.analysis);
    label(graph, `The value through the game, with ${counted(mistakes, "mistake")}; the list of moves names each.`);
    redraw(graph, [game.id, game.version, state.shown, shownEnd(game), preferences.analysis], () => drawGraph(game));
  });
}
