-- The island, its trees and its balloons.
local fair = require("fair")
local lathe = require("lathe")
local motion = require("base:motion")

local MIDDLE = vec3(0, 0, -12)

platform("lawn", {
  shape = "cylinder", size = vec3(80, 1, 80), position = MIDDLE - vec3(0, 0.5, 0), color = fair.grass,
})
platform("rock", {
  shape = lathe({ { 39.5, -1 }, { 36, -6 }, { 20, -15 }, { 0, -22 } }), position = MIDDLE, color = fair.peach,
})
-- Paving is only paint: with `solid = false` the lawn under it is what is stood on.
platform("square", {
  shape = "cylinder", size = vec3(26, 0.02, 26), position = vec3(0, 0, -4), color = fair.cream, solid = false,
})
platform("avenue", { size = vec3(5, 0.01, 56), position = vec3(0, 0, -3), color = fair.cream, solid = false })

for i = 1, 26 do
  local angle, height = math.rad(i * 12.4 + 196), 2.5 + math.random() * 2
  local foot = MIDDLE + vec3(math.cos(angle), 0, math.sin(angle)) * (36.5 + math.random() * 2)
  local trunk = platform({
    shape = "cylinder", size = vec3(0.45, height, 0.45), position = foot + vec3(0, height / 2, 0), color = "#d9b89c",
    blocks_camera = false,
  })
  platform({
    parent = trunk, shape = "sphere", size = vec3(1, 1.15, 1) * (1.4 + height / 2),
    position = vec3(0, height / 2 + 1, 0),
    color = i % 3 == 0 and fair.rose or "#93d6a8",
  })
end

for i = 1, 9 do
  local angle = i * 0.7 + 3.3
  local home = MIDDLE + vec3(math.cos(angle), 0, math.sin(angle)) * (58 + i % 3 * 12) + vec3(0, 12 + i % 4 * 4, 0)
  local balloon = platform({
    shape = "sphere", size = vec3(6, 7, 6), color = fair.color(i),
    position = motion.wave({ center = home, amplitude = vec3(0, 1.5, 0), period = 11, phase = i / 9 }),
  })
  platform({ parent = balloon, size = vec3(1.3, 1, 1.3), position = vec3(0, -4.6, 0), color = "#d9b89c" })
end
