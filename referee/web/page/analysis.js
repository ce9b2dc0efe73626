// Hints and values. The server thinks; the page only asks, and shows what has come.

import { enable, html, part, redraw, write } from "./dom.js";
import { onPress } from "./input.js";
import { preferences, showValues } from "./preferences.js";
import { act } from "./server.js";
import { examine, onRender, render, shownEnd, shownNode, state } from "./state.js";
import { isOnLine } from "./tree.js";
import { counted, playerName } from "./words.js";
/** @import {Game} from "./types.js" */

/** The last position that the page asked about by itself. It is not asked for twice, so that stopping holds. */
let askedFor = "";

const analyseShown = (longer = false) => state.game && act({ action: "analyse", at: shownNode(state.game).id, longer });

/** @param {Game} game */
function progressWords({ pending: { unvalued, unproven, seconds } }) {
  if (unvalued) return `Thinking: ${counted(unvalued, "position")} to go…`;
  const time = seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} min`;
  return unproven ? `Trying to prove ${counted(unproven, "estimate")}, for at most ${time}…` : "";
}

/** @param {Game} game */
function valueWords(game) {
  const waiting = progressWords(game);
  const { analysis, mover } = shownNode(game);
  if (!preferences.analysis) return waiting || "See what each bowl is worth, and where a game was lost.";
  if (!analysis) return waiting || "This position has not been analysed.";
  if (!mover) return waiting || "The game is over.";
  const { value, exact } = analysis.worth;
  const outcome = value ? `${playerName(game, value > 0 ? "MIN" : "MAX")} wins by ${Math.abs(value)}` : "it is a draw";
  return `${exact ? "Proven" : "Estimated (≈)"}: with best play ${outcome}. ${waiting}`;
}

/**
 * The review speaks of the moves that stand, unless the user looks at others.
 * @param {Game} game
 */
function renderSwing(game) {
  const stands = !state.viewed || (isOnLine(game, game.at, state.viewed.id) && isOnLine(game, shownEnd(game), game.at));
  const swing = preferences.analysis ? game.nodes[stands ? game.at : shownEnd(game)].swing : null;
  redraw(part("swing"), [game.id, swing], () => {
    if (!swing || swing.node === null) return swing ? [swing.words] : [];
    const [show, id] = [html("button", "", "Show it"), swing.node];
    onPress(show, () => state.game && examine(state.game, id, shownEnd(state.game)));
    return [`${swing.words} `, show];
  });
}

/** @param {Game} game */
function renderAnalysis(game) {
  const { id, analysis, mover, pending } = shownNode(game);
  const key = `${game.id} ${id} ${game.pie_opening}`;
  if (analysis || !preferences.analysis) askedFor = "";
  else if (askedFor !== key) {
    askedFor = key;
    void analyseShown();
  }
  write(part("value"), valueWords(game));
  renderSwing(game);
  enable(part("hint"), mover !== null && !state.animating);
  enable(part("review"), shownEnd(game) > 0);
  part("deeper").hidden = !mover || pending || Boolean(analysis?.moves.every((move) => move.exact));
  part("stop").hidden = progressWords(game) === "";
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
    return state.game && act({ action: "review", at: shownEnd(state.game) });
  });
  onPress(part("stop"), () => act({ action: "stop" }));
  onRender(renderAnalysis);
}
