// Saving and loading records, and turning between the open games.

import { field, html, menu, part, redraw, write } from "./dom.js";
import { onChoose, onPress, showChoice } from "./input.js";
import { attempt, follow, openGame, refreshLobby, request } from "./server.js";
import { onRender, state } from "./state.js";
/** @import {Game} from "./types.js" */

/** Just enough of a huge file for the server to refuse it. */
const PAST_RECORD_BYTES = 2 ** 20 + 1;

/** @type {{id: number, record: string}[]} The games that this page has closed, so that a slip costs none. */
const closed = [];

async function saveRecord() {
  if (!state.game) return;
  const record = await request("GET", `games/${state.game.id}/record`);
  const href = URL.createObjectURL(new Blob([record], { type: "application/json" }));
  Object.assign(html("a", ""), { href, download: "kalah-game.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function loadRecord() {
  const file = field("file").files?.[0];
  if (!file) return;
  const bytes = await file.slice(0, PAST_RECORD_BYTES).arrayBuffer();
  // Emptied, so that choosing the same file again is a change too.
  field("file").value = "";
  await openGame("records", bytes);
}

async function closeGame() {
  if (!state.game) return;
  const { id } = state.game;
  const record = await request("GET", `games/${id}/record`);
  await request("DELETE", `games/${id}`);
  closed.unshift({ id, record });
  void follow();
}

async function reopenGame() {
  await openGame("records", closed[0].record);
  closed.shift();
}

/** @param {Game} game */
function renderGames(game) {
  const games = state.lobby.games.map(({ id, title }) => ({ id, title: id === game.id ? game.title : title }));
  part("open-games").hidden = games.length < 2 && closed.length === 0;
  redraw(part("games"), games, () => games.map(({ id, title }) => new Option(`${id}: ${title}`, String(id))));
  showChoice(menu("games"), String(game.id));
  write(part("title"), game.title);
  part("close").hidden = games.length < 2;
  part("reopen").hidden = closed.length === 0;
  write(part("reopen"), `Open game ${closed[0]?.id} again`);
}

export function setUpGames() {
  onPress(part("save"), () => attempt(saveRecord));
  onPress(part("load"), () => field("file").click());
  onPress(part("close"), () => attempt(closeGame));
  onPress(part("reopen"), () => attempt(reopenGame));
  part("file").addEventListener("change", () => attempt(loadRecord));
  part("games").addEventListener("focus", () => attempt(refreshLobby));
  onChoose(menu("games"), () => void follow(Number(menu("games").value)));
  onRender(renderGames);
}
