-- A square of COUNT platforms on base:motion, with a rider on the first. With WALKERS, a character walks on each of the others.
local motion = require("base:motion")

local function in_circles() return vec3(math.cos(4 * world.time), 0, math.sin(4 * world.time)) end

local side = math.ceil(math.sqrt(COUNT))
for i = 0, COUNT - 1 do
  local home = vec3(i % side * 6, 0, math.floor(i / side) * 6)
  platform("tile " .. i, {
    size = vec3(3, 0.5, 3),
    position = motion.wave({ center = home, amplitude = vec3(1, 0, 0), period = 6 }),
    rotation = motion.spin(30),
  })
  if WALKERS and i > 0 then character({ spawn = home + vec3(0, 0.3, 0), speed = 1, control = in_circles }) end
end
player.spawn = vec3(0, 0.3, 0)
