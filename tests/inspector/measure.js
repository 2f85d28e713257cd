// What watching costs the server and the page, under `wary load`. Prints one JSON object.
//   node tests/inspector/measure.js [FILE] [FLAGS OF wary load]
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, open } from "./chromium.js";
import { packet, serve, start, until } from "./program.js";

const SNAPSHOTS = 1000;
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

// With the game held, so that all of the server's time goes to snapshots.
async function measureServer(server, game, path) {
  game.child.kill("SIGSTOP");
  await sleep(500);
  const before = cpuMilliseconds(server.child.pid);
  let bytes = 0;
  for (let i = 0; i < SNAPSHOTS; i++)
    bytes = await download(`${server.url}/inspector/data/${path}`);
  const cpuMs = (cpuMilliseconds(server.child.pid) - before) / SNAPSHOTS;
  game.child.kill("SIGCONT");
  return { bytes, cpuMs };
}

// The CPU time of the page's own thread, so neither a software GPU nor other programs count.
async function measurePage(address) {
  const browser = await launch();
  try {
    const { page } = await open(browser, address);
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
    async () => (await packet(server.url, `snapshot?epoch=${epoch}`)).tick > 60,
  );
  const frame = await measurePage(`${server.url}/inspector/#npc=1`);
  const snapshot = await measureServer(server, game, `snapshot?epoch=${epoch}`);
  const snapshotWithNpc = await measureServer(server, game, `snapshot?epoch=${epoch}&npc=1`);
  console.log(JSON.stringify({ frame, snapshot, snapshotWithNpc }));
} finally {
  game.child.kill("SIGKILL");
  await server.stop();
}
