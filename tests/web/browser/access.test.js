import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import * as ui from "./harness.js";

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)), []);
}

/** A game some way in, with its values, mistakes and a hint. */
async function midGame(t, options) {
  const page = await ui.visit(t, (await ui.serve(t))[0], options);
  await ui.seat(page, "MAX", "human");
  await ui.sow(page, 2, 5, 8, 7, 0, 9, 1, 12);
  await ui.seat(page, "MAX", "level:8");
  await ui.review(page);
  if (process.env.SCREENSHOTS) await ui.hasThought(page);
  await ui.button(page, "Hint").click();
  await page.locator(".hinted").waitFor();
  return page;
}

test("a whole game can be played by keyboard, and the bowls say what they hold [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--bowls", "3", "--stones", "2"))[0]);
  await ui.seat(page, "MAX", "human");
  const focused = () => page.evaluate(() => document.querySelector(":focus > .spoken")?.textContent ?? "");
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  for (let tabs = 0; tabs < 20 && !(await focused()).includes("bowl 0"); tabs++) await press("Tab");
  await press("ArrowRight");
  assert.equal(await focused(), "Player 1's bowl 1: 2 stones; ends in the kalah and earns another move");
  await ui.sees(page, "#preview", "Bowl 1 ends in the kalah");
  await press("Enter");
  await ui.shows(page, "2 0 3 1 2 2 2 0");
  await press("u");
  await ui.shows(page, "2 2 2 0 2 2 2 0");
  await press("ArrowUp");
  assert.equal(await focused(), "Player 2's bowl 5: 2 stones");

  while (!(await page.locator("#status.result").count())) {
    const before = await ui.counts(page);
    await press("ArrowDown", "ArrowLeft", "ArrowLeft");
    for (let tabs = 0; tabs < 5 && !(await focused()).includes("ends in"); tabs++) await press("Tab");
    await press("Space");
    await ui.shows(page, before, false);
  }
  assert.match(await page.getByRole("status").textContent(), /wins|draw/);
});

test("the page passes axe's rules in both colour schemes", async (t) => {
  const page = await midGame(t);
  await ui.picture(page, "board");
  await assertAccessible(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await ui.picture(page, "dark");
  await assertAccessible(page);
  await ui.button(page, "Edit position").click();
  await assertAccessible(page);
});

test("the page fits a phone", async (t) => {
  const page = await midGame(t, ui.PHONE);
  await page.evaluate(() => scrollTo(0, 0));
  await ui.picture(page, "phone");
  await assertAccessible(page);
  const [bowl, hint] = [await ui.place(page, 0).boundingBox(), await ui.button(page, "Hint").boundingBox()];
  assert.ok(Math.min(bowl.width, bowl.height) >= 44, "a finger can hit a bowl");
  assert.ok(hint.y + hint.height <= ui.PHONE.viewport.height, "the board and its buttons need no scrolling");
  const kalahs = await Promise.all([6, 13].map((place) => ui.place(page, place).locator(".hollow").boundingBox()));
  assert.equal(kalahs[0].x, kalahs[1].x);
  await page.setViewportSize({ width: 844, height: 390 });
  await page.locator("#play").evaluate((play) => play.scrollIntoView());
  await ui.picture(page, "phone-sideways");
  assert.ok((await page.locator("#play").boundingBox()).height <= 390, "they fit on its side too");
  assert.ok((await ui.place(page, 0).boundingBox()).width >= 44);

  await ui.setPosition(page, `${"15 ".repeat(8)}0 ${"15 ".repeat(8)}0 MIN`);
  for (const [width, height] of [[844, 390], [320, 568]]) {
    await page.setViewportSize({ width, height });
    await ui.picture(page, `phone-${width}`, { fullPage: true });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.ok(await page.getByLabel("MIN's name").evaluate((name) => name.scrollWidth <= name.clientWidth));
  }
  await ui.button(page, "New game").click();
  await ui.picture(page, "phone-editor");
  assert.ok(await page.locator("#editor").evaluate((editor) => editor.scrollWidth <= editor.clientWidth));
});

test("on small phones the status, the board and its buttons are on the screen, and figures can be read", async (t) => {
  const page = await midGame(t, ui.PHONE);
  for (const [width, height] of [[375, 553], [568, 320]]) {
    await page.setViewportSize({ width, height });
    await page.getByLabel("Theme").selectOption("stones");
    await page.evaluate(() => scrollTo(0, 0));
    await ui.picture(page, `small-${width}`);
    for (const part of ["#board", "#status", "#controls"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(box.y >= 0 && box.y + box.height <= height, `${part} ends at ${box.y + box.height} of ${height}`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    assert.ok((await ui.place(page, 0).locator(".hollow").boundingBox()).height >= 44);
    assert.deepEqual(await page.locator(".valued").evaluateAll(strayBadges), []);
    assert.equal(await page.locator(".valued").count(), 6);
  }

  await ui.setPosition(page, "1 3 8 13 18 4 27 2 7 9 12 6 5 38 MIN");
  for (const [width, height] of [[375, 553], [568, 320]]) {
    await page.setViewportSize({ width, height });
    await page.getByLabel("Theme").selectOption("coins");
    await page.evaluate(() => scrollTo(0, 0));
    await ui.picture(page, `small-${width}-coins`);
    const sizes = await page.locator(".face").evaluateAll((faces) =>
      faces.map((face) => parseFloat(getComputedStyle(face).fontSize) * face.getScreenCTM().a),
    );
    assert.ok(Math.min(...sizes) >= 11, `the figures on coins have ${Math.min(...sizes)} px`);
    await page.getByLabel("Theme").selectOption("notes");
    await page.evaluate(() => scrollTo(0, 0));
    await ui.picture(page, `small-${width}-notes`);
    assert.equal(await page.locator("#board .note").evaluateAll(touchingPairs), 0);
  }
});

/** The bowls whose value reaches out of their own cell of the board. */
function strayBadges(places) {
  const isInside = (inner, outer) =>
    inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
  return places
    .filter((place) => !isInside(place.querySelector(".worth").getBoundingClientRect(), place.getBoundingClientRect()))
    .map((place) => place.dataset.place);
}

function touchingPairs(things) {
  const boxes = things.map((thing) => thing.getBoundingClientRect());
  const touch = (a, b) => a.left < b.right + 2 && b.left < a.right + 2 && a.top < b.bottom + 2 && b.top < a.bottom + 2;
  return boxes.flatMap((box, index) => boxes.slice(0, index).filter((other) => touch(box, other))).length;
}

test("on a small phone the editor shows its buttons and its refusal without scrolling", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0], { ...ui.PHONE, viewport: { width: 375, height: 553 } });
  await ui.button(page, "New game").click();
  await page.getByLabel("Stones a bowl").fill("99");
  await ui.sees(page, "#refusal", "at most 1000 stones");
  await ui.picture(page, "small-editor");
  for (const id of ["#refusal", "#start"]) {
    const isOnTop = (part) => {
      const { x, y, width, height } = part.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) === part;
    };
    assert.ok(await page.locator(id).evaluate(isOnTop), id);
  }
});

test("with reduced motion nothing flies", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await page.evaluate(() => {
    Element.prototype.animate = () => {
      throw new Error("something moved");
    };
  });
  await ui.sow(page, 2);
  await ui.sees(page, "#status", "earned another move");
});

test("in every theme the pieces add up to the count, and the number beside them can go", async (t) => {
  const counts = [1, 2, 3, 4, 7, 0, 38, 5, 6, 9, 13, 19, 8, 77];
  const page = await ui.visit(t, (await ui.serve(t, "--position", `${counts.join(" ")} MIN`))[0]);
  for (const theme of ["number", "stones", "coins", "notes"]) {
    await page.getByLabel("Theme").selectOption(theme);
    await ui.picture(page, `theme-${theme}`);
    const pieces = await page.locator(".place").evaluateAll((places) =>
      places.map((place) => [...place.querySelectorAll("[data-value]")].map((piece) => Number(piece.dataset.value))),
    );
    assert.deepEqual(pieces.map((values) => values.reduce((a, b) => a + b, 0)), counts, theme);
    assert.equal(await page.locator(".count").first().isVisible(), theme !== "number");
  }
  await page.getByLabel("Show numbers").uncheck();
  assert.equal(await page.locator(".count").first().isVisible(), false);
});
