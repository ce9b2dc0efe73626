// The game in sentences, for the status line and for screen readers.

import { bestMove, examined, isPresent, otherSide, seatOf, shownEnd, shownLine, shownNode, sideIndex, state } from "./state.js";
import { isOnLine, parentOf } from "./tree.js";
/** @import {Game, GameNode, Loss, Ply, Side, Sowing, Worth} from "./types.js" */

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

/**
 * A finished line belongs to those who played it, whoever has the seats now. The side is added where the name alone
 * does not tell it.
 * @param {Game} game
 * @param {Side | null} side
 * @param {GameNode} node
 * @param {string} [name] If it is not that side's player.
 */
export function playerName(game, side, node = shownNode(game), name) {
  const last = game.nodes[state.viewed ? shownEnd(game) : game.at];
  /** @param {Side | null} own */
  const nameOf = (own) =>
    last.result?.names[sideIndex(last.swapped === node.swapped ? own : otherSide(own))] ?? seatOf(game, own, node).name;
  name ??= nameOf(side);
  return name === nameOf(otherSide(side)) || node.swapped ? `${name} (${side})` : name;
}

/**
 * @param {Game} game
 * @param {Sowing} sowing
 */
export function landingWords(game, { places, captured, again, ends_game }) {
  const lands = places[places.length - 1];
  const place = lands % (game.bowls + 1) === game.bowls ? "the kalah" : `bowl ${lands}`;
  const ending = ends_game ? ", and the game is over" : "";
  if (captured) return `ends in ${place} and captures ${counted(captured, "stone")}${ending}`;
  return `ends in ${place}${again ? " and earns another move" : ending}`;
}

/**
 * @param {Game} game
 * @param {Ply} ply
 * @param {GameNode} before
 */
function deedWords(game, ply, before) {
  return `${playerName(game, ply.side, before, ply.by)} ${ply.sowing ? `sowed bowl ${ply.sowing.bowl}` : "swapped sides"}`;
}

/**
 * The move that led to a node.
 * @param {Game} game
 * @param {GameNode} node
 */
export function moveWords(game, node) {
  if (!node.ply) return "";
  const { captured, again } = node.ply.sowing ?? {};
  const gain = captured ? ` and captured ${captured}` : again ? " and earned another move" : "";
  return deedWords(game, node.ply, parentOf(game, node)) + gain;
}

/** @param {Game} game */
function resultWords(game) {
  const { counts, result } = shownNode(game);
  if (!result) return "";
  const scores = [counts[game.bowls], counts[2 * game.bowls + 1]].sort((a, b) => b - a).join("–");
  if (!result.winner) return `A draw, ${scores}.`;
  return `${playerName(game, result.winner)} wins ${result.forfeit ? "by forfeit" : scores}.`;
}

/** @param {Game} game */
function turnWords(game) {
  if (game.notice) return game.notice;
  const { mover, may_swap } = shownNode(game);
  const [seat, name] = [seatOf(game, mover), playerName(game, mover)];
  if (seat.kind !== "human") return game.paused ? `Paused; ${name} is to move.` : `${name} is thinking…`;
  const turn = seat.yours ? `${name} to move${may_swap ? " or swap" : ""}.` : `Waiting for ${name}.`;
  return game.paused ? `Paused. ${turn}` : turn;
}

/** @param {Game} game */
function hintWords(game) {
  const { pending, analysis } = shownNode(game);
  if (state.hinted !== state.shown) return "";
  const best = bestMove(analysis);
  if (best === "swap" && analysis?.swap) return `Hint: swap (${worthWords(analysis.swap)}).`;
  const worth = analysis?.moves.find((move) => move.bowl === best);
  if (worth) return `Hint: bowl ${best} (${worthWords(worth)}).`;
  return pending ? "Looking for a hint…" : "";
}

/** @param {Game} game */
export function statusWords(game) {
  const [node, mistake] = [shownNode(game), examined(game)];
  if (mistake?.lost) {
    const { before, value, best } = mistake.lost;
    const better = `Better was ${best === "swap" ? "the swap" : `bowl ${best}`}: ${signed(before)}, not ${signed(before - value)}.`;
    return `${numberWords(mistake)}: ${deedWords(game, mistake, node)} and lost ${lossWords(mistake.lost)}. ${better}`;
  }
  const moves = shownLine(game).filter(({ ply }) => ply?.number).length;
  const sentences = [
    !isOnLine(game, game.main, node.id) && "Variation.",
    state.viewed && (node.parent === null ? "The start of the game." : node.ply?.number && `Move ${node.ply.number} of ${moves}:`),
    node.ply && `${moveWords(game, node)}.`,
    resultWords(game) || (!state.viewed && isPresent(game) && turnWords(game)),
    hintWords(game),
  ];
  return sentences.filter(Boolean).join(" ");
}
