// Reads reports in a browser with a keyboard, on a phone and in print. tests/system/tournament.sh runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, scratch } from "../web/browser/harness.js";

const browser = await launch();
const SMALL = "--bowls 4 --stones 3";
const PHONE = { width: 390, height: 844 };
const IN_PRINT = { skip: process.env.BROWSER_KIND === "firefox" && "Playwright cannot make Firefox emulate print" };

after(() => browser.close());

function referee(words) {
  const env = { ...process.env, KALAH_NO_SANDBOX: "1" };
  return JSON.parse(execFileSync(process.env.REFEREE, [...words.split(" "), "--json"], { cwd: scratch, stdio: "pipe", env }));
}

/** Plays a tournament of commands, given by name, and returns its report. */
function tournament(run, players, options) {
  const entries = Object.entries(players).map(([name, command]) => `[[player]]\nname = ${JSON.stringify(name)}\ncommand = "${command}"\n`);
  writeFileSync(join(scratch, `${run}.toml`), entries.join(""));
  return referee(`tournament ${run}.toml --out ${run} ${options}`);
}

/** Grades a sound program, one that crashes after printing to stderr, and one that sows the other kalah. */
function gradeClass() {
  const sample = readFileSync("tests/course/sampleplayer.c", "utf8").replace("DEPTH 10", "DEPTH 2");
  const crash = `if (g->at[6] > 4) { fprintf(stderr, "${"a long line ".repeat(9)}%d\\n", g->at[0]); abort(); } $&`;
  const sources = { ann: sample, bob: sample.replace("return best;", crash), cy: sample.replace("bowl != skipped", "1") };
  mkdirSync(join(scratch, "sources"));
  for (const [name, source] of Object.entries(sources)) writeFileSync(join(scratch, "sources", `${name}.c`), source);
  return referee("tournament sources --build auto --out class --capture empty --seed 1 --silence 0.5 --grade --grade-games 24 --effort 0.001");
}

/** The test fails if the page throws. */
async function open(t, file, viewport = { width: 1280, height: 720 }) {
  const page = await browser.newPage({ viewport });
  const faults = [];
  page.setDefaultTimeout(180000);
  page.on("pageerror", (error) => faults.push(error.stack));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(`file://${join(scratch, file)}`);
  return page;
}

/** Follows a link by the keyboard, and waits until the page has acted on it. */
async function follow(page, link) {
  await link.press("Enter");
  await page.waitForFunction(() => document.activeElement.id === "move");
}

const shown = (page) => page.evaluate(() => ["#min", "#max", "#position", "#game :checked"].map((part) => document.querySelector(part).textContent));
const chosen = (page, select) => page.locator(`${select} :checked`).textContent();
const cells = (page) => page.$$eval(".row:not(:first-child)", (rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

const longName = (number) => `Firstname Lastname_44179${String(number).padStart(2, "0")}_assignsubmission_file_`;
const CLASS = Object.fromEntries([...Array(60).keys()].map((number) => [longName(number), `level:${1 + (number % 3)}`]));
const sixty = tournament("sixty", CLASS, `${SMALL} --format swiss --rounds 3`);
const graded = Object.fromEntries(gradeClass().standings.map((row) => [row.name.replace(".c", ""), row]));
const feedback = (name) => `class/${graded[name].feedback}`;

test("every game replays to the kalahs of its record", async (t) => {
  for (const [run, rules] of ["", "--capture opposite --openings", "--bowls 2 --stones 14", "--bowls 8 --stones 3", "--pie"].entries()) {
    tournament(`rules${run}`, { a: "random", b: "random", c: "level:1" }, `--rounds 5 ${rules}`.trim());
    const folder = join(scratch, `rules${run}`, "games");
    const lines = readdirSync(folder).flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"));
    const games = lines.map((line) => JSON.parse(line));
    const page = await open(t, `rules${run}/report.html`);
    const endings = await page.evaluate((ids) => ids.map((id) => {
      history.replaceState(null, "", `#game=${id}&move=end`);
      dispatchEvent(new Event("hashchange"));
      const counts = [...document.querySelectorAll("#board [data-place]")].map((place) => Number(place.textContent));
      const names = ["#min", "#max"].map((seat) => document.querySelector(seat).textContent.split(/[\u2068\u2069]/)[1]);
      return [...names, counts[counts.length / 2 - 1], counts.at(-1)];
    }), games.map((game) => game.id));
    assert.equal(games.length, 30);
    assert.deepEqual(endings, games.map(({ record: { players, verdict } }) => [players.MIN.name, players.MAX.name, ...verdict.kalahs]), rules);
  }
});

test("a cell opens its games, and names and output stay text", async (t) => {
  const names = ["</script><script>document.title='pwned'</script>", "<b>bold", "$(touch pwned)'%j"];
  writeFileSync(join(scratch, "rude"), "#!/bin/sh\necho '<img src=x onerror=alert(1)><!--<script>' >&2; exit 1\n", { mode: 0o755 });
  const { standings } = tournament("hostile", { [names[0]]: "random", [names[1]]: "level:3", [names[2]]: "./rude" }, SMALL);
  const page = await open(t, "hostile/report.html");
  assert.equal(await page.title(), "Kalah tournament: hostile");
  assert.deepEqual(await page.locator("#standings td.name").allTextContents(), standings.map((row) => row.name));
  assert.match(await page.textContent("#forfeits"), /<img src=x/);
  await page.$eval(".row:nth-child(3) > :nth-child(2)", (cell) => cell.click());
  assert.deepEqual([await chosen(page, "#player"), await chosen(page, "#opponent")], [standings[1].name, standings[0].name]);
  // The second time, the address already holds the link.
  for (const time of [1, 2]) {
    await follow(page, page.locator("#forfeits a"));
    assert.equal(await chosen(page, "#player"), names[2], `time ${time}`);
  }
});

test("a feedback page opens on a solved game, says which are not, and tells its games apart", async (t) => {
  const page = await open(t, feedback("ann"));
  assert.match(await page.textContent("#solved"), /^This game was solved/);
  const groups = await page.$$eval("#opponent optgroup", (all) => all.map((group) => [...group.children].map((option) => option.text)));
  assert.deepEqual(groups, [[2, 4, 6, 8, 10, 12].map((depth) => `panel depth:${depth}`), [graded.bob.alias, graded.cy.alias].sort()]);
  const labels = await page.locator("#game option").allTextContents();
  assert.deepEqual(labels.map((label) => label.replace(/ [+-]?\d+(?=, solved|$)/, "")), [
    "Graded round 1, as MIN,, solved", "Graded round 1, as MAX,, solved", "Graded round 2, as MIN,", "Graded round 2, as MAX,",
  ]);
  await page.selectOption("#game", { index: 2 });
  assert.match(await page.textContent("#solved"), /^This game was not solved/);
});

test("a forfeit shows at its game's end only, with its bowl marked", async (t) => {
  const page = await open(t, feedback("cy"));
  const row = page.locator("#forfeits tr", { hasText: "illegal move" });
  const [, bowl] = /played (\d+)/.exec(await row.textContent());
  assert.equal(await row.locator(".wrong + text").getAttribute("data-place"), bowl);
  await follow(page, row.locator("a"));
  assert.equal(await page.getAttribute("#board .wrong + text", "data-place"), bowl);
  assert.match(await page.textContent("#forfeit"), new RegExp(`played ${bowl}`));
  assert.match(await page.textContent("#verdict"), /wins by forfeit. Whatever the board shows, that counts as all 48 stones/);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual([await page.textContent("#forfeit"), await page.locator("#board .wrong").count()], ["", 0]);
});

test("the report leads to a student's page, whose alias leads to its games on the class's", async (t) => {
  const page = await open(t, "class/report.html");
  await page.locator("#marks a", { hasText: graded.bob.name }).click();
  await page.waitForSelector("#check");
  const [, alias] = /class's page is (\S+)\./.exec(await page.textContent("header"));
  const shared = await open(t, "class/public.html");
  await follow(shared, shared.locator("#standings a", { hasText: alias }));
  assert.equal(await chosen(shared, "#player"), graded.bob.alias);
  await shared.keyboard.press("End");
  assert.match(await shared.textContent("#forfeit"), /^M(IN|AX) forfeited\.$/);
});

test("on a phone, forfeits and moves fit the screen, no board wraps, and controls fit a finger", async (t) => {
  for (const file of ["class/report.html", feedback("bob"), feedback("cy")]) {
    const page = await open(t, file, PHONE);
    const boxes = (selector) => page.$$eval(selector, (all) => all.map((part) => part.getBoundingClientRect().toJSON()));
    const parts = await boxes("#forfeits td, #forfeits pre, #check pre, #moves td, svg, select");
    assert.ok(parts.length > 10 && parts.every(({ left, right }) => left >= 0 && right <= 390), file);
    assert.ok(await page.$$eval("#forfeits pre", (all) => all.every((pre) => pre.scrollWidth <= pre.clientWidth)), file);
    assert.ok((await boxes("button, input, #game")).every(({ height }) => height >= 44), file);
    const aligned = await boxes("pre span");
    assert.ok(aligned.every(({ height }) => height < 25) && (file !== feedback("cy") || aligned.length >= 5), file);
  }
});

test("a worst move shows the better bowl and its gain, and the arrow keys step from there", async (t) => {
  const { worst_move: worst } = tournament("graded", { weak: "random" }, `${SMALL} --seed 1 --grade --grade-games 12`).standings[0].grade;
  for (const file of ["report.html", "feedback/weak.html"]) {
    const page = await open(t, `graded/${file}`);
    await follow(page, page.getByRole("link", { name: "instead of" }).first());
    const before = await page.textContent("#position");
    assert.match(before, new RegExp(`sows bowl ${worst.played}. Bowl ${worst.best} \\(dashed\\) is ${worst.lost} stones better.$`));
    assert.equal(await page.getAttribute("#board .better + text", "data-place"), String(worst.best));
    await page.keyboard.press("ArrowRight");
    assert.notEqual(await page.textContent("#position"), before);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.textContent("#position"), before);
  }
});

test("an estimated cost is marked and explained", async (t) => {
  const page = await open(t, feedback("ann"));
  assert.match(await page.textContent("#moves .help"), /"about" is an estimate/);
  const { mistakes } = JSON.parse(await page.textContent("#games"));
  const [id, [at]] = Object.entries(mistakes).map(([game, all]) => [game, all.find(([, , , exact]) => !exact)]).find(([, found]) => found);
  await page.evaluate((hash) => (location.hash = hash), `game=${id}&move=${at}`);
  await page.waitForFunction(() => document.activeElement.id === "move");
  assert.match(await page.textContent("#position"), /is about \d+ stones? better. That is an estimate/);
});

test("on a phone, names stay beside their figures and cut names differ", async (t) => {
  const page = await open(t, "sixty/report.html", PHONE);
  const box = (column) => page.locator("#standings tbody tr").first().locator(column).boundingBox();
  const points = await box(".name + td");
  assert.ok(points.x + points.width <= 390 && (await page.evaluate(() => document.documentElement.scrollWidth)) <= 390);
  await page.$eval("#standings .scroll", (table) => table.scrollTo(9999, 0));
  const [name, last] = [await box(".name"), await box("td:last-child")];
  assert.ok(name.x >= 0 && name.x + name.width <= last.x && last.x + last.width <= 391);
  assert.equal(new Set((await cells(page)).map(([label]) => label.replace(/^\d+/, ""))).size, 60);
  assert.ok(await page.$eval("[role=rowheader]", (label) => label.scrollWidth <= label.clientWidth));
});

test("a right-to-left override in a name reverses nothing", async (t) => {
  tournament("reversed", { "a\u2069\u202eb": "level:5", other: "random" }, SMALL);
  const page = await open(t, "reversed/report.html");
  assert.doesNotMatch(await page.innerText("body"), /\u202e/);
  assert.match(await page.textContent("#verdict"), /^Result: \u2068[^\u2069]+\u2069 wins by/);
});

test("each row of an odd Swiss adds up to its margin", async (t) => {
  const players = Object.fromEntries([1, 2, 3, 4, 5].map((level) => [`d${level}`, `level:${level}`]));
  const { standings } = tournament("odd", players, `${SMALL} --format swiss --rounds 2`);
  const rows = (await cells(await open(t, "odd/report.html"))).map((row) => row.slice(1));
  const counted = (row) => row.filter((cell) => !cell.startsWith("(")).reduce((sum, cell) => sum + Number(cell), 0);
  assert.deepEqual(rows.map(counted), standings.map((row) => row.margin));
  assert.ok(rows.flat().some((cell) => cell.startsWith("(")));
});

test("a row leads to its player's games, and a red cell to a lost game", async (t) => {
  const page = await open(t, "sixty/report.html");
  await follow(page, page.locator("#standings a").nth(41));
  assert.equal(await chosen(page, "#player"), sixty.standings[41].name);
  const opened = await page.$$eval(".lost", (red) => red.map((cell) => (cell.click(), document.querySelector("#game :checked").text)));
  assert.ok(opened.length > 10 && opened.every((label) => /, -\d+$/.test(label)), String(opened));
});

test("an address outlives a reload and an update, and says when its game is gone", async (t) => {
  const players = { b: "level:1", c: "level:2", d: "random" };
  tournament("updated", players, SMALL);
  const page = await open(t, "updated/report.html");
  await page.selectOption("#player", { label: "d" });
  await page.selectOption("#opponent", { label: "c" });
  await page.click("#forward");
  const before = await shown(page);
  tournament("updated", { a: "level:3", ...players }, `${SMALL} --update`);
  await page.reload();
  assert.deepEqual(await shown(page), before);
  assert.ok(await page.isHidden("#gone"));
  tournament("updated", { ...players, d: "level:4" }, `${SMALL} --update`);
  await page.reload();
  assert.ok(await page.isVisible("#gone"));
});

test("a swap is a step, after which the players have changed sides", async (t) => {
  tournament("pie", { opener: "random", swapper: "perfect" }, "--bowls 3 --stones 3 --pie --rounds 6");
  const page = await open(t, "pie/report.html");
  await page.selectOption("#player", { label: "swapper" });
  await page.selectOption("#game", await page.locator("#game option", { hasText: "as MAX until a swap" }).first().getAttribute("value"));
  await page.click("#forward");
  assert.match((await shown(page)).join("|"), /^MIN: .opener.*MAX: .swapper.*swapper. swaps sides/);
  await page.click("#forward");
  assert.match((await shown(page)).join("|"), /^MIN: .swapper.*MAX: .opener.*Move 2 of \d+: MAX sows/);
  assert.match(await page.textContent("#verdict"), /swapper. wins by \d+, after a swap/);
});

test("print hides no row and no column, and has no replay", IN_PRINT, async (t) => {
  const page = await open(t, "sixty/report.html", { width: 960, height: 720 });
  await page.emulateMedia({ media: "print" });
  const cut = await page.$$eval(".scroll", (parts) => parts.filter((part) => part.scrollHeight > part.clientHeight + 10).length);
  assert.equal(cut, 0);
  assert.ok(await page.isHidden("#replay"));
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 960);
});
