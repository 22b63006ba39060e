-- The places, in order, and the gates that lead from each to the next.
-- They lie so far apart that none shows from another.
local journey = {}

---@class Place
---@field name string
---@field start vector Where the player arrives.
---@field sky string
---@field sun table
---@field music string
---@field gravity_free? boolean

---@type Place[]
local places = {}

state.place = state.place or 1

---@return Place
function journey.place()
  return places[state.place]
end

local function set_the_scene()
  local place = journey.place()
  world.sky = place.sky
  world.sun = place.sun
  world.music = place.music
  player.gravity_free = place.gravity_free or false
  player.spawn = place.start
  camera.pitch = place.gravity_free and 40 or 20
end

---@param list Place[]
function journey.through(list)
  places = list
  set_the_scene()
end

---A ring that takes the player to the next place.
---@param name string
---@param position vector
---@param parent? Platform
---@return Platform
function journey.gate(name, position, parent)
  return platform(name, {
    parent = parent, position = position + vec3(0, 1.8, 0), size = vec3(2.4, 3, 1), solid = false,
    model = "models/gate.glb", light = { color = "#9fe8ff", range = 9 },
    on_enter = function()
      state.place = state.place + 1
      set_the_scene()
      player:teleport(player.spawn, vec3(0, 0, -1))
      camera.yaw = 0
      world.play("sounds/gate.ogg")
      print("Welcome to " .. journey.place().name)
    end,
  })
end

return journey
