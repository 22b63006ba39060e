-- Small worlds with no down. A high jump goes over to a neighbour. Three beacons wake the king.
local grumps, journey, parts = require("grumps"), require("journey"), require("parts")
local motion, sequence, story = require("base:motion"), require("base:sequence"), require("base:story")
require("sparks")

journey.arrive(3)
player.spawn, player.gravity_free, player.attach_distance = vec3(0, 6, 0), true, 40
camera.pitch, camera.distance, player.light = 40, 12, { color = "#bff4ff", range = 12 }
world.sky, world.music, world.kill_height = "#1f1d4d", "sounds/night.ogg", -80
world.sun = { direction = vec3(0.5, -0.7, -0.6), color = "#dfe6ff" }

local MOONS = {
  { at = vec3(0, 0, 0), radius = 6, color = "#a9e39b", still = true },
  { at = vec3(4, 4, -13.5), radius = 5, color = "#ffc596", beacon = true, grumps = 1 },
  { at = vec3(-6, 9, -23), radius = 6, color = "#9cd2f7", grumps = 2 },
  { at = vec3(-19.5, 11, -20), radius = 4.5, color = "#f79cb2", beacon = true, grumps = 1 },
  { at = vec3(-3, 13, -37.5), radius = 5.5, color = "#c3adf2", beacon = true, grumps = 2 },
  { at = vec3(8, 16, -44), radius = 4, color = "#fff0b8", still = true },
}

local THRONE = vec3(13, 17, -58)
local throne = platform("throne", { shape = "sphere", size = vec3(17, 17, 17), position = THRONE, color = "#e0b35c" })
local gate = journey.gate("tail", vec3(0, 10.3, 0), throne)
gate.enabled = false
local king = grumps.king(throne, function() gate.enabled = true end)
local wake = story("the king wakes", {
  story.look(THRONE + vec3(-2, 11, 6), THRONE + vec3(0, 9.5, 0), 1, vec3(0, 1, 0)),
  sequence.call(function()
    king.enabled = true
    camera:shake(0.3, 1.2)
    world.burst(king.position, { count = 200, speed = 10, glow = 1 })
  end),
  story.say("The Grump King", "Who is lighting lamps on MY moons? Come up here, and be trodden on."),
})

state.beacons = state.beacons or 0
local function light_beacon()
  state.beacons = state.beacons + 1
  print(("Beacon %d of 3"):format(state.beacons))
  if state.beacons < 3 then return end
  -- The player is held during a story, so nothing must be left to catch them.
  for _, grump in ipairs(world.find("grump")) do grump:remove() end
  wake:start()
end

for i, about in ipairs(MOONS) do
  local r = about.radius
  local moon = platform("moon " .. i, {
    shape = "sphere", size = vector.one * (2 * r), color = about.color,
    position = about.still and about.at or motion.circle({ center = about.at, radius = 0.5, period = 8 + i }),
    rotation = motion.spin(about.still and 0 or 14 - 5 * i),
  })
  -- A turned pivot stands a thing on its own patch of ground.
  local function patch(tilt, turn)
    return platform({ parent = moon, shape = "none", rotation = vec3(tilt, turn, 0) })
  end
  parts.star(vec3(0, r, 0), patch(100, 70 * i))
  parts.star(vec3(0, r, 0), patch(160, 40 * i))
  if about.beacon then
    local top = patch(130, 200)
    parts.lantern(vec3(0, r, 0), light_beacon, top)
    platform({
      parent = top, shape = "cylinder", size = vec3(0.25, 9, 0.25), position = vec3(0, r + 7, 0),
      color = "#ffd27a60", glow = 2, solid = false,
    })
  end
  for n = 1, about.grumps or 0 do
    local side = n == 1 and r or -r
    grumps.add({ vec3(side, 0, 0), vec3(0, 0, side), vec3(0, -r, 0), on = moon })
  end
end
local CAMP = vec3(8, 20, -44)
parts.lantern(CAMP, function() player.spawn = CAMP end)
parts.hint(vec3(0, 5, -4), "Light three beacons\nJump toward a moon, and it pulls you over")
