-- Directions in the plane at right angles to an axis. It is not part of the API.
local plane = {}

---@param what string
---@param axis vector
---@return vector
function plane.unit(what, axis)
  if vector.magnitude(axis) == 0 then error(what .. "'s axis must not be zero") end
  return vector.normalize(axis)
end

---The unit direction that is left once the part along the axis is taken out, if any is.
---@param direction vector
---@param axis vector
---@return vector?
function plane.flatten(direction, axis)
  local flat = direction - axis * vector.dot(direction, axis)
  return vector.magnitude(flat) > 1e-4 and vector.normalize(flat) or nil
end

---Where angles are measured from: +X, or +Y about the X axis.
---@param axis vector
---@return vector
function plane.start(axis)
  return plane.flatten(vec3(1, 0, 0), axis) or vec3(0, 1, 0)
end

---Turns a direction that lies in the plane, counter-clockwise.
---@param direction vector
---@param axis vector
---@param degrees number
---@return vector
function plane.turn(direction, axis, degrees)
  local angle = math.rad(degrees)
  return direction * math.cos(angle) + vector.cross(axis, direction) * math.sin(angle)
end

return plane
