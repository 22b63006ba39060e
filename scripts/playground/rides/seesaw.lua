-- A real seesaw: a prop on a hinge, which tips under whoever walks along it.
local fair = require("fair")

local AT = vec3(7.5, 0.9, 11.5)

platform("trestle", {
  shape = "cylinder", size = vec3(0.5, 0.6, 0.5), position = AT - vec3(0, 0.6, 0), color = fair.plum,
})
local plank = prop("plank", { size = vec3(6, 0.15, 1.6), position = AT, mass = 60, color = fair.coral })
joint("hinge", { kind = "hinge", a = plank, axis = vec3(0, 0, 1), limits = { -15, 15 } })

fair.sign(vec3(6, 0, 9.8), "Seesaw", "rides/seesaw.lua")
