-- Four belts in a ring, with crates. A belt's surface moves while the belt stays put.
local fair = require("fair")

local ring = platform("belts", { shape = "none", position = vec3(22, 0.1, -7) })
local ridden = fair.ride("conveyors")

for i = 1, 4 do
  local side = platform({ parent = ring, shape = "none", rotation = vec3(0, 90 * i, 0) })
  local belt = platform("belt " .. i, {
    parent = side, size = vec3(6, 0.2, 3), position = vec3(-1.5, 0, 3), conveyor = vec3(2, 0, 0),
    color = i % 2 == 0 and fair.lilac or fair.sky, on_enter = ridden,
  })
  -- A stud that slides along the edge shows which way the belt runs.
  platform({
    parent = belt, size = vec3(0.5, 0.22, 0.15), color = fair.cream, solid = false,
    position = function(t) return vec3(2 * t % 5.5 - 2.75, 0, 1.3) end,
  })
  prop("crate " .. i, { position = belt:to_world(vec3(0, 0.7, 0)), color = fair.color(i) })
end

fair.sign(vec3(16, 0, -11), "Conveyors and crates", "rides/conveyors.lua")
