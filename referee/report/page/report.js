// @ts-check
// Draws the boards and the cross table, and replays games. Names and player output reach the page only as text.

/**
 * @typedef {{ counts: number[], mover: number }} Position The mover is 0 for MIN and 1 for MAX.
 * @typedef {[id: string, seats: number[], round: number, start: number, plies: string, margin: number,
 *   cpu: number[], forfeit: number | null]} Game
 *   Seats, margin and CPU go by the sides on which the players began, MIN first. Seats, start and forfeit are
 *   indices. A ply is a bowl in base 36, or SWAP.
 * @typedef {[at: number, better: string, lost: number, exact: boolean]} Mistake
 * @typedef {{ capture: string, names: string[], ranked: number, panel: number[],
 *   starts: (Position & { pie: boolean })[], forfeits: [words: string, bowl: number | null][], games: Game[],
 *   mistakes: Record<string, Mistake[] | undefined>,
 *   cross: [row: number, column: number, margin: number, counts: boolean][] }} Data
 *   The page is about the first `ranked` names. A game has an entry in `mistakes` if it was solved.
 */

const SIDES = ["MIN", "MAX"];
const SWAP = "-";
const CELL = 64;
/** The letters of a name that fit beside a row of the cross table. */
const NAME_ROOM = 16;

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @type {Data} */
const data = JSON.parse(byId("games", HTMLScriptElement).text);
const playerChoice = byId("player", HTMLSelectElement);
const opponentChoice = byId("opponent", HTMLSelectElement);
const gameChoice = byId("game", HTMLSelectElement);
const slider = byId("move", HTMLInputElement);

/** @param {number} margin */
function signed(margin) {
  return margin > 0 ? `+${margin}` : String(margin);
}

/**
 * A name for use in a sentence, where its direction of writing must not spread.
 * @param {number} player
 */
function isolated(player) {
  return `\u2068${data.names[player]}\u2069`;
}

/**
 * The position after a legal move.
 * @param {Position} before
 * @param {number} bowl
 * @returns {Position}
 */
function play({ counts: before, mover }, bowl) {
  const counts = [...before];
  const half = counts.length / 2;
  const kalah = mover * half + half - 1;
  let place = bowl;
  counts[bowl] = 0;
  for (let hand = before[bowl]; hand > 0; ) {
    place = (place + 1) % counts.length;
    if (place === (kalah + half) % counts.length) continue;
    counts[place] += 1;
    hand -= 1;
  }
  const opposite = counts.length - 2 - place;
  const inOwnEmptyBowl = place >= mover * half && place < kalah && counts[place] === 1;
  if (inOwnEmptyBowl && (data.capture === "empty" || counts[opposite] > 0)) {
    counts[kalah] += 1 + counts[opposite];
    counts[place] = counts[opposite] = 0;
  }
  const left = [0, half].map((first) => counts.slice(first, first + half - 1).reduce((a, b) => a + b));
  if (left.includes(0)) {
    left.forEach((stones, side) => {
      counts.fill(0, side * half, side * half + half - 1);
      counts[side * half + half - 1] += stones;
    });
  }
  return { counts, mover: place === kalah ? mover : 1 - mover };
}

/**
 * @param {Element} parent
 * @param {number[]} counts
 * @param {Record<string, unknown>} marked The bowl that is sown `next`, a `better` one, or a `wrong` one.
 */
function drawBoard(parent, counts, marked) {
  const board = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const half = counts.length / 2;
  const width = (half + 1) * CELL + 16;
  /** @type {(tag: string, attributes: Record<string, string | number>, text?: string) => void} */
  const add = (tag, attributes, text = "") => {
    const shape = document.createElementNS(board.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
    shape.textContent = text;
    board.append(shape);
  };
  parent.replaceChildren(board);
  board.setAttribute("role", "img");
  board.setAttribute("aria-label", `The stones in each place, from bowl 0: ${counts.join(" ")}`);
  board.setAttribute("viewBox", `0 22 ${width} 188`);
  add("rect", { class: "wood", x: 0, y: 44, width, height: 2 * CELL + 16, rx: 30 });
  counts.forEach((stones, place) => {
    const isMin = place < half;
    const isKalah = place % half === half - 1;
    const x = 8 + CELL * ((isMin ? place + 1 : counts.length - 1 - place) + 0.5);
    const y = 116 + (isKalah ? 0 : (isMin ? CELL : -CELL) / 2);
    const height = isKalah ? 2 * CELL - 8 : CELL - 8;
    const kind = ["bowl", ...Object.keys(marked).filter((mark) => String(marked[mark]) === String(place))].join(" ");
    add("rect", { class: kind, x: x - 28, y: y - height / 2, width: 56, height, rx: 28 });
    add("text", { x, y, "data-place": place }, String(stones));
    if (!isKalah) add("text", { class: "label", x, y: isMin ? 200 : 32 }, String(place));
  });
}

/** @param {Mistake} mistake */
function advice([, better, lost, exact]) {
  const gain = `${exact ? "" : "about "}${lost} ${lost === 1 ? "stone" : "stones"} better`;
  const caveat = exact ? "" : " That is an estimate: it was not proven in the time allowed.";
  return ` ${better === "swap" ? "A swap" : `Bowl ${better} (dashed)`} is ${gain}.${caveat}`;
}

function showPosition() {
  const game = data.games[Number(gameChoice.value)];
  const [id, seats, , start, plies, , cpu, forfeit] = game;
  const at = slider.valueAsNumber;
  const { pie, ...first } = data.starts[start];
  const { counts, mover } = [...plies.slice(0, at)].reduce((position, ply, index) => {
    if (ply === SWAP) return position;
    const after = play(position, parseInt(ply, 36));
    return pie && index === 0 ? { ...after, mover: 1 - position.mover } : after;
  }, first);
  const mistake = data.mistakes[id]?.find(([ply]) => ply === at);
  const [fault, wrong] = forfeit !== null && at === plies.length ? data.forfeits[forfeit] : [""];
  drawBoard(byId("board", HTMLElement), counts, { next: parseInt(plies[at] ?? SWAP, 36), better: mistake?.[1], wrong });

  const swaps = Number(plies.slice(0, at).includes(SWAP));
  SIDES.forEach((side, index) => {
    const seat = index ^ swaps;
    byId(side.toLowerCase(), HTMLElement).textContent = `${side}: ${isolated(seats[seat])}, ${cpu[seat].toFixed(2)} s of CPU in all`;
  });
  const moves = plies.replace(SWAP, "").length;
  let event = `Move ${at + 1 - swaps} of ${moves}: ${SIDES[mover]} sows bowl ${parseInt(plies[at], 36)}.`;
  if (plies[at] === SWAP) event = `${isolated(seats[1])} swaps sides, and takes over as MIN.`;
  if (at === plies.length) event = `The end, after ${moves} ${moves === 1 ? "move" : "moves"}.`;
  byId("position", HTMLElement).textContent = event + (mistake ? advice(mistake) : "");
  byId("forfeit", HTMLElement).textContent = fault;
  byId("verdict", HTMLElement).textContent = result(game);
  byId("solved", HTMLElement).textContent = solving(game);
}

/** @param {Game} game */
function result([, seats, , , plies, margin, , forfeit]) {
  const [winner, stones] = [isolated(seats[margin > 0 ? 0 : 1]), Math.abs(margin)];
  const swap = plies.includes(SWAP) ? ", after a swap of sides" : "";
  if (forfeit === null) return `Result: ${margin === 0 ? "a draw" : `${winner} wins by ${stones}`}${swap}.`;
  if (margin === 0) return "No result: neither player started.";
  return `Result: ${winner} wins by forfeit${swap}. Whatever the board shows, that counts as all ${stones} stones.`;
}

/**
 * Says what it means if no move of a game is marked.
 * @param {Game} game
 */
function solving([id, seats]) {
  const count = data.mistakes[id]?.length;
  if (count === undefined) return data.panel.length ? "This game was not solved, so none of its mistakes are marked." : "";
  const found = `${count || "no"} ${count > 1 ? "moves" : "move"} of ${isolated(Math.min(...seats))}`;
  return `This game was solved: ${found} lost stones.`;
}

/**
 * @param {number} player
 * @param {number} game
 */
function marginOf(player, game) {
  const [, seats, , , , margin] = data.games[game];
  return seats[0] === player ? margin : -margin;
}

/**
 * The indices of a player's games, by opponent.
 * @param {number} player
 */
function gamesOf(player) {
  /** @type {Map<number, number[]>} */
  const found = new Map();
  data.games.forEach(([, [min, max]], index) => {
    if (min !== player && max !== player) return;
    const opponent = min + max - player;
    if (!found.get(opponent)?.push(index)) found.set(opponent, [index]);
  });
  return found;
}

/**
 * @param {HTMLSelectElement} select
 * @param {number[]} values
 * @param {(value: number) => string} label
 * @param {number | undefined} wanted
 * @param {(value: number) => string} [group] Values of one group stand together.
 * @returns {number} `wanted` if it is among the values, and otherwise the first.
 */
function offer(select, values, label, wanted, group) {
  const chosen = wanted !== undefined && values.includes(wanted) ? wanted : values[0];
  select.replaceChildren();
  for (const value of values) {
    if (group && select.lastElementChild?.getAttribute("label") !== group(value)) {
      select.appendChild(document.createElement("optgroup")).label = group(value);
    }
    (group ? select.lastElementChild : select)?.append(new Option(label(value), String(value)));
  }
  select.value = String(chosen);
  return chosen;
}

const seated = new Set(data.games.flatMap(([, seats]) => seats));
const ranked = [...Array(data.ranked).keys()];
const players = ranked.filter((player) => seated.has(player));
// With the panel first, a page opens on a game of its first round, and those are solved.
const opponents = [...new Set([...data.panel, ...data.names.keys()])];

/** @param {{ player?: number, opponent?: number, game?: number, move?: number }} wanted */
function show(wanted) {
  /** @param {number} index */
  const name = (index) => data.names[index];
  const player = offer(playerChoice, players, name, wanted.player);
  const games = gamesOf(player);
  /** @param {number} other */
  const group = (other) => (data.panel.includes(other) ? "Graded: these count for the mark" : "Tournament");
  const opponent = offer(opponentChoice, opponents.filter((other) => games.has(other)), name, wanted.opponent, group);
  /** @param {number} index */
  const label = (index) => {
    const [id, seats, round, , plies, , , forfeit] = data.games[index];
    const side = `${SIDES[seats.indexOf(player)]}${plies.includes(SWAP) ? " until a swap" : ""}`;
    const margin = marginOf(player, index);
    const outcome = forfeit === null ? signed(margin) : margin > 0 ? "won by forfeit" : "forfeited";
    const kind = data.panel.includes(opponent) ? "Graded round" : "Round";
    return `${kind} ${round}, as ${side}, ${outcome}${id in data.mistakes ? ", solved" : ""}`;
  };
  const game = offer(gameChoice, games.get(opponent) ?? [], label, wanted.game);
  const { length } = data.games[game][4];
  slider.max = String(length);
  slider.value = String(Math.min(wanted.move ?? 0, length));
  byId("gone", HTMLElement).hidden = true;
  showPosition();
}

/** Puts the open game in the address, as `#game=ID&move=PLIES&seat=SEAT`, for a reload or a saved link. */
function remember() {
  const [id, seats] = data.games[Number(gameChoice.value)];
  history.replaceState(null, "", `#game=${id}&move=${slider.value}&seat=${seats.indexOf(Number(playerChoice.value))}`);
}

/** With the focus on the slider, the arrow keys step. */
function goToReplay() {
  byId("replay", HTMLElement).scrollIntoView({ block: "nearest" });
  slider.focus({ preventScroll: true });
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  if (!link.has("game")) return;
  const game = data.games.findIndex(([id]) => id === link.get("game"));
  byId("gone", HTMLElement).hidden = game >= 0;
  if (game >= 0) {
    const [, seats] = data.games[game];
    const seat = link.get("seat") === "1" || !players.includes(seats[0]) ? 1 : 0;
    const move = link.get("move") === "end" ? Infinity : Number(link.get("move")) || 0;
    show({ player: seats[seat], opponent: seats[1 - seat], game, move });
  }
  goToReplay();
}

/**
 * Cuts a long name so that the place stays where it parts from the name most like it.
 * @param {string[]} letters
 * @param {string[][]} all
 */
function shortened(letters, all) {
  if (letters.length <= NAME_ROOM) return letters.join("");
  const parting = Math.max(...all.map((other) => letters.findIndex((letter, index) => letter !== other[index])));
  if (parting < NAME_ROOM - 1) return `${letters.slice(0, NAME_ROOM - 1).join("")}…`;
  const tail = letters.slice(parting - 4, parting + 4).join("");
  return `${letters.slice(0, NAME_ROOM - 10).join("")}…${tail}${parting + 4 < letters.length ? "…" : ""}`;
}

/**
 * @param {HTMLElement} parent
 * @param {string} role
 */
function addPart(parent, role, text = "", className = "") {
  const part = parent.appendChild(Object.assign(document.createElement("div"), { textContent: text, className }));
  part.setAttribute("role", role);
  return part;
}

/** @param {HTMLElement} table */
function drawCrossTable(table) {
  const cells = new Map(data.cross.map(([row, column, ...cell]) => [row * data.names.length + column, cell]));
  const names = ranked.map((player) => [...data.names[player]]);
  table.style.setProperty("--players", String(names.length));
  const head = addPart(table, "row", "", "row");
  addPart(head, "columnheader", "Player");
  ranked.forEach((player, place) => {
    addPart(head, "columnheader", String(place + 1)).title = data.names[player];
    const row = addPart(table, "row", "", "row");
    const name = `${place + 1} \u2068${shortened(names[place], names)}\u2069`;
    addPart(row, "rowheader", name, seated.has(player) ? "played" : "").title = data.names[player];
    for (const opponent of ranked) {
      const [margin, counts] = cells.get(player * data.names.length + opponent) ?? [];
      if (margin === undefined) addPart(row, "cell");
      else if (counts) addPart(row, "cell", signed(margin), `played ${["lost", "even", "won"][Math.sign(margin) + 1]}`);
      else addPart(row, "cell", `(${signed(margin)})`, "played uncounted");
    }
  });
  table.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement) || !target.matches(".played")) return;
    /** @param {Element | null} child */
    const playerAt = (child) => ranked[[...(child?.parentElement?.children ?? [])].findIndex((c) => c === child) - 1];
    const [player, opponent] = [playerAt(target.parentElement), playerAt(target)];
    const order = target.matches(".lost") ? 1 : -1;
    const games = gamesOf(player).get(opponent)?.sort((a, b) => order * (marginOf(player, a) - marginOf(player, b)));
    show({ player, opponent, game: games?.[0] });
    goToReplay();
    remember();
  });
}

/** @param {number} plies */
function step(plies) {
  slider.valueAsNumber += plies;
  showPosition();
  remember();
}

byId("replay", HTMLElement).addEventListener("change", ({ target }) => {
  const [player, opponent, game] = [playerChoice, opponentChoice, gameChoice].map((choice) => Number(choice.value));
  if (target !== slider) show({ player, opponent, game });
  remember();
});
byId("replay", HTMLElement).addEventListener("keydown", ({ target, key }) => {
  if (target instanceof HTMLButtonElement && /^Arrow(Left|Right)$/.test(key)) step(key === "ArrowLeft" ? -1 : 1);
});
slider.addEventListener("input", showPosition);
byId("back", HTMLElement).addEventListener("click", () => step(-1));
byId("forward", HTMLElement).addEventListener("click", () => step(1));
window.addEventListener("hashchange", followLink);
// A link to the open position changes no hash, and the browser would take the focus away again.
document.addEventListener("click", (event) => {
  if (!(event.target instanceof HTMLAnchorElement) || event.target.href !== location.href) return;
  event.preventDefault();
  followLink();
});
for (const cell of document.querySelectorAll("div.position")) {
  if (cell instanceof HTMLElement) drawBoard(cell, (cell.textContent?.match(/\d+/g) ?? []).map(Number), cell.dataset);
}
const crossTable = document.getElementById("cross-table");
if (crossTable) drawCrossTable(crossTable);
show({});
followLink();
