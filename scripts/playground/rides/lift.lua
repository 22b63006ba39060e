-- A lift that goes up at 40 metres a second and stops dead, and still does not throw you.
local fair = require("fair")
local sequence = require("base:sequence")

local BOTTOM, TOP = vec3(18, 0.13, -25), vec3(18, 22, -25)

platform("lift", {
  shape = "cylinder", size = vec3(4, 0.25, 4), position = BOTTOM, color = fair.coral, on_enter = fair.ride("lift"),
  update = sequence({
    sequence.wait_until(function(self) return self.occupied end),
    sequence.wait(1),
    sequence.move_to(TOP, 40),
    sequence.wait(3),
    sequence.move_to(BOTTOM, 12),
    loop = true,
  }),
})

for i = 0, 7 do
  platform({
    shape = "cylinder", size = vec3(1.6, 2.75, 1.6), position = vec3(18, 1.375 + 2.75 * i, -29),
    color = i % 2 == 0 and fair.rose or fair.cream,
  })
end
platform("lookout", {
  shape = "cylinder", size = vec3(5, 0.25, 5), position = TOP + vec3(0, 0, -4.5), color = fair.butter,
})

fair.sign(vec3(14.5, 0, -22), "Very fast lift", "rides/lift.lua")
