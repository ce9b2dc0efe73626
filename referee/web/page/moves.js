// The list of moves, and going through it.

import { enable, html, part, redraw, silent } from "./dom.js";
import { onPress } from "./input.js";
import { preferences } from "./preferences.js";
import { attempt, send } from "./server.js";
import { backToPresent, examined, lookAt, onRender, render, shownIndex, shownPly, state } from "./state.js";
import { lossWords, moveWords, numberWords } from "./words.js";
/** @import {Game, Ply} from "./types.js" */

/** @param {Ply} [ply] */
export const mistakeOf = (ply) => (preferences.analysis && ply?.lost?.value ? ply.lost : null);

/**
 * Shows the position after a move; for a mistake, the one before it, where the better bowl can be seen.
 * @param {number} index
 */
export const showMove = (index) => (mistakeOf(state.game?.plies[index]) ? lookAt(index, true) : lookAt(index + 1));

/**
 * @param {Game} game
 * @param {number} index
 * @param {HTMLElement} button
 */
function fillMove(game, index, button) {
  const ply = game.plies[index];
  const lost = mistakeOf(ply);
  const mark = ply.move?.captured ? `×${ply.move.captured}` : ply.move?.again ? "↻" : "";
  const words = `${numberWords(ply)}: ${moveWords(game, ply)}${lost ? `, losing ${lossWords(lost)}` : ""}`;
  redraw(button, words, () => [
    ...silent(
      html("small", "", String(ply.number || "")),
      html("b", "", String(ply.move?.bowl ?? "swap")),
      html("span", "", mark),
      html("span", "lost", lost ? `${lost.exact ? "" : "≈\u2009"}−${lost.value}` : ""),
    ),
    html("span", "spoken", words),
  ]);
  button.className = index < game.at ? `${ply.mover}` : `${ply.mover} undone`;
  button.title = words;

  if (index !== shownIndex(game) - (examined(game) ? 0 : 1)) return button.removeAttribute("aria-current");
  // Scrolls the list alone: `scrollIntoView` would pull a phone's page away from the board.
  if (!button.hasAttribute("aria-current")) part("moves").scrollTop = button.offsetTop - part("moves").clientHeight / 2;
  button.setAttribute("aria-current", "step");
}

/** @param {Game} game */
function renderMoves(game) {
  const list = part("moves");
  const length = game.plies.length - 1;
  while (list.children.length > length) list.lastElementChild?.remove();
  for (let index = list.children.length; index < length; index++) {
    const button = html("button", "");
    onPress(button, () => showMove(index));
    list.append(html("li", "", button));
  }
  list.querySelectorAll("button").forEach((button, index) => fillMove(game, index, button));

  const index = shownIndex(game);
  for (const id of ["first", "earlier"]) enable(part(id), index > 0);
  enable(part("later"), index < length);
  enable(part("last"), state.viewed !== null);
  part("present").hidden = state.viewed === null;
  part("branch").hidden = state.viewed === null && !(game.result?.forfeit && shownPly(game).mover);
}

async function playOn() {
  if (!state.game) return;
  const { position, swapped } = shownPly(state.game);
  await send({ action: "jump", position, swapped });
  backToPresent();
  render();
}

export function setUpMoves() {
  const current = () => (state.game ? shownIndex(state.game) : 0);
  onPress(part("first"), () => lookAt(0));
  onPress(part("earlier"), () => lookAt(current() - 1));
  onPress(part("later"), () => lookAt(current() + (state.animating ? 2 : 1)));
  for (const id of ["last", "present"]) onPress(part(id), () => lookAt(state.game?.at ?? 0));
  onPress(part("branch"), () => attempt(playOn));
  onRender(renderMoves);
}
