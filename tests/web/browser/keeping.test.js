// Nothing is lost, and the page tells the truth about it.

import assert from "node:assert/strict";
import { once } from "node:events";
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

test("a new game asks before it replaces unsaved moves, and the old one can come back", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.sow(page, 2);
  await ui.button(page, "New game").click();
  const asked = new Promise((resolve) => page.once("dialog", (dialog) => dialog.dismiss().then(() => resolve(dialog))));
  await ui.button(page, "Start").click();
  assert.match((await asked).message(), /1 move that you have not saved/);
  assert.deepEqual(await ui.moves(page), [2]);
  await ui.startGame(page);
  await ui.hasMoves(page, 0);
  await ui.button(page, "Bring back the last game").click();
  await ui.hasMoves(page, 1);

  // A question that nobody answers is dismissed, so this shows that none was asked.
  await ui.save(page);
  await ui.button(page, "New game").click();
  await ui.button(page, "Start").click();
  await ui.hasMoves(page, 0);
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
