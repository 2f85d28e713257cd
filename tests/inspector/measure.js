// What watching costs the server and the page, under `wary load`. Prints one JSON object.
//   node tests/inspector/measure.js [FILE] [FLAGS OF wary load]
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, open } from "./chromium.js";
import { packet, serve, start, until } from "./program.js";

const SNAPSHOTS = 500;
const NPC = 1000;
const FRAMES = 100;

function cpuMilliseconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

function download(url) {
  return new Promise((resolve) =>
    get(url, (response) =>
      response.resume().on("end", () => resolve(Number(response.headers["content-length"]))),
    ),
  );
}

async function measureServer(server, path) {
  const before = cpuMilliseconds(server.child.pid);
  let bytes = 0;
  for (let i = 0; i < SNAPSHOTS; i++)
    bytes = await download(`${server.url}/inspector/data/${path}`);
  const cpuMs = (cpuMilliseconds(server.child.pid) - before) / SNAPSHOTS;
  return { bytes, cpuMs };
}

// A GPU in software would take seconds over each frame, so the few draw calls are left out.
function skipDrawCalls() {
  const gl = WebGLRenderingContext.prototype;
  const { getExtension } = gl;
  gl.drawElements = () => {};
  gl.getExtension = function (name) {
    const extension = getExtension.call(this, name);
    if (name === "ANGLE_instanced_arrays") extension.drawElementsInstancedANGLE = () => {};
    return extension;
  };
}

// Each answer passes for a new tick, though the game is held.
function forceSnapshots() {
  const { fetch } = window;
  const { parse } = JSON;
  let ticks = 0;
  window.fetch = (url, options) => fetch(url.replace(/&tick=\d+/, "&tick=0"), options);
  JSON.parse = (text) =>
    Object.assign(parse(text), text.includes('"tick"') && { tick: 1e6 + ++ticks });
}

// The CPU time of the page's own thread, so other programs do not count.
async function measurePage(address) {
  const browser = await launch();
  try {
    const { page } = await open(browser, "about:blank", { deviceScaleFactor: 0.25 });
    await page.addInitScript(forceSnapshots);
    await page.addInitScript(skipDrawCalls);
    await page.goto(address);
    await until("the page is warm", () => page.evaluate("framesDrawn > 30"));
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const read = async () => {
      const { metrics } = await session.send("Performance.getMetrics");
      const values = Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
      return { ...values, frames: await page.evaluate("framesDrawn") };
    };
    const before = await read();
    await until("enough is drawn", async () => {
      await sleep(1000);
      return (await read()).frames >= before.frames + FRAMES;
    });
    const after = await read();
    const each = (name) => (1000 * (after[name] - before[name])) / (after.frames - before.frames);
    return { scriptMs: each("ScriptDuration"), threadMs: each("TaskDuration") };
  } finally {
    await browser.close();
  }
}

const server = await serve();
const game = start(["load", "--to", server.grpc, "--seconds", "600", ...process.argv.slice(2)]);
try {
  const { epoch } = await until(
    "the world exists",
    async () => (await packet(server.url, "worlds")).worlds[0],
  );
  await until(
    "it is under way",
    async () => (await packet(server.url, `snapshot?epoch=${epoch}`)).tick > 15,
  );
  // With the game held, all of the server's time goes to snapshots.
  game.child.kill("SIGSTOP");
  const frame = await measurePage(`${server.url}/inspector/#npc=${NPC}`);
  const snapshot = await measureServer(server, `snapshot?epoch=${epoch}`);
  const snapshotWithNpc = await measureServer(server, `snapshot?epoch=${epoch}&npc=${NPC}`);
  console.log(JSON.stringify({ frame, snapshot, snapshotWithNpc }));
} finally {
  game.child.kill("SIGKILL");
  await server.stop();
}
