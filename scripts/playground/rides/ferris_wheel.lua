-- Each gondola turns back as fast as the wheel turns forward, so it stays level.
local fair = require("fair")
local lathe = require("lathe")
local motion = require("base:motion")

local HUB, RADIUS, SPEED, CARS = vec3(0, 11.8, -36), 9, 12, 8

local wheel = platform("wheel", { shape = "none", position = HUB, rotation = motion.spin(vec3(0, 0, SPEED)) })
local RIM = lathe({
  { RADIUS - 0.2, 0 }, { RADIUS, 0.2 }, { RADIUS + 0.2, 0 }, { RADIUS, -0.2 }, { RADIUS - 0.2, 0 },
}, 48)
for _, scale in ipairs({ 1, 0.55 }) do
  platform({
    parent = wheel, shape = RIM, scale = scale, position = vec3(0, 0, -1.9), rotation = vec3(90, 0, 0),
    color = fair.coral,
  })
end
platform({
  parent = wheel, shape = "sphere", size = vec3(2.4, 2.4, 2), position = vec3(0, 0, -2.2), color = fair.butter,
})
for _, side in ipairs({ -1, 1 }) do
  platform({
    size = vec3(0.7, 13, 0.7), position = HUB + vec3(2.5 * side, -6, -2.9), rotation = vec3(0, 0, 23 * side),
    color = fair.plum,
  })
end

local ROOF = lathe({ { 0, 0.1 }, { 1.9, -0.6 }, { 0, -0.5 } }, 16)
local ridden = fair.ride("Ferris wheel")
for i = 1, CARS do
  local arm = platform({ parent = wheel, shape = "none", rotation = vec3(0, 0, 360 * i / CARS) })
  platform({ parent = arm, size = vec3(RADIUS, 0.2, 0.2), position = vec3(RADIUS / 2, 0, -1.9), color = fair.cream })
  local roof = platform({
    parent = arm, shape = ROOF, position = vec3(RADIUS, 0, 0), color = fair.color(i), blocks_camera = false,
    rotation = function(t) return vec3(0, 0, -SPEED * t - 360 * i / CARS) end,
  })
  platform("gondola " .. i, {
    parent = roof, size = vec3(3, 0.15, 2.8), position = vec3(0, -2.7, 0), color = fair.color(i),
    on_enter = ridden,
  })
  platform({ parent = roof, size = vec3(3, 0.9, 0.12), position = vec3(0, -2.2, -1.35), color = fair.color(i) })
  platform({ parent = roof, size = vec3(0.12, 2.4, 0.12), position = vec3(0, -1.5, -1.35), color = fair.cream })
end

fair.sign(vec3(4.5, 0, -30), "Ferris wheel", "rides/ferris_wheel.lua")
