-- Options: satellites that follow the player.
local fair = require("fair")
local orbit = require("base:orbit")

option("wingman", { orbit = orbit.opposite({ radius = 1.3 }), color = fair.butter, size = 0.3 })
option("moon", { orbit = orbit.circle({ radius = 0.9, speed = 140 }), color = fair.lilac, size = 0.2 })
option("duckling", { orbit = orbit.trail({ distance = 2.2 }), color = fair.rose, size = 0.24 })

fair.sign(vec3(4.5, 0, 12), "Options follow you", "options.lua")
