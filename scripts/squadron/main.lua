-- A top-down shooter. You have no gun: your options fire, straight out from where they are.
local controls = require("base:controls")
local drones = require("drones")
local wing = require("wing")

local GOAL = 50

player.control = controls.world()
player.speed = 8
camera.pitch = 58
camera.distance = 18
camera.max_distance = 30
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

state.score = state.score or 0

local function score()
  world.play("base:sounds/thud.wav", { volume = 0.5, pitch = 2 })
  state.score = state.score + 1
  if state.score == GOAL then
    print("The sky is clear")
    world.play("base:sounds/win.wav")
  end
end

on("tick", function(dt)
  if input.pressed("pattern") then wing.next_pattern() end
  wing.update(dt, input.down("fire"), function(thing)
    local is_hit = drones.hit(thing)
    if is_hit then score() end
    return is_hit
  end)
  if state.score < GOAL then drones.update(dt) end
  local progress = state.score < GOAL and ("Drones %d of %d"):format(state.score, GOAL) or "The sky is clear!"
  world.hud = progress .. "     Pattern: " .. wing.pattern_name()
end)
