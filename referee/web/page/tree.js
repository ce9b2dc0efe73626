// The lines of a game. A node is named by its index in `game.nodes`, and a line by its last node.

/** @import {Game, GameNode} from "./types.js" */

/**
 * The nodes from the start to `end`.
 * @param {Game} game
 * @param {number} end
 */
export function pathTo(game, end) {
  const path = [game.nodes[end]];
  for (let { parent } = path[0]; parent !== null; { parent } = game.nodes[parent]) path.push(game.nodes[parent]);
  return path.reverse();
}

/**
 * @param {Game} game
 * @param {number} end
 * @param {number} id
 */
export const isOnLine = (game, end, id) => pathTo(game, end).some((node) => node.id === id);

/**
 * The oldest first.
 * @param {Game} game
 * @param {number | null} id
 */
export const childrenOf = (game, id) => game.nodes.filter((node) => node.parent === id);

/**
 * The line in which the list of moves shows a node: the main one, or else the oldest that has it.
 * @param {Game} game
 * @param {number} id
 */
export function lineOf(game, id) {
  if (isOnLine(game, game.main, id)) return game.main;
  return game.nodes.reduce((end, node) => (node.parent === end ? node.id : end), id);
}

/**
 * The node in which the move to this one was made. The start has none, and stands for itself.
 * @param {Game} game
 * @param {GameNode} node
 */
export const parentOf = (game, node) => game.nodes[node.parent ?? 0];
