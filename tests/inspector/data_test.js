// What the inspector serves, and how the demo starts and ends, without a browser.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, describe, test } from "node:test";
import { BIG_ID, buildHall, NEXT_ID, spawnPair } from "./hall.js";
import { PROGRAM, packet, serve, start, until } from "./program.js";

let server;

describe("the inspector's server", () => {
  before(async () => {
    server = await serve();
  });
  after(() => server?.stop());

  test("serves its page under a strict policy", async () => {
    const page = await fetch(server.url);
    assert.equal(page.url, `${server.url}/inspector/`);
    assert.match(await page.text(), /<title>Wary inspector/);
    const policy = page.headers.get("Content-Security-Policy");
    assert.match(policy, /^default-src 'none'/);
    assert.doesNotMatch(policy, /unsafe|\*|http|data:/);
  });

  test("keeps three.js's notice with it", async () => {
    const notice = await fetch(`${server.url}/inspector/three/license.txt`);
    assert.match(notice.headers.get("Content-Type"), /^text\/plain/);
    assert.match(await notice.text(), /three\.js authors.*Permission is hereby granted/s);
  });

  test("leaves an unknown path unlike an unknown world", async () => {
    const response = await fetch(`${server.url}/wary.v2.Worlds/Tick`, { method: "POST" });
    assert.deepEqual([response.status, (await response.json()).code], [404, "unimplemented"]);
  });

  test("moves nobody, and names what is wrong with a request", async () => {
    const { epoch } = await buildHall(server, "refusals");
    for (const [method, path, status, message] of [
      ["POST", "data/drag?x=1&y=0&z=1", 403, /only the game moves/],
      ["GET", "data/snapshot", 400, /^epoch/],
      ["GET", "data/level?epoch=0", 404, /^epoch/],
      ["GET", `data/snapshot?epoch=${epoch}&npc=18446744073709551616`, 400, /^npc/],
      ["GET", `data/snapshot?epoch=${epoch}&tick=-1`, 400, /^tick/],
      ["GET", `data/navmesh?epoch=${epoch}&x=nan&z=0`, 400, /^x/],
      ["GET", "absent.js", 404, /absent\.js/],
    ]) {
      const response = await fetch(`${server.url}/inspector/${path}`, { method });
      assert.equal(response.status, status, path);
      assert.match((await response.json()).message, message);
    }
  });

  test("sends a terrain as triangles, and a world's own prefab once", async () => {
    const terrains = [{ name: "moor", spacing: 9, columns: 3, heights: [0, 0, "NaN", 0, 0, 0] }];
    await server.call("UploadLevel", { name: "moor", terrains });
    const { epoch } = await server.call("CreateWorld", { name: "moor", level: "moor" });
    assert.equal((await packet(server.url, `level?epoch=${epoch}`)).indices.length, 9);

    const prefabs = [{ name: "fence", vertices: [0, 0, 0, 1, 0, 0, 0, 2, 0], indices: [0, 1, 2] }];
    await server.call("Tick", { world: "moor", prefabs, parts: [{ name: "a", mesh: "fence" }] });
    const first = await packet(server.url, `snapshot?epoch=${epoch}`);
    assert.deepEqual([first.prefabIds, [...first.partMeshes], first.vertices[7]], [[1], [1], 2]);
    await server.call("Tick", { world: "moor", parts: [{ name: "b", mesh: "fence" }] });
    const next = await packet(server.url, `snapshot?epoch=${epoch}&revision=${first.revision}`);
    assert.deepEqual([next.prefabIds, [...next.partMeshes]], [[], [1, 1]]);
  });

  test("leaves the game's replies as they would have been", async () => {
    const replies = [];
    for (const world of ["watched", "alone"]) {
      const { epoch } = await buildHall(server, world);
      await spawnPair(server, world);
      const ids = [1, 2, 3, 4, 5, 6];
      const spawns = ids.map((id) => ({
        id,
        team: 1,
        profile: id % 2 ? "guard" : "bat",
        position: { x: 1000, y: 200 * id, z: id % 2 ? 0 : 50 },
        facing: { x: -1 },
      }));
      let request = { spawns, orders: ids.map((npc) => ({ npc, flee: { entities: [NEXT_ID] } })) };
      const story = [];
      for (let tick = 1; tick <= 40; tick++) {
        const npc = [...ids, BIG_ID, 99][tick % 8];
        if (world === "watched") await packet(server.url, `snapshot?epoch=${epoch}&npc=${npc}`);
        const reply = await server.call("Tick", {
          ...request,
          world,
          time: tick / 10,
          debugOf: [3],
        });
        story.push({ ...reply, stats: reply.stats.traces });
        request = { poses: { ids: reply.moves.ids, positions: reply.moves.positions } };
      }
      replies.push(story);
    }
    assert.deepEqual(replies[0], replies[1]);
  });

  test("says who holds an NPC up, and whom it cannot push", async () => {
    const { epoch } = await buildHall(server, "queue");
    const spawns = [
      { id: 1, position: { x: 300, y: 300 } },
      { id: 2, position: { x: 199, y: 300 } },
      { id: 3, position: { x: 200, y: 500 } },
    ];
    const orders = [1, 2].map((npc) => ({ npc, moveTo: { position: { x: 2000, y: 300 } } }));
    await server.call("Tick", { world: "queue", spawns, updates: [{ id: 1, speed: 50 }], orders });
    for (const time of [0.03, 0.06]) await server.call("Tick", { world: "queue", time });
    const company = async (id) =>
      (await packet(server.url, `snapshot?epoch=${epoch}&npc=${id}`)).npc.company;
    const { neighbours } = await company(2);
    assert.deepEqual(neighbours.map(({ id, fixed, holdsItUp }) => [id, fixed, holdsItUp]).sort(), [
      ["1", false, true],
      ["3", true, false],
    ]);
    assert.equal(await company(3), null);
  });

  test("gives a flyer's sphere, whose rays' ends average to its target", async () => {
    const { epoch } = await buildHall(server, "cave");
    const spawns = [{ id: 1, profile: "bat", position: { x: 80, y: 1500, z: 30 } }];
    await server.call("Tick", { world: "cave", spawns });
    const { npc, tick } = await packet(server.url, `snapshot?epoch=${epoch}&npc=1`);
    const { rays, target, centre } = npc.sphere;
    assert.equal(rays.length, 64);
    for (const axis of [0, 1, 2]) {
      const mean = rays.reduce((sum, { stop }) => sum + stop[axis], 0) / rays.length;
      assert(Math.abs(mean - target[axis]) < 1e-3, `${mean} and ${target[axis]}`);
      assert(Math.abs(target[axis] - centre[axis]) > 0.05, "it leans out of the corner");
    }
    assert.equal(await packet(server.url, `snapshot?epoch=${epoch}&tick=${tick}`), null);
  });

  test("gives the navmesh round a point, clear of the walls", async () => {
    const { epoch } = await buildHall(server, "ground");
    const { triangles, islands, radius } = await packet(
      server.url,
      `navmesh?epoch=${epoch}&x=0&z=0`,
    );
    assert.equal(radius, 0.5);
    assert.equal(triangles.length, 9 * islands.length);
    let floor = 0;
    for (let i = 0; i < triangles.length; i += 9) {
      const [ax, ay, az, bx, , bz, cx, , cz] = triangles.slice(i, i + 9);
      if (ay === 0) floor += Math.abs((bx - ax) * (cz - az) - (bz - az) * (cx - ax)) / 2;
    }
    // Less the screen and the door, each with a margin.
    assert(Math.abs(floor - (23 * 15 - 1.4 * 5 - 3.5 * 1.2)) < 6, `${floor} square metres`);
  });

  test("the demo at a terminal goes on after its story, until Ctrl-C", async (t) => {
    const cwd = mkdtempSync(`${tmpdir()}/wary-`);
    const flags = [
      "--quiet",
      "--return",
      "--command",
      'exec "$PROGRAM" demo --npcs 5',
      "/dev/null",
    ];
    const demo = start(flags, { program: "script", env: { PROGRAM, SHELL: "/bin/sh" }, cwd });
    t.after(() => demo.stop().then(() => rmSync(cwd, { recursive: true })));
    const [, url] = await demo.says(/goes on at (http:\S+)\/inspector\/ until Ctrl-C/);
    assert(existsSync(`${cwd}/wary-demo.png`));
    const [{ epoch }] = (await packet(url, "worlds")).worlds;
    const now = async () => (await packet(url, `snapshot?epoch=${epoch}`)).tick;
    const then = await now();
    await until("it ticks on", async () => (await now()) > then + 5);
    demo.child.stdin.write("\x03");
    assert.deepEqual(await demo.ended, [0, null]);
  });
});
