-- Stairs, a ramp that can be climbed, and one that is too steep.
local fair = require("fair")

local AT = vec3(-29, 0, -14)

platform("terrace", { size = vec3(9, 3, 3), position = AT + vec3(0, 1.5, -1.5), color = fair.cream })
for i = 1, 11 do
  platform({
    size = vec3(3, 0.25 * i, 0.45), position = AT + vec3(3, 0.125 * i, (11.5 - i) * 0.45),
    color = fair.color(i),
  })
end
platform("ramp", { shape = "wedge", size = vec3(3, 3, 5), position = AT + vec3(0, 1.5, 2.5), color = fair.mint })
platform("cliff", { shape = "wedge", size = vec3(3, 3, 2), position = AT + vec3(-3, 1.5, 1), color = fair.coral })

fair.sign(AT + vec3(5.5, 0, 3), "Slopes and stairs", "rides/slopes.lua")
