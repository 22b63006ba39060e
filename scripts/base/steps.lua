-- Going through a list of steps, for `sequence` and `story`. It is not part of the API.
local steps = {}

---Where a list has got to. It is plain data, so it can live in a `state`.
---@class Progress
---@field step integer
---@field waited number Seconds spent on that step.
---@field own? table What that step keeps for itself.

---@return Progress
function steps.beginning()
  return { step = 1, waited = 0 }
end

---@param what string
---@param list table
---@param makers string The functions that steps come from.
function steps.check(what, list, makers)
  for i, step in ipairs(list) do
    if type(step) ~= "table" or not step.run then error(("%s's step %d must come from %s"):format(what, i, makers)) end
  end
end

---Spends `dt` seconds on a list. A step's `run` is given the seconds left in the tick, and returns those still
---left, or nil if it is not done. So does this.
---@param list { [integer]: Step, loop?: boolean }
---@param self Thing
---@param dt number
---@param progress Progress
---@return number?
function steps.advance(list, self, dt, progress)
  -- One lap at most, so that a loop of instant steps still ends the tick.
  for _ = 1, #list do
    if progress.step > #list and list.loop then progress.step = 1 end
    local step = list[progress.step]
    if not step then break end
    local left = step.run(self, dt, progress)
    if not left then return nil end
    dt, progress.step, progress.waited, progress.own = left, progress.step + 1, 0, nil
    if self.removed then return nil end
  end
  return dt
end

return steps
