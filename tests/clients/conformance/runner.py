"""The scenario through the Python client. conformance_test.py describes the output."""

import json
import sys
from pathlib import Path

import numpy as np
import wary
from google.protobuf.json_format import MessageToDict


def lists(arrays):
    return {name: np.ravel(column).tolist() for name, column in vars(arrays).items()}


def point(xyz):
    return dict(zip("xyz", xyz.tolist()))


def feed(world, rows):
    world.despawn(rows.get("despawns", []))
    for row in rows.get("prefabs", []):
        world.set_prefab(wary.Mesh(**row))
    for name in rows.get("drop_prefabs", []):
        world.drop_prefab(name)
    for name in ("spawn", "update", "set_part", "noise", "damage", "order"):
        for row in rows.get(name.removeprefix("set_") + "s", []):
            getattr(world, name)(**{"from_" if k == "from" else k: v for k, v in row.items()})
    for row in rows.get("links", []):
        world.remove_link(row["name"]) if "remove" in row else world.set_link(**row)
    for row in rows.get("volumes", []):
        world.remove_volume(row["name"]) if "remove" in row else world.set_volume(**row)
    if poses := rows.get("poses"):
        move = world.teleport if "teleported" in poses else world.pose
        move(poses["ids"], poses["positions"], poses.get("facings"))


def tick(world, step):
    rows = step["tick"]
    for call in step.get("calls", [rows]):
        feed(world, call)
    reply = world.tick(rows["time"], blackboards_of=rows.get("blackboards_of"))
    crossings = [
        {"npc": npc, "name": it.name, "end": point(it.end)} for npc, it in reply.crossings.items()
    ]
    return {
        "changes": [{"key": key, **lists(group)} for key, group in reply.changes.items()],
        "moves": {**lists(reply.moves), "crossings": crossings},
        "blackboards": [MessageToDict(board) for board in reply.blackboards.values()],
        "rejected": [MessageToDict(rejection) for rejection in reply.rejected],
    }


def raycast(world, step):
    hits = world.raycast(**step["raycast"])
    return {**lists(hits), "objects": [MessageToDict(thing) for thing in hits.objects]}


def find_path(world, step):
    def passages(way):
        return [
            {"name": it.name, "start": point(it.start), "end": point(it.end)} for it in way.passages
        ]

    ways = world.find_path(**step["find_path"])
    rows = [{"status": it.status, "passages": passages(it), "exposure": it.exposure} for it in ways]
    return {"paths": rows}


def find_positions(world, step):
    return lists(world.find_positions(**step["find_positions"]))


def terrain(name, origin, spacing, columns, heights):
    return wary.Terrain(name, np.array(heights, float).reshape(-1, columns), spacing, origin)


def main(address, path):
    scenario = json.loads(Path(path).read_bytes())
    data = scenario["level"]
    frame = wary.Frame(**{**data["frame"], "up": data["frame"]["up"][-1].lower()})
    meshes = [wary.Mesh(**mesh) for mesh in data["meshes"]]
    terrains = [terrain(**each) for each in data["terrains"]]
    level = wary.Level(
        data["name"], meshes, frame, data["parts"], terrains, data["links"], data["volumes"]
    )
    with wary.Client(address) as client:
        world = client.create_world(level=level, **scenario["world"])
        for step in scenario["steps"]:
            try:
                kinds = (tick, raycast, find_path, find_positions)
                play = next(it for it in kinds if it.__name__ in step)
                print(json.dumps({"reply": play(world, step)}))
            except wary.WaryError as error:
                print(json.dumps({"error": error.code}))


main(*sys.argv[1:])
