// The board: its bowls, their marks and values, and the preview of a move.

import { enable, find, html, part, redraw, silent, svg, write } from "./dom.js";
import { onPress } from "./input.js";
import { drawPieces } from "./pieces.js";
import { preferences } from "./preferences.js";
import { play } from "./server.js";
import { bestMove, examined, moveAction, nearSide, onRender, render, shownNode, state } from "./state.js";
import { counted, landingWords, playerName, signed, worthWords } from "./words.js";
/** @import {Game} from "./types.js" */

/** @type {number | null} The bowl under the pointer, a finger or the keyboard's focus. */
let pointedAt = null;

/** @param {number} place */
export const placeAt = (place) => find(`[data-place="${place}"]`, HTMLElement, part("board"));

/**
 * @param {number} place
 * @param {number} count
 */
export function fillPlace(place, count) {
  const pieces = find("svg", SVGElement, placeAt(place));
  const { width, height } = pieces.getBoundingClientRect();
  const [x, y] = [width / height, height / width].map((ratio) => Math.max(0, Math.round(50 * ratio - 50) || 0));
  redraw(pieces, [preferences.theme, count, x, y], () => drawPieces(preferences.theme, count, place, { x, y }));
  write(find(".count", HTMLElement, placeAt(place)), String(count));
}

/**
 * Puts a place into a grid that has the kalahs at its ends; the style sheet turns that upright on a phone.
 * @param {HTMLElement} cell
 * @param {number} place
 * @param {number} bowls
 * @param {boolean} near
 */
export function arrange(cell, place, bowls, near) {
  const along = place % (bowls + 1);
  cell.classList.add(near ? "near" : "far", along === bowls ? "kalah" : "bowl");
  cell.style.setProperty("--along", String(near ? along + 2 : bowls + 1 - along));
  return cell;
}

/** @param {number | null} place */
function pointAt(place) {
  pointedAt = place;
  if (state.game) showPreview(state.game);
}

/**
 * @param {Game} game
 * @param {number} place
 */
function makePlace(game, place) {
  const side = place > game.bowls ? "MAX" : "MIN";
  const isKalah = place % (game.bowls + 1) === game.bowls;
  /** @type {HTMLElement} */
  const cell = html(isKalah ? "div" : "button", `place ${side}`);
  cell.append(
    ...silent(
      html("span", "label", isKalah ? side : String(place)),
      html("span", "hollow", svg("svg", { viewBox: "-50 -50 100 100" }), html("span", "gain"), html("span", "worth")),
      html("span", "count"),
    ),
    html("span", "spoken"),
  );
  cell.dataset.place = String(place);
  if (!isKalah) onPress(cell, () => play(place));
  cell.addEventListener("pointerenter", () => pointAt(place));
  cell.addEventListener("focus", () => cell.matches(":focus-visible") && pointAt(place));
  for (const leaving of ["pointerleave", "blur"]) cell.addEventListener(leaving, () => pointAt(null));
  return arrange(cell, place, game.bowls, nearSide(game) === side);
}

/**
 * What a click on a bowl would do, if anything.
 * @param {Game} game
 * @param {number | null} bowl
 */
const sowingOf = (game, bowl) => shownNode(game).legal.find((legal) => legal.bowl === bowl && moveAction(game));

/** @param {Game} game */
function showPreview(game) {
  const move = sowingOf(game, pointedAt);
  const sown = move?.places ?? [];
  shownNode(game).counts.forEach((_, place) => {
    const gain = sown.filter((other) => other === place).length;
    write(find(".gain", HTMLElement, placeAt(place)), gain ? `+${gain}` : "");
    placeAt(place).classList.toggle("lands", sown[sown.length - 1] === place);
    placeAt(place).classList.toggle("threatened", Boolean(move?.captured_from.includes(place)));
  });
  write(part("preview"), move ? `Bowl ${move.bowl} ${landingWords(game, move)}.` : "");
}

/**
 * @param {Game} game
 * @param {number} place
 */
function markPlace(game, place) {
  const cell = placeAt(place);
  const { counts, analysis, ply } = shownNode(game);
  const mistake = examined(game);
  const last = state.animating || mistake ? null : ply?.sowing;
  const move = sowingOf(game, place);
  const known = state.animating ? null : analysis;
  const worth = preferences.analysis ? known?.moves.find((valued) => valued.bowl === place) : undefined;
  const hinted = mistake ? mistake.lost?.best === place : state.hinted === state.shown && bestMove(known) === place;
  const marks = {
    legal: move,
    hinted,
    mistaken: mistake?.sowing?.bowl === place,
    emptied: last?.bowl === place,
    captured: last?.captured_from.includes(place),
    best: worth && bestMove(known) !== "swap" && known?.moves.every((other) => other.value <= worth.value),
    valued: worth,
    estimated: worth && !worth.exact,
  };
  for (const [mark, on] of Object.entries(marks)) cell.classList.toggle(mark, Boolean(on));
  write(find(".worth", HTMLElement, cell), worth ? (worth.exact ? "" : "≈\u2009") + signed(worth.value) : "");

  const owner = playerName(game, place > game.bowls ? "MAX" : "MIN");
  const isBowl = cell instanceof HTMLButtonElement;
  const words = [
    `${owner}'s ${isBowl ? `bowl ${place}` : "kalah"}: ${counted(counts[place], "stone")}`,
    move && landingWords(game, move),
    worth && `worth ${worthWords(worth)}`,
    hinted && (mistake ? "the better bowl" : "the hint"),
    marks.mistaken && "the bowl that was sown",
  ];
  write(find(".spoken", HTMLElement, cell), words.filter(Boolean).join("; "));
  if (isBowl) enable(cell, Boolean(move));
}

export function setUpBoard() {
  addEventListener("resize", render);
  // A finger that rests on a bowl previews it, and must not open the browser's menu.
  part("board").addEventListener("contextmenu", (event) => event.preventDefault());
  onRender((game) => {
    const { counts } = shownNode(game);
    const board = part("board");
    board.style.setProperty("--bowls", String(game.bowls));
    board.setAttribute("aria-busy", String(state.animating));
    redraw(board, [game.bowls, nearSide(game)], () => counts.map((_, place) => makePlace(game, place)));
    counts.forEach((count, place) => {
      if (!state.animating) fillPlace(place, count);
      markPlace(game, place);
    });
    showPreview(game);
  });
}
