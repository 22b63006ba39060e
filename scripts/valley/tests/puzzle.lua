local test = require("base:test")

test("clicks alone win the star", function()
  test.replay("walkthrough.jsonl")
  test.wait_until(function() return state.is_solved end, 2)
end)

test("there is no way up before the button is pressed", function()
  player:walk_to(vec3(0, 6, -9.7))
  test.wait(8)
  assert(player.position.y < 2 and not state.is_solved)
end)
