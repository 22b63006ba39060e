-- Behaviour as a list of steps. Its progress lives in `self.state`, so it survives a save.
local check = require("check")
local steps = require("steps")

---Calling the library, as `sequence{ step, ..., loop = false }`, gives an `update` function that does each in turn.
---@overload fun(steps: { [integer]: Step, loop?: boolean }): fun(self: Platform, dt: number)
local sequence = {}

-- Sixty ticks add up to a hair under a second.
local SLACK = 1e-6

---Waits.
---@param seconds number
---@return Step
function sequence.wait(seconds)
  check.value("sequence.wait's seconds", seconds, "number")
  return { run = function(_, dt, progress)
    progress.waited = progress.waited + dt
    if progress.waited >= seconds - SLACK then return math.clamp(progress.waited - seconds, 0, dt) end
  end }
end

---Waits until a function returns true.
---@param condition fun(self: Platform): any
---@return Step
function sequence.wait_until(condition)
  check.value("sequence.wait_until's condition", condition, "function")
  return { run = function(self, dt)
    return condition(self) and dt or nil
  end }
end

---Goes in a straight line to a position in the parent's space.
---@param position vector
---@param speed number
---@return Step
function sequence.move_to(position, speed)
  check.value("sequence.move_to's position", position, "vector")
  check.value("sequence.move_to's speed", speed, "positive")
  return { run = function(self, dt)
    local from = self.position
    local way = position - from
    local needed = vector.magnitude(way) / speed
    if needed <= dt + 100 * SLACK then
      self.position = position
      return math.max(0, dt - needed)
    end
    self.position = from + way * (dt / needed)
  end }
end

---Calls a function, and goes straight on.
---@param action fun(self: Platform)
---@return Step
function sequence.call(action)
  check.value("sequence.call's action", action, "function")
  return { run = function(self, dt)
    action(self)
    return dt
  end }
end

---@param list table
---@return fun(self: Platform, dt: number)
local function make(_, list)
  list = check.fields("sequence", list, { loop = "boolean or nil" }, true)
  steps.check("sequence", list, "sequence.wait, wait_until, move_to or call")
  return function(self, dt)
    local own = self.state
    own.sequence = own.sequence or steps.beginning()
    steps.advance(list, self, dt, own.sequence)
  end
end

return check.library("sequence", sequence, make)
