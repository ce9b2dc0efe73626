// The game in sentences, for the status line and for screen readers.

import { isPresent, seatOf, shownIndex, state } from "./state.js";
/** @import {Game, Move, Worth} from "./types.js" */

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

/** @param {Worth} worth */
export const worthWords = (worth) => `${signed(worth.value)}, ${worth.exact ? "proven" : "estimated"}`;

/**
 * @param {Game} game
 * @param {Move} move
 */
export function landingWords(game, move) {
  const place = move.lands % (game.bowls + 1) === game.bowls ? "the kalah" : `bowl ${move.lands}`;
  const ending = move.steps.some((step) => step.change.kind === "sweep") ? ", and the game is over" : "";
  if (move.captured) return `ends in ${place} and captures ${counted(move.captured, "stone")}${ending}`;
  return `ends in ${place}${move.again ? " and earns another move" : ending}`;
}

/**
 * @param {Game} game
 * @param {number} index
 */
export function moveWords(game, index) {
  const { move, mover } = game.plies[index];
  const gain = move?.captured ? ` and captured ${move.captured}` : move?.again ? " and earned another move" : "";
  return `${seatOf(game, mover).name} sowed bowl ${move?.bowl}${gain}`;
}

/** @param {Game} game */
function turnWords(game) {
  const { counts, mover } = game.plies[game.at];
  if (game.result) {
    const scores = [counts[game.bowls], counts[2 * game.bowls + 1]].sort((a, b) => b - a).join("–");
    if (!game.result.winner) return `A draw, ${scores}.`;
    const winner = seatOf(game, game.result.winner).name;
    return `${winner} wins ${game.result.forfeit ? "by forfeit" : scores}.`;
  }
  const seat = seatOf(game, mover);
  if (game.notice) return game.notice;
  if (seat.kind === "person") return seat.yours ? `${seat.name} to move.` : `Waiting for ${seat.name}.`;
  return game.paused ? `Paused; ${seat.name} is to move.` : `${seat.name} is thinking…`;
}

/** @param {Game} game */
export function statusWords(game) {
  const index = shownIndex(game);
  const last = index > 0 ? `${moveWords(game, index - 1)}. ` : "";
  if (state.viewed) return index > 0 ? `Move ${index} of ${game.plies.length - 1}: ${last}` : "The start of the game.";
  return isPresent(game) ? last + turnWords(game) : last;
}
