---@meta

---Calling the library, as `sequence{ step, ..., loop = false }`, gives an `update` function that does each in turn.
---@class base.sequence
---@overload fun(steps: { [integer]: Step, loop?: boolean }): fun(self: Platform, dt: number)
local sequence = {}

---Waits.
---@param seconds number
---@return Step
function sequence.wait(seconds) end

---Waits until a function returns true.
---@param condition fun(self: Platform): any
---@return Step
function sequence.wait_until(condition) end

---Goes in a straight line to a position in the parent's space.
---@param position vector
---@param speed number
---@return Step
function sequence.move_to(position, speed) end

---Calls a function, and goes straight on.
---@param action fun(self: Platform)
---@return Step
function sequence.call(action) end

return sequence
