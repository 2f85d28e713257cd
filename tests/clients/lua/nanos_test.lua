-- The nanos world adapter against the real server, in a mock of the game's published API.
-- luacheck: globals Console HTTP HTTPMethod JSON Package Server require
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

local function frames(count)
  for _ = 1, count do
    on_server_tick(1 / 30)
    host.deliver()
  end
end

local function returning(value)
  return function()
    return value
  end
end

local function Character(id, x, team)
  local self = { x = x, team = team, listeners = {} }
  self.GetID, self.GetPlayer = returning(id), returning(nil)
  self.GetCapsuleSize = returning({ Radius = 42, HalfHeight = 96 })
  self.GetRotation = returning({ GetForwardVector = returning({ X = 1, Y = 0, Z = 0 }) })
  function self.GetLocation()
    assert(not self.destroyed, "a destroyed Character was used")
    return { X = self.x, Y = 0, Z = 96 }
  end
  function self.GetTeam()
    return self.team
  end
  function self.Subscribe(_, event, callback)
    self.listeners[event] = callback
    return callback
  end
  function self.Unsubscribe(_, event, callback)
    assert(self.listeners[event] == callback)
    self.listeners[event] = nil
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

support.run(tests)
