import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

const { START } = ui;

test("a person plays a whole game against the engine, and the record agrees [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.type(page, "MIN's name", "<b>Zoë</b>");
  await page.keyboard.press("Enter");
  await ui.playOut(page);

  const record = await ui.save(page);
  const [min, max] = record.verdict.kalahs;
  assert.equal(min + max, 48);
  assert.equal(await ui.counts(page), `0 0 0 0 0 0 ${min} 0 0 0 0 0 0 ${max}`);
  assert.deepEqual(await ui.moves(page), record.moves);
  assert.deepEqual([record.players.MIN.name, record.players.MAX.opponent], ["<b>Zoë</b>", "level:3"]);
  await ui.sees(page, "#status", `${Math.max(min, max)}–${Math.min(min, max)}`);
  await page.getByRole("button", { name: /^Move 1:/ }).click();
  await ui.sees(page, "#status", "<b>Zoë</b> sowed bowl 0");
});

test("a move is previewed, then sown stone by stone, with its extra turn and capture shown", async (t) => {
  const [link] = await ui.serve(t, "--position", "1 0 0 3 0 1 0 2 0 0 0 5 1 0 MIN");
  const page = await ui.visit(t, link, { reducedMotion: "no-preference" });
  await ui.seat(page, "MAX", "human");
  assert.deepEqual(await page.locator(".legal .label").allTextContents(), ["0", "3", "5"]);
  await ui.place(page, 3).hover();
  await ui.sees(page, "#preview", "Bowl 3 ends in the kalah and earns another move.");
  assert.equal(await page.locator(".lands").getAttribute("data-place"), "6");
  await ui.place(page, 0).hover();
  assert.deepEqual(await page.locator(".threatened .label").allTextContents(), ["1", "11"]);
  await ui.picture(page, "preview");

  await page.evaluate(() => {
    window.seen = new Set();
    const note = () => {
      window.seen.add([...document.querySelectorAll(".count")].map((count) => count.textContent).slice(0, 7).join(""));
      for (const banner of document.querySelectorAll(".banner")) window.seen.add(banner.textContent);
    };
    new MutationObserver(note).observe(document.querySelector("#board"), { childList: true, subtree: true });
  });
  await ui.sow(page, 3, 0);
  await ui.sees(page, "#status", "sowed bowl 0 and captured 6");
  const seen = await page.evaluate(() => [...window.seen]);
  for (const stage of ["1000010", "1000110", "1000120", "1000121", "Another move", "0100121", "Captures 6", "0000127"]) {
    assert.ok(seen.includes(stage), `${stage} is among ${seen}`);
  }
});

test("undo, redo, looking back and playing on from there [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.sow(page, 0);
  await ui.sees(page, "#status", "Player 1 to move");
  const [board, played] = [await ui.counts(page), await ui.moves(page)];
  await ui.button(page, "Undo").click();
  await ui.shows(page, START);
  await ui.button(page, "Redo").click();
  await ui.shows(page, board);

  await ui.button(page, "Show the start").click();
  await ui.shows(page, START);
  assert.deepEqual((await ui.save(page)).moves, played);
  await ui.button(page, "Play on from here").click();
  await ui.sow(page, 2);
  assert.deepEqual([await ui.moves(page), await ui.variations(page)], [[2], [played]]);
});

test("a reload or a dropped connection loses nothing", async (t) => {
  const [link] = await ui.serve(t);
  const page = await ui.visit(t, link);
  await ui.seat(page, "MAX", "human");
  await ui.sow(page, 2, 5);
  await page.getByLabel("Theme").selectOption("coins");
  await page.reload();
  await ui.shows(page, "4 4 0 5 5 0 2 5 5 5 5 4 4 0");
  assert.equal(await page.getByLabel("Theme").inputValue(), "coins");
  await page.getByLabel("MAX's clock").filter({ hasNotText: "0:00" }).waitFor();

  const other = await ui.visit(t, link);
  await page.route("**/api/**", (route) => route.abort());
  await ui.sow(other, 7);
  await ui.sees(page, "#connection", "The connection is lost");
  await ui.sow(other, 0);
  await page.unroute("**/api/**");
  await ui.shows(page, await ui.counts(other));
  assert.equal(await page.locator("#connection").textContent(), "");
});

test("the editor sets the size, the rule and any position, and names what is wrong [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.button(page, "New game").click();
  await ui.type(page, "Bowls a side", "8");
  await ui.type(page, "Stones a bowl", "63");
  await ui.sees(page, "#refusal", "at most 1000 stones, not 1008");
  await ui.picture(page, "editor");
  await ui.type(page, "Bowls a side", "17");
  await ui.sees(page, "#refusal", /^Bowls a side: .*16/);
  await ui.type(page, "Bowls a side", "3");
  await ui.type(page, "Stones a bowl", "1");
  await page.locator("#capture").selectOption("opposite");
  for (const bowl of [1, 5]) await ui.type(page, `Bowl ${bowl}`, "0");
  await page.locator("#mover").selectOption("MAX");
  await ui.startGame(page);
  await ui.sow(page, 4);
  await ui.shows(page, "1 0 1 0 0 1 1 0");

  await ui.button(page, "Edit position").click();
  assert.equal(await page.locator("#position").inputValue(), "1 0 1 0 0 1 1 0 MIN");
  await ui.startGame(page);
  await ui.playOut(page);

  // The end of a game is an empty board, so the editor takes the position before it.
  await ui.button(page, "Edit position").click();
  assert.equal(await page.locator("#position").inputValue(), "0 0 1 2 0 0 1 0 MAX");
});

test("a saved game loads with its seats, however the file was stored [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "level:7");
  await ui.sow(page, 2);
  const record = await ui.save(page);
  const text = JSON.stringify(record, null, 1);

  const fresh = await ui.visit(t, (await ui.serve(t))[0]);
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  for (const [index, file] of [text, windows, Buffer.from(windows, "utf16le")].entries()) {
    await ui.load(fresh, file);
    await fresh.waitForURL(new RegExp(`/${index + 2}$`));
    assert.deepEqual(await ui.save(fresh), record);
  }
  assert.equal(await fresh.getByLabel("Who plays MAX").inputValue(), "level:7");
  await ui.load(fresh, JSON.stringify({ ...record, moves: [9] }));
  await ui.sees(fresh, "#problem", "move 1 (9) cannot be played");
  await ui.load(fresh, " ".repeat(3e6));
  await ui.sees(fresh, "#problem", "too big");
  assert.deepEqual(await ui.moves(fresh), [2]);
});
