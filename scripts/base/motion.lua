-- Pose functions. Each depends on its clock alone, so it can be previewed.
-- Given "describe" in place of a time, most return what they are made of. The editor finds its handles so.
-- The host also works out the same values itself, when something looks, unless this file has been edited.
---@diagnostic disable: redundant-return-value, return-type-mismatch
local check = require("check")
local easing = require("ease")
local plane = require("plane")
local spline = require("spline")

local motion = {}

local LOOPS = { pingpong = true, loop = true, once = true }

---@param loop? string|boolean
---@return string
local function loop_of(loop)
  if type(loop) == "boolean" then return loop and "loop" or "once" end
  check.choice("there is no loop", loop or "pingpong", LOOPS)
  return loop or "pingpong"
end

---The last of a list, sorted by `start`, that has started at `time`; or the first.
---@param list { start: number }[]
---@param time number
---@return table
local function current(list, time)
  local low, high = 1, #list
  while low < high do
    local middle = math.ceil((low + high) / 2)
    if list[middle].start <= time then low = middle else high = middle - 1 end
  end
  return list[low]
end

---@param value number|vector
---@return vector
local function as_vector(value)
  if type(value) == "number" then return vec3(value, value, value) end
  return value
end

---An even turn, for `rotation`. A plain number turns about Y.
---@param degrees_per_second vector|number
---@return fun(t: number): vector
function motion.spin(degrees_per_second)
  check.value("motion.spin's degrees a second", degrees_per_second, "vector or number")
  local rate = type(degrees_per_second) == "number" and vec3(0, degrees_per_second, 0) or degrees_per_second
  -- Vectors are single precision, so whole turns are dropped to keep an hour's spin smooth.
  return function(t)
    if t == "describe" then return "spin", rate end
    return vec3(math.fmod(rate.x * t, 360), math.fmod(rate.y * t, 360), math.fmod(rate.z * t, 360))
  end
end

---A sine over numbers or vectors. `center` is zero, and `phase`, a share of a cycle, 0.
---@param fields { center?: number|vector, amplitude: number|vector, period: number, phase?: number }
---@return fun(t: number): any
function motion.wave(fields)
  fields = check.fields("motion.wave", fields, {
    center = "number or vector or nil", amplitude = "number or vector", period = "positive", phase = "number or nil",
  })
  ---@type any, any
  local center, amplitude = fields.center or 0, fields.amplitude
  local period, phase = fields.period, fields.phase or 0
  if type(center) ~= type(amplitude) then center, amplitude = as_vector(center), as_vector(amplitude) end
  return function(t)
    if t == "describe" then return "wave", center, amplitude, period, phase end
    return center + amplitude * math.sin(2 * math.pi * (t / period + phase))
  end
end

---Counter-clockwise about `axis` (+Y), from the +X side of `center` (zero).
---@param fields { center?: vector, radius: number, period: number, phase?: number, axis?: vector }
---@return fun(t: number): vector
function motion.circle(fields)
  fields = check.fields("motion.circle", fields, {
    center = "vector or nil", radius = "number", period = "positive", phase = "number or nil", axis = "vector or nil",
  })
  local center, period, phase = fields.center or vector.zero, fields.period, fields.phase or 0
  local axis = plane.unit("motion.circle", fields.axis or vec3(0, 1, 0))
  local start = plane.start(axis) * fields.radius
  return function(t)
    if t == "describe" then return "circle", center, start, vector.cross(axis, start), period, phase end
    return center + plane.turn(start, axis, 360 * (t / period + phase))
  end
end

---@param points vector[]
---@param from integer
---@param step integer 1 or -1.
---@param closed boolean
---@param smooth? boolean
---@return fun(share: number): vector at
---@return number length
---@return vector? from The ends of a straight leg.
---@return vector? to
local function leg_of(points, from, step, closed, smooth)
  local function point(i)
    if closed then return points[(i - 1) % #points + 1] end
    return points[i] or points[i < 1 and 1 or #points] * 2 - points[i < 1 and 2 or #points - 1]
  end
  local a, b = point(from), point(from + step)
  if smooth then return spline(point(from - step), a, b, point(from + 2 * step)) end
  return function(share) return a + (b - a) * share end, vector.magnitude(b - a), a, b
end

---Through points at a speed. It sets off at once, and waits `wait` seconds (0) at each point that it reaches.
---With `smooth` it follows a spline. `ease` is `"linear"` and `loop` is `"pingpong"`.
---@param fields { [integer]: vector, speed: number, wait?: number, ease?: Ease, smooth?: boolean, loop?: Loop }
---@return fun(t: number): vector
function motion.path(fields)
  fields = check.fields("motion.path", fields, {
    speed = "positive", wait = "number or nil", ease = "string or function or nil",
    smooth = "boolean or nil", loop = "string or boolean or nil",
  }, true)
  for i = 1, math.max(1, #fields) do check.value("motion.path's point " .. i, fields[i], "vector") end
  local ease_name, loop, first = fields.ease or "linear", loop_of(fields.loop), fields[1]
  local ease = easing(ease_name)

  local legs, period = {}, 0
  local function add(from, step)
    local at, length, a, b = leg_of(fields, from, step, loop == "loop", fields.smooth)
    legs[#legs + 1] = { start = period, duration = length / fields.speed, at = at, from = a, to = b }
    period = period + length / fields.speed + math.max(0, fields.wait or 0)
  end
  for from = 1, loop == "loop" and #fields or #fields - 1 do add(from, 1) end
  for from = loop == "pingpong" and #fields or 1, 2, -1 do add(from, -1) end
  if period == 0 then return function() return first end end

  return function(t)
    if t == "describe" then return "path", legs, ease_name, loop ~= "once" and period, fields end
    local time = loop == "once" and math.max(0, t) or t % period
    local leg = current(legs, time)
    return leg.at(time < leg.start + leg.duration and ease((time - leg.start) / leg.duration) or 1)
  end
end

---Between numbers or vectors given as `{ time, value }`, in order of time. `ease` and `loop` are as for a path.
---@param fields { [integer]: table, ease?: Ease, loop?: Loop }
---@return fun(t: number): any
function motion.keyframes(fields)
  local types = { ease = "string or function or nil", loop = "string or boolean or nil" }
  fields = check.fields("motion.keyframes", fields, types, true)
  local ease, loop, keys, values = easing(fields.ease), loop_of(fields.loop), {}, {}
  for i = 1, math.max(1, #fields) do
    local name = "motion.keyframes' key " .. i
    check.value(name, fields[i], "table")
    local key, before = { start = fields[i][1], value = fields[i][2] }, keys[i - 1]
    check.value(name .. "'s time", key.start, "number")
    check.value(name .. "'s value", key.value, before and type(before.value) or "number or vector")
    if before and key.start < before.start then error(name .. " is earlier than the one before it") end
    if before then before.next = key end
    keys[i], values[i] = key, key.value
  end
  local span = keys[#keys].start

  return function(t)
    if t == "describe" then return "keyframes", values end
    if span > 0 and loop == "loop" then t = t % span end
    if span > 0 and loop == "pingpong" then t = span - math.abs(t % (2 * span) - span) end
    local key = current(keys, t)
    if not key.next or t <= key.start then return key.value end
    return key.value + (key.next.value - key.value) * ease((t - key.start) / (key.next.start - key.start))
  end
end

---The rotation that turns -Z to `forward`, and +Y as near to `up` as it then can. `up` is +Y by default.
---@param forward vector
---@param up? vector
---@return vector
function motion.aim(forward, up)
  check.value("motion.aim's forward", forward, "vector")
  check.value("motion.aim's up", up, "vector or nil")
  if vector.magnitude(forward) == 0 then error("motion.aim's forward must not be zero") end
  forward = vector.normalize(forward)
  local level = math.sqrt(forward.x ^ 2 + forward.z ^ 2)
  local pitch = math.atan(forward.y, level)
  local yaw = level > 0 and math.atan(-forward.x, -forward.z) or 0
  local right = vec3(math.cos(yaw), 0, -math.sin(yaw))
  local top = up and plane.flatten(up, forward)
  local roll = top and math.atan(-vector.dot(top, right), vector.dot(top, vector.cross(right, forward))) or 0
  return vec3(math.deg(pitch), math.deg(yaw), math.deg(roll))
end

return check.library("motion", motion)
