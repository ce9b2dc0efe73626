// Saving and loading records, and turning between the open games.

import { field, html, menu, onPress, part, redraw } from "./dom.js";
import { attempt, follow, openGame, refreshLobby, request } from "./server.js";
import { onRender, state } from "./state.js";

/** Just enough of a huge file for the server to refuse it. */
const PAST_RECORD_BYTES = 2 ** 20 + 1;

async function saveRecord() {
  const record = await (await request("GET", `games/${state.game?.id}/record`)).blob();
  const href = URL.createObjectURL(record);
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
  if (state.game?.plies.length !== 1 && !confirm("Close this game? Its moves are lost unless you saved them.")) return;
  await request("DELETE", `games/${state.game?.id}`);
  void follow();
}

export function setUpGames() {
  onPress(part("save"), () => attempt(saveRecord));
  onPress(part("load"), () => field("file").click());
  onPress(part("close"), () => attempt(closeGame));
  part("file").addEventListener("change", () => attempt(loadRecord));
  part("games").addEventListener("focus", () => attempt(refreshLobby));
  part("games").addEventListener("change", () => follow(Number(menu("games").value)));
  onRender((game) => {
    const here = game.seats.map((seat) => seat.name).join(" v ");
    const games = state.lobby.games.map(({ id, title }) => ({ id, title: id === game.id ? here : title }));
    part("open-games").hidden = games.length < 2;
    redraw(part("games"), games, () => games.map(({ id, title }) => new Option(`${id}: ${title}`, String(id))));
    if (menu("games").value !== String(game.id)) menu("games").value = String(game.id);
  });
}
