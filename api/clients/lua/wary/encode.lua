-- Writes JSON. Hosts' own encoders round large ids, and refuse or misspell a NaN.
local format, concat = string.format, table.concat
local math_type = math.type -- luacheck: ignore 143

local ESCAPED = "[^ !#-Z%[%]^-\255]" -- Quotes, backslashes and control characters, in any locale.

local function escape(character)
  return format("\\u%04x", character:byte())
end

local function quoted(text)
  return '"' .. text:gsub(ESCAPED, escape) .. '"'
end

local function number(value, digits)
  if value % 1 == 0 then
    return format(math_type and math_type(value) == "integer" and "%d" or "%.0f", value)
  elseif value ~= value then
    return '"NaN"' -- The server rejects the row, and names it.
  elseif value == math.huge or value == -math.huge then
    return value > 0 and '"Infinity"' or '"-Infinity"'
  end
  local text = format(digits, value)
  return text:find(",", 1, true) and text:gsub(",", ".") or text -- In the host's locale.
end

local function encode(value, key)
  local kind = type(value)
  if kind == "number" then
    return number(value, key == "time" and "%.17g" or "%.9g") -- Only the clock is a double.
  elseif kind == "string" then
    return quoted(value)
  elseif kind == "boolean" then
    return tostring(value)
  end
  local parts = {}
  if value[1] ~= nil then
    for i = 1, #value do
      parts[i] = encode(value[i])
    end
    return "[" .. concat(parts, ",") .. "]"
  end
  for name, item in pairs(value) do
    parts[#parts + 1] = quoted(tostring(name)) .. ":" .. encode(item, name)
  end
  return "{" .. concat(parts, ",") .. "}" -- The server reads {} as an empty list too.
end

return encode
