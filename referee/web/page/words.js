// The game in sentences, for the status line and for screen readers.

import { bestMove, examined, isPresent, seatIndex, seatToMove, shownIndex, shownPly, state } from "./state.js";
/** @import {Game, Loss, Move, Ply, Side, Worth} from "./types.js" */

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

/** @param {Worth} worth */
export const worthWords = (worth) => `${signed(worth.value)}, ${worth.exact ? "proven" : "estimated"}`;

/** @param {Loss} loss */
export const lossWords = (loss) => `${loss.exact ? "" : "about "}${counted(loss.value, "stone")}`;

/** @param {Ply} ply */
export const numberWords = (ply) => (ply.number ? `Move ${ply.number}` : "The swap");

/** @param {number | "swap"} move */
const choiceWords = (move) => (move === "swap" ? "the swap" : `bowl ${move}`);

/**
 * A finished game belongs to those who played it, whoever has the seats now.
 * @param {Game} game
 */
export const playerNames = (game) => game.result?.names ?? game.seats.map((seat) => seat.name);

/**
 * The side is added where the name alone does not tell it.
 * @param {Game} game
 * @param {Side | null} side
 * @param {Ply} ply
 * @param {string | null} [name] If it is not the seat's player.
 */
export function playerName(game, side, ply = shownPly(game), name = null) {
  const [names, index] = [playerNames(game), seatIndex(game, side, ply)];
  name ??= names[index];
  return name === names[1 - index] || ply.swapped ? `${name} (${side})` : name;
}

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
 * @param {Ply} ply
 */
function deedWords(game, ply) {
  return `${playerName(game, ply.mover, ply, ply.by)} ${ply.move ? `sowed bowl ${ply.move.bowl}` : "swapped sides"}`;
}

/**
 * @param {Game} game
 * @param {Ply} ply
 */
export function moveWords(game, ply) {
  const gain = ply.move?.captured ? ` and captured ${ply.move.captured}` : ply.move?.again ? " and earned another move" : "";
  return deedWords(game, ply) + gain;
}

/**
 * What the review says of the move that decided the game.
 * @param {Game} game
 */
export function decidedWords(game) {
  if (!game.decided) return "";
  const { at, exact } = game.decided;
  const [ply, caveat] = [game.plies[at ?? 0], exact ? "" : ", by estimate"];
  if (!ply.lost) return "";
  const { before, value, best } = ply.lost;
  const outcome = (/** @type {number} */ margin) => `${["a loss", "a draw", "a win"][Math.sign(margin) + 1]} (${signed(margin)})`;
  if (at === null) {
    return `No move changed the outcome${caveat}: it was ${outcome(before)} for ${playerName(game, ply.mover, ply, ply.by)} from the start.`;
  }
  const turn = `turned ${outcome(before)} into ${outcome(before - value)}`;
  return `Decided by ${numberWords(ply).toLowerCase()}${caveat}: ${deedWords(game, ply)} in place of ${choiceWords(best)}, and ${turn}.`;
}

/** @param {Game} game */
function turnWords(game) {
  const { counts, mover } = game.plies[game.at];
  if (game.result) {
    const scores = [counts[game.bowls], counts[2 * game.bowls + 1]].sort((a, b) => b - a).join("–");
    if (!game.result.winner) return `A draw, ${scores}.`;
    return `${playerName(game, game.result.winner)} wins ${game.result.forfeit ? "by forfeit" : scores}.`;
  }
  if (game.notice) return game.notice;
  const [seat, name] = [seatToMove(game), playerName(game, mover)];
  if (seat.kind !== "person") return game.paused ? `Paused; ${name} is to move.` : `${name} is thinking…`;
  const turn = seat.yours ? `${name} to move${game.may_swap ? " or swap" : ""}.` : `Waiting for ${name}.`;
  return game.paused ? `Paused. ${turn}` : turn;
}

/** @param {Game} game */
function hintWords(game) {
  const { position, analysis } = shownPly(game);
  if (state.hinted !== state.shown) return "";
  const best = bestMove(analysis);
  if (best === "swap" && analysis?.swap) return ` Hint: swap (${worthWords(analysis.swap)}).`;
  const worth = analysis?.moves.find((move) => move.bowl === best);
  if (worth) return ` Hint: bowl ${best} (${worthWords(worth)}).`;
  return game.pending.includes(position) ? " Looking for a hint…" : "";
}

/** @param {Game} game */
export function statusWords(game) {
  const [index, mistake] = [shownIndex(game), examined(game)];
  if (mistake?.lost) {
    const { before, value, best } = mistake.lost;
    const better = `Better was ${choiceWords(best)}: ${signed(before)}, not ${signed(before - value)}.`;
    return `${numberWords(mistake)}: ${deedWords(game, mistake)} and lost ${lossWords(mistake.lost)}. ${better}`;
  }
  const before = index > 0 ? game.plies[index - 1] : null;
  const last = before ? `${moveWords(game, before)}. ` : "";
  const count = before?.move ? `Move ${before.number} of ${game.plies.filter((ply) => ply.move).length}: ` : "";
  const past = before ? count + last : "The start of the game.";
  return (state.viewed ? past : last + (isPresent(game) ? turnWords(game) : "")) + hintWords(game);
}
