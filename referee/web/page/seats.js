// The two seats: who sits there, their clocks and their invitations.

import { find, label, part, redraw, write } from "./dom.js";
import { onChoose, onPress, showChoice } from "./input.js";
import { act, attempt, request } from "./server.js";
import { nearSide, onRender, shownNode, shownSide, sideIndex, state } from "./state.js";
/** @import {Game, Seat} from "./types.js" */

const TICK_MS = 250;

/**
 * @param {Game} game
 * @returns {[HTMLElement, Seat][]}
 */
const seatCards = (game) =>
  game.seats.map((seat) => [part(shownSide(game, seat) === nearSide(game) ? "near" : "far"), seat]);

/** @param {Seat} seat */
function makeCard({ side }) {
  const card = document.importNode(find("#seat", HTMLTemplateElement).content, true);
  const choice = find(".choice", HTMLSelectElement, card);
  const name = find(".name", HTMLInputElement, card);
  const link = find(".link input", HTMLInputElement, card);
  const invite = find(".invite", HTMLElement, card);
  onChoose(choice, () => act({ action: "seat", side, choice: choice.value }));
  name.addEventListener("change", () => act({ action: "name", side, name: name.value }));
  const dismiss = () => request("DELETE", "guests", JSON.stringify(link.value.split("#").pop()));
  onPress(invite, () => (link.value ? attempt(dismiss) : act({ action: "invite", side })));
  link.addEventListener("focus", () => link.select());
  return [card];
}

/**
 * @param {Game} game
 * @param {HTMLElement} card
 * @param {Seat} seat
 */
function fillCard(game, card, seat) {
  /** @type {(selector: string, visible: boolean) => HTMLElement} */
  const show = (selector, visible) => Object.assign(find(selector, HTMLElement, card), { hidden: !visible });
  const side = shownSide(game, seat);
  redraw(card, [game.id, seat.side], () => makeCard(seat));
  card.className = `seat ${side} ${seat.kind}`;
  card.classList.toggle("to-move", shownNode(game).mover === side);
  write(find(".side", HTMLElement, card), side);
  label(card, `${side}: ${seat.name}`);
  label(find(".choice", HTMLElement, card), `Who plays ${side}`);
  label(find(".name", HTMLElement, card), `${side}'s name`);
  label(find(".clock", HTMLElement, card), `${side}'s clock`);

  const choice = find(".choice", HTMLSelectElement, card);
  redraw(choice, seat.choices, () =>
    seat.choices.map((entry) => Object.assign(new Option(entry.label, entry.value), { disabled: !entry.offered })),
  );
  showChoice(choice, seat.choice);
  show(".choice", game.host);

  const name = find(".name", HTMLInputElement, card);
  if (document.activeElement !== name) name.value = seat.name;
  show(".name", seat.yours);
  write(show(".fixed", !seat.yours && (seat.kind === "human" || !game.host)), seat.name);

  write(show(".invite", game.host && seat.kind === "human"), seat.invitation ? "Take back" : "Invite");
  const reach = state.lobby.origin ? "Link for the guest" : "Link for this computer only (serve with --lan for others)";
  write(find("span", HTMLElement, show(".link", Boolean(seat.invitation))), reach);
  const page = state.lobby.origin ? `${state.lobby.origin}/` : location.origin + location.pathname;
  const address = seat.invitation ? `${page}#${seat.invitation}` : "";
  const link = find(".link input", HTMLInputElement, card);
  if (link.value !== address) link.value = address;

  const cpu = shownNode(game).cpu[sideIndex(side)];
  write(show(".cpu", seat.kind === "program"), `CPU ${cpu.toFixed(1)} of ${game.budget} s`);
}

function tick() {
  const game = state.game;
  if (!game) return;
  const node = game.nodes[state.viewed?.id ?? game.at];
  for (const [card, seat] of seatCards(game)) {
    const running = !state.viewed && node.mover === seat.side ? game.running : null;
    const turn = running === null ? 0 : running + (performance.now() - state.received) / 1000;
    const seconds = Math.floor(node.clocks[sideIndex(shownSide(game, seat, node))] + turn);
    write(find(".clock", HTMLElement, card), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  }
}

export function setUpSeats() {
  onRender((game) => {
    for (const [card, seat] of seatCards(game)) fillCard(game, card, seat);
    tick();
  });
  setInterval(tick, TICK_MS);
}
