// The dialog that starts a game: board size, seats, rules and position. The text of the position is what counts,
// and only the server reads it, so the preview cannot differ from the game.

import { arrange } from "./board.js";
import { field, find, html, label, menu, part, write } from "./dom.js";
import { mayGiveUp } from "./games.js";
import { onPress } from "./input.js";
import { showValues } from "./preferences.js";
import { explain, openGame, request, send } from "./server.js";
import { backToPresent, seatIndex, shownPly, state } from "./state.js";
/** @import {Game, Side} from "./types.js" */

/** @type {Side[]} */
const SIDES = ["MIN", "MAX"];
const NAMED_SIDE = /\b(min|max)\b(?=\W*$)/i;

const dialog = () => find("#editor", HTMLDialogElement);
const form = () => find("#setup", HTMLFormElement);

/** A text that names no side takes the menu's. */
function typedPosition() {
  const text = field("position").value;
  return NAMED_SIDE.test(text) ? text : `${text} ${menu("mover").value}`;
}

/** @param {string} refusal Why the text is no position; the places then show an older one and take no input. */
function showRefusal(refusal) {
  write(part("refusal"), refusal);
  part("places").classList.toggle("outdated", refusal !== "");
  for (const input of part("places").querySelectorAll("input")) input.disabled = refusal !== "";
}

function writePosition() {
  const counts = [...part("places").querySelectorAll("input")].map((input) => input.value.trim() || "0");
  field("position").value = [...counts, menu("mover").value].join(" ");
  showRefusal("");
}

/** @param {(number | string)[]} counts */
function layOutPlaces(counts) {
  const bowls = counts.length / 2 - 1;
  field("bowls").value = String(bowls);
  part("places").style.setProperty("--bowls", String(bowls));
  const cells = counts.map((count, place) => {
    const side = place > bowls ? "MAX" : "MIN";
    const isKalah = place % (bowls + 1) === bowls;
    const input = Object.assign(html("input", ""), { inputMode: "numeric", pattern: " *\\d* *", value: String(count) });
    label(input, isKalah ? `${side}'s kalah` : `Bowl ${place}`);
    input.addEventListener("focus", () => input.select());
    return arrange(html("label", "", isKalah ? side : String(place), input), place, bowls, side === "MIN");
  });
  part("places").replaceChildren(...cells);
}

function layOutStart() {
  if (!field("bowls").validity.valid || !field("stones").validity.valid) return;
  const row = [...Array.from({ length: field("bowls").valueAsNumber }, () => field("stones").valueAsNumber), 0];
  layOutPlaces([...row, ...row]);
  writePosition();
}

async function readPosition() {
  const typed = field("position").value;
  menu("mover").value = typed.match(NAMED_SIDE)?.[0].toUpperCase() ?? menu("mover").value;
  const reply = await request("POST", "positions", JSON.stringify(typedPosition())).then(JSON.parse, explain);
  if (field("position").value !== typed) return;
  if (typeof reply !== "string") layOutPlaces(reply.counts);
  showRefusal(typeof reply === "string" ? reply : "");
}

/**
 * @param {Game} game
 * @param {boolean} fromShown
 */
function offerSeats(game, fromShown) {
  for (const side of SIDES) {
    const { choice, choices } = game.seats[seatIndex(game, side, fromShown ? shownPly(game) : game.plies[0])];
    const here = choices.filter(({ value }) => value !== "absent");
    menu(`seat-${side}`).replaceChildren(...here.map(({ value, name }) => new Option(name, value, false, value === choice)));
  }
}

/** @param {boolean} fromShown */
function openEditor(fromShown) {
  const game = state.game;
  if (!game) return;
  const stones = game.plies[0].counts.reduce((sum, count) => sum + count) / (2 * game.bowls);
  write(part("editor-title"), fromShown ? "Edit position" : "New game");
  field("bowls").value = String(game.bowls);
  field("stones").value = String(Number.isInteger(stones) && stones > 0 ? stones : 4);
  menu("mover").value = (fromShown && shownPly(game).mover) || "MIN";
  menu("capture").value = game.capture;
  field("pie").checked = game.pie && !fromShown;
  field("keep").checked = fromShown && game.plies.length > 1;
  offerSeats(game, fromShown);
  layOutStart();
  if (fromShown) layOutPlaces(shownPly(game).counts);
  writePosition();
  dialog().showModal();
}

/** @param {boolean} onlyAnalyse Seats two people, so that nothing moves by itself. */
async function startGame(onlyAnalyse) {
  const [game, keep] = [state.game, field("keep").checked];
  if (!game || !form().reportValidity() || !(keep || mayGiveUp(game, "Replace the present game?"))) return;
  const seats = SIDES.map((side) => (onlyAnalyse ? "human" : menu(`seat-${side}`).value));
  const setup = { position: typedPosition(), capture: menu("capture").value, pie: field("pie").checked, seats };
  try {
    if (keep) await openGame("games", JSON.stringify({ ...setup, seats_of: game.id }));
    else {
      backToPresent();
      state.hinted = null;
      await send({ action: "restart", ...setup });
    }
    dialog().close();
    if (onlyAnalyse) showValues();
  } catch (error) {
    write(part("refusal"), explain(error));
  }
}

export function setUpEditor() {
  onPress(part("new"), () => openEditor(false));
  onPress(part("edit"), () => openEditor(true));
  onPress(part("cancel"), () => dialog().close());
  // Enter in a field clicks Start too.
  onPress(part("start"), () => startGame(false));
  onPress(part("study"), () => startGame(true));
  form().addEventListener("submit", (event) => event.preventDefault());
  for (const id of ["bowls", "stones"]) part(id).addEventListener("input", layOutStart);
  part("places").addEventListener("input", writePosition);
  part("position").addEventListener("input", readPosition);
  part("mover").addEventListener("input", () => {
    field("position").value = typedPosition().replace(NAMED_SIDE, menu("mover").value);
    void readPosition();
  });
}
