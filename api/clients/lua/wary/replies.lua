-- The server's JSON as a game wants it: snake_case, numbers for ids, whole points, and rows.
local schema = require("wary.schema")
local values = require("wary.values")

local replies = {}

local id = values.id
local SHAPES = schema.replies
local NONE = {}

local snake_case = setmetatable({}, {
  __index = function(known, name)
    known[name] = name:gsub("%u", "_%0"):lower()
    return known[name]
  end,
})

local function blackboard(board)
  local entries = {}
  for key, parsed in pairs(board.entries or NONE) do
    local entry = replies.message(parsed)
    entry.enemies, entry.allies = entry.enemies or {}, entry.allies or {}
    entry.neutrals = entry.neutrals or {}
    entries[key] = entry
  end
  return entries
end

-- Any message. As in the JSON, a field that has its default value is nil.
function replies.message(value, field)
  if type(value) == "string" then
    return SHAPES[field] ~= "text" and value:find("^%d+$") and id(value) or value -- Of 64 bits.
  elseif type(value) ~= "table" then
    return value
  elseif SHAPES[field] == "point" and not value[1] then -- Not a list of them.
    return { x = value.x or 0, y = value.y or 0, z = value.z or 0 }
  end
  local message = {}
  for name, item in pairs(value) do
    if field == "blackboards" then
      message[id(item.owner or 0)] = blackboard(item)
    elseif type(name) == "number" then
      message[name] = replies.message(item, field)
    else
      message[snake_case[name]] = replies.message(item, snake_case[name])
    end
  end
  return message
end

local function point(flat, row)
  return { x = flat[3 * row - 2], y = flat[3 * row - 1], z = flat[3 * row] }
end

local function changes(groups)
  local rows = {}
  for _, group in ipairs(groups) do
    for i, kind in ipairs(group.kinds or NONE) do
      local attitude = group.attitudes[i]
      rows[#rows + 1] = {
        key = group.key,
        owner = id(group.owners[i]),
        subject = attitude ~= "ATTITUDE_UNSPECIFIED" and id(group.subjects[i]) or nil,
        kind = kind,
        attitude = attitude,
        position = point(group.positions, i),
        strength = group.strengths[i],
        tag = kind == "CHANGE_EVENT" and group.tags[i] or nil,
        instigator = group.instigated and group.instigated[i] and id(group.instigators[i]) or nil,
      }
    end
  end
  return rows
end

local function moves(packed)
  local rows = {}
  for i, npc in ipairs(packed.ids or NONE) do
    rows[i] = {
      id = id(npc),
      position = point(packed.positions, i),
      velocity = point(packed.velocities, i),
      facing = point(packed.facings, i),
      goal = point(packed.goals, i),
      state = packed.states[i],
      route = packed.routes and packed.routes[i] or "ROUTE_STATUS_UNSPECIFIED",
    }
  end
  return rows
end

local function crossings(rows)
  local by_npc = {}
  for _, row in ipairs(rows) do
    local far_side = replies.message(row["end"] or NONE, "end")
    by_npc[id(row.npc or 0)] = { name = row.name or "", ["end"] = far_side }
  end
  return by_npc
end

function replies.tick(parsed)
  local groups, packed = parsed.changes or NONE, parsed.moves or NONE
  parsed.changes, parsed.moves = nil, nil
  local reply = replies.message(parsed)
  reply.changes, reply.moves = changes(groups), moves(packed)
  reply.crossings = crossings(packed.crossings or NONE)
  reply.blackboards, reply.debug = reply.blackboards or {}, reply.debug or {}
  reply.rejected, reply.more_rejected = reply.rejected or {}, reply.more_rejected or 0
  reply.warnings = reply.warnings or {}
  for _, rejection in ipairs(reply.rejected) do
    rejection.row = rejection.row or 0
  end
  for _, log in ipairs(reply.debug) do
    log.owner = log.owner or 0
  end
  return reply
end

local Failure = {
  __tostring = function(failure)
    return failure.code .. ": " .. failure.message
  end,
}

-- `refused` is set when the server itself answered, so that the call is known to have done nothing.
function replies.failure(url, status, text, parsed)
  local failure = { status = status }
  if parsed and type(parsed.code) == "string" then
    failure.code, failure.message = parsed.code:upper(), tostring(parsed.message)
    failure.refused = type(status) == "number" and status < 500
  else
    local why = type(status) == "number" and status >= 100 and "HTTP " .. status or text
    failure.code = "UNAVAILABLE"
    failure.message = "no answer from " .. url .. (why and why ~= "" and ": " .. why or "")
  end
  return setmetatable(failure, Failure)
end

return replies
