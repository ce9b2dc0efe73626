// Hints and values. The server thinks; the page only asks, and shows what has come.

import { enable, html, part, redraw, write } from "./dom.js";
import { onPress } from "./input.js";
import { preferences, showValues } from "./preferences.js";
import { act } from "./server.js";
import { lookAt, onRender, render, shownPly, state } from "./state.js";
import { counted, decidedWords, playerName } from "./words.js";
/** @import {Game} from "./types.js" */

/** The last position that the page asked about by itself. It is not asked for twice, so that stopping holds. */
let askedFor = "";

const analyseShown = (longer = false) => state.game && act({ action: "analyse", position: shownPly(state.game).position, longer });

/** @param {Game} game */
function valueWords(game) {
  const waiting = game.pending.length ? `Thinking: ${counted(game.pending.length, "position")} to go…` : "";
  const { analysis, mover } = shownPly(game);
  if (!preferences.analysis) return waiting || "See what each bowl is worth, and where a game was lost.";
  if (!analysis) return waiting || "This position has not been analysed.";
  if (!mover) return waiting || "The game is over.";
  const { value, exact } = analysis.worth;
  const outcome = value ? `${playerName(game, value > 0 ? "MIN" : "MAX")} wins by ${Math.abs(value)}` : "it is a draw";
  return `${exact ? "Proven" : "Estimated (≈)"}: with best play ${outcome}. ${waiting}`;
}

/** @param {Game} game */
function renderDecided(game) {
  const [words, at] = [preferences.analysis ? decidedWords(game) : "", game.decided?.at ?? null];
  redraw(part("decided"), words, () => {
    if (!words || at === null) return words ? [words] : [];
    const show = html("button", "", "Show it");
    onPress(show, () => lookAt(at, true));
    return [`${words} `, show];
  });
}

/** @param {Game} game */
function renderAnalysis(game) {
  const { position, analysis, mover } = shownPly(game);
  const key = `${game.id} ${game.capture} ${position}`;
  if (analysis || !preferences.analysis) askedFor = "";
  else if (askedFor !== key) {
    askedFor = key;
    void analyseShown();
  }
  write(part("value"), valueWords(game));
  renderDecided(game);
  enable(part("hint"), mover !== null && !state.animating);
  enable(part("review"), game.plies.length > 1);
  part("deeper").hidden = !mover || game.pending.includes(position) || Boolean(analysis?.moves.every((move) => move.exact));
  part("stop").hidden = game.pending.length === 0;
}

export function setUpAnalysis() {
  /** @param {boolean} longer */
  const hint = (longer) => {
    state.hinted = state.shown;
    render();
    return analyseShown(longer);
  };
  onPress(part("hint"), () => hint(false));
  // With the values hidden, the answer can only show as a hint.
  onPress(part("deeper"), () => (preferences.analysis ? analyseShown(true) : hint(true)));
  onPress(part("review"), () => {
    showValues();
    return act({ action: "review" });
  });
  onPress(part("stop"), () => act({ action: "stop" }));
  onRender(renderAnalysis);
}
