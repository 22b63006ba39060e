-- Small worlds with no down. A high jump goes over to a neighbour. Three beacons wake the king.
local grumps = require("grumps")
local journey = require("journey")
local motion = require("base:motion")
local parts = require("parts")

local ORIGIN = vec3(0, 60, 1500)
local MOONS = {
  { at = vec3(0, 0, 0), radius = 6, color = "#a9e39b", still = true },
  { at = vec3(4, 4, -13.5), radius = 5, color = "#ffc596", beacon = true, grumps = 1 },
  { at = vec3(-6, 9, -23), radius = 6, color = "#9cd2f7", grumps = 2 },
  { at = vec3(-19.5, 11, -20), radius = 4.5, color = "#f79cb2", beacon = true, grumps = 1 },
  { at = vec3(-3, 13, -37.5), radius = 5.5, color = "#c3adf2", beacon = true, grumps = 2 },
  { at = vec3(8, 16, -44), radius = 4, color = "#fff0b8", still = true, checkpoint = true },
}

state.beacons = state.beacons or 0

local throne = platform("throne", {
  shape = "sphere", size = vector.one * 17, position = ORIGIN + vec3(13, 17, -58), color = "#e0b35c",
})
local gate = journey.gate("moon gate", vec3(0, 8.5, 0), throne)
gate.enabled = false
local king = grumps.king(throne, function() gate.enabled = true end)

local function light_beacon()
  state.beacons = state.beacons + 1
  king.enabled = state.beacons == 3
  print(king.enabled and "The king wakes on the golden moon" or ("Beacon %d of 3"):format(state.beacons))
end

for i, about in ipairs(MOONS) do
  local r, home = about.radius, ORIGIN + about.at
  local moon = platform("moon " .. i, {
    shape = "sphere", size = vector.one * (2 * r), color = about.color,
    position = about.still and home or motion.circle({ center = home, radius = 0.5, period = 8 + i }),
    rotation = motion.spin(about.still and 0 or 14 - 5 * i),
  })
  -- A turned pivot stands a thing on its own patch of ground.
  local function patch(tilt, turn)
    return platform({ parent = moon, shape = "none", rotation = vec3(tilt, turn, 0) })
  end
  parts.star(vec3(0, r, 0), patch(100, 70 * i))
  parts.star(vec3(0, r, 0), patch(160, 40 * i))
  if about.checkpoint then
    parts.lantern(vec3(0, r, 0), function() player.spawn = home + vec3(0, r, 0) end, patch(20, 0))
  end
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
parts.hint(ORIGIN + vec3(0, 5, -4), "Light three beacons\nJump toward a moon, and it pulls you over")

return {
  name = "The Moons", start = ORIGIN + vec3(0, 6, 0), sky = "#1f1d4d", music = "sounds/night.ogg", gravity_free = true,
  sun = { direction = vec3(0.5, -0.7, -0.6), color = "#dfe6ff" },
}
