-- Wary for a nanos world server. UNTRIED IN THAT GAME: it is written from the game's published API
-- and tested against a mock of it. See docs/hosts/lua.md.
-- luacheck: read globals Console HTTP HTTPMethod JSON Package Server
-- luacheck: globals require

local function load_client() -- The game loads a package's files by path.
  local standard, loaded = require, {}
  require = function(name)
    loaded[name] = loaded[name] or Package.Require(name:gsub("%.", "/") .. ".lua")
    return loaded[name]
  end
  local client, values = require("wary"), require("wary.values")
  require = standard
  return client, values
end

local wary, values = load_client()

local PERCEPTION_FIELDS = values.set_of("identifier refresh_seconds notices quiet")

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

local function tick(self, time)
  for id, tracked in pairs(self._tracked) do
    local character = tracked.character
    self.world:pose(id, pose_of(character))
    if character:GetTeam() ~= tracked.team then
      tracked.team = character:GetTeam()
      self.world:update({ id = id, team = tracked.team })
    end
  end
  self.world:tick(time, self._on_tick)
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
  self._tracked, self._on_tick = {}, options.on_tick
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

-- Spawns a Character, and from now on sends its pose, its team and the damage that it takes.
function Adapter:track(character, profile)
  local id, world = character:GetID(), self.world
  if self._tracked[id] then
    return profile and world:update({ id = id, profile = profile })
  end
  local tracked = { character = character, team = character:GetTeam() }
  local spawn = { id = id, profile = profile, team = tracked.team }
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
    elseif PERCEPTION_FIELDS[field] then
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
