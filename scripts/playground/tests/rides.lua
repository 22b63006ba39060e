local test = require("base:test")

test("every ride can be ridden", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return world.hud == "You have ridden everything!" end, 2)
end)
