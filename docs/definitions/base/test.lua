---@meta

---Calling the library, as `test(name, body)` or `test(name, { level = "cave" }, body)`, declares a test.
---@class base.test
---@overload fun(name: string, fields: { level?: string }|fun(), body?: fun())
local test = {}

---Lets the game play on.
---@param seconds number
function test.wait(seconds) end

---Plays on until a function returns true, and fails if that takes more than `seconds` (10).
---@param condition fun(): any
---@param seconds? number
function test.wait_until(condition, seconds) end

---Holds an action from the next tick on: at a vector or a number, or else down. `false` lets go.
---@param action string
---@param value? vector|number|boolean
function test.hold(action, value) end

---Presses an action and lets go, which takes two ticks.
---@param action string
function test.press(action) end

---Chooses a button that shows, given as a panel or by its name. That takes a tick.
---@param button Panel|string
function test.choose(button) end

---Plays an input file of the mod, such as its walkthrough, and waits for its end.
---@param path string
function test.replay(path) end

return test
