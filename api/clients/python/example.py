"""A herd sees a hunter, and scatters.  Usage: python example.py [ADDRESS]"""

import os
import sys

import numpy as np
import wary

corners = [[-50, 0, -50], [50, 0, -50], [50, 0, 50], [-50, 0, 50]]
field = wary.Level("field", [wary.Mesh("floor", corners, [[0, 1, 2], [0, 2, 3]])])
deer = {"name": "deer", "perceptions": [{"sight": {"range": 15, "field_of_view": 360}}]}
HUNTER = 1000

address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:7451"
with wary.Client(address, token=os.environ.get("WARY_TOKEN")) as client:
    world = client.create_world("python", field, profiles=[deer], replace=True)
    herd = np.arange(400)
    grid = np.column_stack([herd % 20, 0 * herd, herd // 20]) * 2.0 - [19, 0, 19]
    world.spawn(herd, grid, profile="deer")
    world.spawn(HUNTER, (0, 0, 0), team=1)

    for tick in range(90):
        reply = world.tick(tick / 30)
        seen = reply.changes["sight"]
        world.order(seen.owners[seen.kinds == wary.Change.GAINED], flee={"entities": [HUNTER]})
        moves = reply.moves  # Wary only advises. This game takes the advice as it is.
        world.pose(moves.ids, moves.positions, moves.facings)

    nearest = np.linalg.norm(moves.positions, axis=1).min()
    print(f"{len(moves)} deer fled, and the nearest is {nearest:.0f} m from the hunter")
    client.delete_world("python")
