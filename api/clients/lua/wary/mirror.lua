-- Every entity's current contacts, kept from the changes.
local Mirror = {}
Mirror.__index = Mirror

local LISTS = {
  ATTITUDE_ENEMY = "enemies",
  ATTITUDE_ALLY = "allies",
  ATTITUDE_NEUTRAL = "neutrals",
}

local Board = {
  __index = function(board, key)
    board[key] = { enemies = {}, allies = {}, neutrals = {} }
    return board[key]
  end,
}

function Mirror.new()
  return setmetatable({ boards = {} }, Mirror)
end

-- Any key can be read: one that knows nothing has empty lists.
function Mirror:blackboard(owner)
  return self.boards[owner] or setmetatable({}, Board)
end

local function remove(list, subject)
  for i = 1, #list do
    if list[i].id == subject then
      return table.remove(list, i)
    end
  end
end

function Mirror:apply(change)
  local kind, subject = change.kind, change.subject
  if kind == "CHANGE_FORGOTTEN" or (kind == "CHANGE_LOST" and not self.boards[change.owner]) then
    return
  end
  local board = self:blackboard(change.owner)
  self.boards[change.owner] = board
  local entry = board[change.key]
  if kind == "CHANGE_EVENT" then
    entry.event = change
    return
  end
  local _ = remove(entry.enemies, subject)
    or remove(entry.allies, subject)
    or remove(entry.neutrals, subject)
  if kind ~= "CHANGE_LOST" then
    local list = entry[LISTS[change.attitude]]
    list[#list + 1] = { id = subject, position = change.position, strength = change.strength }
  end
end

function Mirror:forget(owner)
  self.boards[owner] = nil
end

-- Empties it, and returns a loss for each contact, as the server would have reported them.
function Mirror:clear()
  local losses = {}
  for owner, board in pairs(self.boards) do
    for key, entry in pairs(board) do
      for attitude, name in pairs(LISTS) do
        for _, contact in ipairs(entry[name]) do
          losses[#losses + 1] = {
            key = key,
            owner = owner,
            subject = contact.id,
            kind = "CHANGE_LOST",
            attitude = attitude,
            position = contact.position,
            strength = 0,
          }
        end
      end
    end
  end
  self.boards = {}
  return losses
end

return Mirror
