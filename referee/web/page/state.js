// What this page alone knows. The game itself lives in the server, so a reload loses nothing.

/** @import {Game, Lobby, Ply, Side} from "./types.js" */

export const state = {
  /** @type {Game | null} */
  game: null,
  /** When the game came, by `performance.now()`. */
  received: 0,
  /** @type {Lobby} */
  lobby: { games: [], origin: null },
  /** @type {string | null} The position that the user looks back at, in place of the present one. */
  viewed: null,
  /** The position on the board, which lags while moves are animated. */
  shown: "",
  animating: false,
  /** @type {string | null} The position for which a hint was asked. */
  hinted: null,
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

/**
 * No position comes twice in a game, so its text names it even after moves are taken back.
 * @param {Game} game
 * @param {string | null} position
 */
export const plyIndex = (game, position) => game.plies.findIndex((ply) => ply.position === position);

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
 * @param {Game} game
 * @param {Side | null} side
 */
export const seatOf = (game, side) => game.seats[side === "MAX" ? 1 : 0];

/** @param {Game} game */
export const mayMove = (game) => isPresent(game) && !game.result && seatOf(game, shownPly(game).mover).yours;

/**
 * The side at the bottom of the board: the user's own, if there is just one.
 * @param {Game} game
 */
export const nearSeat = (game) => game.seats[game.seats[1].yours && !game.seats[0].yours ? 1 : 0];

/**
 * Shows another position of the game on this page only.
 * @param {number} index
 */
export function lookAt(index) {
  const game = state.game;
  if (!game?.plies[index]) return;
  state.viewed = index === game.at ? null : game.plies[index].position;
  if (index !== shownIndex(game) + 1) state.shown = game.plies[index].position;
  render();
}
