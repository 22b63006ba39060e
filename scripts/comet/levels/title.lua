-- The title screen, the choice of places, and the night on which the comet went out.
local journey, parts = require("journey"), require("parts")
local sequence, story = require("base:sequence"), require("base:story")

world.sky, world.music, world.hints = "#1b1f52", "sounds/night.ogg", false
world.sun = { direction = vec3(-0.4, -0.6, -0.6), color = "#cfe8ff", intensity = 0.8 }
player.control, player.spawn, player.spawn_yaw = nil, vec3(3, 0, 3), -20
camera.control = function() return vec3(-3, 2.5, 11), vec3(-1, 7, -20) end

parts.island("grass", vec3(4, 0, 0), 12)
parts.tree(vec3(8, 0, -1))
platform("lighthouse", { shape = "models/lighthouse.glb", parent = parts.island("grass", vec3(9, -3, -45), 14) })
local comet = parts.comet(vec3(45, 52, -130))
comet.glow = 1.5

local opening = story("opening", {
  story.look(vec3(1, 1, 8), comet.world_position - vec3(0, 12, 0), 1.5),
  sequence.call(function()
    comet.glow = 0
    camera:shake(0.15, 1.2)
    world.play("base:sounds/thud.wav", { pitch = 0.4 })
    world.burst(comet.world_position, { count = 3, color = "#8ff0ff", size = 7, speed = 30, life = 7, glow = 3 })
  end),
  sequence.wait(1.5),
  story.say(nil, "One night the comet went out, and its three sparks fell. Somebody had to carry them back."),
  story.fade("black", 1),
  sequence.call(function() world.enter("harbour", { is_whole = true }) end),
})

local menu = panel("menu", { anchor = "left", offset = vec3(90, 0, 0), align = "center", background = "#0000" })
panel("title", { parent = menu, text = "COMET", size = 88, color = "#fff3c4" })
local best = world.saved[world.settings.difficulty]
if state.last_time then panel("time", { parent = menu, text = "Your time " .. journey.clock(state.last_time) }) end
if best then panel("best", { parent = menu, text = "Best time " .. journey.clock(best) }) end

local front, places = panel({ parent = menu }), panel({ parent = menu, align = "center", enabled = false })
local function turn_page() front.enabled, places.enabled = places.enabled, front.enabled end
panel("start", { parent = front, text = "Start", on_click = function() menu.enabled = false opening:start() end })
panel("places", { parent = front, text = "Places", on_click = turn_page })
panel("options", { parent = front, text = "Options", on_click = world.menu })
panel("quit", { parent = front, text = "Quit", on_click = world.quit })

-- A place is open once the one before has been passed. A best time at any difficulty means that all have been.
local is_open, has_finished = true, world.saved.gentle or world.saved.normal or world.saved.fierce
for _, place in ipairs(journey.PLACES) do
  local stars = world.saved[place.level]
  panel(place.level, {
    parent = places, text = place.name .. (stars and "   ★ " .. stars or ""), opacity = is_open and 1 or 0.4,
    on_click = is_open and function() world.enter(place.level) end or nil,
  })
  is_open = (stars or has_finished) ~= nil
end
panel("back", { parent = places, text = "Back", on_click = turn_page })
