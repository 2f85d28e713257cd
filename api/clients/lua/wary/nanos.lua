-- Wary for a nanos world server. UNTRIED IN THAT GAME: it is written from the game's published API
-- and tested against a mock of it. See docs/hosts/lua.md.
-- luacheck: read globals Console HTTP HTTPMethod JSON Package Server StanceMode Vector
-- luacheck: globals require

local function load_client() -- The game loads a package's files by path.
  local standard, loaded = require, {}
  require = function(name)
    loaded[name] = loaded[name] or Package.Require(name:gsub("%.", "/") .. ".lua")
    return loaded[name]
  end
  local client, values, schema = require("wary"), require("wary.values"), require("wary.schema")
  require = standard
  return client, values, schema
end

local wary, values, schema = load_client()

local DEFAULT_HEIGHT = 100 * schema.default_height -- Centimetres, of a profile that gives none.
local SHARE_OF_HEIGHT = { [StanceMode.Crouching] = 0.6, [StanceMode.Proning] = 0.25 }

-- MoveTo walks to a place, and does nothing for one within its acceptance radius, as a single step
-- is. So it gets a place some way along the step. Centimetres.
local LEAD, ACCEPTANCE_RADIUS = 150, 10

local nanos = { UNREAL = wary.UNREAL }
local Adapter = {}
Adapter.__index = Adapter

local function http(request, done)
  local base, path, headers = request.base, request.path, request.headers
  local kind = headers["Content-Type"]
  headers["Content-Type"] = nil -- The game takes it as an argument.
  HTTP.RequestAsync(base, path, HTTPMethod.POST, request.body, kind, false, headers, done)
end

local function log(text)
  Console.Warn("%s", text)
end

-- An actor's location is the centre of its capsule.
local function pose_of(character)
  local at = character:GetLocation()
  local feet = { x = at.X, y = at.Y, z = at.Z - character:GetCapsuleSize().HalfHeight }
  local player = character:GetPlayer()
  local rotation = player and character:GetControlRotation() or character:GetRotation()
  return feet, rotation:GetForwardVector()
end

local function pair_of(relation)
  return tostring(relation.team or 0) .. ">" .. tostring(relation.toward or 0)
end

-- In the game, team 0 is neutral. In Wary it would be a side like any other.
local function meet_team(self, team)
  for _, pair in ipairs({ { 0, 0 }, { 0, team }, { team, 0 } }) do
    local relation = { team = pair[1], toward = pair[2], attitude = "ATTITUDE_NEUTRAL" }
    if not self._relations[pair_of(relation)] then
      self.world:set_relation(relation)
    end
  end
  return team
end

-- A CharacterSimple has neither a team nor a stance.
local function send_changes(self, id, tracked)
  local character = tracked.character
  local team = character.GetTeam and character:GetTeam() or tracked.team
  if team ~= tracked.team then
    tracked.team = team
    self.world:update({ id = id, team = meet_team(self, team) })
  end
  local share = character.GetStanceMode and SHARE_OF_HEIGHT[character:GetStanceMode()] or 1
  local height = share * (self._heights[tracked.profile] or DEFAULT_HEIGHT)
  if height ~= tracked.height and (tracked.height or share < 1) then -- Else it has its profile's.
    tracked.height = height
    self.world:update({ id = id, height = height })
  end
end

local function tick(self, time)
  for id, tracked in pairs(self._tracked) do
    self.world:pose(id, pose_of(tracked.character))
    send_changes(self, id, tracked)
  end
  self.world:tick(time, self._on_tick)
end

-- Notes the profiles' heights, and which relations are set, from now on too.
local function follow_rules(self, settings)
  self._heights, self._relations = {}, {}
  local function note_profile(profile)
    self._heights[profile.name or ""] = type(profile.body) == "table" and profile.body.height or nil
  end
  local function note_relation(relation)
    self._relations[pair_of(relation)] = true
  end
  for list, note in pairs({ profile = note_profile, relation = note_relation }) do
    for _, row in ipairs(settings[list .. "s"] or {}) do
      note(row)
    end
    local set = self.world["set_" .. list]
    self.world["set_" .. list] = function(world, row)
      set(world, row)
      note(row)
    end
  end
end

-- world    The settings of create_world. `replace` defaults to true, since packages reload.
-- hz       Ticks a second. Default 20.
-- on_tick  The callback of each tick.
-- url, token, timeout  As for wary.client.
function nanos.start(options)
  values.check_fields(options, "options", "world hz on_tick url token timeout")
  local client = wary.client({
    http = http,
    decode = JSON.parse,
    log = log,
    url = options.url,
    token = options.token,
    timeout = options.timeout,
  })
  local settings = { replace = true }
  for field, value in pairs(options.world or {}) do
    settings[field] = value
  end
  local self = { client = client, world = client:create_world(settings) }
  self._tracked, self._walking, self._on_tick = {}, {}, options.on_tick
  follow_rules(self, settings)
  local time, due, period = 0, 0, 1 / (options.hz or 20)
  Server.Subscribe("Tick", function(seconds)
    time = time + seconds
    if time >= due then
      due = math.max(due + period, time)
      tick(self, time)
    end
  end)
  return setmetatable(self, Adapter)
end

local function id_of(entity)
  return entity and entity.GetID and entity:GetID() or nil
end

-- Spawns a Character or a CharacterSimple, and from now on sends its pose, team and stance, and the
-- damage that it takes. `team` is for a CharacterSimple. Called again, it changes what is given.
function Adapter:track(character, profile, team)
  if team and character.GetTeam then
    error("team: a Character has its own; call its SetTeam", 2)
  end
  local id, world = character:GetID(), self.world
  local tracked = self._tracked[id]
  if tracked then
    if profile then
      tracked.profile, tracked.height = profile, nil
    end
    tracked.team = team and meet_team(self, team) or tracked.team
    return world:update({ id = id, profile = profile, team = team })
  end
  team = meet_team(self, character.GetTeam and character:GetTeam() or team or 0)
  tracked = { character = character, profile = profile or "", team = team }
  local spawn = { id = id, profile = profile, team = team }
  spawn.position, spawn.facing = pose_of(character)
  self._tracked[id] = tracked
  world:spawn(spawn)
  tracked.on_damage = character:Subscribe("TakeDamage", function(_, amount, _, _, _, player, causer)
    local instigator = id_of(player and player:GetControlledCharacter())
    world:damage({ victim = id, amount = amount, causer = id_of(causer), instigator = instigator })
  end)
  tracked.on_destroy = character:Subscribe("Destroy", function()
    self._tracked[id] = nil
    world:despawn(id)
  end)
end

-- For a Character that has died, say. One that is destroyed goes by itself.
function Adapter:untrack(character)
  local id = character:GetID()
  local tracked = self._tracked[id]
  if tracked then
    character:Unsubscribe("TakeDamage", tracked.on_damage)
    character:Unsubscribe("Destroy", tracked.on_destroy)
    self._tracked[id] = nil
    self.world:despawn(id)
  end
end

-- Where to send a body that is to take this move, or nil if it is to stand.
local function destination(move)
  local at, velocity, goal = move.position, move.velocity, move.goal
  local speed = math.sqrt(velocity.x ^ 2 + velocity.y ^ 2)
  if speed < 1 or move.state == "MOVE_STATE_DRIFTING" then
    return nil
  end
  local left = math.sqrt((goal.x - at.x) ^ 2 + (goal.y - at.y) ^ 2 + (goal.z - at.z) ^ 2)
  local seconds = math.min(LEAD, left + 2 * ACCEPTANCE_RADIUS) / speed
  return Vector(at.x + velocity.x * seconds, at.y + velocity.y * seconds, at.z)
end

-- For `on_tick`. Has each tracked Character walk as the reply advises, and stops those that were
-- walking and now should not. With no reply, all of them stop.
function Adapter:walk(reply)
  local walking = {}
  for _, move in ipairs(reply and reply.moves or {}) do
    local character, place = self:character(move.id), destination(move)
    if character and place then
      character:MoveTo(place, ACCEPTANCE_RADIUS)
      walking[move.id] = character
    end
  end
  for id, character in pairs(self._walking) do
    if not walking[id] and character:IsValid() then
      character:StopMovement()
    end
  end
  self._walking = walking
end

-- The tracked Character with a contact's or a move's id, or nil.
function Adapter:character(id)
  return self._tracked[id] and self._tracked[id].character
end

function Adapter:blackboard(character)
  return self.world:blackboard(character:GetID())
end

-- As NACT's AddPerception. `kind` is a sense, such as "surroundings". `config` has its settings,
-- and may have a Perception's own, and `refresh_rate` in milliseconds.
function Adapter:add_perception(character, kind, config)
  local perception = { [kind] = {} }
  for field, value in pairs(config or {}) do
    if field == "refresh_rate" then
      perception.refresh_seconds = value / 1000
    elseif schema.perception_fields[field] then
      perception[field] = value
    else
      perception[kind][field] = value
    end
  end
  if not self._tracked[character:GetID()] then
    self:track(character)
  end
  self.world:update({ id = character:GetID(), perceptions = { perception } })
end

return nanos
