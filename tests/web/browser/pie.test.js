import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

test("a person swaps, and the moves and the result go to the right players [both]", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--pie", "--bowls", "4", "--stones", "3"))[0]);
  await ui.seat(page, "MAX", "human");
  assert.equal(await ui.button(page, "Swap sides").isVisible(), false);
  await ui.sow(page, 1);
  await ui.sees(page, "#status", "Player 1 sowed bowl 1. Player 2 to move or swap.");
  await ui.button(page, "Hint").click();
  await ui.sees(page, "#status", /Hint: (swap|bowl)/);
  await ui.picture(page, "pie");
  await ui.place(page, 5).press("w");
  await ui.sees(page, "#status", "Player 2 swapped sides. Player 1 (MAX) to move.");
  assert.equal(await page.getByLabel("MIN's name").inputValue(), "Player 2");
  assert.equal(await page.locator("#board :focus").count(), 1);
  await ui.playOut(page);

  const { verdict } = await ui.save(page);
  await ui.sees(page, "#status", { MIN: "Player 2 (MIN) wins", MAX: "Player 1 (MAX) wins", draw: "A draw" }[verdict.winner]);
  await page.getByRole("button", { name: "Move 1: Player 1 sowed bowl 1" }).click();
  assert.equal(await page.getByLabel("MIN's name").inputValue(), "Player 1");
  await ui.button(page, "Play on from here").press("Enter");
  await ui.sees(page, "#status", "to move or swap");
  assert.equal(await page.locator("#board .legal:focus").count(), 1);
});

test("after a swap an edited position leaves each player, and the guest, with their own stones", async (t) => {
  const [hostLink, guestLink] = await ui.serve(t, "--pie", "--lan");
  const [ann, bob] = [await ui.visit(t, hostLink), await ui.visit(t, guestLink)];
  for (const [page, side, name] of [[ann, "MIN", "Ann"], [bob, "MAX", "Bob"]]) {
    await page.getByLabel(`${side}'s name`).fill(name);
    await ui.answered(page, () => page.keyboard.press("Enter"));
  }
  await ui.sow(ann, 2);
  await ui.button(bob, "Swap sides").click();
  await ui.sow(ann, 7);
  await ui.button(ann, "Edit position").click();
  await ui.turns(bob, () => ui.startGame(ann));
  await ui.sow(bob, 0);
  const { players } = await ui.save(ann);
  assert.deepEqual([players.MIN.name, players.MAX.name], ["Bob", "Ann"]);
});

test("a course program changes the form of the pie rule, and neither a move nor the rule is lost", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, ui.buildSample(), "--pie"))[0]);
  await page.getByText("Rules and keys").click();
  const rule = () => page.locator("[data-pie]:visible").textContent();
  await ui.sow(page, 2);
  assert.match(await rule(), /can still earn another/);
  const early = await ui.save(page);

  await ui.button(page, "Undo").click();
  await ui.shows(page, ui.START);
  await ui.seat(page, "MAX", "human");
  await ui.sees(page, "[data-pie]:visible", "earns no other");
  assert.deepEqual(await ui.moves(page), [2]);
  await ui.sow(page, 2);
  await ui.sees(page, "#status", "Player 2 to move or swap");
  assert.deepEqual(await ui.variations(page), [[2]]);

  await ui.turns(page, () => ui.load(page, JSON.stringify(early)));
  await ui.sees(page, "#rules", "pie rule");
  assert.match(await rule(), /can still earn another/);
});
