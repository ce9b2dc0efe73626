import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as ui from "./harness.js";

const sample = ui.buildSample();
const player = `'${join(dirname(process.env.REFEREE), "player")}' --level 2`;
const offer = (page, side, number) => page.getByLabel(`Who plays ${side}`).locator(`[value="program:${number}"]`);

test("two programs are stepped, paused and played out, as the referee would play them", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, sample))[0]);
  await ui.button(page, "Pause").click();
  await ui.button(page, "Resume").waitFor();
  await ui.seat(page, "MIN", "program:0");
  await ui.choose(page, "Speed", "instant");
  for (const made of [1, 2, 3]) {
    await ui.button(page, "Step").click();
    await ui.hasMoves(page, made);
    await ui.sees(page, "#status", "Paused");
  }
  await ui.button(page, "Undo").click();
  await page.locator("#moves .undone").waitFor();
  await ui.button(page, "Resume").click();
  await page.locator("#status.result").waitFor();
  await ui.sees(page, "#near .cpu", "of 120 s");

  const options = { cwd: ui.scratch };
  const refereed = JSON.parse(execFileSync(process.env.REFEREE, [sample, sample, "--json"], options));
  assert.deepEqual(await ui.moves(page), refereed.moves);
});

test("in mid-game a seat goes to the engine or a program that reads positions, but not to a course program", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, sample, player))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.sow(page, 0);
  await ui.sees(page, "#status", "Player 1 to move");
  assert.notEqual(await offer(page, "MIN", 0).getAttribute("disabled"), null);
  assert.match(await offer(page, "MIN", 0).textContent(), /only from the start/);
  await ui.seat(page, "MAX", "level:1");
  await offer(page, "MIN", 1).and(page.locator(":not([disabled])")).waitFor({ state: "attached" });
  await ui.seat(page, "MIN", "program:1");
  await page.locator("#status.result").waitFor();
  const { verdict, players } = await ui.save(page);
  assert.deepEqual([verdict.reason, players.MIN.kind, players.MAX.opponent], ["score", "program", "level:1"]);
});

test("a forfeit is explained, and the referee's own record of it loads", async (t) => {
  const cheat = "sh -c 'read move; echo 13'";
  const page = await ui.visit(t, (await ui.serve(t, cheat))[0]);
  await ui.sow(page, 0);
  await ui.sees(page, "#status", "Player 1 wins by forfeit");
  await ui.sees(page, "#forfeit", "13 is a kalah");
  await ui.picture(page, "forfeit", { fullPage: true });

  const file = join(ui.scratch, "forfeit.json");
  execFileSync(process.env.REFEREE, [sample, cheat, "--record", file], { cwd: ui.scratch });
  await ui.load(page, readFileSync(file));
  await ui.sees(page, "#status", "./sample wins by forfeit");
  assert.equal(await page.locator("#near option:checked").textContent(), "./sample (not on this server)");
});

test("a new game seats a course program before the engine opens", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t, sample))[0]);
  await ui.choose(page, "Speed", "instant");
  await ui.seat(page, "MAX", "human");
  await ui.seat(page, "MIN", "level:1");
  await ui.sees(page, "#status", "Player 2 to move");
  await ui.button(page, "New game").click();
  await page.getByLabel("Seat for MIN").selectOption("program:0");
  await ui.startGame(page);
  await page.getByRole("button", { name: /^Move 1: \.\/sample sowed/ }).waitFor();
});
