-- A pivot has no shape. What hangs from it swings on an arc.
local fair = require("fair")
local motion = require("base:motion")

local TOP = vec3(-19, 9.2, -24)

local pivot = platform("pendulum", {
  shape = "none", position = TOP, rotation = motion.wave({ amplitude = vec3(0, 0, 32), period = 7 }),
})
platform("swing", {
  parent = pivot, size = vec3(3, 0.2, 4), position = vec3(0, -8.9, 0), color = fair.butter,
  on_enter = fair.ride("pendulum"),
})
platform({ parent = pivot, size = vec3(0.25, 8.9, 0.25), position = vec3(0, -4.45, -1.9), color = fair.cream })
platform({ parent = pivot, size = vec3(3, 1, 0.2), position = vec3(0, -8.3, -1.9), color = fair.coral })

platform({
  shape = "cylinder", size = vec3(1.4, 1.8, 1.4), position = TOP + vec3(0, 0, -2.4), rotation = vec3(90, 0, 0),
  color = fair.coral,
})
for _, side in ipairs({ -1, 1 }) do
  platform({
    size = vec3(0.5, 10, 0.5), position = TOP + vec3(1.8 * side, -4.6, -2.8), rotation = vec3(0, 0, 21 * side),
    color = fair.lilac,
  })
end

fair.sign(vec3(-14, 0, -19.5), "Pendulum", "rides/pendulum.lua")
