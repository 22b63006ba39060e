-- Walk in: the camera comes in with you, and eases back out at the far end.
local fair = require("fair")
local lathe = require("lathe")

local ARCH = lathe({ { 2.6, -0.75 }, { 3, -0.75 }, { 3, 0.75 }, { 2.6, 0.75 }, { 2.6, -0.75 } }, 16, 180)

for i = 1, 6 do
  platform("arch " .. i, {
    shape = ARCH, position = vec3(24, 0, 11 - 1.5 * i), rotation = vec3(-90, 0, 0), color = fair.color(i),
  })
end

fair.sign(vec3(19.5, 0, 10.5), "Camera tunnel", "rides/tunnel.lua")
