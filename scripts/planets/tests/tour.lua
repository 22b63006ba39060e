local test = require("base:test")

test("every world can be visited", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return #state.visited == 5 end, 2)
end)

test("the player can stand under a world", function()
  player:teleport(vec3(0, -9, 0))
  test.wait_until(function() return player.grounded and player.up.y < -0.9 end, 3)
end)
