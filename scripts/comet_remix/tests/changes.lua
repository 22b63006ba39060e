local test = require("base:test")

test("the ferry is quicker", { level = "harbour" }, function()
  test.wait(2)
  assert(math.abs(world.get("comet:ferry").time - 3) < 0.1)
end)

test("the king is crimson", { level = "moons" }, function()
  assert(world.get("comet:king").label == "The crimson king")
end)
