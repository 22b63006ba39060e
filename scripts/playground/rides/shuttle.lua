-- A ferry to an islet. It waits at each end.
local fair = require("fair")
local motion = require("base:motion")

platform("shuttle", {
  size = vec3(4, 0.25, 4), color = fair.sky, on_enter = fair.ride("shuttle"),
  position = motion.path({ vec3(-31, 0.13, 3), vec3(-50, 0.13, 3), speed = 7, wait = 2, ease = "sine" }),
})
platform("islet", { shape = "cylinder", size = vec3(9, 1, 9), position = vec3(-56, -0.5, 3), color = fair.mint })

fair.sign(vec3(-28, 0, -0.5), "Shuttle", "rides/shuttle.lua")
