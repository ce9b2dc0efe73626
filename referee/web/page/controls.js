// The status line and the buttons under the board.

import { enable, find, menu, part, write } from "./dom.js";
import { onChoose, onPress, showChoice } from "./input.js";
import { act, play } from "./server.js";
import { backToPresent, mayMove, onRender, seatToMove, state } from "./state.js";
import { counted, statusWords } from "./words.js";
/** @import {Game} from "./types.js" */

/**
 * What the host has done that a guest cannot see on the board.
 * @param {Game} game
 */
function guestNews(game) {
  if (game.host_away) return "The host has turned to another game. This one stays open.";
  return game.replaced && game.at === 0 ? "The host has started a new game." : "";
}

/** @param {Game} game */
function renderControls(game) {
  for (const hidden of ["main", "nav"]) find(hidden, HTMLElement).hidden = false;
  document.body.classList.toggle("guest", !game.host);
  write(part("rules"), `${counted(game.bowls, "bowl")} a side · capture: ${game.capture}${game.pie ? " · pie rule" : ""}`);
  write(part("status"), statusWords(game));
  part("status").classList.toggle("result", Boolean(game.result) && !state.viewed && !state.animating);
  write(part("forfeit"), game.result?.forfeit ?? "");
  write(part("news"), game.host ? "" : guestNews(game));
  write(part("store-error"), game.store_error ?? "");

  const machineToMove = !game.result && seatToMove(game).kind !== "person";
  part("swap").hidden = !(game.may_swap && mayMove(game));
  enable(part("undo"), game.host && game.at > 0);
  enable(part("redo"), game.host && game.at < game.plies.length - 1);
  enable(part("pause"), game.host && !game.result);
  enable(part("step"), game.host && machineToMove && game.paused);
  part("step").hidden = game.seats.every((seat) => seat.kind === "person") || !part("swap").hidden;
  write(part("pause"), game.paused ? "Resume" : "Pause");
  showChoice(menu("pace"), game.pace);
}

export function setUpControls() {
  for (const action of ["undo", "redo", "step"]) {
    onPress(part(action), () => {
      backToPresent();
      return act({ action });
    });
  }
  onPress(part("swap"), () => play({ action: "swap" }));
  onPress(part("pause"), () => act({ action: "pause", paused: !state.game?.paused }));
  onChoose(menu("pace"), () => act({ action: "pace", pace: menu("pace").value }));
  onRender(renderControls);
}
