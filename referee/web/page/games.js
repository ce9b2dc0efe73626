// Saving and loading records, and turning between the open games.

import { field, html, menu, part, redraw } from "./dom.js";
import { onChoose, onPress, showChoice } from "./input.js";
import { attempt, follow, openGame, refreshLobby, request, send } from "./server.js";
import { backToPresent, isUnsaved, movesOf, onRender, state } from "./state.js";
import { counted, playerNames } from "./words.js";
/** @import {Game} from "./types.js" */

/** Just enough of a huge file for the server to refuse it. */
const PAST_RECORD_BYTES = 2 ** 20 + 1;
/** "Bring back the last game" stands under the board until the new one has this many moves. */
const BRING_BACK_MOVES = 6;

/**
 * Asks before moves that were not saved are given up, or a guest's game ends.
 * @param {Game} game
 * @param {string} question
 */
export function mayGiveUp(game, question) {
  const guest = game.seats.some((seat) => seat.invitation) && game.plies.length > 1 && !game.result;
  const warnings = [
    isUnsaved(game) && `It has ${counted(game.plies.length - 1, "move")} that you have not saved.`,
    guest && "A guest is playing it.",
  ].filter(Boolean);
  return warnings.length === 0 || confirm([question, ...warnings].join(" "));
}

async function saveRecord() {
  const game = state.game;
  if (!game) return;
  const href = URL.createObjectURL(new Blob([await request("GET", `games/${game.id}/record`)], { type: "application/json" }));
  Object.assign(html("a", ""), { href, download: "kalah-game.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  state.saved.add(movesOf(game.plies.slice(0, game.at + 1)));
}

async function loadRecord() {
  const file = field("file").files?.[0];
  if (!file) return;
  const bytes = await file.slice(0, PAST_RECORD_BYTES).arrayBuffer();
  // Emptied, so that choosing the same file again is a change too.
  field("file").value = "";
  const id = await openGame("records", bytes);
  state.saved.add(movesOf(JSON.parse(await request("GET", `games/${id}`)).plies));
}

async function closeGame() {
  if (!state.game || !mayGiveUp(state.game, "Close this game?")) return;
  await request("DELETE", `games/${state.game.id}`);
  void follow();
}

/** @param {Game} game */
function renderGames(game) {
  const here = playerNames(game).join(" v ");
  const games = state.lobby.games.map(({ id, title }) => ({ id, title: id === game.id ? here : title }));
  part("open-games").hidden = games.length < 2;
  redraw(part("games"), games, () => games.map(({ id, title }) => new Option(`${id}: ${title}`, String(id))));
  showChoice(menu("games"), String(game.id));
  part("bring-back").hidden = !game.replaced || game.plies.length > BRING_BACK_MOVES;
}

export function setUpGames() {
  onPress(part("save"), () => attempt(saveRecord));
  onPress(part("load"), () => field("file").click());
  onPress(part("close"), () => attempt(closeGame));
  onPress(part("bring-back"), () => {
    backToPresent();
    return attempt(() => send({ action: "restore" }));
  });
  part("file").addEventListener("change", () => attempt(loadRecord));
  part("games").addEventListener("focus", () => attempt(refreshLobby));
  onChoose(menu("games"), () => void follow(Number(menu("games").value)));
  onRender(renderGames);
}
