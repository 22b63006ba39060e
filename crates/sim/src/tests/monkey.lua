-- Calls the whole API with whatever comes to hand, at the top level and in every kind of callback.
local function words(text) return text:split(" ") end
local function pick(list) return list[math.random(#list)] end

local FIELDS = words("shape size position rotation scale parent solid enabled walkable visible color label blocks_camera "
  .. "conveyor time rate update on_enter on_leave on_touch state name id world_position occupied removed velocity mass orbit")
local SETTINGS = words("spawn spawn_yaw radius height speed acceleration air_control jump_speed coyote_time jump_buffer "
  .. "turn_time max_slope step_height ground_distance ground_distance_falling ground_distance_rising gravity_free align_speed "
  .. "attach_distance control velocity ground ground_normal distance min_distance max_distance pitch yaw focus fov sensitivity "
  .. "pan_speed pan_limit return_speed follow_spin gravity kill_height hud sky")
local METHODS = words("to_world to_local teleport remove impulse launch respawn")
local STRINGS = words("box sphere cylinder wedge none red #12345678 #é a.glb tick land respawn reload jump move look w mouse \0 \255 ..")
local NUMBERS = { 0, 1, -1, 0.5, 2, 3, 45, 90, 1e-30, 1e4, 1e9, 1e17, -1e38, 1e300, 0 / 0, math.huge }
local FUNCTIONS = { platform, prop, option, on, vec3, print, require, world.cast, world.overlap, input.bind, input.value, input.vector }
for _, library in ipairs({ "motion", "orbit", "controls", "sequence" }) do
  for _, member in pairs(require("base:" .. library)) do table.insert(FUNCTIONS, member) end
end

local made, act = { player, camera, world, input }, nil

local function number() return math.random() < 0.7 and math.random() * 6 or pick(NUMBERS) end
local function point() return vec3(number(), number(), number()) end

local function value(depth)
  local kind = math.random(depth < 2 and 14 or 11)
  if kind <= 2 then return number() end
  if kind <= 5 then return point() end
  if kind == 6 then return math.random() < 0.5 end
  if kind == 7 then return pick(STRINGS) end
  if kind == 8 then return pick(made) end
  if kind == 9 then return nil end
  if kind == 10 then return function() return point() end end
  if kind == 11 then return function() if math.random() < 0.05 then act() end return math.random() < 0.9 and point() or value(2) end end
  if kind == 12 then return { vertices = { point(), point(), point(), point() }, triangles = { 1, 2, 3, 2, 3, math.random(5) } } end
  local fields = {}
  for _ = 1, math.random(0, 3) do fields[math.random() < 0.9 and pick(FIELDS) or 1] = value(depth + 1) end
  return fields
end

local ACTS = {
  function() table.insert(made, (pick(FUNCTIONS)(value(0), value(0), value(1)))) end,
  function() table.insert(made, pick({ platform, platform, prop, option })({ [pick(FIELDS)] = value(0), size = point() })) end,
  function() table.insert(made, platform({ parent = pick(made), shape = value(0), [pick(FIELDS)] = value(0) })) end,
  function() pick(made)[pick(FIELDS)] = value(0) end,
  function() pick(made)[pick(FIELDS)] = value(1) end,
  function() made[math.random(3)][pick(SETTINGS)] = value(0) end,
  function() state[pick(STRINGS)] = pick(made)[pick(math.random() < 0.5 and FIELDS or SETTINGS)] end,
  function() pick(made).state[value(1)] = value(0) end,
  function() pick(made)[pick(METHODS)](pick(made), value(1)) end,
  function() table.insert(made, pick(world.overlap(point(), number()))) end,
}

function act() pcall(pick(ACTS)) end

platform("floor", { size = vec3(30, 1, 30), position = vec3(0, -0.5, 0) })
for _ = 1, 150 do act() end
on("tick", function() for _ = 1, 15 do act() end end)
