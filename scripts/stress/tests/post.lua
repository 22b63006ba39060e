local test = require("base:test")

test("the post can be reached over the waves", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return world.hud == "You made it" end, 2)
end)
