// The dialog that starts a game: board size, seats, rules and position. The text of the position is what counts,
// and only the server reads it, so the preview cannot differ from the game.

import { arrange } from "./board.js";
import { field, find, html, label, menu, part, write } from "./dom.js";
import { onPress } from "./input.js";
import { showValues } from "./preferences.js";
import { explain, openGame, request } from "./server.js";
import { seatOf, shownNode, state } from "./state.js";
import { pathTo } from "./tree.js";
/** @import {Game, GameNode, Side} from "./types.js" */

/** @type {Side[]} */
const SIDES = ["MIN", "MAX"];
const NAMED_SIDE = /\b(min|max)\b(?=\W*$)/i;

/** The game that the new one follows, and the node in which its players have the sides that they get. */
let origin = { after: 0, at: 0 };

const dialog = () => find("#editor", HTMLDialogElement);
const form = () => find("#setup", HTMLFormElement);

/** A text that names no side takes the menu's. */
function typedPosition() {
  const text = field("position").value;
  return NAMED_SIDE.test(text) ? text : `${text} ${menu("mover").value}`;
}

/**
 * Asks the server what it makes of the text, and shows any refusal at once.
 * @param {boolean} isTyped Whether the places follow the text. If it is no position, they show an older one and take no input.
 */
async function checkPosition(isTyped) {
  const typed = field("position").value;
  const reply = await request("POST", "positions", JSON.stringify(typedPosition())).then(JSON.parse, explain);
  if (field("position").value !== typed) return;
  const isRefused = typeof reply === "string";
  write(part("refusal"), isRefused ? reply : "");
  if (!isTyped) return;
  if (!isRefused) layOutPlaces(reply.counts);
  part("places").classList.toggle("outdated", isRefused);
  for (const input of part("places").querySelectorAll("input")) input.disabled = isRefused;
}

function writePosition() {
  const counts = [...part("places").querySelectorAll("input")].map((input) => input.value.trim() || "0");
  field("position").value = [...counts, menu("mover").value].join(" ");
  void checkPosition(false);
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
  part("places").classList.remove("outdated");
}

function layOutStart() {
  const wrong = [field("bowls"), field("stones")].find((size) => !size.validity.valid);
  if (wrong) return write(part("refusal"), wrong.value && `${wrong.labels?.[0].textContent?.trim()}: ${wrong.validationMessage}`);
  const row = [...Array.from({ length: field("bowls").valueAsNumber }, () => field("stones").valueAsNumber), 0];
  layOutPlaces([...row, ...row]);
  writePosition();
}

function readPosition() {
  menu("mover").value = field("position").value.match(NAMED_SIDE)?.[0].toUpperCase() ?? menu("mover").value;
  return checkPosition(true);
}

/**
 * @param {Game} game
 * @param {GameNode} node
 */
function offerSeats(game, node) {
  for (const side of SIDES) {
    const { choice, choices } = seatOf(game, side, node);
    const here = choices.filter(({ value }) => value !== "absent");
    menu(`seat-${side}`).replaceChildren(...here.map(({ value, name }) => new Option(name, value, false, value === choice)));
  }
}

/** @param {boolean} fromShown */
function openEditor(fromShown) {
  const game = state.game;
  if (!game) return;
  // A line that has ended leaves nothing to edit, so its last position with a move is taken.
  const node = (fromShown && pathTo(game, shownNode(game).id).reverse().find(({ mover }) => mover)) || game.nodes[0];
  const stones = game.nodes[0].counts.reduce((sum, count) => sum + count) / (2 * game.bowls);
  origin = { after: game.id, at: node.id };
  write(part("editor-title"), fromShown ? "Edit position" : "New game");
  write(part("refusal"), "");
  field("bowls").value = String(game.bowls);
  field("stones").value = String(Number.isInteger(stones) && stones > 0 ? stones : 4);
  menu("mover").value = (fromShown && node.mover) || "MIN";
  menu("capture").value = game.capture;
  field("pie").checked = game.pie && !fromShown;
  offerSeats(game, node);
  layOutStart();
  if (fromShown) {
    layOutPlaces(node.counts);
    writePosition();
  }
  dialog().showModal();
}

/** @param {boolean} onlyAnalyse Seats two people and no guest, so that nothing moves by itself. */
async function startGame(onlyAnalyse) {
  if (!form().reportValidity()) return;
  const seats = SIDES.map((side) => (onlyAnalyse ? "human" : menu(`seat-${side}`).value));
  const rules = { position: typedPosition(), capture: menu("capture").value, pie: field("pie").checked };
  try {
    await openGame("games", JSON.stringify({ ...origin, ...rules, seats, alone: onlyAnalyse }));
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
