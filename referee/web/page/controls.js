// The status line and the buttons under the board.

import { enable, find, menu, part, write } from "./dom.js";
import { onChoose, onPress, showChoice } from "./input.js";
import { act, play } from "./server.js";
import { backToPresent, moveAction, onRender, seatOf, shownNode, state } from "./state.js";
import { pathTo } from "./tree.js";
import { counted, statusWords } from "./words.js";
/** @import {Game} from "./types.js" */

/**
 * What the host has done that a guest cannot see on the board.
 * @param {Game} game
 */
function guestNews(game) {
  if (game.host_away) return "The host has turned to another game. This one stays open.";
  return state.followed && game.at === 0 ? "The host has started a new game." : "";
}

/** @param {Game} game */
function renderControls(game) {
  for (const hidden of ["main", "nav"]) find(hidden, HTMLElement).hidden = false;
  document.body.classList.toggle("guest", !game.host);
  write(part("rules"), `${counted(game.bowls, "bowl")} a side · capture: ${game.capture}${game.pie ? " · pie rule" : ""}`);
  for (const form of document.querySelectorAll("[data-pie]")) {
    form.toggleAttribute("hidden", form.getAttribute("data-pie") !== (game.pie_opening ? "move" : game.pie ? "turn" : "off"));
  }
  const [present, shown] = [game.nodes[game.at], shownNode(game)];
  write(part("status"), statusWords(game));
  part("status").classList.toggle("result", Boolean(shown.result) && !state.animating);
  write(part("forfeit"), shown.result?.forfeit ?? "");
  write(part("news"), game.host ? "" : guestNews(game));
  write(part("store-error"), game.store_error ?? "");

  const machineToMove = !present.result && seatOf(game, present.mover, present).kind !== "human";
  part("swap").hidden = !(shown.may_swap && moveAction(game));
  enable(part("undo"), game.host && pathTo(game, game.at).some((node) => node.ply));
  enable(part("redo"), game.host && game.at !== game.end);
  enable(part("pause"), game.host && !present.result);
  enable(part("step"), game.host && machineToMove && game.paused);
  part("step").hidden = game.seats.every((seat) => seat.kind === "human") || !part("swap").hidden;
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
  onPress(part("swap"), () => play());
  onPress(part("pause"), () => act({ action: "pause", paused: !state.game?.paused }));
  onChoose(menu("pace"), () => act({ action: "pace", pace: menu("pace").value }));
  onRender(renderControls);
}
