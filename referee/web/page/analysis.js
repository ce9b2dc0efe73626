// Hints and values. The server thinks; the page only asks, and shows what has come.

import { enable, field, onPress, part, write } from "./dom.js";
import { preferences, savePreferences } from "./preferences.js";
import { act } from "./server.js";
import { onRender, render, seatOf, shownPly, state } from "./state.js";
import { counted, worthWords } from "./words.js";
/** @import {Game} from "./types.js" */

/** The last position that the page asked about by itself. It is not asked for twice, so that stopping holds. */
let askedFor = "";

/** @param {Game} game */
export function hintWords(game) {
  const { position, analysis } = shownPly(game);
  if (state.hinted !== position) return "";
  const best = analysis?.moves.find((move) => move.bowl === analysis.best);
  if (best) return ` Hint: bowl ${best.bowl} (${worthWords(best)}).`;
  return game.pending.includes(position) ? " Looking for a hint…" : "";
}

/** @param {Game} game */
function valueWords(game) {
  const waiting = game.pending.length ? `Thinking: ${counted(game.pending.length, "position")} to go…` : "";
  const { analysis, mover } = shownPly(game);
  if (!preferences.analysis) return waiting || "See what each bowl is worth, and where a game was lost.";
  if (!analysis) return waiting || "This position has not been analysed.";
  if (!mover) return waiting || "The game is over.";
  const { value, exact } = analysis.worth;
  const outcome = value ? `${seatOf(game, value > 0 ? "MIN" : "MAX").name} wins by ${Math.abs(value)}` : "it is a draw";
  return `${exact ? "Proven" : "Estimated (≈)"}: with best play ${outcome}. ${waiting}`;
}

/** @param {Game} game */
function renderAnalysis(game) {
  const { position, analysis, mover } = shownPly(game);
  const waits = game.pending.includes(position);
  const key = `${game.id} ${game.capture} ${position}`;
  if (analysis || !preferences.analysis) askedFor = "";
  else if (askedFor !== key) {
    askedFor = key;
    void act({ action: "analyse", position });
  }
  write(part("value"), valueWords(game));
  enable(part("hint"), mover !== null && !state.animating);
  enable(part("review"), game.plies.length > 1);
  part("deeper").hidden = !preferences.analysis || waits || Boolean(analysis?.moves.every((move) => move.exact));
  part("stop").hidden = game.pending.length === 0;
}

export function setUpAnalysis() {
  onPress(part("hint"), () => {
    state.hinted = state.shown;
    render();
    return act({ action: "analyse", position: state.shown });
  });
  onPress(part("review"), () => {
    field("analysis").checked = true;
    savePreferences();
    return act({ action: "review" });
  });
  onPress(part("deeper"), () => act({ action: "analyse", position: state.shown, longer: true }));
  onPress(part("stop"), () => act({ action: "stop" }));
  onRender(renderAnalysis);
}
