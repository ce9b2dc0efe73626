// Starts servers and browsers, and reads the page as a person would.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

export const DESKTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };
export const START = "4 4 4 4 4 4 0 4 4 4 4 4 4 0";
export const scratch = mkdtempSync(join(tmpdir(), "kalah-browser-"));
export const IS_FIREFOX = process.env.BROWSER_KIND === "firefox";
const FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90000);
const downloads = mkdtempSync(join(scratch, "downloads-"));
/** Without names Firefox reaches none of its maker's services. It cannot reduce motion for one page alone. */
const FIREFOX_PREFS = {
  "network.dns.disabled": true,
  "ui.prefersReducedMotion": 1,
  "focusmanager.testmode": true,
  "browser.download.alwaysOpenPanel": false,
};

/** The `moz-firefox` channel drives a stock Firefox, by WebDriver BiDi. */
export const launch = () =>
  IS_FIREFOX
    ? firefox.launch({
        channel: "moz-firefox",
        executablePath: process.env.FIREFOX,
        firefoxUserPrefs: FIREFOX_PREFS,
        downloadsPath: downloads,
      })
    : chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS });
const usualBrowser = await launch();

after(async () => {
  await usualBrowser.close();
  rmSync(scratch, { recursive: true });
});

/** Builds the course's sample player in the servers' folder. */
export function buildSample() {
  execFileSync("cc", ["-O1", "-DDEPTH=4", "-o", join(scratch, "sample"), "tests/course/sampleplayer.c"]);
  return "./sample";
}

/** Whatever address a link names, the tests stay on loopback. */
export const onLoopback = (link) => Object.assign(new URL(link), { hostname: "127.0.0.1" }).href;

/** Runs `referee serve` for the length of a test, and gives its process and the links that it printed. */
export async function start(t, ...args) {
  const options = { cwd: scratch, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(process.env.REFEREE, ["serve", ...args], options);
  t.after(() => server.kill());
  const links = [];
  for await (const line of createInterface(server.stdout)) {
    const link = line.match(/http:\S+#\S+/);
    if (!link) break;
    links.push(link[0]);
  }
  assert.ok(links.length, "the server printed a link");
  return { server, links };
}

export const serve = async (t, ...args) => (await start(t, "--port", "0", ...args)).links.map(onLoopback);

/** Opens a link. The test fails if the page throws, asks a question, breaks its security policy or calls another server. */
export async function visit(t, link, { browser = usualBrowser, ...options } = {}) {
  const context = await browser.newContext({ ...DESKTOP, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const faults = [];
  const { origin } = new URL(link);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`the question "${dialog.message()}"`) && dialog.dismiss());
  page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(link);
  if (IS_FIREFOX) await page.bringToFront();
  await page.locator("#board .place, #connection:not(:empty)").first().waitFor();
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const place = (page, number) => page.locator(`[data-place="${number}"]`);
export const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const counts = async (page) => (await page.locator("#board .count").allTextContents()).join(" ");

/** Those of the main line. */
export const moves = async (page) => (await page.locator("#moves > li > button b").allTextContents()).map(Number);

/** Each variation's own moves, in the order of the list. */
export const variations = (page) =>
  page.locator("#moves ol").evaluateAll((lists) =>
    lists.map((list) => [...list.querySelectorAll(":scope > li > button b")].map((bowl) => Number(bowl.textContent))),
  );

export const hasMoves = (page, count) =>
  page.waitForFunction((wanted) => document.querySelectorAll("#moves button").length === wanted, count);

/** Waits until the board holds these counts, or until it holds any others. */
export const shows = (page, board, same = true) =>
  page.waitForFunction(
    ([text, equal]) => ([...document.querySelectorAll(".count")].map((n) => n.textContent).join(" ") === text) === equal,
    [board, same],
  );

/** Does something, and waits until the server has answered it. */
export async function answered(page, act) {
  const answer = page.waitForResponse((response) => response.request().method() === "POST" && /games/.test(response.url()));
  await act();
  await (await answer).finished();
}

/** Replaces a field's text by keys. In Firefox, `fill` appends to a number and fires no change. */
export async function type(page, label, text) {
  await page.getByLabel(label, { exact: true }).press("Control+a");
  await page.keyboard.type(text);
}

export const choose = (page, label, choice) => answered(page, () => page.getByLabel(label).selectOption(choice));
export const seat = (page, side, choice) => choose(page, `Who plays ${side}`, choice);

export async function sow(page, ...bowls) {
  for (const bowl of bowls) {
    await page.locator(`[data-place="${bowl}"].legal`).waitFor();
    const before = await counts(page);
    await place(page, bowl).click();
    await shows(page, before, false);
  }
}

/** Plays the first marked bowl whenever there is one, until the game ends. */
export async function playOut(page) {
  for (;;) {
    await page.locator("#board .legal, #status.result").first().waitFor();
    if (await page.locator("#status.result").count()) return;
    await sow(page, await page.locator("#board .legal").first().getAttribute("data-place"));
  }
}

export const hasThought = (page) => button(page, "Stop thinking").waitFor({ state: "hidden" });

/** Reviews the game, and waits until each position has a first value. */
export async function review(page) {
  await button(page, "Review the game").click();
  await page.locator("#graph .line").nth((await moves(page)).length).waitFor({ state: "attached" });
}

export async function setPosition(page, position) {
  await button(page, "New game").click();
  await page.locator("#position").fill(position);
  await startGame(page);
}

/** Starts what the editor holds, and waits until the page has turned to that game. */
export async function startGame(page, name = "Start") {
  await turns(page, () => button(page, name).click());
  await page.locator("#editor").waitFor({ state: "hidden" });
}

/** Does something that turns the page to another game. */
export async function turns(page, act) {
  const before = await page.evaluate(() => location.hash);
  await act();
  await page.waitForFunction((hash) => location.hash !== hash, before);
}

/** Collects the bodies of the requests that would change a game. */
export function posts(page) {
  const sent = [];
  const changes = (request) => request.method() === "POST" && /games/.test(request.url());
  page.on("request", (request) => changes(request) && sent.push(request.postDataJSON()));
  return sent;
}

/** Firefox tells its driver nothing of a download, so its folder is watched. */
async function saveInFirefox(page) {
  readdirSync(downloads).forEach((name) => rmSync(join(downloads, name)));
  await button(page, "Save").click();
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(50)) {
    const names = readdirSync(downloads);
    const text = names.length === 1 && names[0].endsWith(".json") && readFileSync(join(downloads, names[0]), "utf8");
    if (text) return JSON.parse(text);
  }
  return assert.fail("nothing was saved");
}

export async function save(page) {
  if (IS_FIREFOX) return saveInFirefox(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  return JSON.parse(readFileSync(await download.path(), "utf8"));
}

export async function load(page, buffer) {
  const file = { name: "game.json", mimeType: "application/json", buffer: Buffer.from(buffer) };
  // Firefox tells its driver nothing of the file dialog either.
  if (IS_FIREFOX) return page.locator("#file").setInputFiles(file);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Load").click()]);
  return chooser.setFiles(file);
}

/** Leaves a picture of the page, if SCREENSHOTS names a folder. */
export async function picture(page, name, options = {}) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), ...options });
}
