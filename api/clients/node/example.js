// A deer sees a hunter and hides behind a wall.  Usage: node example.js [ADDRESS]
import { connect } from "./wary.js";

const wary = connect(process.argv[2] ?? "127.0.0.1:7451", "node", process.env.WARY_TOKEN);
const indices = [0, 1, 2, 0, 2, 3];
const yard = {
  name: "node yard",
  meshes: [
    { name: "floor", vertices: [-50, 0, -50, 50, 0, -50, 50, 0, 50, -50, 0, 50], indices },
    { name: "wall", vertices: [2, 0, 2, 2, 0, 12, 2, 3, 12, 2, 3, 2], indices },
  ],
};
await wary.uploadLevel(yard, { replace: true });
const deer = { name: "deer", perceptions: [{ sight: {} }], flee: { corners: {} } };
const { epoch } = await wary.call("CreateWorld", {
  name: "node",
  level: "node yard",
  profiles: [deer],
  replace: true,
});

/** @type {object} */
let rows = {
  spawns: [
    { id: 1, profile: "deer" },
    { id: 2, team: 1, position: { x: 10 } },
  ],
  orders: [{ npc: 1, flee: { known_enemies: true } }],
};
let state;
for (let tick = 0; tick < 90; tick++) {
  const { changes, moves } = await wary.tick({
    epoch,
    sequence: tick + 1,
    time: tick / 30,
    ...rows,
  });
  for (const { key, owners, subjects, kinds } of changes) {
    for (const row of owners.keys()) console.log(key, owners[row], kinds[row], subjects[row]);
  }
  if (moves.states[0] !== state) console.log("deer", moves.states[0]);
  state = moves.states[0];
  // Wary only advises. This game takes the advice as it is.
  rows = { poses: { ids: moves.ids, positions: moves.positions, facings: moves.facings } };
}
await wary.call("DeleteWorld", { name: "node" });
wary.close();
