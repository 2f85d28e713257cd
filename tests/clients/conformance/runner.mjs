// The scenario through the Node example's client. conformance_test.py describes the output.
import { readFileSync } from "node:fs";
import { connect } from "../../../api/clients/node/wary.js";

const [address, path] = process.argv.slice(2);
const { level, world, steps } = JSON.parse(readFileSync(path, "utf8"));
const wary = connect(address, world.name);
await wary.uploadLevel(level);
await wary.call("CreateWorld", { ...world, level: level.name });
for (const { tick, raycast, find_path } of steps) {
  const query = { world: world.name, ...(raycast ?? find_path) };
  const call = tick ? wary.tick(tick) : wary.call(raycast ? "Raycast" : "FindPath", query);
  const answer = await call.then(
    (reply) => ({ reply }),
    (error) => ({ error: error.message.match(/^\d+ ([A-Z_]+):/)?.[1] ?? error.message }),
  );
  console.log(JSON.stringify(answer));
}
wary.close();
