local test = require("base:test")

test("every gem can be reached", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return state.gems == 3 end, 2)
end)

test("walking into the tower goes up its wall", function()
  test.hold("move", vec3(0, 1, 0))
  test.wait_until(function() return player.ground == world.get("tower") and player.position.y > 5 end, 4)
end)
