// The list of moves with its variations, and going through it.

import { enable, html, label, part, redraw, silent, write } from "./dom.js";
import { onPress } from "./input.js";
import { preferences } from "./preferences.js";
import { act, attempt, send } from "./server.js";
import { backToPresent, examine, examined, lookAt, onRender, render, shownEnd, shownLine, shownNode, state } from "./state.js";
import { childrenOf, isOnLine, lineOf, parentOf, pathTo } from "./tree.js";
import { lossWords, moveWords, numberWords } from "./words.js";
/** @import {Game, GameNode} from "./types.js" */

/** @type {Map<string, HTMLElement>} By game and node. A button that outlives a change of the list keeps the focus. */
const buttons = new Map();

/** @param {GameNode} node */
export const mistakeOf = ({ ply }) => (preferences.analysis && ply?.lost?.value ? ply.lost : null);

/**
 * Shows the position after a move; for a mistake, the one before it.
 * @param {Game} game
 * @param {number} id
 */
export const showMove = (game, id, end = lineOf(game, id)) => (mistakeOf(game.nodes[id]) ? examine : lookAt)(game, id, end);

/**
 * @param {Game} game
 * @param {number} id
 */
function buttonOf(game, id) {
  const key = `${game.id} ${id}`;
  const button = buttons.get(key) ?? html("button", "");
  if (!buttons.has(key)) onPress(button, () => state.game && showMove(state.game, id));
  buttons.set(key, button);
  return button;
}

/**
 * The entries of a line from the node `first` on. Each is followed by the lines that took another move in its place.
 * @param {Game} game
 * @param {number} end
 * @param {GameNode} [first] Its own rivals are listed by the line that this one left.
 * @returns {HTMLElement[]}
 */
function drawLine(game, end, first) {
  const line = pathTo(game, end);
  /** @param {GameNode} node */
  const drawVariation = (node) => {
    const list = html("ol", "", ...drawLine(game, lineOf(game, node.id), node));
    label(list, "Variation");
    return html("li", "variation", list);
  };
  const entries = line.slice(first ? line.indexOf(first) : 1).flatMap((node) => {
    const rivals = node === first ? [] : childrenOf(game, node.parent).filter((other) => other !== node);
    return [html("li", "", buttonOf(game, node.id)), ...rivals.map(drawVariation)];
  });
  return [...entries, ...childrenOf(game, end).map(drawVariation)];
}

/**
 * @param {Game} game
 * @param {GameNode} node
 * @param {boolean} undone
 */
function fillMove(game, node, undone) {
  const [button, { ply }, lost] = [buttonOf(game, node.id), node, mistakeOf(node)];
  const words = ply ? `${numberWords(ply)}: ${moveWords(game, node)}${lost ? `, losing ${lossWords(lost)}` : ""}` : "The forfeit";
  const marks = () => {
    if (!ply) return [html("span", "lost", "forfeit")];
    return [
      html("small", "", String(ply.number || "")),
      html("b", "", String(ply.sowing?.bowl ?? "swap")),
      html("span", "", ply.sowing?.captured ? `×${ply.sowing.captured}` : ply.sowing?.again ? "↻" : ""),
      html("span", "lost", lost ? `${lost.exact ? "" : "≈\u2009"}−${lost.value}` : ""),
    ];
  };
  redraw(button, words, () => [...silent(...marks()), html("span", "spoken", words)]);
  button.className = `${ply?.side ?? "forfeit"}${undone ? " undone" : ""}`;
  button.title = words;

  if (node.id !== (examined(game) ? state.examined : state.shown)) return button.removeAttribute("aria-current");
  // Scrolls the list alone: `scrollIntoView` would pull a phone's page away from the board.
  if (!button.hasAttribute("aria-current")) part("moves").scrollTop = button.offsetTop - part("moves").clientHeight / 2;
  button.setAttribute("aria-current", "step");
}

/**
 * The node of the line that is so many steps on from the one that the board is heading for.
 * @param {Game} game
 * @param {number} steps
 */
function stepFrom(game, steps) {
  const line = shownLine(game);
  return line[line.findIndex((node) => node.id === (state.viewed?.id ?? game.at)) + steps];
}

/**
 * Where "Play on from here" leads. A forfeit is left by the position before it.
 * @param {Game} game
 */
const placeToPlayOn = (game, node = shownNode(game)) => (node.result?.forfeit ? parentOf(game, node) : node);

/** @param {Game} game */
function renderMoves(game) {
  redraw(part("moves"), [game.id, game.nodes.length, game.main], () => drawLine(game, game.main));
  const undone = pathTo(game, game.end).filter((node) => node.id > game.at);
  for (const node of game.nodes.slice(1)) fillMove(game, node, undone.includes(node));

  for (const id of ["first", "earlier", "near-earlier"]) enable(part(id), Boolean(stepFrom(game, -1)));
  for (const id of ["later", "near-later"]) enable(part(id), Boolean(stepFrom(game, 1)));
  enable(part("last"), state.viewed !== null);
  const inVariation = !isOnLine(game, game.main, game.at);
  write(part("present"), state.viewed && inVariation ? "Back to the variation" : "Back to the game");
  part("present").hidden = !state.viewed && !(inVariation && game.host);
  part("branch").hidden = !placeToPlayOn(game).mover || !(state.viewed || shownNode(game).result);
  for (const id of ["near-earlier", "near-later"]) part(id).hidden = !state.viewed;
  part("promote").hidden = isOnLine(game, game.main, shownEnd(game));
}

/**
 * Has the game itself go on from a node.
 * @param {number} at
 * @param {number} end
 */
const jump = (at, end) =>
  attempt(async () => {
    await send({ action: "jump", at, end });
    backToPresent();
    render();
  });

export function setUpMoves() {
  /** @type {(ids: string[], handler: (game: Game) => unknown) => void} */
  const on = (ids, handler) => ids.forEach((id) => onPress(part(id), () => state.game && handler(state.game)));
  /** @param {Game} game */
  const showPresent = (game) => lookAt(game, game.at, game.end);
  on(["first"], (game) => lookAt(game, 0));
  on(["earlier", "near-earlier"], (game) => lookAt(game, stepFrom(game, -1).id));
  on(["later", "near-later"], (game) => lookAt(game, stepFrom(game, 1).id));
  on(["last"], showPresent);
  on(["present"], (game) => (state.viewed ? showPresent(game) : jump(game.main, game.main)));
  on(["branch"], (game) => jump(placeToPlayOn(game).id, shownEnd(game)));
  on(["promote"], (game) => act({ action: "promote", at: shownEnd(game) }));
  onRender(renderMoves);
}
