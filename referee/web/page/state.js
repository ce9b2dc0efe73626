// What this page alone knows. The game itself lives in the server, so a reload loses nothing.

import { keepingFocus, reveal } from "./dom.js";
import { isOnLine, lineOf, parentOf, pathTo } from "./tree.js";
/** @import {Analysis, Game, Lobby, Seat, Side} from "./types.js" */

export const state = {
  /** @type {Game | null} */
  game: null,
  /** When the game came, by `performance.now()`. */
  received: 0,
  /** @type {Lobby} */
  lobby: { games: [], current: 0, origin: null },
  /** @type {{id: number, end: number} | null} The node that the user looks at in place of the present one, and its line. */
  viewed: null,
  /** @type {number | null} The node on the board, which lags while moves are animated. */
  shown: null,
  animating: false,
  /** @type {number | null} The node for which a hint was asked. */
  hinted: null,
  /** @type {number | null} The node whose move, a mistake, was clicked. */
  examined: null,
  /** Whether a guest's page has followed the host to this game. */
  followed: false,
};

/** @type {((game: Game) => void)[]} */
const renderers = [];

/** @param {(game: Game) => void} renderer */
export function onRender(renderer) {
  renderers.push(renderer);
}

export function render() {
  keepingFocus(() => {
    for (const renderer of renderers) if (state.game) renderer(state.game);
  });
}

export function backToPresent() {
  state.viewed = state.examined = null;
}

/** @param {Game} game */
export const shownNode = (game) => game.nodes[state.shown ?? game.at];

/**
 * The end of the line that the graph shows and the arrows walk along. It grows with the game.
 * @param {Game} game
 */
export const shownEnd = (game) => (!state.viewed || isOnLine(game, game.end, state.viewed.end) ? game.end : state.viewed.end);

/** @param {Game} game */
export const shownLine = (game) => pathTo(game, shownEnd(game));

/** @param {Game} game */
export const isPresent = (game) => !state.animating && shownNode(game).id === game.at;

/**
 * The mistake for whose sake the position before it is on the board.
 * @param {Game} game
 */
export function examined(game) {
  const node = state.examined === null ? null : game.nodes[state.examined];
  return node?.parent === state.shown && node.ply?.lost?.value ? node.ply : null;
}

/** @param {Analysis | null} analysis */
export function bestMove(analysis) {
  const swap = analysis?.swap;
  return swap && analysis.moves.every((move) => move.value < swap.value) ? "swap" : analysis?.best;
}

/** @param {Side | null} side */
export const otherSide = (side) => (side === "MAX" ? "MIN" : "MAX");

/** @param {Side | null} side */
export const sideIndex = (side) => (side === "MAX" ? 1 : 0);

/**
 * The side that a seat plays in a node; across a swap it is not its present one.
 * @param {Game} game
 * @param {Seat} seat
 */
export const shownSide = (game, seat, node = shownNode(game)) =>
  node.swapped === game.nodes[game.at].swapped ? seat.side : otherSide(seat.side);

/**
 * The seat that plays a side in a node.
 * @param {Game} game
 * @param {Side | null} side
 */
export const seatOf = (game, side, node = shownNode(game)) => game.seats[shownSide(game, game.seats[0], node) === side ? 0 : 1];

/**
 * What a click on a bowl asks of the server: a move in the present position, or the host's try in any other.
 * @param {Game} game
 */
export function moveAction(game) {
  const { mover } = shownNode(game);
  if (!mover || state.animating) return null;
  if (isPresent(game) && seatOf(game, mover).yours) return "move";
  return game.host && !seatOf(game, mover).invitation && (!isPresent(game) || examined(game)) ? "try" : null;
}

/**
 * The side at the bottom of the board: the user's own, if there is just one.
 * @param {Game} game
 */
export function nearSide(game) {
  const own = game.seats.filter((seat) => seat.yours);
  return own.length === 1 ? shownSide(game, own[0]) : "MIN";
}

/**
 * Shows a node on this page only.
 * @param {Game} game
 * @param {number} id
 * @param {number} end The line along which it is seen.
 * @param {number | null} mistake
 */
export function lookAt(game, id, end = shownEnd(game), mistake = null) {
  state.viewed = id === game.at && isOnLine(game, end, game.end) ? null : { id, end };
  state.examined = mistake;
  if (game.nodes[id].parent !== state.shown) state.shown = id;
  render();
  reveal("detours", "status", "board");
}

/**
 * Shows the position in which a mistake was made, where the better bowl can be seen and tried.
 * @param {Game} game
 * @param {number} id
 */
export const examine = (game, id, end = lineOf(game, id)) => lookAt(game, parentOf(game, game.nodes[id]).id, end, id);
