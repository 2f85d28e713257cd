-- A world as the game uses it: rows in, ticks, blackboards and queries.
local Batch = require("wary.batch")
local Clock = require("wary.clock")
local Link = require("wary.link")
local Mirror = require("wary.mirror")
local settle = require("wary.settle")
local values = require("wary.values")

local World = {}
World.__index = World

function World.new(client, settings)
  return setmetatable({
    name = settings.name,
    _client = client,
    _link = Link.new(client, settings),
    _batch = Batch.new(),
    _clock = Clock.new(),
    _mirror = Mirror.new(),
  }, World)
end

-- Each of these takes one row of a TickRequest's list, and needs the field named after it.
for method, rule in pairs({
  set_profile = { "profiles", "name" },
  set_relation = { "relations", "attitude" },
  spawn = { "spawns", "id" },
  update = { "updates", "id" },
  set_prefab = { "prefabs", "name" },
  set_part = { "parts", "name" },
  set_link = { "links", "name" },
  set_volume = { "volumes", "name" },
  noise = { "noises", "range" },
  damage = { "damages", "victim" },
  report = { "reports", "owner" },
  focus = { "focus", "npc" },
  order = { "orders", "npc" },
}) do
  World[method] = function(self, row)
    if type(row) ~= "table" or row[rule[2]] == nil then
      error(("%s: takes a table that has %s"):format(method, rule[2]), 2)
    end
    self._batch:add(rule[1], values.copy(row))
  end
end

function World:despawn(id)
  self._batch:add("despawns", values.id(id))
end

function World:remove_part(name)
  self:set_part({ name = name, remove = true })
end

function World:remove_link(name)
  self:set_link({ name = name, remove = true })
end

function World:remove_volume(name)
  self:set_volume({ name = name, remove = true })
end

-- Rejected if a part still places it when the tick ends.
function World:drop_prefab(name)
  if type(name) ~= "string" then
    error("drop_prefab: takes a name, not " .. tostring(name), 2)
  end
  self._batch:add("drop_prefabs", name)
end

local function add_pose(self, id, position, facing, teleported)
  self._batch:add("poses", {
    id = values.id(id),
    position = values.point(position, "position"),
    facing = facing and values.point(facing, "facing"),
    teleported = teleported and self._batch.count + 1, -- The number of this call.
  })
end

-- `position` is the body's feet. With no `facing`, it keeps the last.
function World:pose(id, position, facing)
  add_pose(self, id, position, facing)
end

-- A pose from which no velocity is inferred.
function World:teleport(id, position, facing)
  add_pose(self, id, position, facing, true)
end

-- By key, {enemies, allies, neutrals, event}, as of the last reply. The lists hold the current
-- contacts, each {id, position, strength} as it was gained; `event` is the last noise or hit.
function World:blackboard(id)
  return self._mirror:blackboard(values.id(id))
end

local function log_once(self, text)
  if text and text ~= self._logged then
    self._client._log(("wary: world %s: %s"):format(self.name, text))
  end
  self._logged = text
end

local function take_in(self, reply, batch, restored)
  local mirror, rows = self._mirror, reply.changes
  if restored then
    rows = mirror:clear()
    for _, list in ipairs({ restored, reply.changes }) do
      for _, change in ipairs(list) do
        rows[#rows + 1] = change
      end
    end
    for _, change in ipairs(restored) do
      mirror:apply(change)
    end
  end
  for _, id in ipairs(batch.lists.despawns or {}) do
    mirror:forget(id)
  end
  for _, change in ipairs(reply.changes) do
    mirror:apply(change)
  end
  reply.changes, reply.restored, reply.time = rows, restored ~= nil, self._sent.time
  Clock.to_game_time(reply.blackboards, self._sent.offset)
  for _, warning in ipairs(reply.warnings) do
    self._client._log("wary: " .. warning)
  end
  local first = reply.rejected[1]
  log_once(self, first and ("a row of %s was rejected: %s"):format(first.field, first.reason))
end

-- The server would refuse the whole tick for a bad option, and its rows with it.
local function checked_options(options)
  values.check_fields(options, "options", "blackboards_of debug_of trace_budget resync")
  local fields = values.copy(options)
  local budget = fields.trace_budget or 0
  if type(budget) ~= "number" or budget % 1 ~= 0 or budget < 0 or budget >= 2 ^ 32 then
    error("trace_budget: must be a whole number from 0, not " .. tostring(budget), 3)
  end
  fields.resync = fields.resync and true or nil
  return fields
end

-- Sends the rows so far. `time` is the game's clock, in seconds; if it has gone back, no time
-- passes in this tick. `options` may have blackboards_of, debug_of, trace_budget and resync. While
-- the last tick is on its way, this returns false and the rows wait. After a failure it first sends
-- the tick that failed.
function World:tick(time, callback, options)
  if type(time) ~= "number" or time ~= time or math.abs(time) > 1e12 then
    error(("time: must be seconds, within 1e12 of 0, not %s"):format(tostring(time)), 2)
  end
  local fields = checked_options(options or {})
  local link, now = self._link, self._clock:advance(time)
  link:expire(now)
  settle(self._batch, link:roster())
  self._batch:merge_poses()
  if link.attempt then
    return false
  end
  if not link.tick then
    fields.time = now
    self._sent = { time = time, offset = self._clock.offset }
    link.tick, self._batch = { batch = self._batch, fields = fields }, Batch.new()
  end
  link:start(now, function(reply, failure, batch, restored)
    if reply then
      take_in(self, reply, batch, restored)
    else
      self._batch:thin()
      log_once(self, tostring(failure))
    end
    if callback then
      callback(reply, failure)
    end
  end)
  return true
end

-- Each of these takes its call's request, without `world`, and a callback.
for name, method in pairs({
  get_blackboards = "Worlds/GetBlackboards",
  raycast = "Queries/Raycast",
  sweep = "Queries/Sweep",
  find_ground = "Queries/FindGround",
  overlap = "Queries/Overlap",
  avoid_obstacles = "Queries/AvoidObstacles",
  find_clear_heading = "Queries/FindClearHeading",
  find_cover = "Queries/FindCover",
  plan_flee = "Queries/PlanFlee",
  find_path = "Queries/FindPath",
  find_positions = "Queries/FindPositions",
}) do
  World[name] = function(self, fields, callback)
    local request = { world = self.name }
    for field, value in pairs(fields) do
      request[field] = value
    end
    self._client:call(method, request, callback and function(reply, failure)
      Clock.to_game_time(reply and reply.blackboards or {}, self._clock.offset)
      callback(reply, failure)
    end, self.name)
  end
end

return World
