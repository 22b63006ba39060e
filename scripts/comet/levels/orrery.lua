-- A clockwork of rides that nest and grow, two contraptions that give under your weight, and the clock itself.
local grumps, journey, parts, sparks = require("grumps"), require("journey"), require("parts"), require("sparks")
local motion = require("base:motion")

journey.arrive(2)
player.spawn = vec3(0, 0, 2)
world.sky, world.music = "#d9809a", "sounds/day.ogg"
world.sun = { direction = vec3(-0.7, -0.55, -0.3), color = "#ffd9b0" }

---@param parent Platform?
---@param position vector
---@param width number
---@param color string
---@return Platform
local function disc(parent, position, width, color)
  local size = vec3(width, 0.4, width)
  return platform({ parent = parent, shape = "cylinder", size = size, position = position, color = color })
end

local function landing(position)
  parts.island("brass", position, 8)
  parts.checkpoint(position)
end

parts.island("brass", vec3(0, 0, 0), 10)
local saucer = platform("saucer", { shape = "cylinder", size = vec3(18, 0.4, 18), position = vec3(0, -0.2, -16) })
saucer.color, saucer.rotation = "#f6e3c0", motion.spin(22)
for i = 1, 3 do
  local spoke = platform({ parent = saucer, shape = "none", rotation = vec3(0, 120 * i, 0) })
  local cup = disc(spoke, vec3(5.5, 0.9, 0), 5, "#e8734a")
  cup.rotation = motion.spin(-90)
  parts.star(vec3(1.6, 0.2, 0), cup)
end

landing(vec3(0, 0, -31))
for i, spot in ipairs({ vec3(0, -0.2, -40), vec3(3, -0.2, -47), vec3(0, -0.2, -54) }) do
  local breath = disc(nil, spot, 5, "#7fd6c2")
  breath.scale = motion.wave({ center = vector.one, amplitude = vec3(0.45, 0, 0.45), period = 4, phase = -i / 4 })
end

-- Pods circle the ends of arms that circle the sun, and swell as they go.
landing(vec3(0, 0, -63))
local sun = platform("sun", {
  shape = "sphere", size = vec3(5, 5, 5), position = vec3(0, -0.2, -80), color = "#ffb84d", glow = 2, walkable = false,
  light = { range = 22, intensity = 2 }, rotation = motion.spin(20),
})
for i = 1, 3 do
  local arm = platform({ parent = sun, shape = "none", rotation = vec3(0, 120 * i, 0) })
  platform({ parent = arm, size = vec3(8, 0.15, 0.15), position = vec3(4, -0.6, 0), color = "#c9973f", solid = false })
  local elbow = platform({ parent = arm, shape = "none", position = vec3(8, 0, 0), rotation = motion.spin(-45) })
  for side = -1, 1, 2 do
    local pod = disc(elbow, vec3(2.2 * side, 0, 0), 3.4, side < 0 and "#b79cf0" or "#7fd6c2")
    pod.scale = motion.wave({ center = vector.one, amplitude = vec3(0.2, 0, 0.2), period = 3, phase = side / 4 })
    if side > 0 then parts.star(vec3(0, 0.2, 0), pod) end
  end
end

landing(vec3(0, 0, -97))
local last
for i = 0, 9 do
  local plank = prop({ size = vec3(2.4, 0.12, 0.9), position = vec3(0, -0.06, -101.6 - i), color = "#b9805a" })
  joint({ kind = "hinge", a = plank, b = last, at = vec3(0, -0.06, -101.1 - i), axis = vec3(1, 0, 0) })
  last = plank
end
joint({ kind = "hinge", a = last, at = vec3(0, -0.06, -111.1), axis = vec3(1, 0, 0) })
parts.island("brass", vec3(0, 0, -116.2), 10)
grumps.add({ vec3(-3, 0, -115), vec3(3, 0, -115), vec3(0, 0, -119) })
local seesaw = prop("seesaw", { size = vec3(2.6, 0.3, 9), position = vec3(0, 0, -127), mass = 160, color = "#e8734a" })
joint({ kind = "hinge", a = seesaw, axis = vec3(1, 0, 0), limits = { -14, 14 } })
parts.star(vec3(0, 2, -127))

landing(vec3(0, 1, -137))
local wheel = platform("wheel", { shape = "none", position = vec3(0, 8, -144), rotation = motion.spin(vec3(0, 0, 18)) })
for i = 1, 6 do
  local spoke = platform({ parent = wheel, shape = "none", rotation = vec3(0, 0, 60 * i) })
  platform({ parent = spoke, size = vec3(7, 0.2, 0.2), position = vec3(3.5, 0, -2), color = "#c9973f", solid = false })
  -- Each car turns back by as much as the wheel and its spoke have turned it, and so stays level.
  disc(spoke, vec3(7, 0, 0), 3.6, "#f6e3c0").rotation = function(t) return vec3(0, 0, -18 * t - 60 * i) end
end
parts.island("brass", vec3(0, 15, -154), 12)
parts.checkpoint(vec3(0, 15, -150))

for i, top in ipairs({ vec3(0, 29, -165.5), vec3(0, 29, -173), vec3(0, 29, -180.5), vec3(0, 29, -188) }) do
  local pivot = platform("pendulum " .. i, {
    shape = "none", position = top, rotation = motion.wave({ amplitude = vec3(0, 0, 18), period = 6, phase = i / 5 }),
  })
  platform({ parent = pivot, size = vec3(0.2, 14, 0.2), position = vec3(2.3, -7, 0), color = "#c9973f", solid = false })
  local bob = disc(pivot, vec3(0, -14.2, 0), 5, "#b79cf0")
  if i % 2 == 0 then parts.star(vec3(0, 0.2, 0), bob) end
end

-- The hands sweep off whoever does not jump them. The spark is on top of the hub.
landing(vec3(0, 15, -197))
local face = disc(nil, vec3(0, 14.8, -217), 28, "#f6e3c0")
for i, length in ipairs({ 13.5, 10 }) do
  local hand = platform("hand " .. i, { parent = face, shape = "none", rotation = motion.spin(-25 * i) })
  local size, middle = vec3(length, 0.7, 0.6), vec3(length / 2, 0.55, 0)
  platform({ parent = hand, size = size, position = middle, color = "#39406b", walkable = false })
end
for hour = 1, 12 do
  local mark = platform({ parent = face, shape = "none", rotation = vec3(0, 30 * hour, 0) })
  platform({ parent = mark, size = vec3(2, 0.1, 0.4), position = vec3(12, 0.2, 0), color = "#c9973f", solid = false })
  if hour % 3 == 0 then parts.star(vec3(9, 0.2, 0), mark) end
end
disc(face, vec3(0, 1.4, 0), 4, "#c9973f").size = vec3(4, 2.4, 4)
parts.island("brass", vec3(0, 15, -248), 12)
local gate = journey.gate("moons", vec3(0, 16.8, -250))
gate.enabled = false
sparks.place(vec3(0, 17.4, -217), function() gate.enabled = true end)
parts.hint(vec3(0, 15, -229), "Two sparks, two jumps in the air")
