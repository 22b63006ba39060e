---@meta

---@class base.orbit
local orbit = {}

---Swings by the shorter arc, at `speed` (690) degrees a second, to the side opposite the wished move, and
---stays when there is none. `radius` is 2, and `axis` the player's up.
---@param fields? { radius?: number, speed?: number, axis?: vector }
---@return fun(t: number, self: Option): vector
function orbit.opposite(fields) end

---Goes round at `speed` (180) degrees a second. `radius` is 2, `phase` 0, and `axis` the player's up.
---@param fields? { radius?: number, speed?: number, phase?: number, axis?: vector }
---@return fun(t: number, self: Option): vector
function orbit.circle(fields) end

---Follows the player's track, `distance` (2) behind.
---@param fields? { distance?: number }
---@return fun(t: number, self: Option): vector
function orbit.trail(fields) end

---Fixed in the player's own axes: +X right, +Y up, -Z forward.
---@param fields { offset: vector }
---@return fun(t: number, self: Option): vector
function orbit.formation(fields) end

return orbit
