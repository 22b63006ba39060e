-- Runs a test as a coroutine, a little in each tick. It is not part of the API.
local runner = {
  ---@type { name: string, level: string?, body: function }[]
  tests = {},
  ---The host's functions. There are some only while `teacup test` runs.
  ---@type table<string, function>?
  host = nil,
}

---Tells the host of the tests that have been declared, or starts one of them.
---@param host table<string, function>
---@param chosen integer?
function runner.begin(host, chosen)
  if not chosen then
    for _, test in ipairs(runner.tests) do host.found(test.name, test.level) end
    return
  end
  runner.host = host
  local body = coroutine.create(runner.tests[chosen].body)
  local function resume()
    if coroutine.status(body) == "dead" then return end
    local is_well, cause = coroutine.resume(body)
    if not is_well then error(cause, 0) end
    if coroutine.status(body) == "dead" then host.passed() end
  end
  on("tick", resume)
  resume()
end

return runner
