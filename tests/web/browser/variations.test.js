// Studying a game loses none of it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import * as ui from "./harness.js";

const SMALL = ["--bowls", "4", "--stones", "3"];

/** Loses to level 5, and has the review show the move that decided it. */
async function loseAndReview(page) {
  await ui.choose(page, "Speed", "instant");
  await ui.seat(page, "MAX", "level:5");
  await ui.playOut(page);
  await ui.review(page);
  await ui.hasThought(page);
  await ui.button(page, "Show it").click();
}

test("a click tries the better bowl, and the game stays: in the list, in the record and on disk [both]", async (t) => {
  const { server, links } = await ui.start(t, "--port", "0", "--games", "studied", ...SMALL);
  const page = await ui.visit(t, links[0]);
  await loseAndReview(page);
  const game = await ui.save(page);
  const better = Number(await page.locator(".hinted").getAttribute("data-place"));
  await ui.sow(page, better);
  await ui.sees(page, "#status", /^Variation\..*Player 1 to move/);
  const [variation] = await ui.variations(page);
  assert.deepEqual([await ui.moves(page), variation[0]], [game.moves, better]);
  await ui.picture(page, "variation");
  const { variations, ...saved } = await ui.save(page);
  assert.deepEqual([saved, variations[0].moves.slice(-variation.length)], [game, variation]);

  const board = await ui.counts(page);
  server.kill("SIGKILL");
  await once(server, "exit");
  const again = await ui.visit(t, (await ui.serve(t, "--games", "studied"))[0]);
  assert.deepEqual([await ui.counts(again), await ui.variations(again)], [board, [variation]]);
  await again.locator("#moves > li > button").last().click();
  await ui.sees(again, "#status.result", "Level 5 wins");
  await ui.button(again, "Back to the variation").click();
  await ui.shows(again, board);
  await ui.button(again, "Back to the game").click();
  await ui.sees(again, "#status.result", "Level 5 wins");
  assert.equal(await again.locator("#detours button:visible").count(), 0);
});

test("variations nest, the arrows stay on their line, and one can become the main line", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  const move = (number, bowl) => page.getByRole("button", { name: new RegExp(`^Move ${number}: .* bowl ${bowl}\\b`) });
  await ui.sow(page, 0, 7, 1);
  await move(1, 0).click();
  await ui.sow(page, 8, 3);
  await ui.button(page, "Show the start").click();
  await ui.sow(page, 5);
  assert.deepEqual([await ui.moves(page), await ui.variations(page)], [[5], [[0, 7, 1], [8, 3]]]);

  await move(3, 3).click();
  for (const arrow of ["move before", "move before", "next move"]) await ui.button(page, `Show the ${arrow}`).click();
  await ui.sees(page, "#status", "Variation. Move 2 of 3: Player 2 sowed bowl 8");
  await ui.button(page, "Make this the main line").click();
  await ui.sees(page, "#status", /^Move 2 of 3/);
  assert.deepEqual([await ui.moves(page), await ui.variations(page)], [[0, 8, 3], [[5], [7, 1]]]);
});

test("an engine that answers differently erases nothing", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--position", "1 1 1 1 0 1 1 1 1 0 MIN"))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.choose(page, "Speed", "instant");
  await ui.playOut(page);
  const game = await ui.moves(page);
  await ui.seat(page, "MAX", "perfect");
  await page.getByRole("button", { name: /^Move 1:/ }).click();
  await ui.button(page, "Play on from here").click();
  await page.locator("#moves ol").waitFor();
  assert.deepEqual(await ui.moves(page), game);
});

test("on a phone a shown move brings the board along, and a finger can hit every control [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, ...SMALL))[0], ui.IS_FIREFOX ? { viewport: ui.PHONE.viewport } : ui.PHONE);
  const assertInSight = async () => {
    for (const part of ["#board", "#status", "#detours"]) {
      const { y, height } = await page.locator(part).boundingBox();
      assert.ok(y > -1 && y + height < ui.PHONE.viewport.height + 1, `${part} lies from ${y} to ${y + height}`);
    }
  };
  await loseAndReview(page);
  await assertInSight();
  await ui.picture(page, "phone-mistake");
  await ui.sow(page, await page.locator(".hinted").getAttribute("data-place"));
  await ui.sees(page, "#status", "Player 1 to move");
  await ui.picture(page, "phone-variation", { fullPage: true });
  await page.locator("#moves > li > button").last().click();
  await assertInSight();

  await ui.button(page, "New game").click();
  const small = await page.locator("button:visible, select:visible, summary").evaluateAll((controls) =>
    controls.filter((control) => control.getBoundingClientRect().height < 44).map((control) => control.outerHTML),
  );
  assert.deepEqual(small, []);
});
