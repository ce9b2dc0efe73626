// What the server sends; view.rs is the other half. Only the type checker reads this file.

/** @typedef {"MIN" | "MAX"} Side */

/**
 * @typedef {{kind: "lift", bowl: number, stones: number}
 *   | {kind: "sow", places: number[]}
 *   | {kind: "capture", bowl: number, opposite: number, stones: number}
 *   | {kind: "sweep", min: number, max: number}
 *   | {kind: "pass", to: Side}} Change
 */

/**
 * @typedef {object} Move
 * @property {number} bowl
 * @property {number} lands The place of the last stone.
 * @property {boolean} again
 * @property {number} captured
 * @property {{change: Change, counts: number[]}[]} steps
 */

/** @typedef {{value: number, exact: boolean}} Worth */

/**
 * @typedef {object} Analysis
 * @property {Worth} worth MIN's final margin.
 * @property {number | null} best
 * @property {Worth | null} swap The mover's final margin after a swap, where one is allowed.
 * @property {(Worth & {bowl: number})[]} moves The mover's final margin after each bowl.
 */

/**
 * What a move gave away, from its mover's final margin `before` it. The better move is a bowl, or the swap.
 * @typedef {Worth & {before: number, best: number | "swap"}} Loss
 */

/**
 * A position of the game, and the move that was made in it.
 * @typedef {object} Ply
 * @property {string} position
 * @property {number[]} counts
 * @property {Side | null} mover Null once a side is empty.
 * @property {boolean} swapped Whether the players have exchanged sides by now.
 * @property {number[]} clocks Each seat's seconds so far.
 * @property {number[]} cpu
 * @property {number} number The move's, from 1; a swap has 0.
 * @property {string | null} by Who made the move.
 * @property {Move | null} move Null for a swap, too.
 * @property {Analysis | null} analysis
 * @property {Loss | null} lost
 */

/**
 * @typedef {object} Seat
 * @property {Side} side The side that it plays in the present position.
 * @property {string} name
 * @property {string} choice
 * @property {"person" | "engine" | "program"} kind
 * @property {boolean} yours Whether this page moves for it.
 * @property {string | null} invitation The secret of its guest, for the host's eyes.
 * @property {{value: string, name: string, label: string, offered: boolean}[]} choices
 */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {number} version
 * @property {boolean} host
 * @property {number} bowls
 * @property {string} capture
 * @property {boolean} pie
 * @property {Seat[]} seats
 * @property {Ply[]} plies
 * @property {number} at The index of the present position; later ones can be redone.
 * @property {Move[]} legal
 * @property {boolean} may_swap
 * @property {{winner: Side | null, forfeit: string | null, names: string[]} | null} result
 * @property {{at: number | null, exact: boolean} | null} decided The last move that changed the outcome.
 * @property {boolean} paused
 * @property {"slow" | "normal" | "fast" | "instant"} pace
 * @property {number | null} running Seconds of this turn, if the mover's clock runs.
 * @property {number} budget
 * @property {string[]} pending The positions that wait for analysis.
 * @property {string | null} notice
 * @property {boolean} replaced Whether it took the place of a game that can be brought back.
 * @property {boolean} host_away Whether the host has turned to another game.
 * @property {boolean} stored Whether it outlives the server.
 * @property {string | null} store_error Why it could not be written to disk.
 */

/** @typedef {{games: {id: number, title: string}[], origin: string | null}} Lobby */

export {};
