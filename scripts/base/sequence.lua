-- Behaviour as a list of steps. Its progress lives in `self.state`, so it survives a save.
local check = require("check")

---Calling the library, as `sequence{ step, ..., loop = false }`, gives an `update` function that does each in turn.
---@overload fun(steps: { [integer]: Step, loop?: boolean }): fun(self: Platform, dt: number)
local sequence = {}

-- Sixty ticks add up to a hair under a second.
local SLACK = 1e-6

-- A step's `run` is given the seconds left in the tick. It returns those still left, or nil if it is not done.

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

---@param steps table
---@return fun(self: Platform, dt: number)
local function make(_, steps)
  steps = check.fields("sequence", steps, { loop = "boolean or nil" }, true)
  for i, step in ipairs(steps) do
    if type(step) ~= "table" or not step.run then
      error(("sequence's step %d must come from sequence.wait, wait_until, move_to or call"):format(i))
    end
  end

  return function(self, dt)
    local own = self.state
    local progress = own.sequence or { step = 1, waited = 0 }
    own.sequence = progress
    -- One lap at most, so that a loop of instant steps still ends the tick.
    for _ = 1, #steps do
      if progress.step > #steps and steps.loop then progress.step = 1 end
      local step = steps[progress.step]
      local left = step and step.run(self, dt, progress)
      if not left then return end
      dt, progress.step, progress.waited = left, progress.step + 1, 0
      if self.removed then return end
    end
  end
end

return check.library("sequence", sequence, make)
