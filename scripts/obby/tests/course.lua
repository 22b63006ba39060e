local test = require("base:test")

test("the course can be finished with every coin", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return state.finished end, 2)
  assert(state.coins == 6 and world.saved.best == state.time)
end)

test("lava sends the player back to the start", function()
  player:teleport(vec3(5, 0, -12))
  test.wait_until(function() return player.ground == world.get("start") end, 2)
end)
