import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

test("a person swaps, and the moves and the result go to the right players", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, "--pie", "--bowls", "4", "--stones", "3"))[0]);
  await ui.seat(page, "MAX", "human");
  assert.equal(await ui.button(page, "Swap sides").isVisible(), false);
  await ui.sow(page, 1);
  await ui.sees(page, "#status", "Player 1 sowed bowl 1. Player 2 to move or swap.");
  await ui.button(page, "Hint").click();
  await ui.sees(page, "#status", /Hint: (swap|bowl)/);
  await ui.picture(page, "pie");
  await ui.button(page, "Swap sides").click();
  await ui.sees(page, "#status", "Player 2 swapped sides. Player 1 (MAX) to move.");
  assert.equal(await page.getByLabel("MIN's name").inputValue(), "Player 2");
  await ui.playOut(page);

  const { verdict } = await ui.save(page);
  await ui.sees(page, "#status", { MIN: "Player 2 (MIN) wins", MAX: "Player 1 (MAX) wins", draw: "A draw" }[verdict.winner]);
  await page.getByRole("button", { name: "Move 1: Player 1 sowed bowl 1" }).click();
  assert.equal(await page.getByLabel("MIN's name").inputValue(), "Player 1");
  await ui.button(page, "Play on from here").click();
  await ui.button(page, "Swap sides").waitFor();
});
