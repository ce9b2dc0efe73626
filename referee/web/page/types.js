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
 * @typedef {object} Sowing
 * @property {number} bowl
 * @property {number[]} places Where its stones land, in order.
 * @property {boolean} again
 * @property {number} captured
 * @property {number[]} captured_from
 * @property {boolean} ends_game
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
 * @typedef {object} Ply
 * @property {number} number The move's, from 1; a swap has 0.
 * @property {Side} side
 * @property {string} by Who made it.
 * @property {Sowing | null} sowing Null for a swap.
 * @property {{change: Change, counts: number[]}[]} steps
 * @property {Loss | null} lost
 */

/**
 * A position of one of the game's lines. What comes in pairs is MIN's and MAX's, as the sides stand in it.
 * @typedef {object} GameNode
 * @property {number} id Its index among the nodes, which never changes.
 * @property {number | null} parent
 * @property {string} position
 * @property {number[]} counts
 * @property {Side | null} mover Null where a line has ended.
 * @property {boolean} swapped Whether the players have exchanged sides by now.
 * @property {number[]} clocks The seconds so far.
 * @property {number[]} cpu
 * @property {Ply | null} ply The move that led here; null at the start and for a forfeit.
 * @property {Sowing[]} legal
 * @property {boolean} may_swap
 * @property {Analysis | null} analysis
 * @property {boolean} pending Whether it waits for analysis.
 * @property {{winner: Side | null, forfeit: string | null, names: string[]} | null} result
 * @property {{words: string, node: number | null} | null} swing The last move up to here that changed the outcome.
 *   Only the present node and the ends of lines have it.
 */

/**
 * @typedef {object} Seat
 * @property {Side} side The side that it plays in the present position.
 * @property {string} name
 * @property {string} choice
 * @property {"human" | "builtin" | "program"} kind
 * @property {boolean} yours Whether this page moves for it.
 * @property {string | null} invitation The secret of its guest, for the host's eyes.
 * @property {{value: string, name: string, label: string, offered: boolean}[]} choices
 */

/**
 * @typedef {object} Game
 * @property {number} id
 * @property {string} title
 * @property {number} version
 * @property {boolean} host
 * @property {number} bowls
 * @property {string} capture
 * @property {boolean} pie
 * @property {boolean} pie_opening Whether the first move earns no other.
 * @property {Seat[]} seats
 * @property {GameNode[]} nodes
 * @property {number} at The present node.
 * @property {number} end Where Redo leads at last.
 * @property {number} main The end of the main line.
 * @property {boolean} paused
 * @property {"slow" | "normal" | "fast" | "instant"} pace
 * @property {number | null} running Seconds of this turn, if the mover's clock runs.
 * @property {number} budget
 * @property {{unvalued: number, unproven: number, seconds: number}} pending What waits for analysis.
 * @property {string | null} notice
 * @property {number} newest The last game that this link opens.
 * @property {boolean} host_away Whether the host has turned to another game.
 * @property {boolean} stored Whether it outlives the server.
 * @property {string | null} store_error Why it could not be written to disk.
 */

/** @typedef {{games: {id: number, title: string}[], current: number, origin: string | null}} Lobby */

export {};
