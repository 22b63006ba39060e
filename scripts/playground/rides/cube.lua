-- Inside the zone, up follows your feet. Walk into the pillar and keep going.
local fair = require("fair")

local AT = vec3(-17, 0, -37)

platform("pillar", { size = vec3(2, 4, 2), position = AT + vec3(0, 2, 0), color = fair.cream })
platform("cube", {
  size = vec3(6, 6, 6), position = AT + vec3(0, 7, 0), color = fair.mint, on_enter = fair.ride("cube"),
})
platform("cube's zone", {
  size = vec3(8, 14, 8), position = AT + vec3(0, 7, 0), solid = false, visible = false,
  on_enter = function() player.gravity_free = true end,
  on_leave = function() player.gravity_free = false end,
})

fair.sign(AT + vec3(3, 0, 5), "Walk-around cube", "rides/cube.lua")
