// Nothing is lost, and the page tells the truth about it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as ui from "./harness.js";

test("a stopped server's page says what became of the game, and --games brings it back", async (t) => {
  for (const [args, words] of [[[], "unsaved games ended with it"], [["--games", "kept"], "The game is on disk"]]) {
    const { server, links } = await ui.start(t, "--port", "0", ...args);
    const page = await ui.visit(t, links[0]);
    await ui.sow(page, 2);
    server.kill("SIGKILL");
    await once(server, "exit");
    await ui.sees(page, "#connection", words);
  }
  assert.deepEqual(await ui.moves(await ui.visit(t, (await ui.serve(t, "--games", "kept"))[0])), [2]);
});

test("a restarted server shows the game that was being played, and the menu tells the games apart", async (t) => {
  const { server, links } = await ui.start(t, "--port", "0", "--games", "three");
  const page = await ui.visit(t, links[0]);
  for (const [stones, bowl] of [[5, 1], [6, 0]]) {
    await ui.setPosition(page, `${ui.START.replaceAll("4", stones)} MIN`);
    await ui.sow(page, bowl);
  }
  await ui.turns(page, () => page.locator("#games").selectOption("2"));
  server.kill("SIGKILL");
  await once(server, "exit");

  const again = await ui.visit(t, (await ui.serve(t, "--games", "three"))[0]);
  assert.equal(await ui.counts(again), "5 0 6 6 6 6 1 5 5 5 5 5 5 0");
  const titles = [5, 6].map((stones) => `${stones - 3}: Player 1 v Level 3 · unfinished · 1 move · 6 bowls of ${stones}`);
  assert.deepEqual(await again.locator("#games option").allTextContents(), titles);
  await ui.turns(again, () => ui.load(again, readFileSync(join(ui.scratch, "three/game-3.json"))));
  assert.deepEqual(await ui.moves(again), [0]);
});

test("a new game leaves moves and a typed position open, and a closed game can come back [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.sow(page, 2);
  for (const position of ["1 2 3 0 1 2 3 0", ui.START, ui.START]) await ui.setPosition(page, `${position} MIN`);
  const titles = await page.locator("#games option").allTextContents();
  assert.deepEqual(titles.map((title) => title.replace(/:.*unfinished/, "")), [
    "1 · 1 move · 6 bowls of 4",
    "2 · 0 moves · from 1 2 3 0 1 2 3 0 MIN",
    "4 · 0 moves · 6 bowls of 4",
  ]);
  await ui.turns(page, () => page.locator("#games").selectOption("1"));
  await ui.turns(page, () => ui.button(page, "Close this game").click());
  assert.deepEqual(await ui.moves(page), []);
  await ui.turns(page, () => ui.button(page, "Open game 1 again").click());
  assert.deepEqual(await ui.moves(page), [2]);
});

test("the editor keeps what was typed", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.button(page, "New game").click();
  const [text, mover] = [page.locator("#position"), page.locator("#mover")];
  await mover.selectOption("MAX");
  await page.getByLabel("Stones a bowl").fill("5");
  assert.equal(await text.inputValue(), "5 5 5 5 5 5 0 5 5 5 5 5 5 0 MAX");

  await text.fill("");
  await text.pressSequentially("1 2 3 4 5 6 7 8 9 1 2 3 4");
  await mover.selectOption("MIN");
  assert.equal(await text.inputValue(), "1 2 3 4 5 6 7 8 9 1 2 3 4 MIN");
  await ui.button(page, "Start").click();
  await ui.sees(page, "#refusal", "13");

  await text.fill("4.0 3.0 0.0 2.0 1.0 0.0 max");
  await page.locator("#places:not(.outdated)").waitFor();
  const previewed = await page.locator("#places input").evaluateAll((inputs) => inputs.map((input) => input.value).join(" "));
  assert.deepEqual([previewed, await mover.inputValue()], ["4 3 0 2 1 0", "MAX"]);
  await ui.startGame(page);
  await ui.shows(page, previewed);
});

test("a result and its moves keep their players, and namesakes are told apart", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--position", "1 0 0 1 5 0 MIN"))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.playOut(page);
  await ui.seat(page, "MAX", "level:1");
  await ui.sees(page, "#status", "Level 3 wins");
  assert.equal((await ui.save(page)).players.MAX.name, "level:3");

  await ui.button(page, "New game").click();
  await page.locator("#position").fill("1 0 0 1 5 0 MIN");
  await page.getByLabel("Seat for MIN").selectOption("level:1");
  await ui.startGame(page);
  await ui.sees(page, "#status", /Level 1 \(M(IN|AX)\) sowed.*Level 1 \(MAX\) wins/);
});

test("a move whose reply is lost is not called undone", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  await page.route("**/api/games/1", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await Promise.all([page.waitForEvent("requestfailed"), ui.sow(page, 2)]);
  await page.locator("#problem").waitFor({ state: "hidden", timeout: 5000 });

  await page.route("**/api/games/1", (route) => route.abort(), { times: 1 });
  await ui.place(page, 0).click();
  await ui.sees(page, "#problem", "may or may not have been done");
});
