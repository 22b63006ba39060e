-- Runs a test as a coroutine, a little in each tick. It is not part of the API.
local runner = {
  ---@type { name: string, level: string?, body: function }[]
  tests = {},
  ---The host's functions. There are some only while a test runs.
  ---@type table<string, function>?
  host = nil,
}

---Gives a function that plays a test on. It is called in each tick, and with no `dt` as each level begins.
---@param host table<string, function>
---@param body function
---@return fun(dt: number?)
local function runner_of(host, body)
  local test = coroutine.create(body)
  local is_due = true
  return function(dt)
    is_due = is_due or dt ~= nil
    -- A test that has chosen "start" expects to find the next level, so its turn waits for that.
    if not is_due or host.is_leaving() or coroutine.status(test) == "dead" then return end
    is_due = false
    local is_well, cause = coroutine.resume(test)
    if coroutine.status(test) == "dead" then host.ended(is_well) end
    if not is_well then error(cause, 0) end
  end
end

---Tells the host of the tests that have been declared, or runs one of them in this level.
---@param host table<string, function>
---@param chosen integer?
---@param play_on fun(dt: number?)? What this returned in the level before.
---@return fun(dt: number?)?
function runner.begin(host, chosen, play_on)
  if not chosen then
    for _, test in ipairs(runner.tests) do host.found(test.name, test.level) end
    return nil
  end
  runner.host = host
  play_on = play_on or runner_of(host, runner.tests[chosen].body)
  on("tick", play_on)
  play_on()
  return play_on
end

return runner
