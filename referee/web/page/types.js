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
 * @property {(Worth & {bowl: number})[]} moves The mover's final margin after each bowl.
 */

/**
 * A position of the game, and the move that was made in it.
 * @typedef {object} Ply
 * @property {string} position
 * @property {number[]} counts
 * @property {Side | null} mover Null once a side is empty.
 * @property {number[]} clocks Each side's seconds so far.
 * @property {number[]} cpu
 * @property {Move | null} move
 * @property {Analysis | null} analysis
 * @property {Worth | null} lost What the move gave away.
 */

/**
 * @typedef {object} Seat
 * @property {Side} side
 * @property {string} name
 * @property {string} choice
 * @property {"person" | "engine" | "program"} kind
 * @property {boolean} yours Whether this page moves for it.
 * @property {string | null} invitation The secret of its guest, for the host's eyes.
 * @property {{value: string, label: string, offered: boolean}[]} choices
 */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {number} version
 * @property {boolean} host
 * @property {number} bowls
 * @property {string} capture
 * @property {Seat[]} seats
 * @property {Ply[]} plies
 * @property {number} at The index of the present position; later ones can be redone.
 * @property {Move[]} legal
 * @property {{winner: Side | null, forfeit: string | null} | null} result
 * @property {boolean} paused
 * @property {"slow" | "normal" | "fast" | "instant"} pace
 * @property {number | null} running Seconds of this turn, if the mover's clock runs.
 * @property {number} budget
 * @property {string[]} pending The positions that wait for analysis.
 * @property {string | null} notice
 */

/** @typedef {{games: {id: number, title: string}[], origin: string | null}} Lobby */

export {};
