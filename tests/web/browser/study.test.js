import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

test("the hint and each bowl's value are the published ones", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await page.getByLabel("Show values").check();
  await ui.sees(page, "#value", /Proven|Estimated/);
  await ui.hasThought(page);
  if (await ui.button(page, "Think longer").isVisible()) {
    await ui.button(page, "Think longer").click();
    await page.locator("#board .estimated").first().waitFor({ state: "detached" });
  }
  await ui.sees(page, "#value", "Proven: with best play Player 1 wins by 10");
  assert.deepEqual(await page.locator(".legal .worth").allTextContents(), ["−14", "−8", "+10", "−2", "−6", "+4"]);
  await ui.button(page, "Hint").click();
  await ui.sees(page, "#status", "Hint: bowl 2 (+10, proven)");
  assert.equal(await page.locator(".hinted").getAttribute("data-place"), "2");
});

test("a review marks the mistakes, and they add up to the result", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "4", "--stones", "3"))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.playOut(page);
  await ui.review(page);
  await ui.hasThought(page);
  await ui.button(page, "Show the start").click();
  await ui.sees(page, "#value", "Proven: with best play Player 1 wins by 8.");

  const losses = async (side) =>
    (await page.locator(`#moves .${side} .lost:not(:empty)`).allTextContents()).map((lost) => Number(lost.slice(1)));
  const [byMin, byMax] = [await losses("MIN"), await losses("MAX")];
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const [min, max] = (await ui.save(page)).verdict.kalahs;
  assert.equal(8 - sum(byMin) + sum(byMax), min - max);
  assert.equal(await page.locator("#graph .mistake").count(), byMin.length + byMax.length);
  await page.locator("#graph .mistake").nth(1).click();
  await page.locator("#moves [aria-current] .lost:not(:empty)").waitFor();
});

test("an estimate is marked, and long thinking can be stopped and blocks nothing", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "8", "--stones", "15"))[0]);
  await page.getByLabel("Show values").check();
  await ui.sees(page, "#value", "Estimated");
  assert.equal(await page.locator(".estimated .worth", { hasText: "≈" }).count(), 8);
  await ui.picture(page, "largest");
  await ui.button(page, "Think longer").click();
  await ui.sees(page, "#value", "Thinking: 1 position");
  await ui.seat(page, "MAX", "human");
  await ui.sow(page, 0);
  await ui.sees(page, "#value", "2 positions to go");
  await ui.button(page, "Stop thinking").click();
  await ui.sees(page, "#value", "This position has not been analysed");
  await ui.setPosition(page, "1 0 2 0 MIN");
  await ui.sees(page, "#value", "Proven: with best play Player 2 wins by 1");
});
