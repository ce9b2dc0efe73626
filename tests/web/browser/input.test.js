// The page does only what was meant.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

const actions = (sent) => sent.map(({ action }) => action ?? "open");

test("keys walk through a closed menu, and only the last entry is chosen", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  const [menu, sent] = [page.getByLabel("Who plays MAX"), ui.posts(page)];
  const press = async (...keys) => {
    for (const key of keys) await menu.press(key);
  };
  await press("ArrowUp", "ArrowUp", "r");
  await ui.sees(page, "#choosing", "Enter chooses");
  await press("Escape");
  assert.equal(await menu.inputValue(), "level:3");
  await ui.answered(page, () => press("ArrowDown", "ArrowDown", "Enter"));
  await ui.answered(page, () => press("ArrowDown", "ArrowDown", "Tab"));
  assert.deepEqual(sent.map(({ choice }) => choice), ["level:5", "level:7"]);
});

test("a double click or a double tap is one press", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "8", "--stones", "15"))[0], { hasTouch: true });
  await ui.choose(page, "Speed", "instant");
  await ui.seat(page, "MAX", "human");
  const sent = ui.posts(page);
  /** The second click comes when the first has had its effect. */
  const clickTwice = async (target, effect) => {
    await target.hover();
    for (const clickCount of [1, 2]) {
      await page.mouse.down({ clickCount });
      await page.mouse.up({ clickCount });
      await effect();
    }
  };
  // Bowl 2 gets a stone of its own back and earns another move, so it could be sown twice.
  await ui.setPosition(page, "1 1 17 1 1 1 0 9 9 9 9 9 9 0 MIN");
  await clickTwice(ui.place(page, 2), () => page.locator('[data-place="2"].legal.emptied').waitFor());
  await ui.button(page, "Edit position").click();
  await page.locator("#position").fill(`${"15 ".repeat(8)}0 ${"15 ".repeat(8)}0 MIN`);
  await ui.button(page, "Start").dblclick();
  await page.waitForURL(/\/3$/);
  await clickTwice(ui.button(page, "Think longer"), () => ui.button(page, "Stop thinking").waitFor());
  await ui.answered(page, () => ui.button(page, "Pause").click());
  assert.deepEqual(actions(sent), ["open", "move", "open", "analyse", "pause"]);

  // As a phone that counts no taps sends them.
  await ui.button(page, "Resume").evaluate(async (button) => {
    const tap = () => new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true });
    for (const down of [tap(), tap()]) {
      const before = button.textContent;
      button.dispatchEvent(down);
      button.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true }));
      do await new Promise((resolve) => setTimeout(resolve, 200));
      while (before === "Resume" && button.textContent === before);
    }
  });
  await ui.seat(page, "MAX", "random");
  assert.deepEqual(actions(sent).slice(5), ["pause", "seat"]);
});

test("with latency a second press sends nothing, and an error does not move the board", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  const [sent, board] = [ui.posts(page), await page.locator("#board").boundingBox()];
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/api/games/1", (route) => held.then(() => route.continue()));
  for (const bowl of [0, 0, 1]) await ui.place(page, bowl).click();
  release();
  await ui.hasMoves(page, 1);
  await ui.load(page, "a shopping list");
  await ui.sees(page, "#problem", /no record of a game/);
  assert.deepEqual(actions(sent), ["move"]);
  assert.deepEqual(await page.locator("#board").boundingBox(), board);
});

test("holding a bowl previews it and does not play it", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.place(page, 2).click({ delay: 700 });
  await ui.sees(page, "#preview", "Bowl 2 ends in the kalah");
  await ui.sow(page, 0);
  assert.deepEqual(await ui.moves(page), [0]);
});

test("playing on at Instant speed comes back to the present", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.sow(page, 0);
  await ui.sees(page, "#status", "Player 1 to move");
  await page.getByRole("button", { name: /^Move 1:/ }).click();
  await ui.button(page, "Play on from here").click();
  await ui.sees(page, "#status", "Player 1 to move");
  assert.equal(await ui.button(page, "Back to the game").isVisible(), false);
});

test("a pause is always named", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.button(page, "Pause").click();
  await ui.sees(page, "#status", "Paused. Player 1 to move");
});
