// The dialog that starts a game: board size, capture rule and position. The server judges what it holds.

import { arrange } from "./board.js";
import { field, find, html, menu, onPress, part, write } from "./dom.js";
import { explain, openGame, send } from "./server.js";
import { state } from "./state.js";

const placeFields = () => [...part("places").querySelectorAll("input")];

function writePosition() {
  field("position").value = [...placeFields().map((input) => input.value || "0"), menu("mover").value].join(" ");
}

/** @param {(number | string)[]} counts */
function layOutPlaces(counts) {
  const bowls = counts.length / 2 - 1;
  field("bowls").value = String(bowls);
  part("places").style.setProperty("--bowls", String(bowls));
  const cells = counts.map((count, place) => {
    const side = place > bowls ? "MAX" : "MIN";
    const isKalah = place % (bowls + 1) === bowls;
    const input = Object.assign(html("input", ""), { inputMode: "numeric", value: String(count) });
    input.ariaLabel = isKalah ? `${side}'s kalah` : `Bowl ${place}`;
    input.addEventListener("focus", () => input.select());
    return arrange(html("label", "", isKalah ? side : String(place), input), place, bowls, side === "MIN");
  });
  part("places").replaceChildren(...cells);
}

function layOutStart() {
  if (!field("bowls").validity.valid || !field("stones").validity.valid) return;
  const row = [...Array.from({ length: field("bowls").valueAsNumber }, () => field("stones").value), 0];
  layOutPlaces([...row, ...row]);
  menu("mover").value = "MIN";
  writePosition();
}

function readPosition() {
  const counts = field("position").value.match(/\d+/g) ?? [];
  if (counts.length % 2 === 0 && counts.length >= 4 && counts.length <= 18) layOutPlaces(counts);
  menu("mover").value = /max/i.test(field("position").value) ? "MAX" : "MIN";
}

/** @param {boolean} fromShown */
function openEditor(fromShown) {
  const game = state.game;
  if (!game) return;
  const stones = game.plies[0].counts.reduce((sum, count) => sum + count) / (2 * game.bowls);
  write(part("editor-title"), fromShown ? "Edit position" : "New game");
  write(part("refusal"), "");
  field("bowls").value = String(game.bowls);
  field("stones").value = String(Number.isInteger(stones) && stones > 0 ? stones : 4);
  menu("capture").value = game.capture;
  field("keep").checked = fromShown && game.plies.length > 1;
  layOutStart();
  if (fromShown) {
    field("position").value = state.shown;
    readPosition();
  }
  find("#editor", HTMLDialogElement).showModal();
}

async function startGame() {
  const setup = { position: field("position").value, capture: menu("capture").value };
  try {
    if (field("keep").checked) await openGame("games", JSON.stringify({ ...setup, seats_of: state.game?.id }));
    else {
      state.viewed = state.hinted = null;
      await send({ action: "restart", ...setup });
    }
    find("#editor", HTMLDialogElement).close();
  } catch (error) {
    write(part("refusal"), explain(error));
  }
}

export function setUpEditor() {
  onPress(part("new"), () => openEditor(false));
  onPress(part("edit"), () => openEditor(true));
  onPress(part("cancel"), () => find("#editor", HTMLDialogElement).close());
  for (const id of ["bowls", "stones"]) part(id).addEventListener("input", layOutStart);
  for (const id of ["places", "mover"]) part(id).addEventListener("input", writePosition);
  part("position").addEventListener("input", readPosition);
  part("setup").addEventListener("submit", (event) => {
    event.preventDefault();
    void startGame();
  });
}
