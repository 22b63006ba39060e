-- The places in order, the clock that runs through them, and the gates between them.
local parts, sequence, story = require("parts"), require("base:sequence"), require("base:story")

local journey = {}

-- `sparks` is how many the player has on arriving.
journey.PLACES = {
  { level = "harbour", name = "The Harbour", sparks = 0 },
  { level = "orrery", name = "The Orrery", sparks = 1 },
  { level = "moons", name = "The Moons", sparks = 2 },
  { level = "tail", name = "The Comet's Tail", sparks = 2 },
}

---@param seconds number
---@return string
function journey.clock(seconds)
  return ("%d:%02d"):format(math.floor(seconds / 60), math.floor(seconds % 60))
end

---Starts the clock and the signs of a place.
---@param number integer
function journey.arrive(number)
  local place = journey.PLACES[number]
  state.time, state.stars, state.sparks = state.time or 0, state.stars or 0, state.sparks or place.sparks
  on("tick", function(dt)
    local has_begun = state.time > 0 or vector.magnitude(player.move) > 0
    if has_begun and not state.has_passed then state.time = state.time + dt end
  end)
  panel("place", { text = place.name, size = 48, color = "#fff3c4", opacity = function(t) return 4 - t end })
  panel("tally", { anchor = "top_left", text = function()
    return ("★ %d of %d     %s"):format(state.stars, parts.stars, journey.clock(state.time))
  end })
end

---Stops the clock. Saves the most stars that were found here, and a best time if the whole journey has just ended.
---@param is_the_end? boolean
function journey.pass(is_the_end)
  local saved, difficulty = world.saved, world.settings.difficulty
  state.has_passed, saved[world.level] = true, math.max(state.stars, saved[world.level] or 0)
  if is_the_end and state.is_whole then saved[difficulty] = math.min(state.time, saved[difficulty] or math.huge) end
end

---A ring that leads to another level.
---@param level string
---@param position vector
---@param parent? Platform
---@return Platform
function journey.gate(level, position, parent)
  local leave = story("leave", {
    story.fade("black", 1),
    sequence.call(function() world.enter(level, { time = state.time, is_whole = state.is_whole }) end),
  })
  return platform("gate", {
    parent = parent, position = position, size = vec3(2.4, 3, 1), solid = false, model = "models/gate.glb",
    light = { color = "#9fe8ff", range = 9 }, particles = { color = "#9fe8ff", gravity = 0, speed = 3, glow = 1 },
    on_enter = function()
      world.play("sounds/gate.ogg")
      journey.pass()
      leave:start()
    end,
  })
end

return journey
