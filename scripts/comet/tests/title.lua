local test = require("base:test")

test("Start puts the comet out", function()
  test.choose("start")
  test.wait_until(function() return world.get("comet").glow == 0 end, 3)
end)

test("only the first place is open to a newcomer", function()
  test.choose("places")
  assert(world.get("harbour").on_click and not world.get("orrery").on_click)
end)
