// The scenario through the Node example's client. conformance_test.py describes the output.
import { readFileSync } from "node:fs";
import { connect } from "../../../api/clients/node/wary.js";

const [address, path] = process.argv.slice(2);
const { level, world, steps } = JSON.parse(readFileSync(path, "utf8"));
const wary = connect(address, world.name);
await wary.uploadLevel(level);
await wary.call("CreateWorld", { ...world, level: level.name });
const QUERIES = { raycast: "Raycast", find_path: "FindPath", find_positions: "FindPositions" };
for (const step of steps) {
  const kind = Object.keys(QUERIES).find((name) => name in step);
  const call = kind
    ? wary.call(QUERIES[kind], { world: world.name, ...step[kind] })
    : wary.tick(step.tick);
  const answer = await call.then(
    (reply) => ({ reply }),
    (error) => ({ error: error.message.match(/^\d+ ([A-Z_]+):/)?.[1] ?? error.message }),
  );
  console.log(JSON.stringify(answer));
}
wary.close();
