-- The rows of one tick. The server applies rows by kind, so this keeps the game's order where that
-- matters: what was said of an entity before its despawn is dropped.
local Batch = {}
Batch.__index = Batch

-- Each list, and the field that names the entity that a row is about.
local ABOUT = { spawns = "id", updates = "id", poses = "id", focus = "npc", orders = "npc" }
local EVENTS = { noises = false, damages = "victim", reports = "owner" }
local LATEST_ONLY = { poses = true, focus = true, orders = true }
local MOST_STALE_EVENTS = 1000
local ORDER = "profiles relations despawns spawns updates poses parts noises damages reports focus"
  .. " orders" -- The server's.

function Batch.new()
  return setmetatable({ lists = {}, places = { poses = {}, focus = {}, orders = {} } }, Batch)
end

function Batch:add(name, row)
  local list = self.lists[name] or {}
  self.lists[name] = list
  local place = #list + 1
  if LATEST_ONLY[name] then
    local places, id = self.places[name], row[ABOUT[name]]
    place = places[id] or place
    places[id] = place
    local earlier = list[place]
    if earlier and name == "poses" then
      row.facing = row.facing or earlier.facing
      row.teleported = row.teleported or earlier.teleported
    end
  end
  list[place] = row
end

-- Returns the rows for which `unwanted(row, place)` is true.
function Batch:remove(name, unwanted)
  local rows, removed = self.lists[name] or {}, {}
  self.lists[name] = nil
  if LATEST_ONLY[name] then
    self.places[name] = {}
  end
  for place, row in ipairs(rows) do
    if unwanted(row, place) then
      removed[#removed + 1] = row
    else
      self:add(name, row)
    end
  end
  return removed
end

local function has_row(self, name, field, id)
  if LATEST_ONLY[name] then
    return self.places[name][id]
  end
  for _, row in ipairs(self.lists[name] or {}) do
    if row[field] == id then
      return true
    end
  end
end

function Batch:despawn(id)
  if not has_row(self, "spawns", "id", id) then
    self:add("despawns", id)
  end
  for _, fields in ipairs({ ABOUT, EVENTS }) do
    for name, field in pairs(fields) do
      if field and has_row(self, name, field, id) then
        self:remove(name, function(row)
          return row[field] == id
        end)
      end
    end
  end
end

-- While the server is away, only the newest events are worth their memory.
function Batch:drop_stale_events()
  for name in pairs(EVENTS) do
    local excess = #(self.lists[name] or {}) - MOST_STALE_EVENTS
    if excess > 0 then
      self:remove(name, function(_, place)
        return place <= excess
      end)
    end
  end
end

-- Takes out the half of the rows that the server would apply last, as a new batch. Nil if there is
-- only one row.
function Batch:split()
  local count, later = 0, Batch.new()
  for _, rows in pairs(self.lists) do
    count = count + #rows
  end
  local room = math.ceil(count / 2)
  for name in ORDER:gmatch("%S+") do
    local moved = self:remove(name, function()
      room = room - 1
      return room < 0
    end)
    for _, row in ipairs(moved) do
      later:add(name, row)
    end
  end
  return count > 1 and later or nil
end

local ZERO = { x = 0, y = 0, z = 0 }

local function packed(poses)
  local ids, positions, facings, teleported, turned = {}, {}, {}, {}, false
  for i, pose in ipairs(poses) do
    local at, to = pose.position, pose.facing or ZERO
    ids[i], turned = pose.id, turned or to ~= ZERO
    positions[3 * i - 2], positions[3 * i - 1], positions[3 * i] = at.x, at.y, at.z
    facings[3 * i - 2], facings[3 * i - 1], facings[3 * i] = to.x, to.y, to.z
    teleported[#teleported + 1] = pose.teleported and pose.id or nil
  end
  facings = turned and facings or nil
  return { ids = ids, positions = positions, facings = facings, teleported = teleported }
end

-- A TickRequest: these rows, and `fields`.
function Batch:request(fields)
  local request = {}
  for _, source in ipairs({ self.lists, fields }) do
    for name, value in pairs(source) do
      request[name] = value
    end
  end
  request.poses = request.poses and packed(request.poses)
  return request
end

return Batch
