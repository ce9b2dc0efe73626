// The status line and the buttons under the board.

import { hintWords } from "./analysis.js";
import { enable, find, menu, onPress, part, write } from "./dom.js";
import { act } from "./server.js";
import { onRender, seatOf, state } from "./state.js";
import { counted, statusWords } from "./words.js";
/** @import {Game} from "./types.js" */

/** @param {Game} game */
function renderControls(game) {
  for (const hidden of ["main", "nav"]) find(hidden, HTMLElement).hidden = false;
  document.body.classList.toggle("guest", !game.host);
  write(part("rules"), `${counted(game.bowls, "bowl")} a side · capture: ${game.capture}`);
  write(part("status"), statusWords(game) + hintWords(game));
  part("status").classList.toggle("result", Boolean(game.result) && !state.viewed && !state.animating);
  write(part("forfeit"), game.result?.forfeit ?? "");

  const machines = game.seats.some((seat) => seat.kind !== "person");
  const machineToMove = !game.result && seatOf(game, game.plies[game.at].mover).kind !== "person";
  enable(part("undo"), game.host && game.at > 0);
  enable(part("redo"), game.host && game.at < game.plies.length - 1);
  enable(part("pause"), game.host && !game.result);
  enable(part("step"), game.host && machineToMove && game.paused);
  part("step").hidden = !machines;
  write(part("pause"), game.paused ? "Resume" : "Pause");
  if (menu("pace").value !== game.pace) menu("pace").value = game.pace;
}

export function setUpControls() {
  for (const action of ["undo", "redo", "step"]) {
    onPress(part(action), () => {
      state.viewed = null;
      return act({ action });
    });
  }
  onPress(part("pause"), () => act({ action: "pause", paused: !state.game?.paused }));
  part("pace").addEventListener("change", () => act({ action: "pace", pace: menu("pace").value }));
  onRender(renderControls);
}
