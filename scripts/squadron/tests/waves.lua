local test = require("base:test")

test("a ring of fire clears the first waves", function()
  test.replay("walkthrough.jsonl")
  assert(state.wave == 3 and state.hearts == 3)
  assert(state.score == 19 * 10 + 100, "the first two waves have 19 scouts and a heavy one")
end)

test("three hits end the game, and keep the best score", function()
  world.saved.best, state.score = 20, 50
  test.wait_until(function() return world.get("game over").enabled end, 20)
  assert(state.hearts == 0 and world.saved.best == 50 and #world.find("drone") == 0)
  test.choose("again")
  assert(state.hearts == 3 and state.score == 0 and world.saved.best == 50)
end)
