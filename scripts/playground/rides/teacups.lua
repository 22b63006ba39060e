-- Spinning cups on a spinning saucer. A child's pose is relative to its parent's.
local fair = require("fair")
local lathe = require("lathe")
local motion = require("base:motion")

local saucer = platform("saucer", {
  shape = "cylinder", size = vec3(17, 0.2, 17), position = vec3(0, 0.1, -4), color = fair.sky,
  rotation = motion.spin(vec3(0, 20, 0)),
})

local WALL = lathe({ { 1.45, 0 }, { 1.9, 0.35 }, { 2.15, 0.95 }, { 2.05, 0.95 }, { 1.8, 0.4 }, { 1.35, 0 } }, 28, 290)
local HANDLE = lathe({ { 0.3, 0 }, { 0.39, 0.1 }, { 0.48, 0 }, { 0.39, -0.1 }, { 0.3, 0 } }, 16)
local ridden = fair.ride("teacups")

for i, color in ipairs({ fair.rose, fair.butter, fair.mint, fair.lilac }) do
  local angle = math.rad(90 * i + 45)
  local cup = platform("cup " .. i, {
    parent = saucer, shape = "cylinder", size = vec3(3.8, 0.1, 3.8), color = fair.cream, on_enter = ridden,
    position = vec3(math.cos(angle) * 5.4, 0.15, math.sin(angle) * 5.4),
    rotation = motion.spin(vec3(0, -50 - 10 * i, 0)),
  })
  platform({ parent = cup, shape = WALL, color = color, blocks_camera = false, on_enter = ridden })
  platform({
    parent = cup, shape = HANDLE, position = vec3(-2.3, 0.65, 0), rotation = vec3(90, 0, 0), color = color,
    solid = false,
  })
end

local pot = platform("teapot", {
  parent = saucer, shape = "sphere", size = vec3(3.2, 2.7, 3.2), position = vec3(0, 1.3, 0), color = fair.coral,
})
platform({ parent = pot, shape = "sphere", size = vec3(1.8, 0.6, 1.8), position = vec3(0, 1.2, 0), color = fair.cream })
platform({
  parent = pot, shape = "sphere", size = vec3(0.5, 0.5, 0.5), position = vec3(0, 1.65, 0), color = fair.coral,
})
platform({
  parent = pot, shape = HANDLE, scale = 1.9, position = vec3(-1.7, 0.2, 0), rotation = vec3(90, 0, 0),
  color = fair.cream,
})
platform({
  parent = pot, shape = lathe({ { 0.5, 0 }, { 0.2, 1.7 } }, 16), position = vec3(1.1, -0.1, 0),
  rotation = vec3(0, 0, -48), color = fair.coral,
})

fair.sign(vec3(-4.5, 0, 6), "Teacups", "rides/teacups.lua")
