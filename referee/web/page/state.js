// What this page alone knows. The game itself lives in the server, so a reload loses nothing.

/** @import {Analysis, Game, Lobby, Ply, Seat, Side} from "./types.js" */

/** Plies are named by `keyOf`. */
export const state = {
  /** @type {Game | null} */
  game: null,
  /** When the game came, by `performance.now()`. */
  received: 0,
  /** @type {Lobby} */
  lobby: { games: [], origin: null },
  /** @type {string | null} The ply that the user looks back at, in place of the present one. */
  viewed: null,
  /** The ply on the board, which lags while moves are animated. */
  shown: "",
  animating: false,
  /** @type {string | null} The ply for which a hint was asked. */
  hinted: null,
  /** @type {string | null} The ply whose move, a mistake, was clicked. */
  examined: null,
  /** @type {Set<string>} The games that this page has saved or loaded, by `movesOf`. */
  saved: new Set(),
};

/** @type {((game: Game) => void)[]} */
const renderers = [];

/** @param {(game: Game) => void} renderer */
export function onRender(renderer) {
  renderers.push(renderer);
}

export function render() {
  for (const renderer of renderers) if (state.game) renderer(state.game);
}

export function backToPresent() {
  state.viewed = state.examined = null;
}

/**
 * Only a swap repeats a position, so this names a ply even after moves are taken back.
 * @param {Ply} ply
 */
export const keyOf = (ply) => ply.position + (ply.swapped ? " swapped" : "");

/** @param {Ply[]} plies */
export const movesOf = (plies) => plies.map(keyOf).join();

/** @param {Game} game */
export const isUnsaved = (game) => game.plies.length > 1 && !state.saved.has(movesOf(game.plies));

/**
 * @param {Game} game
 * @param {string | null} key
 */
export const plyIndex = (game, key) => game.plies.findIndex((ply) => keyOf(ply) === key);

/** @param {Game} game */
export function shownIndex(game) {
  const index = plyIndex(game, state.shown);
  return index < 0 ? game.at : index;
}

/** @param {Game} game */
export const shownPly = (game) => game.plies[shownIndex(game)];

/** @param {Game} game */
export const isPresent = (game) => !state.animating && shownIndex(game) === game.at;

/**
 * The ply on the board, if it is shown for the mistake that was made in it.
 * @param {Game} game
 */
export const examined = (game) => (state.examined === state.shown && shownPly(game).lost?.value ? shownPly(game) : null);

/** @param {Analysis | null} analysis */
export function bestMove(analysis) {
  const swap = analysis?.swap;
  return swap && analysis.moves.every((move) => move.value < swap.value) ? "swap" : analysis?.best;
}

/** @param {Side | null} side */
export const otherSide = (side) => (side === "MAX" ? "MIN" : "MAX");

/**
 * The side that a seat plays in a ply; across a swap it is not its present one.
 * @param {Game} game
 * @param {Seat} seat
 */
export const shownSide = (game, seat, ply = shownPly(game)) =>
  ply.swapped === game.plies[game.at].swapped ? seat.side : otherSide(seat.side);

/**
 * The index of the seat that plays a side in a ply.
 * @param {Game} game
 * @param {Side | null} side
 */
export const seatIndex = (game, side, ply = shownPly(game)) => (shownSide(game, game.seats[0], ply) === side ? 0 : 1);

/** @param {Game} game */
export const seatToMove = (game) => game.seats[seatIndex(game, game.plies[game.at].mover, game.plies[game.at])];

/** @param {Game} game */
export const mayMove = (game) => isPresent(game) && !game.result && seatToMove(game).yours;

/**
 * The side at the bottom of the board: the user's own, if there is just one.
 * @param {Game} game
 */
export function nearSide(game) {
  const own = game.seats.filter((seat) => seat.yours);
  return own.length === 1 ? shownSide(game, own[0]) : "MIN";
}

/**
 * Shows another ply of the game on this page only.
 * @param {number} index
 */
export function lookAt(index, examine = false) {
  const game = state.game;
  if (!game?.plies[index]) return;
  const key = keyOf(game.plies[index]);
  state.viewed = index === game.at ? null : key;
  state.examined = examine ? key : null;
  if (index !== shownIndex(game) + 1) state.shown = key;
  render();
}
