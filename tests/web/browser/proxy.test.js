// The page behind nginx, under a prefix and a login, as a hub would serve it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as ui from "./harness.js";

const PREFIX = "/user/ann/proxy/kalah/";
const httpCredentials = { username: "ann", password: "open" };

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function proxy(t, outer, inner, host) {
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  writeFileSync(join(ui.scratch, "logins"), "ann:{PLAIN}open\n");
  writeFileSync(
    join(ui.scratch, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http {
      access_log off; ${temporary.join(" ")}
      server {
        listen 127.0.0.1:${outer};
        auth_basic hub; auth_basic_user_file logins;
        location ${PREFIX} { proxy_pass http://127.0.0.1:${inner}/; proxy_set_header Host ${host}; }
      }
    }`,
  );
  const nginx = spawn("/usr/sbin/nginx", ["-p", ui.scratch, "-c", "nginx.conf", "-e", "nginx.log"], { stdio: "inherit" });
  t.after(() => nginx.kill());
  for (;;) {
    const socket = connect(outer, "127.0.0.1");
    if (await once(socket, "connect").catch(() => false)) return socket.destroy();
    assert.equal(nginx.exitCode, null, "nginx runs");
    await sleep(50);
  }
}

// Some proxies pass the browser's Host on, and some name the server.
for (const host of ["$http_host", "$proxy_host"]) {
  test(`a host and a guest play through a proxy that sends ${host}`, async (t) => {
    const [outer, inner] = await freePorts(2);
    // Chromium takes every name under localhost for loopback.
    const address = `http://hub.localhost:${outer}${PREFIX}`;
    const { server, links } = await ui.start(t, "--port", String(inner), "--public-url", address.slice(0, -1));
    await proxy(t, outer, inner, host);
    assert.ok(links[0].startsWith(`${address}#`), links[0]);

    const page = await ui.visit(t, links[0], { httpCredentials });
    await ui.seat(page, "MAX", "human");
    await ui.answered(page, () => page.locator("#far").getByRole("button", { name: "Invite" }).click());
    const invitation = await page.locator("#far").getByLabel("Link for the guest").inputValue();
    assert.ok(invitation.startsWith(`${address}#`), invitation);
    const guest = await ui.visit(t, invitation, { httpCredentials });
    await ui.sow(page, 0);
    await ui.sow(guest, 7);
    await ui.hasMoves(page, 2);
    assert.deepEqual((await ui.save(page)).moves, [0, 7]);

    // The proxy's "bad gateway" is a lost connection, and no refusal to show.
    server.kill();
    await ui.sees(page, "#connection", "The connection is lost");
    assert.ok(await page.locator("#board").isVisible());
  });
}

test("the page needs none of the newer parts of AbortSignal", async (t) => {
  const page = await ui.visit(t, (await ui.serve(t))[0]);
  await page.addInitScript(() => {
    delete AbortSignal.any;
    delete AbortSignal.timeout;
  });
  await page.reload();
  await ui.sow(page, 2);
  assert.equal(await page.evaluate(() => "any" in AbortSignal), false);
});
