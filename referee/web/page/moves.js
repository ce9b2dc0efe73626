// The list of moves, and going through it.

import { enable, html, onPress, part, redraw, silent } from "./dom.js";
import { preferences } from "./preferences.js";
import { act } from "./server.js";
import { lookAt, onRender, shownIndex, state } from "./state.js";
import { counted, moveWords } from "./words.js";
/** @import {Game, Ply} from "./types.js" */

/** @param {Ply} ply */
export const mistakeOf = (ply) => (preferences.analysis && ply.lost && ply.lost.value > 0 ? ply.lost : null);

/**
 * @param {Game} game
 * @param {number} index
 * @param {HTMLElement} button
 */
function fillMove(game, index, button) {
  const { move, mover } = game.plies[index];
  const lost = mistakeOf(game.plies[index]);
  const mark = move?.captured ? `×${move.captured}` : move?.again ? "↻" : "";
  const loss = lost ? `, losing ${lost.exact ? "" : "about "}${counted(lost.value, "stone")}` : "";
  const words = `Move ${index + 1}: ${moveWords(game, index)}${loss}`;
  redraw(button, words, () => [
    ...silent(
      html("small", "", String(index + 1)),
      html("b", "", String(move?.bowl)),
      html("span", "", mark),
      html("span", "lost", lost ? `${lost.exact ? "" : "≈\u2009"}−${lost.value}` : ""),
    ),
    html("span", "spoken", words),
  ]);
  button.className = index < game.at ? `${mover}` : `${mover} undone`;
  button.title = words;

  const current = index + 1 === shownIndex(game);
  // Scrolls the list alone: `scrollIntoView` would pull a phone's page away from the board.
  if (current && !button.ariaCurrent) part("moves").scrollTop = button.offsetTop - part("moves").clientHeight / 2;
  button.ariaCurrent = current ? "step" : null;
}

/** @param {Game} game */
function renderMoves(game) {
  const list = part("moves");
  const length = game.plies.length - 1;
  while (list.children.length > length) list.lastElementChild?.remove();
  for (let index = list.children.length; index < length; index++) {
    const button = html("button", "");
    onPress(button, () => lookAt(index + 1));
    list.append(html("li", "", button));
  }
  list.querySelectorAll("button").forEach((button, index) => fillMove(game, index, button));

  const index = shownIndex(game);
  for (const id of ["first", "earlier"]) enable(part(id), index > 0);
  enable(part("later"), index < length);
  enable(part("last"), state.viewed !== null);
  part("past").hidden = state.viewed === null;
}

export function setUpMoves() {
  const current = () => (state.game ? shownIndex(state.game) : 0);
  onPress(part("first"), () => lookAt(0));
  onPress(part("earlier"), () => lookAt(current() - 1));
  onPress(part("later"), () => lookAt(current() + (state.animating ? 2 : 1)));
  for (const id of ["last", "present"]) onPress(part(id), () => lookAt(state.game?.at ?? 0));
  onPress(part("branch"), () => act({ action: "jump", position: state.viewed }));
  onRender(renderMoves);
}
