-- A comet has gone out, and shed its three sparks. Gather them, and carry them to its heart.
local journey = require("journey")
local parts = require("parts")
local sparks = require("sparks")

world.gravity = vec3(0, -16, 0)
world.kill_height = -22
player.model = "models/hero.glb"
player.height = 1.5
player.jump_speed = 7.5
player.air_control = 0.7
player.attach_distance = 40
require("base:sounds").player()

journey.through({
  require("places.harbour"),
  require("places.orrery"),
  require("places.moons"),
  require("places.tail"),
})

state.time = state.time or 0

---@param seconds number
---@return string
local function clock(seconds)
  return ("%d:%02d"):format(math.floor(seconds / 60), math.floor(seconds % 60))
end

---@return table
local function headline()
  local best = world.saved[world.settings.difficulty]
  local record = best and "\nBest time " .. clock(best) or ""
  if state.finished then
    return { text = "The comet shines again!\n" .. clock(state.time) .. record, anchor = "top", size = 40 }
  elseif state.time < 0.5 then
    return { text = "COMET" .. record, anchor = "top", size = 64, color = "#fff3c4" }
  end
  return { text = journey.place().name, anchor = "top", size = 20 }
end

on("tick", function(dt)
  local has_begun = state.time > 0 or vector.magnitude(player.move) > 0
  if has_begun and not state.finished then state.time = state.time + dt end
  world.hud = {
    headline(),
    { text = ("★ %d of %d"):format(state.stars, parts.stars), anchor = "top_left" },
    { text = ("Sparks %d of 3    %s"):format(sparks.count(), clock(state.time)), anchor = "top_right" },
  }
end)

on("comet:lit", function()
  local difficulty = world.settings.difficulty
  world.saved[difficulty] = math.min(state.time, world.saved[difficulty] or math.huge)
  print("The comet shines again")
end)
