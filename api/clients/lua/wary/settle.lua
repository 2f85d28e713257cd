-- The server applies a request's rows by kind, and a game expects its calls to take effect in the
-- order that it made them. The two differ round a spawn, a despawn or a teleport. This drops or
-- rewrites the rows of a batch that are on the wrong side of one, so that they agree.
local values = require("wary.values")

-- The lists whose rows need an entity, and the field that names it.
local ABOUT = { updates = "id", poses = "id", focus = "npc", orders = "npc" }
ABOUT.damages, ABOUT.reports = "victim", "owner"

local function first_spawns(batch)
  local begun = {}
  batch:each("spawns", function(row, call)
    begun[row.id] = begun[row.id] or call
  end)
  return begun
end

-- Gives the noises and hits of those who despawn a place, which the server will not hear of.
local function place_events(batch, ended)
  local trails = {}
  for _, name in ipairs({ "spawns", "poses" }) do
    batch:each(name, function(row, call)
      if ended[row.id] then
        trails[row.id] = trails[row.id] or {}
        trails[row.id][call] = row.position or { x = 0, y = 0, z = 0 }
      end
    end)
  end
  local function place_of(id, now)
    local latest = 0
    for call in pairs(trails[id] or {}) do
      latest = call < now and math.max(latest, call) or latest
    end
    return latest > 0 and trails[id][latest] or nil
  end
  batch:each("noises", function(row, call)
    row.position = row.position or place_of(row.source, call)
  end)
  batch:each("damages", function(row, call)
    row.from = row.from or place_of(row.causer or row.instigator, call)
  end)
end

-- The server would reject a row that names the dead, or apply it to a stranger with the same id.
local function cut_ties(batch, is_gone)
  for _, name in ipairs({ "spawns", "updates" }) do
    batch:each(name, function(row, call)
      if is_gone(row.squad, call) then
        row.squad, row.leave_squad = nil, name == "updates" or nil
      end
    end)
  end
  batch:each("focus", function(row, call)
    row.subject = not is_gone(row.subject, call) and row.subject or nil
  end)
  batch:remove("reports", function(row, call)
    return is_gone(row.subject, call)
  end)
  batch:each("orders", function(row, call)
    local flee = type(row.flee) == "table" and row.flee or {}
    local kind, subject = values.subject_of(row)
    local has_lost = kind and is_gone(subject, call)
    if type(row.move_to) == "table" and is_gone(row.move_to.hide_from, call) then
      row.move_to.hide_from = nil
    end
    for i = #(flee.entities or {}), 1, -1 do
      if is_gone(flee.entities[i], call) then
        table.remove(flee.entities, i)
        has_lost = not (flee.entities[1] or (flee.positions or {})[1] or flee.known_enemies)
      end
    end
    if has_lost then
      row[kind or "flee"], row.stop = nil, {}
    end
  end)
end

local function end_lives(batch, ended, exists)
  local function is_gone(id, call)
    return (ended[id] or 0) > call
  end
  place_events(batch, ended)
  cut_ties(batch, is_gone)
  local begun, seen = first_spawns(batch), {}
  batch:remove("despawns", function(id, call) -- Those that the server never heard of.
    local is_first = not seen[id]
    seen[id] = true
    return (begun[id] or call) < call and not (is_first and exists(id))
  end)
  batch:remove("spawns", function(row, call)
    return is_gone(row.id, call)
  end)
  for name, field in pairs(ABOUT) do
    batch:remove(name, function(row, call)
      return is_gone(row[field], call)
    end)
  end
end

local function reject_rows_before_spawns(batch, ended, exists)
  local begun = first_spawns(batch)
  for name, field in pairs(ABOUT) do
    batch:reject(name, "NOT_FOUND", "its entity was not spawned until after it", function(row, call)
      local id = row[field]
      return call < (begun[id] or 0) and (ended[id] or not exists(id))
    end)
  end
end

local function drop_impulses_before_teleports(batch)
  local jumped = {}
  batch:each("poses", function(row)
    jumped[row.id] = row.teleported or jumped[row.id]
  end)
  batch:each("damages", function(row, call)
    row.impulse = call > (jumped[row.victim] or 0) and row.impulse or nil
  end)
end

local function keep_prefabs_set_again(batch) -- The server drops prefabs last.
  local last_set = {}
  batch:each("prefabs", function(row, call)
    last_set[row.name] = call
  end)
  batch:remove("drop_prefabs", function(name, call)
    return call < (last_set[name] or 0)
  end)
end

-- `exists(id)` says whether the server will have that entity when this batch reaches it.
return function(batch, exists)
  local ended = {}
  batch:each("despawns", function(id, call)
    ended[id] = call
  end)
  if next(ended) then
    end_lives(batch, ended, exists)
  end
  if batch.lists.spawns then
    reject_rows_before_spawns(batch, ended, exists)
  end
  if batch.lists.damages then
    drop_impulses_before_teleports(batch)
  end
  if batch.lists.drop_prefabs then
    keep_prefabs_set_again(batch)
  end
end
