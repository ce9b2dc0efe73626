import assert from "node:assert/strict";
import { test } from "node:test";
import * as ui from "./harness.js";

test("two browsers share a whole game, each with its own seat", async (t) => {
  const [hostLink, guestLink] = await ui.serve(t, "--lan");
  const browser = await ui.launch();
  const host = await ui.visit(t, hostLink);
  const guest = await ui.visit(t, guestLink, { browser, ...ui.PHONE }).finally(() => t.after(() => browser.close()));
  assert.equal(ui.onLoopback(await host.locator("#far").getByLabel("Link for the guest").inputValue()), guestLink);
  assert.equal(await ui.button(guest, "Undo").count(), 0);
  assert.equal(await guest.locator(".legal").count(), 0);
  await guest.getByLabel("MAX's name").fill("Guest");
  await guest.keyboard.press("Enter");

  await ui.sow(host, 0);
  await ui.sees(host, "#status", "Waiting for Guest");
  assert.equal(await host.locator(".legal").count(), 0);
  await guest.reload();
  await ui.sees(guest, "#status", "Guest to move");
  await ui.picture(host, "host");
  await ui.picture(guest, "guest");
  await Promise.all([ui.playOut(host), ui.playOut(guest)]);
  assert.equal(await ui.counts(guest), await ui.counts(host));
  assert.deepEqual(await ui.save(guest), await ui.save(host));

  await ui.button(host, "Take back").click();
  await ui.sees(guest, "#connection", "no valid secret");
  assert.equal(await guest.locator("#board").isVisible(), false);
});

test("a game that another page closes is no lost connection", async (t) => {
  const [link] = await ui.serve(t);
  const page = await ui.visit(t, link);
  await ui.load(page, JSON.stringify(await ui.save(page)));
  await page.waitForURL(/\/2$/);
  const other = await ui.visit(t, link);
  await other.locator("#connection").evaluate((alert) => {
    window.alerts = 0;
    new MutationObserver(() => window.alerts++).observe(alert, { childList: true });
  });
  await ui.button(page, "Close this game").click();
  await other.waitForURL(/\/1$/);
  assert.equal(await other.evaluate(() => window.alerts), 0);
});

test("a guest comes along to a new game, and is told when the host turns to another or closes the last", async (t) => {
  const [hostLink, guestLink] = await ui.serve(t, "--lan");
  const [host, guest] = [await ui.visit(t, hostLink), await ui.visit(t, guestLink)];
  await ui.sow(host, 0);
  await ui.setPosition(host, `${ui.START} MIN`);
  await ui.sees(guest, "#news", "The host has started a new game");
  await ui.sow(host, 1);
  await ui.sow(guest, 7);
  await ui.turns(host, () => host.locator("#games").selectOption("1"));
  await ui.sees(guest, "#news", "The host has turned to another game");
  await ui.turns(guest, () => guest.locator("#games").selectOption("1"));
  await guest.locator("#news").waitFor({ state: "hidden" });
  await ui.sow(guest, 7);

  await ui.turns(host, async () => ui.load(host, JSON.stringify(await ui.save(host))));
  for (const id of ["1", "2"]) {
    await ui.turns(host, () => host.locator("#games").selectOption(id));
    await ui.turns(host, () => ui.button(host, "Close this game").click());
  }
  await ui.sees(guest, "#connection", "The host has closed this game");
});

test("the bare page shows no game", async (t) => {
  const page = await ui.visit(t, new URL((await ui.serve(t))[0]).origin);
  await ui.sees(page, "#connection", "open the whole link that the server printed");
  assert.equal(await page.locator(".place").count(), 0);
});
