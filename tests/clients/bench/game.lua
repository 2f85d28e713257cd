-- The Lua half of run.py: reads a crowd on standard input, and prints each tick's sample.
local json = require("cjson")
local socket = require("socket")
local wary = require("wary")

local game = json.decode(io.read("*a"))
local client = wary.client({ url = game.url, http = require("wary.luasocket") })
local world = client:create_world({ name = "lua", level = game.level, profiles = { game.profile } })

local function poses(now)
  local rows = {}
  for i, radius in ipairs(game.radii) do
    local angle, centre = game.phases[i] + 2 * now / radius, game.centres[i]
    local x, z = math.cos(angle), math.sin(angle)
    local position = { x = centre[1] + x * radius, y = 0, z = centre[3] + z * radius }
    rows[i] = { position = position, facing = { x = -z, y = 0, z = x } }
  end
  return rows
end

local reply
local function keep(answer, failure)
  reply = assert(answer, tostring(failure))
end

for i, row in ipairs(poses(0)) do
  local npc = i <= game.npcs
  row.id, row.profile, row.team = i - 1, npc and "npc" or nil, npc and 0 or 1
  world:spawn(row)
end
world:tick(0, keep)

local start, samples = socket.gettime(), {}
for tick = 1, game.ticks do
  local now = tick / game.hz
  local rows = poses(now)
  for _, move in ipairs(reply.moves) do
    rows[move.id + 1] = move
  end
  socket.sleep(start + now - socket.gettime())
  local cpu = os.clock()
  for i, row in ipairs(rows) do
    world:pose(i - 1, row.position, row.facing)
  end
  for i, threat in ipairs(tick % game.hz == 1 and game.threats or {}) do
    world:order({ npc = i - 1, flee = { entities = { threat } } })
  end
  world:tick(now, keep)
  samples[#samples + 1] = { socket.gettime() - start - now, os.clock() - cpu, #reply.changes }
  assert(#reply.rejected == 0 and #reply.moves == #game.threats)
end
print(json.encode(samples))
