local test = require("base:test")

for _, level in ipairs({ "harbour", "orrery", "moons", "tail" }) do
  test(level .. " can be passed", { level = level }, function()
    test.replay("walkthroughs/" .. level .. ".jsonl")
    test.wait_until(function() return world.saved[level] end, 1)
    assert(not world.saved.normal, "one place alone is no best time")
  end)
end
