// Talks to the server. The link is `#SECRET` or `#SECRET/GAME`; a browser never sends that part by itself.
// Paths are relative, so that the page works under a proxy's prefix.

import { part, write } from "./dom.js";
import { backToPresent, moveAction, render, shownNode, state } from "./state.js";
import { pathTo } from "./tree.js";
/** @import {Game} from "./types.js" */

const RETRY_MS = 1000;
/** Longer than the server holds a request, so that only a dead connection runs into it. */
const TIMEOUT_MS = 35000;
const PROBLEM_SHOWN_MS = 12000;
const [secret, linkedGame] = location.hash.slice(1).split("/");

/** The server's own answer. A proxy's error page is no refusal: it says nothing of what the server did. */
class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<string>}
 */
export async function request(method, path, body, cancel = new AbortController().signal) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  cancel.addEventListener("abort", abort);
  try {
    // Not `Authorization`, which a proxy may need for its own login.
    const headers = { "Kalah-Secret": secret };
    const response = await fetch(`api/${path}`, { method, headers, body, signal: controller.signal });
    const text = await response.text();
    if (response.ok) return text;
    const isOwn = response.status < 500 && response.headers.get("Content-Type")?.startsWith("text/plain");
    throw isOwn ? new Refusal(response.status, text) : new Error(`status ${response.status}`);
  } finally {
    clearTimeout(timer);
    cancel.removeEventListener("abort", abort);
  }
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) return "No answer came from the server, so that may or may not have been done.";
  return `${error.message.charAt(0).toUpperCase()}${error.message.slice(1)}.`;
}

let problemTimer = 0;
/** @type {((game: Game) => boolean) | undefined} Whether the request that the problem is about was done after all. */
let wasDone;

/**
 * @param {string} text
 * @param {typeof wasDone} [isDone]
 */
function showProblem(text, isDone) {
  wasDone = isDone;
  write(part("problem"), state.game && isDone?.(state.game) ? "" : text);
  clearTimeout(problemTimer);
  if (text) problemTimer = setTimeout(() => showProblem(""), PROBLEM_SHOWN_MS);
}

/**
 * Does what the user asked for, and says why if it fails.
 * @param {() => Promise<unknown>} work
 * @param {typeof wasDone} [isDone]
 */
export async function attempt(work, isDone) {
  showProblem("");
  await work().catch((error) => {
    showProblem(explain(error), isDone);
    render();
  });
}

/** @param {Game} game */
function receive(game) {
  if (state.game?.id === game.id && state.game.version >= game.version) return;
  // A guest goes along to a new game in which it has a seat.
  if (!game.host && game.newest > (state.game?.newest ?? Infinity)) void follow(game.newest, true);
  state.game = game;
  state.received = performance.now();
  if (wasDone?.(game)) showProblem("");
  render();
}

/** @type {Promise<unknown>} */
let lastSent = Promise.resolve();

/**
 * Actions reach the server in the order in which they were made.
 * @param {object} action
 */
export async function send(action) {
  const id = state.game?.id;
  const reply = lastSent.then(() => request("POST", `games/${id}`, JSON.stringify(action)));
  lastSent = reply.catch(() => {});
  const game = JSON.parse(await reply);
  if (game.id === state.game?.id) receive(game);
}

/** @param {object} action */
export const act = (action) => attempt(() => send(action));

/** @type {number | null} The node in which a move is on its way. */
let playedIn = null;

/**
 * Makes a move in the position on the board, unless one is on its way.
 * @param {number} [bowl] Without one it is the swap.
 */
export async function play(bowl) {
  if (!state.game || playedIn === state.shown) return;
  const [action, at] = [moveAction(state.game), (playedIn = shownNode(state.game).id)];
  /** @param {Game} game */
  const isMade = (game) => pathTo(game, game.at).some(({ parent, ply }) => parent === at && ply?.sowing?.bowl === bowl);
  await attempt(async () => {
    await send({ action, at, bowl });
    backToPresent();
    render();
  }, isMade);
  if (playedIn === at) playedIn = null;
}

export async function refreshLobby() {
  state.lobby = JSON.parse(await request("GET", "games"));
  render();
}

/**
 * Opens another game beside the present one, and turns to it.
 * @param {"games" | "records"} from
 * @param {BodyInit} body
 */
export async function openGame(from, body) {
  const { id } = JSON.parse(await request("POST", from, body));
  void follow(id);
}

let following = new AbortController();

/**
 * Keeps the page in step with one game, or else with the one that the host last had, or the newest.
 * @param {number} wanted
 * @param {boolean} followed Whether the host's doing, and not the user's, leads there.
 */
export async function follow(wanted = state.game?.id ?? Number(linkedGame), followed = false) {
  following.abort();
  const { signal } = (following = new AbortController());
  while (!signal.aborted) {
    try {
      await refreshLobby();
      const ids = state.lobby.games.map((game) => game.id);
      wanted = [wanted, state.lobby.current].find((id) => ids.includes(id)) ?? Math.max(...ids);
      await keepUp(wanted, followed, signal).catch((error) => {
        const wasClosed = error instanceof Refusal && error.status === 404;
        if (!wasClosed) throw error;
        followed = true;
      });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Refusal && error.status !== 404) return shutOut(error);
      write(part("connection"), `The connection is lost; trying again… ${stoppedWords()}`);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

function stoppedWords() {
  if (!state.game?.stored) return "If the server was stopped, its unsaved games ended with it.";
  return "The game is on disk. If the server was stopped, it will go on under a new link once the server is back.";
}

/**
 * @param {number} id
 * @param {boolean} followed
 * @param {AbortSignal} signal
 */
async function keepUp(id, followed, signal) {
  for (let query = ""; !signal.aborted; query = `?after=${state.game?.version}`) {
    /** @type {Game} */
    const game = JSON.parse(await request("GET", `games/${id}${query}`, undefined, signal));
    if (state.game?.id !== id) {
      backToPresent();
      Object.assign(state, { game: null, shown: null, hinted: null, followed });
      history.replaceState(null, "", `#${secret}/${id}`);
    }
    write(part("connection"), "");
    receive(game);
    // A browser has six connections to a server, so a tab that nobody sees gives its own back.
    if (document.hidden) return following.abort();
  }
}

/** @param {Refusal} refusal */
function shutOut(refusal) {
  state.game = null;
  for (const hidden of document.querySelectorAll("main, nav, #news")) hidden.setAttribute("hidden", "");
  write(part("connection"), explain(refusal));
}
