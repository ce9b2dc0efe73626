// The two seats: who sits there, their clocks and their invitations.

import { find, part, redraw, write } from "./dom.js";
import { act } from "./server.js";
import { nearSeat, onRender, shownIndex, shownPly, state } from "./state.js";
/** @import {Game, Seat} from "./types.js" */

const TICK_MS = 250;

/**
 * @param {Game} game
 * @returns {[HTMLElement, Seat][]}
 */
const seatCards = (game) => game.seats.map((seat) => [part(seat === nearSeat(game) ? "near" : "far"), seat]);

/** @param {Seat} seat */
function makeCard({ side }) {
  const card = document.importNode(find("#seat", HTMLTemplateElement).content, true);
  const choice = find(".choice", HTMLSelectElement, card);
  const name = find(".name", HTMLInputElement, card);
  const link = find(".link input", HTMLInputElement, card);
  const invite = find(".invite", HTMLElement, card);
  write(find(".side", HTMLElement, card), side);
  choice.ariaLabel = `Who plays ${side}`;
  name.ariaLabel = `${side}'s name`;
  find(".clock", HTMLElement, card).ariaLabel = `${side}'s clock`;
  choice.addEventListener("change", () => act({ action: "seat", side, choice: choice.value }));
  name.addEventListener("change", () => act({ action: "name", side, name: name.value }));
  invite.addEventListener("click", () => act({ action: link.value ? "dismiss" : "invite", side }));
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
  redraw(card, seat.side, () => makeCard(seat));
  card.className = `seat ${seat.side}`;
  card.ariaLabel = `${seat.side}: ${seat.name}`;
  card.classList.toggle("to-move", shownPly(game).mover === seat.side && !(game.result && !state.viewed));

  const choice = find(".choice", HTMLSelectElement, card);
  redraw(choice, seat.choices, () =>
    seat.choices.map(({ value, label, offered }) => Object.assign(new Option(label, value), { disabled: !offered })),
  );
  if (choice.value !== seat.choice) choice.value = seat.choice;
  show(".choice", game.host);

  const name = find(".name", HTMLInputElement, card);
  if (document.activeElement !== name) name.value = seat.name;
  show(".name", seat.yours);
  write(show(".fixed", !seat.yours && (seat.kind === "person" || !game.host)), seat.name);

  write(show(".invite", game.host && seat.kind === "person"), seat.invitation ? "Take back" : "Invite");
  const reach = state.lobby.origin ? "Link for the guest" : "Link for this computer only (serve with --lan for others)";
  write(find("span", HTMLElement, show(".link", Boolean(seat.invitation))), reach);
  const address = seat.invitation ? `${state.lobby.origin ?? location.origin}/#${seat.invitation}` : "";
  const link = find(".link input", HTMLInputElement, card);
  if (link.value !== address) link.value = address;

  const cpu = shownPly(game).cpu[game.seats.indexOf(seat)];
  write(show(".cpu", seat.kind === "program"), `CPU ${cpu.toFixed(1)} of ${game.budget} s`);
}

function tick() {
  const game = state.game;
  if (!game) return;
  seatCards(game).forEach(([card, seat], index) => {
    const ply = game.plies[state.viewed ? shownIndex(game) : game.at];
    const running = !state.viewed && ply.mover === seat.side ? game.running : null;
    const turn = running === null ? 0 : running + (performance.now() - state.received) / 1000;
    const seconds = Math.floor(ply.clocks[index] + turn);
    write(find(".clock", HTMLElement, card), `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  });
}

export function setUpSeats() {
  onRender((game) => {
    for (const [card, seat] of seatCards(game)) fillCard(game, card, seat);
    tick();
  });
  setInterval(tick, TICK_MS);
}
