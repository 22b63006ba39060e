local test = require("base:test")

-- An add-on has no level of its own, so its tests bring a floor.
platform("floor", { size = vec3(40, 1, 40), position = vec3(0, -0.5, 0) })

local function jump_to_the_top()
  test.press("jump")
  test.wait_until(function() return player.velocity.y <= 0 end)
  return player.position.y
end

test("a second jump goes higher, and a third does not", function()
  test.wait(0.1)
  local first, second, third = jump_to_the_top(), jump_to_the_top(), jump_to_the_top()
  assert(second > first + 1 and third < second)
end)

test("a dash goes forward", function()
  test.wait(0.1)
  test.press("dash")
  test.wait_until(function() return player.position.z < -1.5 end, 1)
end)
