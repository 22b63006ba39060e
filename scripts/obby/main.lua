-- A timed course. The layout is here; how each piece behaves is in pieces.lua.
local pieces = require("pieces")

player.spawn = vec3(0, 0, 2)
camera.pitch = 20
world.kill_height = -12
world.sky = "#9fc3f5"
require("base:sounds").player()

pieces.checkpoint("start", vec3(0, 0, 0), vec3(8, 1, 8))

pieces.lava(vec3(0, -1.5, -11.5), vec3(14, 1, 17))
for i, at in ipairs({ vec3(0, 0, -7), vec3(-1.5, 0.3, -11.3), vec3(0.5, 0, -15.6) }) do
  platform("stone " .. i, {
    shape = "cylinder", size = vec3(2.8, 2.4, 2.8), position = at - vec3(0, 1.2, 0), color = "#fff6e5",
  })
  pieces.coin(at)
end
pieces.checkpoint("camp", vec3(0, 0, -22), vec3(6, 1, 6))

for i = 0, 3 do pieces.crumbling_tile(vec3(0, 0, -26.7 - 3.2 * i)) end
pieces.coin(vec3(0, 0, -31.5))

pieces.checkpoint("yard", vec3(0, 0, -43), vec3(12, 1, 10))
pieces.switch(vec3(4, 0, -42), pieces.door(vec3(0, 0, -47.5)))

pieces.seesaw(vec3(0, 0, -53.3))
pieces.coin(vec3(0, 0, -53.3))

platform("foot", { size = vec3(6, 1, 6), position = vec3(0, -1, -61.6), color = "#bfe6b0" })
pieces.bounce_pad(vec3(0, -0.5, -62.5), 13)
pieces.checkpoint("ledge", vec3(0, 5, -69), vec3(6, 1, 6))

platform("gangway", { size = vec3(3, 1, 9), position = vec3(0, 4.5, -76.5), color = "#fff6e5" })
pieces.press(vec3(0, 5, -76.5))
pieces.coin(vec3(0, 5, -76.5))

pieces.finish(vec3(0, 5, -84.5))

-- Islets off to the sides, for the look of it.
for i = 1, 16 do
  local size = 3 + math.random() * 4
  local at = vec3((i % 2 * 2 - 1) * (15 + math.random() * 16), math.random() * 10 - 7, 4 - 6.5 * i)
  local islet = platform({ shape = "cylinder", size = vec3(size, 0.6, size), position = at, color = "#bfe6b0" })
  platform({
    parent = islet, shape = "sphere", size = vector.one * (size * 0.95), scale = vec3(1, 0.5, 1),
    position = vec3(0, -size / 4, 0), color = "#ffcfa3",
  })
  platform({
    parent = islet, shape = "cylinder", size = vec3(0.3, 2, 0.3), position = vec3(0, 1.2, 0), color = "#d9b89c",
  })
  platform({
    parent = islet, shape = "sphere", size = vec3(2.2, 2.5, 2.2), position = vec3(0, 3, 0),
    color = i % 3 == 0 and "#f7a8b8" or "#93d6a8",
  })
end

state.time = state.time or 0
on("tick", function(dt)
  if player.position.z < -4 then state.started = true end
  if state.started and not state.finished then state.time = state.time + dt end
  local time = (state.finished and "Finished in %.1f s" or "%.1f s"):format(state.time)
  local best = world.saved.best and ("     Best %.1f s"):format(world.saved.best) or ""
  world.hud = ("%s     Coins %d of %d%s"):format(time, state.coins, pieces.coins, best)
end)
