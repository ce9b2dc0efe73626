import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

test("a review marks the mistakes, and they add up to the result [both]", async (t) => {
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

test("a review names the deciding move as the command does, and a mistake shows the better bowl", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "4", "--stones", "3"))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.playOut(page);
  await ui.review(page);
  await ui.hasThought(page);
  const file = join(ui.scratch, "reviewed.json");
  writeFileSync(file, JSON.stringify(await ui.save(page)));
  const { moves, decided_by: number } = JSON.parse(execFileSync(process.env.REFEREE, ["review", file, "--json"]));
  const { move, lost } = moves[number - 1];
  await ui.sees(page, "#swing", new RegExp(`^Decided by move ${number}, the last to change the outcome: .* sowed bowl ${move} in place of`));

  for (const control of [ui.button(page, "Show it"), page.getByRole("button", { name: `Move ${number}:` })]) {
    await ui.button(page, "Show the present position").click({ force: true });
    await control.click();
    await ui.sees(page, "#status", new RegExp(`^Move ${number}: .* lost ${lost} stones?. Better was bowl`));
    const worth = async (mark) => Number((await page.locator(`${mark} .worth`).textContent()).replace("−", "-"));
    assert.equal(await page.locator(".mistaken").getAttribute("data-place"), String(move));
    assert.equal((await worth(".hinted")) - (await worth(".mistaken")), lost);
  }
  await ui.picture(page, "mistake");

  await ui.button(page, "Play on from here").click();
  await page.locator("#swing", { hasText: "Decided" }).waitFor({ state: "detached" });
  await ui.sees(page, "#swing", /^So far/);
});

test("thinking longer is offered with the values hidden", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "8", "--stones", "15"))[0]);
  await ui.button(page, "Think longer").click();
  await ui.sees(page, "#status", /Hint: bowl \d \(.*estimated\)/);
  assert.equal(await page.getByLabel("Show values").isChecked(), false);
});

test("a typed position can be only analysed", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.button(page, "Edit position").click();
  await page.locator("#position").fill("1 2 3 0 1 2 3 0 MAX");
  await ui.startGame(page, "Only analyse");
  await ui.sees(page, "#value", "Proven");
  await ui.sees(page, "#status", "Player 2 to move");
  assert.deepEqual([await ui.counts(page), await ui.moves(page)], ["1 2 3 0 1 2 3 0", []]);
});

test("an estimate is marked, and long thinking can be stopped and blocks nothing", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "8", "--stones", "15"))[0]);
  await page.getByLabel("Show values").check();
  await ui.sees(page, "#value", "Estimated");
  assert.equal(await page.locator(".estimated .worth", { hasText: "≈" }).count(), 8);
  await ui.picture(page, "largest");
  await ui.button(page, "Think longer").click();
  await ui.sees(page, "#value", "Trying to prove 1 estimate, for at most 30 s");
  await ui.seat(page, "MAX", "human");
  await ui.sow(page, 0);
  await page.locator("#near:not(.to-move)").waitFor();
  await ui.sees(page, "#value", /Estimated.*Trying to prove 2 estimates/);
  await ui.button(page, "Stop thinking").click();
  await ui.hasThought(page);
  await ui.setPosition(page, "1 0 2 0 MIN");
  await ui.sees(page, "#value", "Proven: with best play Player 2 wins by 1");
});

test("a review counts down while it gives each position a first value", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "8", "--stones", "15"))[0]);
  await ui.seat(page, "MAX", "human");
  await ui.sow(page, 0, 9, 1, 10);
  await page.locator("#value").evaluate((value) => {
    window.counts = new Set();
    const note = () => window.counts.add(value.textContent.match(/(\d+) positions? to go/)?.[1]);
    new MutationObserver(note).observe(value, { childList: true });
  });
  await ui.button(page, "Review the game").click();
  await ui.sees(page, "#value", "Trying to prove 5 estimates, for at most 25 s");
  assert.ok((await page.evaluate(() => [...window.counts].filter(Boolean))).length > 1);
});
