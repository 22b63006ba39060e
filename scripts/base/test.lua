-- Tests of a mod, which `teacup test` runs. They go in tests/*.lua.
local check = require("check")
local runner = require("runner")

---Calling the library, as `test(name, body)` or `test(name, { level = "cave" }, body)`, declares a test.
---@overload fun(name: string, fields: { level?: string }|fun(), body?: fun())
local test = {}

---@return table<string, function>
local function host()
  return runner.host or error("this can be called only inside a test that is running")
end

---@param seconds number
---@return integer
local function ticks_in(seconds)
  return math.round(seconds / world.dt)
end

---Lets the game play on.
---@param seconds number
function test.wait(seconds)
  check.value("test.wait's seconds", seconds, "number")
  host()
  for _ = 1, ticks_in(seconds) do coroutine.yield() end
end

---Plays on until a function returns true, and fails if that takes more than `seconds` (10).
---@param condition fun(): any
---@param seconds? number
function test.wait_until(condition, seconds)
  check.value("test.wait_until's condition", condition, "function")
  check.value("test.wait_until's seconds", seconds, "number or nil")
  host()
  seconds = seconds or 10
  for _ = 1, ticks_in(seconds) do
    if condition() then return end
    coroutine.yield()
  end
  if not condition() then error(("what it waits for has not happened in %g s"):format(seconds), 2) end
end

---Holds an action from the next tick on: at a vector or a number, or else down. `false` lets go.
---@param action string
---@param value? vector|number|boolean
function test.hold(action, value)
  host().hold(action, value == nil or value)
end

---Presses an action and lets go, which takes two ticks.
---@param action string
function test.press(action)
  for _, is_down in ipairs({ true, false }) do
    test.hold(action, is_down)
    coroutine.yield()
  end
end

---Chooses a button that shows, given as a panel or by its name. That takes a tick.
---@param button Panel|string
function test.choose(button)
  local found = type(button) == "string" and world.get(button) or button
  host().choose(found)
  coroutine.yield()
end

---Plays an input file of the mod, such as its walkthrough, and waits for its end.
---@param path string
function test.replay(path)
  for _ = 1, host().replay(path) do coroutine.yield() end
end

---@param name string
---@param fields table|function
---@param body function?
local function declare(_, name, fields, body)
  if type(fields) == "function" then return declare(_, name, {}, fields) end
  check.value("a test's name", name, "string")
  check.value("a test's body", body, "function")
  local level = check.fields("a test", fields, { level = "string or nil" }).level
  table.insert(runner.tests, { name = name, level = level, body = body })
end

return check.library("test", test, declare)
