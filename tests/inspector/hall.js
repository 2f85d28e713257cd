// A roofed hall of 24 by 16 metres, with a screen to hide behind, in Unreal's frame: centimetres, Z up.

export const BIG_ID = "18446744073709551615";
export const NEXT_ID = "18446744073709551614"; // As a double, the same number.

const WINDINGS = {
  outward: () => false,
  inward: () => true,
  mixed: (triangle) => triangle % 2 === 0,
};

function block(name, [x0, y0, z0], [x1, y1, z1], winding) {
  const vertices = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [
    i & 1 ? x1 : x0,
    i & 2 ? y1 : y0,
    i & 4 ? z1 : z0,
  ]);
  const quads = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  const triangles = quads.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]);
  const indices = triangles.flatMap((corners, i) =>
    WINDINGS[winding](i) ? corners.reverse() : corners,
  );
  return { name, vertices, indices };
}

export function doorAt(x) {
  return { name: "door", mesh: "leaf", transform: [1, 0, 0, x, 0, 1, 0, 300, 0, 0, 1, 0] };
}

/** Makes a level and a world, both called `name`. With a loft, stairs lead up to a second storey. */
export async function buildHall(
  server,
  name,
  { winding = "outward", loft = false, profile = "guard" } = {},
) {
  const blocks = [
    [
      [0, 0, -30],
      [2400, 1600, 0],
    ],
    [
      [0, 0, 600],
      [2400, 1600, 630],
    ],
    [
      [-30, 0, 0],
      [0, 1600, 600],
    ],
    [
      [2400, 0, 0],
      [2430, 1600, 600],
    ],
    [
      [0, -30, 0],
      [2400, 0, 600],
    ],
    [
      [0, 1600, 0],
      [2400, 1630, 600],
    ],
    [
      [1500, 700, 0],
      [1540, 1100, 600],
    ],
  ];
  if (loft)
    blocks.push([
      [1000, 0, 270],
      [2400, 1600, 300],
    ]);
  for (let step = 0; loft && step < 10; step++) {
    blocks.push([
      [500 + 50 * step, 0, 0],
      [550 + 50 * step, 250, 30 + 30 * step],
    ]);
  }
  await server.call("UploadLevel", {
    name,
    frame: { up: "AXIS_Z", leftHanded: true, unitsPerMeter: 100 },
    meshes: [
      ...blocks.map(([min, max], i) => block(`block ${i}`, min, max, winding)),
      { ...block("leaf", [0, 0, 0], [250, 20, 250], winding), prefab: true },
    ],
    parts: [doorAt(100)],
  });
  const eyes = { sight: { range: 1200, fieldOfView: 90 } };
  const steering = { avoidance: {} };
  return server.call("CreateWorld", {
    name,
    level: name,
    profiles: [
      { name: profile, perceptions: [eyes], steering, flee: { corners: {} } },
      { name: "bat", perceptions: [eyes], steering, body: { flies: true, radius: 40, height: 80 } },
    ],
  });
}

/** A guard of team 1, in blue, who is looking at an intruder of team 2, in red. */
export function spawnPair(server, world, profile = "guard") {
  return server.call("Tick", {
    world,
    spawns: [
      { id: NEXT_ID, team: 2, position: { x: 500, y: 900 } },
      { id: BIG_ID, team: 1, profile, position: { x: 1234, y: 856 }, facing: { x: -1 } },
    ],
  });
}
