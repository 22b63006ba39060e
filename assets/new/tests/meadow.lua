-- `teacup test` plays each of these with no window.
local test = require("base:test")

test("the turntable is one jump from the start", { level = "meadow" }, function()
  test.hold("move", vec3(0, 1, 0))
  test.wait_until(function() return player.position.z < -3.5 end)
  test.hold("jump")
  test.wait_until(function() return player.grounded and player.ground == world.get("turntable") end, 2)
end)
