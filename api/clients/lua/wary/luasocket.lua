-- An `http` function on LuaSocket, for scripts and tests. It waits for each reply, and has no TLS.
local http = require("socket.http")
local ltn12 = require("ltn12")

return function(request, done)
  local headers, pieces = { ["Content-Length"] = #request.body }, {}
  for name, value in pairs(request.headers) do
    headers[name] = value
  end
  local answered, status = http.request({
    method = "POST",
    url = request.url,
    headers = headers,
    source = ltn12.source.string(request.body),
    sink = ltn12.sink.table(pieces),
  })
  if answered then
    return done(status, table.concat(pieces))
  end
  return done(nil, status)
end
