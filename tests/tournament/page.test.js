// Reads reports in Chromium with a keyboard, on a phone and in print. tests/system/tournament.sh runs it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const { chromium } = createRequire(new URL("../web/", import.meta.url))("playwright-core");
const FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
const scratch = mkdtempSync(join(tmpdir(), "kalah-report-"));
const SMALL = "--bowls 4 --stones 3";

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** Plays a tournament of built-in opponents, given by name, and returns its report. */
function tournament(run, players, options) {
  const entries = Object.entries(players).map(([name, command]) => `[[player]]\nname = ${JSON.stringify(name)}\ncommand = "${command}"\n`);
  writeFileSync(join(scratch, `${run}.toml`), entries.join(""));
  const args = `tournament ${run}.toml --out ${run} --json ${options}`.split(" ");
  return JSON.parse(execFileSync(process.env.REFEREE, args, { cwd: scratch, stdio: "pipe" }));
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

test("a worst move shows the better bowl and its gain, and the arrow keys step from there", async (t) => {
  const { worst_move: worst } = tournament("graded", { weak: "random" }, `${SMALL} --grade --grade-games 12`).standings[0].grade;
  for (const file of ["report.html", "feedback/weak.html"]) {
    const page = await open(t, `graded/${file}`);
    await follow(page, page.getByRole("link", { name: "instead of" }).first());
    const before = await page.textContent("#position");
    assert.match(before, new RegExp(`sows bowl ${worst.played}. Bowl ${worst.best} \\(dashed\\) is ${worst.lost} stones better.$`));
    assert.equal(await page.getAttribute(".better + text", "data-place"), String(worst.best));
    await page.keyboard.press("ArrowRight");
    assert.notEqual(await page.textContent("#position"), before);
    await page.keyboard.press("ArrowLeft");
    assert.equal(await page.textContent("#position"), before);
  }
});

test("an estimated cost is marked and explained", async (t) => {
  tournament("estimated", { weak: "random" }, "--stones 6 --grade --grade-games 12 --effort 0.001");
  const page = await open(t, "estimated/feedback/weak.html");
  assert.match(await page.textContent("#moves .help"), /"about" is an estimate/);
  await follow(page, page.locator("#moves tr", { hasText: "about" }).first().getByRole("link"));
  assert.match(await page.textContent("#position"), /is about \d+ stones? better. That is an estimate/);
});

test("on a phone, names stay beside their figures and cut names differ", async (t) => {
  const page = await open(t, "sixty/report.html", { width: 390, height: 844 });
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
  assert.match(await page.textContent("#verdict"), /^\u2068[^\u2069]+\u2069 wins by/);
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

test("print hides no row and no column", async (t) => {
  const page = await open(t, "sixty/report.html", { width: 960, height: 720 });
  await page.emulateMedia({ media: "print" });
  const cut = await page.$$eval(".scroll", (parts) => parts.filter((part) => part.scrollHeight > part.clientHeight + 10).length);
  assert.equal(cut, 0);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 960);
});
