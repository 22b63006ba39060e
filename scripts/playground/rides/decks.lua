-- Three floors that stay where they are: one turns, one rocks, and one grows and shrinks.
local fair = require("fair")
local motion = require("base:motion")

platform("turntable", {
  shape = "cylinder", size = vec3(7, 0.25, 7), position = vec3(12, 0.125, 7), color = fair.rose,
  rotation = motion.spin(vec3(0, 90, 0)),
  on_enter = fair.ride("turntable"),
})
fair.sign(vec3(13, 0, 2), "Turntable", "rides/decks.lua")

platform({ shape = "sphere", size = vec3(1.6, 1.6, 1.6), position = vec3(-12, -0.2, 8), color = fair.plum })
platform("rocking deck", {
  size = vec3(6, 0.2, 5), position = vec3(-12, 0.7, 8), color = fair.peach,
  rotation = function(t) return vec3(0, 0, 11 * math.sin(1.2 * t)) end,
  on_enter = fair.ride("rocking deck"),
})
fair.sign(vec3(-13, 0, 3.5), "Rocking deck", "rides/decks.lua")

platform("breathing floor", {
  size = vec3(5, 0.25, 5), position = vec3(-18.5, 0.125, -6), color = fair.lilac,
  scale = function(t) return vec3(1 + 0.4 * math.sin(t), 1, 1 + 0.4 * math.cos(t)) end,
  on_enter = fair.ride("breathing floor"),
})
fair.sign(vec3(-15, 0, -11), "Breathing floor", "rides/decks.lua")
