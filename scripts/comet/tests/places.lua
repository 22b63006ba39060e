local test = require("base:test")

test("the clock starts with the first step", { level = "harbour" }, function()
  test.wait(1)
  assert(state.time == 0)
  test.hold("move", vec3(-0.1, 0, 0))
  test.wait_until(function() return state.time > 0.5 end, 1)
end)

test("the keeper talks, and shows the way", { level = "harbour" }, function()
  test.hold("move", vector.normalize(vec3(3, 5, 0)))
  test.wait_until(function() return world.get("story keeper").enabled end, 2)
  test.wait(0.1)
  test.press("jump")
  test.choose("story keeper answer 1")
  test.wait_until(function() return camera.position.z < -170 end, 2)
end)

test("a stomp takes a third of the king's bar", { level = "moons" }, function()
  local king = world.get("king") --[[@as Character]]
  king.enabled = true
  test.wait(0.1)
  assert(world.get("king's health").enabled and world.get("king's bar").width == "100%")
  player:teleport(king.position + vec3(0, 4, 0))
  test.wait_until(function() return world.get("king's bar").width == 200 / 3 .. "%" end, 2)
end)

for _, case in ipairs({ { time = 250, best = "4:10" }, { time = 350, best = "5:00" } }) do
  test(("a whole journey in %d s, after one in 300 s"):format(case.time), { level = "tail" }, function()
    world.saved.normal, state.time, state.is_whole, state.sparks = 300, case.time, true, 3
    player:teleport(vec3(0, 18, -408))
    test.wait(5)
    test.press("jump")
    test.wait_until(function() return world.level == "title" end, 2)
    assert(world.get("best").text == "Best time " .. case.best and world.get("time"))
  end)
end
