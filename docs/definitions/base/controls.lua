---@meta

---@class base.controls
local controls = {}

---Relative to the view, facing the way it goes.
---@return fun(dt: number): vector
function controls.camera() end

---The same, but backward is a backpedal at `back_speed` (2), and the body turns with the view even when idle.
---@param fields? { back_speed?: number }
---@return fun(dt: number): vector, vector
function controls.shoulder(fields) end

---Fixed axes: up is -Z and right is +X.
---@return fun(dt: number): vector
function controls.world() end

---Left and right turn at `turn_speed` (180) degrees a second. Up and down drive.
---@param fields? { turn_speed?: number }
---@return fun(dt: number): vector, vector
function controls.tank(fields) end

---A click on the ground walks there and shows a marker, unless what is clicked has an `on_click`. The keys still work.
---It frees the pointer, and binds the action `tap` to the left button.
---@return fun(dt: number): vector
function controls.tap() end

return controls
