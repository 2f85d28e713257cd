-- The nanos world adapter against the real server, in a mock of the game's published API.
-- luacheck: globals Console HTTP HTTPMethod JSON Package Server StanceMode Vector require
local support = require("support")

local same, mentions = support.same, support.mentions
local host, warnings, on_server_tick = support.host(), {}, nil

Console = {}
function Console.Warn(format, ...)
  warnings[#warnings + 1] = format:format(...)
end
JSON = { parse = require("dkjson").decode }
HTTP, HTTPMethod = {}, { POST = 1 }
function HTTP.RequestAsync(uri, endpoint, method, data, content_type, compress, headers, callback)
  same({ uri, method, compress }, { "http://wary:7452", HTTPMethod.POST, false })
  same({ content_type, headers["Content-Type"] }, { "application/json" })
  host.http({ path = endpoint, body = data, headers = headers }, callback)
end
Package = {}
function Package.Require(file)
  return dofile(package.path:match("^(.-)%?") .. file)
end
Server = {}
function Server.Subscribe(event, callback)
  same(event, "Tick")
  on_server_tick = callback
end

StanceMode = { None = 0, Standing = 1, Crouching = 2, Proning = 3 }
local VectorType = {}
function Vector(x, y, z)
  return setmetatable({ X = x, Y = y, Z = z }, VectorType)
end

local WALK = 300 / 30 -- Centimetres a frame.
local pawns = {}

local function frames(count)
  for _ = 1, count do
    for _, pawn in ipairs(pawns) do
      pawn.step()
    end
    on_server_tick(1 / 30)
    host.deliver()
  end
end

local function returning(value)
  return function()
    return value
  end
end

-- It has all that a Pawn has, and no team or stance.
local function CharacterSimple(id, x, y)
  local self = { x = x, y = y or 0, listeners = {} }
  self.GetID, self.GetPlayer = returning(id), returning(nil)
  self.GetCapsuleSize = returning({ Radius = 42, HalfHeight = 96 })
  self.GetRotation = returning({ GetForwardVector = returning(Vector(1, 0, 0)) })
  function self.IsValid()
    return not self.destroyed
  end
  function self.GetLocation()
    assert(not self.destroyed, "a destroyed Character was used")
    return Vector(self.x, self.y, 96)
  end
  function self.MoveTo(_, location, acceptance_radius)
    assert(getmetatable(location) == VectorType, "MoveTo takes a Vector")
    self.moving_to, self.acceptance_radius = location, acceptance_radius or 50
  end
  function self.StopMovement()
    assert(not self.destroyed, "a destroyed Character was used")
    self.moving_to = nil
  end
  function self.step()
    local to = self.moving_to
    local left = to and math.sqrt((to.X - self.x) ^ 2 + (to.Y - self.y) ^ 2)
    if to and left > self.acceptance_radius then
      local share = math.min(1, WALK / left)
      self.x, self.y = self.x + (to.X - self.x) * share, self.y + (to.Y - self.y) * share
    else
      self.moving_to = nil
    end
  end
  function self.Subscribe(_, event, callback)
    self.listeners[event] = callback
    return callback
  end
  function self.Unsubscribe(_, event, callback)
    assert(self.listeners[event] == callback)
    self.listeners[event] = nil
  end
  pawns[#pawns + 1] = self
  return self
end

local function Character(id, x, team)
  local self = CharacterSimple(id, x)
  self.team, self.stance = team or 0, StanceMode.Standing
  function self.GetTeam()
    return self.team
  end
  function self.GetStanceMode()
    return self.stance
  end
  return self
end

local standard = require
require = nil -- The adapter must not count on it.
local nanos = Package.Require("wary/nanos.lua")
assert(require == nil)
require = standard

local function start(name, on_tick)
  return nanos.start({
    url = "http://wary:7452",
    token = support.token,
    world = { name = name, level = support.yard },
    on_tick = on_tick,
  })
end

local tests = {}

function tests.nacts_example(name)
  local ticks, logged = 0, #warnings
  local wary = start(name, function()
    ticks = ticks + 1
  end)
  local npc, player = Character(1, 0, 1), Character(2, 400, 2)
  wary:track(player)
  local melee = { identifier = "melee", radius = 100, refresh_rate = 50 }
  wary:add_perception(npc, "surroundings", melee)
  wary:track(npc) -- It has been tracked since its first sense, and keeps that.
  wary:add_perception(npc, "sight", { quiet = true, refresh_seconds = 0.1 })
  frames(30)
  same({ warnings[logged + 1], wary:blackboard(npc).sight.enemies }, { nil, {} })
  assert(ticks == 20 or ticks == 21, ticks)
  same(wary:blackboard(npc).surroundings_melee.enemies, {})

  player.x = 140
  frames(4)
  local enemy = wary:blackboard(npc).surroundings_melee.enemies[1]
  same(enemy.position, { x = 140, y = 0, z = 0 })
  assert(wary:character(enemy.id) == player)

  player.team = 1
  frames(4)
  same(#wary:blackboard(npc).surroundings_melee.allies, 1)

  player.listeners.Destroy(player)
  player.destroyed = true
  frames(4)
  same({ wary:blackboard(npc).surroundings_melee.allies, wary:character(2) }, { {} })
end

function tests.damage_and_warnings(name)
  local wary = start(name)
  local npc, shooter = Character(1, 0, 1), Character(2, 400, 2)
  wary:track(shooter)
  wary:add_perception(npc, "damage_taken")
  wary:add_perception(npc, "sight", { ["100%s"] = 1 })
  local player, rifle = { GetControlledCharacter = returning(shooter) }, { GetID = returning(30) }
  -- A listener that returns false would cancel the damage.
  assert(npc.listeners.TakeDamage(npc, 25, "head", 0, {}, player, rifle) == nil)
  frames(2)
  local hit = wary:blackboard(npc).damage_taken.event
  same({ hit.strength, hit.subject, hit.instigator, hit.position.x }, { 25, 30, 2, 400 })
  mentions(warnings[#warnings], "100%s")
  wary:untrack(npc)
  frames(2)
  same({ npc.listeners, wary:blackboard(npc).damage_taken.event }, { {} })
end

function tests.team_0_is_neutral_and_a_simple_character_is_given_its_team(name)
  local wary = start(name)
  local soldier, civilian, zombie = Character(1, 0, 1), Character(2, 100), CharacterSimple(3, -100)
  wary.world:set_relation({ team = 0, toward = 3, attitude = "ATTITUDE_ENEMY" })
  wary:track(zombie)
  local function regards(owner)
    frames(4)
    local regarded = {}
    for list, contacts in pairs(wary:blackboard(owner).surroundings) do
      for _, contact in ipairs(contacts) do
        regarded[contact.id] = list
      end
    end
    return regarded
  end
  wary:add_perception(soldier, "surroundings")
  wary:add_perception(civilian, "surroundings")
  same(regards(soldier), { [2] = "neutrals", [3] = "neutrals" })
  same(regards(civilian), { [1] = "neutrals", [3] = "neutrals" })
  wary:track(zombie, nil, 3)
  same(regards(soldier), { [2] = "neutrals", [3] = "enemies" })
  same(regards(civilian), { [1] = "neutrals", [3] = "enemies" }) -- As the game said.
end

function tests.a_low_wall_hides_one_who_crouches(name)
  local wary = start(name)
  local npc, player = Character(1, 0, 1), Character(2, 560, 2)
  wary:track(player)
  wary:add_perception(npc, "sight")
  for _, case in ipairs({ { 130, "Crouching" }, { 80, "Proning" } }) do
    local lowered = { 1, 0, 0, 500, 0, 1, 0, 0, 0, 0, 1, case[1] - 300 }
    wary.world:set_part({ name = "gate", transform = lowered })
    for _, stance in ipairs({ "Standing", case[2], "Standing" }) do
      player.stance = StanceMode[stance]
      frames(4)
      same(#wary:blackboard(npc).sight.enemies, stance == "Standing" and 1 or 0)
    end
  end
end

function tests.an_npc_walks_as_it_is_told(name)
  local wary, state
  wary = start(name, function(reply)
    wary:walk(reply)
    state = reply.moves[1] and reply.moves[1].state
  end)
  local npc = CharacterSimple(1, 0)
  wary:track(npc)
  wary.world:order({ npc = 1, move_to = { position = { 300, 400, 0 } } })
  frames(60)
  same({ state, npc.moving_to }, { "MOVE_STATE_ARRIVED" })
  assert((npc.x - 300) ^ 2 + (npc.y - 400) ^ 2 < 120 ^ 2) -- Within a step and a metre.

  wary.world:order({ npc = 1, move_to = { position = { -900, 400, 0 } } })
  frames(40)
  wary.world:order({ npc = 1, stop = {} })
  frames(2)
  assert(npc.x < 200 and not npc.moving_to)
end

support.run(tests)
