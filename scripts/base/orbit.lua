-- Orbits for options. What they remember lives in `self.state`, so it survives a save.
local check = require("check")
local plane = require("plane")

local orbit = {}

---Swings by the shorter arc, at `speed` (690) degrees a second, to the side opposite the wished move, and
---stays when there is none. `radius` is 2, and `axis` the player's up.
---@param fields? { radius?: number, speed?: number, axis?: vector }
---@return fun(t: number, self: Option): vector
function orbit.opposite(fields)
  local types = { radius = "number or nil", speed = "number or nil", axis = "vector or nil" }
  fields = check.fields("orbit.opposite", fields, types)
  local radius, speed = fields.radius or 2, math.abs(fields.speed or 690)
  local fixed = fields.axis and plane.unit("orbit.opposite", fields.axis)
  return function(_, self)
    local axis = fixed or player.up
    local side = plane.flatten(self.state.side or -player.forward, axis) or plane.start(axis)
    local goal = plane.flatten(-player.move, axis)
    if goal then
      local left = math.deg(math.atan(vector.dot(vector.cross(side, goal), axis), vector.dot(side, goal)))
      side = plane.turn(side, axis, math.clamp(left, -speed * world.dt, speed * world.dt))
    end
    self.state.side = side
    return side * radius
  end
end

---Goes round at `speed` (180) degrees a second. `radius` is 2, `phase` 0, and `axis` the player's up.
---@param fields? { radius?: number, speed?: number, phase?: number, axis?: vector }
---@return fun(t: number, self: Option): vector
function orbit.circle(fields)
  local types = { radius = "number or nil", speed = "number or nil", phase = "number or nil", axis = "vector or nil" }
  fields = check.fields("orbit.circle", fields, types)
  local radius, speed, phase = fields.radius or 2, fields.speed or 180, fields.phase or 0
  local fixed = fields.axis and plane.unit("orbit.circle", fields.axis)
  return function(t, self)
    local axis = fixed or player.up
    -- Where the angle starts is carried along as up turns, so that it never flips.
    self.state.start = self.state.start and plane.flatten(self.state.start, axis) or plane.start(axis)
    return plane.turn(self.state.start, axis, speed * t + 360 * phase) * radius
  end
end

---Follows the player's track, `distance` (2) behind.
---@param fields? { distance?: number }
---@return fun(t: number, self: Option): vector
function orbit.trail(fields)
  local distance = math.max(0, check.fields("orbit.trail", fields, { distance = "number or nil" }).distance or 2)
  local spacing = math.max(0.05, distance / 100)
  return function(_, self)
    local here, track = player.position + player.up * (player.height / 2), self.state.track
    local step = track and vector.magnitude(here - track[1])
    -- A teleport leaves no track to follow.
    if not track or step > 5 + spacing + vector.magnitude(player.velocity) * world.dt * 2 then
      track = { here, here - player.forward * distance }
      self.state.track = track
    elseif step >= spacing then
      table.insert(track, 1, here)
    end

    local at, left = here, distance
    for i, point in ipairs(track) do
      local length = vector.magnitude(point - at)
      if length > left then
        for old = #track, i + 1, -1 do track[old] = nil end
        return at + (point - at) * (left / length) - here
      end
      at, left = point, left - length
    end
    return at - here
  end
end

---Fixed in the player's own axes: +X right, +Y up, -Z forward.
---@param fields { offset: vector }
---@return fun(t: number, self: Option): vector
function orbit.formation(fields)
  local offset = check.fields("orbit.formation", fields, { offset = "vector" }).offset
  return function()
    return vector.cross(player.forward, player.up) * offset.x + player.up * offset.y - player.forward * offset.z
  end
end

return check.library("orbit", orbit)
