// Brings the board to the position that it should show, playing each move's deltas on the way.

import { fillPlace, placeAt } from "./board.js";
import { find, html, part, silent } from "./dom.js";
import { onRender, render, shownEnd, state } from "./state.js";
import { pathTo } from "./tree.js";
/** @import {Game, GameNode, Ply, Sowing} from "./types.js" */

/** Milliseconds that a stone flies. */
const FLIGHT_MS = { slow: 600, normal: 320, fast: 130, instant: 0 };
/** A board that is more moves behind than this jumps. */
const MOST_BEHIND = 8;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {number} place */
function centreOf(place) {
  const board = part("board").getBoundingClientRect();
  const { x, y, width, height } = find(".hollow", HTMLElement, placeAt(place)).getBoundingClientRect();
  return `${x + width / 2 - board.x}px ${y + height / 2 - board.y}px`;
}

/**
 * Adds something to the board for as long as its animation lasts.
 * @param {HTMLElement} thing
 * @param {PropertyIndexedKeyframes} frames
 * @param {KeyframeAnimationOptions} timing
 */
async function flash(thing, frames, timing) {
  part("board").append(...silent(thing));
  thing.animate(frames, { easing: "ease-in-out", ...timing });
  // A timer, because a hidden tab does not finish animations.
  await new Promise((resolve) => setTimeout(resolve, Number(timing.duration) + (timing.delay ?? 0)));
  thing.remove();
}

/**
 * @param {GameNode} before
 * @param {Sowing} move
 * @param {Ply["steps"]} steps
 * @param {() => boolean} stillShown
 * @param {number} duration
 */
async function animateMove(before, move, steps, stillShown, duration) {
  const counts = [...before.counts];
  const bowls = counts.length / 2 - 1;
  const kalahOf = (/** @type {number} */ place) => (place > bowls ? 2 * bowls + 1 : bowls);

  /** @type {(from: number, to: number, stones: number, delay?: number) => Promise<void>} */
  const carry = async (from, to, stones, delay = 0) => {
    const frames = { translate: [centreOf(from), centreOf(to)], scale: [1, 1.5, 1], opacity: [1, 1] };
    await flash(html("span", "flying", stones > 1 ? String(stones) : ""), frames, { duration, delay });
    if (stillShown()) fillPlace(to, (counts[to] += stones));
  };
  /** @type {(places: number[], to: (place: number) => number) => Promise<unknown>} */
  const bank = (places, to) => {
    const full = places.filter((place) => counts[place] > 0);
    for (const place of full) fillPlace(place, 0);
    return Promise.all(full.map((place) => carry(place, to(place), counts[place])));
  };
  /** @type {(text: string) => Promise<void>} */
  const proclaim = (text) => flash(html("span", "banner", text), { opacity: [0, 1, 1, 1, 0] }, { duration: 3 * duration });

  for (const { change, counts: after } of steps) {
    if (!stillShown()) return;
    if (change.kind === "sow") {
      const gap = duration * Math.min(0.45, 3 / change.places.length);
      await Promise.all(change.places.map((place, index) => carry(move.bowl, place, 1, index * gap)));
    } else if (change.kind === "capture") {
      for (const place of [change.bowl, change.opposite]) placeAt(place).classList.add("captured");
      void proclaim(`Captures ${change.stones}`);
      await new Promise((resolve) => setTimeout(resolve, duration));
      if (stillShown()) await bank([change.bowl, change.opposite], () => kalahOf(change.bowl));
    } else if (change.kind === "sweep") {
      await bank([...counts.keys()].filter((place) => place !== kalahOf(place)), kalahOf);
    }
    if (stillShown()) after.forEach((count, place) => fillPlace(place, (counts[place] = count)));
  }
  if (move.again) void proclaim("Another move");
}

/** @param {Game} game */
function catchUp(game) {
  if (state.viewed?.id === game.at && shownEnd(game) === game.end) state.viewed = null;
  if (state.animating && state.shown !== null) return;
  const path = pathTo(game, state.viewed?.id ?? game.at);
  const from = path.findIndex((node) => node.id === state.shown);
  const [before, next, behind] = [path[from], path[from + 1], path.length - 1 - from];
  const duration = stillness.matches || document.hidden ? 0 : FLIGHT_MS[game.pace];
  if (!before || !next || behind > MOST_BEHIND || duration === 0) {
    state.shown = path[path.length - 1].id;
    return;
  }
  // A swap or a forfeit moves no stone.
  if (!next.ply?.sowing) {
    state.shown = next.id;
    return catchUp(game);
  }
  const stillShown = () => state.game?.id === game.id && state.shown === before.id;
  state.animating = true;
  void animateMove(before, next.ply.sowing, next.ply.steps, stillShown, behind > 2 ? duration / 2 : duration).finally(() => {
    if (stillShown()) state.shown = next.id;
    state.animating = false;
    render();
  });
}

export function setUpAnimation() {
  onRender(catchUp);
}
