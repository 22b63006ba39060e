local test = require("base:test")

for level, next_level in pairs({ harbour = "orrery", orrery = "moons", moons = "tail" }) do
  test(("%s leads to %s, and the clock goes on"):format(level, next_level), { level = level }, function()
    test.replay("walkthroughs/" .. level .. ".jsonl")
    test.wait_until(function() return world.level == next_level end, 2)
    assert(world.saved[level] > 0 and state.time > 30 and state.stars == 0)
  end)
end

test("the tail leads to the heart, but one place alone is no best time", { level = "tail" }, function()
  test.replay("walkthroughs/tail.jsonl")
  test.wait_until(function() return world.get("comet").glow > 0 end, 3)
  assert(world.saved.tail > 0 and not world.saved.normal)
end)
