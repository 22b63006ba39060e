-- A top-down shooter. You have no gun: your options fire, straight out from where they are.
local START = { hearts = 3, score = 0, wave = 0, to_send = 0, wait = 0, pattern = 1 }
for name, value in pairs(START) do state[name] = state[name] or value end

local drones = require("drones")
require("wing")

player.control, player.speed = require("base:controls").world(), 8
camera.pitch, camera.distance, camera.max_distance = 58, 18, 30
world.sky = "#8fd3ea"
require("base:sounds").player()

input.bind("look")
input.bind("fire", "space", "mouse_left", "pad_south")
input.bind("pattern", "e", "mouse_right", "pad_west")

platform("arena", { shape = "cylinder", size = vec3(32, 1, 32), position = vec3(0, -0.5, 0), color = "#fff0d9" })
platform("centre", { shape = "cylinder", size = vec3(9, 0.02, 9), color = "#ffd9c2", solid = false })
for i = 1, 36 do
  local spoke = platform({ shape = "none", rotation = vec3(0, 10 * i, 0) })
  platform({
    parent = spoke, size = vec3(2.9, 0.9, 0.7), position = vec3(0, 0.45, 16),
    color = i % 2 == 0 and "#f7a8b8" or "#a6d8f7",
  })
end

panel("hearts", { anchor = "top_left", size = 36, color = "crimson", text = function()
  return ("♥"):rep(state.hearts)
end })
panel("score", { text = function() return ("Wave %d     Score %d"):format(state.wave, state.score) end })

local game_over = panel("game over", { anchor = "center", align = "center", enabled = false })
panel({ parent = game_over, text = "Game over", size = 56 })
panel("best", { parent = game_over, text = function() return "Best score " .. (world.saved.best or 0) end })
panel("again", { parent = game_over, text = "Play again", on_click = world.restart })

local function end_game()
  world.saved.best = math.max(state.score, world.saved.best or 0)
  game_over.enabled, player.tint = true, "#ffffff50"
  for _, drone in ipairs(world.find("drone")) do drone:remove() end
end

local function begin_wave()
  if state.wave > 0 then
    print(("Wave %d cleared"):format(state.wave))
    world.play("base:sounds/win.wav")
  end
  state.wave = state.wave + 1
  state.to_send, state.wait = 4 + 4 * state.wave, 2
end

on("tick", function(dt)
  if game_over.enabled then return player:hold() end
  if state.hearts == 0 then return end_game() end
  state.wait = state.wait - dt
  if state.to_send > 0 and state.wait <= 0 then
    -- Each wave is longer, thicker and faster than the last, and every tenth drone is a heavy one.
    drones.send(state.to_send % 10 == 0)
    state.to_send, state.wait = state.to_send - 1, 2 / (1 + state.wave)
  elseif state.to_send == 0 and #world.find("drone") == 0 then
    begin_wave()
  end
end)
