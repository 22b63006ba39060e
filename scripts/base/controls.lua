-- Control schemes, for `player.control`. Each reads the "move" action.
local check = require("check")
local marker = require("marker")
local plane = require("plane")

local controls = {}

---@param stick vector
---@return vector
local function from_view(stick)
  return camera.right * stick.x + camera.heading * stick.y
end

---Relative to the view, facing the way it goes.
---@return fun(dt: number): vector
function controls.camera()
  return function() return from_view(input.vector("move")) end
end

---The same, but backward is a backpedal at `back_speed` (2), and the body turns with the view even when idle.
---@param fields? { back_speed?: number }
---@return fun(dt: number): vector, vector
function controls.shoulder(fields)
  local back_speed = check.fields("controls.shoulder", fields, { back_speed = "number or nil" }).back_speed or 2
  return function()
    local stick = input.vector("move")
    local move, tilt = from_view(stick), vector.magnitude(stick)
    -- A stick held sideways is never quite level, so backward starts a little past that.
    if stick.y < -0.25 * tilt then
      return move * math.min(1, back_speed / math.max(player.speed, 1e-6)), camera.heading
    end
    return move, tilt > 0 and move or camera.heading
  end
end

---Fixed axes: up is -Z and right is +X.
---@return fun(dt: number): vector
function controls.world()
  return function()
    local stick = input.vector("move")
    return vec3(stick.x, 0, -stick.y)
  end
end

---Left and right turn at `turn_speed` (180) degrees a second. Up and down drive.
---@param fields? { turn_speed?: number }
---@return fun(dt: number): vector, vector
function controls.tank(fields)
  local turn_speed = check.fields("controls.tank", fields, { turn_speed = "number or nil" }).turn_speed or 180
  return function(dt)
    local stick = input.vector("move")
    -- Turning and driving are apart here, so a diagonal does both in full.
    stick = stick * (vector.magnitude(stick) / math.max(math.abs(stick.x), math.abs(stick.y), 1e-6))
    local facing = plane.turn(player.facing, player.up, -stick.x * turn_speed * dt)
    return facing * stick.y, facing
  end
end

---The ground under the pointer, past whatever cannot be seen, unless something with an `on_click` takes the click.
---@return Hit?
local function pointed_at()
  local from, direction = camera:ray(input.vector("point"))
  local unseen = {}
  while true do
    local hit = world.cast(from, from + direction * 5000, unseen)
    if not hit or hit.thing.on_click then return nil end
    if hit.thing.visible then return hit end
    unseen[#unseen + 1] = hit.thing
  end
end

---A click on the ground walks there and shows a marker, unless what is clicked has an `on_click`. The keys still work.
---It frees the pointer, and binds the action `tap` to the left button.
---@return fun(dt: number): vector
function controls.tap()
  camera.free_pointer = true
  input.bind("tap", "mouse_left")
  marker.make()
  return function()
    local hit = input.pressed("tap") and pointed_at()
    if hit then
      -- A little off the surface, so that the side of a thin one is not in doubt.
      player:walk_to(hit.position + hit.normal * 0.25, hit.thing)
      marker.show(hit)
    end
    return from_view(input.vector("move"))
  end
end

return check.library("controls", controls)
