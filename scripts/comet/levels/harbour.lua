-- The first place teaches one thing on each island: jump, stomp, ride, push, jump in the air, and keep moving.
local grumps, journey, parts, sparks = require("grumps"), require("journey"), require("parts"), require("sparks")
local motion, plate, story = require("base:motion"), require("base:plate"), require("base:story")

journey.arrive(1)
player.spawn = vec3(0, 0, 2)
world.sky, world.music, world.sun = "#6db6f2", "sounds/day.ogg", { direction = vec3(0.6, -1, -0.4) }

local talk = story("keeper", {
  story.say("Keeper", "No comet, no light. Forty years I have steered ships by it!"),
  story.ask("A spark fell on these islands. Mind the grumps: they hate to be landed on.", {
    { "Which way?", story.look(vec3(24, 36, -180), vec3(0, 24, -216), 1.5),
      story.say("Keeper", "Over the ferry and the clouds. Then take my balloon up to the ring.") },
    { "I'm on my way" },
  }),
})
character("keeper", {
  spawn = vec3(3, 0, -3), spawn_yaw = 150, height = 1.9, model = "models/keeper.glb", label = "Keeper\nCome and talk",
  on_touch = function(_, _, who) if who == player then talk:start() end end,
})

parts.island("grass", vec3(0, 0, 0), 16)
for _, spot in ipairs({ vec3(-5, 0, -3), vec3(5.5, 0, -1), vec3(-4, 0, 4), vec3(5, 1.6, -37), vec3(-3, 1.6, -94) }) do
  parts.tree(spot)
end
parts.island("grass", vec3(0, 0, -12), 4.4)
parts.star(vector.zero, parts.island("grass", vec3(3, 0.8, -18), 4.4))
parts.star(vector.zero, parts.island("grass", vec3(0, 1.6, -24), 4.4))

parts.island("grass", vec3(0, 1.6, -35), 14)
parts.checkpoint(vec3(0, 1.6, -30))
grumps.add({ vec3(-4, 1.6, -36), vec3(3, 1.6, -36) })
parts.star(vector.zero, parts.island("grass", vec3(-12, 2.8, -36), 4))

local ferry = platform("ferry", {
  size = vec3(4, 0.4, 4), color = "#e2a566",
  position = motion.path({ vec3(0, 1.4, -44.3), vec3(0, 1.4, -58.7), speed = 3.5, wait = 1.5, ease = "sine" }),
})
parts.star(vec3(1, 1.6, 1), ferry)

-- The bridge is out for as long as something holds the plate down.
parts.island("grass", vec3(0, 1.6, -67), 12)
parts.checkpoint(vec3(0, 1.6, -62.5))
local bridge = platform("bridge", {
  size = vec3(2.6, 0.4, 14.4), position = vec3(0, 1.39, -80), color = "#e2a566", rate = 0,
  scale = function(t) return vec3(math.clamp(t, 0, 1), 1, 1) end,
  update = function(self) self.time = math.clamp(self.time, 0, 1) end,
})
platform("plate", {
  size = vec3(2.4, 0.1, 2.4), position = vec3(0, 1.56, -69), color = "#f4b400", label = "Something heavy?",
  update = plate(function(self, pressed)
    bridge.rate, self.glow = pressed and 2 or -2, pressed and 1 or 0
    if pressed then world.play("base:sounds/switch.wav") end
  end),
})
platform("kerb", { size = vec3(2.4, 0.6, 0.3), position = vec3(0, 1.9, -70.3), color = "#b9805a" })
local CRATE = vec3(0, 2.3, -65.5)
prop("crate", {
  size = vec3(1.2, 1.2, 1.2), position = CRATE, mass = 30, color = "#b9805a",
  update = function(self)
    if self.position.y < -10 then self.position, self.velocity = CRATE + vec3(0, 4, 0), vector.zero end
  end,
})

parts.island("grass", vec3(0, 1.6, -92), 10)
parts.checkpoint(vec3(0, 1.6, -89.5))
sparks.place(vec3(0, 1.6, -93))
parts.hint(vec3(4, 0.6, -96), "With a spark, jump again in the air")
parts.island("grass", vec3(0, 2.4, -108), 8)
parts.star(vector.zero, parts.island("grass", vec3(5, 5, -116), 6))
parts.island("grass", vec3(-2, 5, -126), 7)
parts.checkpoint(vec3(-2, 5, -124.5))
platform("spring", {
  shape = "cylinder", size = vec3(2.2, 0.3, 2.2), position = vec3(-2, 5.15, -127.5), color = "#ff7b9c", glow = 0.4,
  on_enter = function()
    player:launch(player.velocity * vec3(1, 0, 1) + vec3(0, 18, 0))
    world.play("base:sounds/jump.wav", { pitch = 0.6 })
  end,
})
parts.star(vec3(-2, 13, -129))
parts.island("grass", vec3(-2, 12, -138), 10)
parts.checkpoint(vec3(-2, 12, -138))

parts.hint(vec3(-6, 11, -142), "Clouds do not wait")
for i, spot in ipairs({
  vec3(-2, 12.5, -148.5), vec3(2, 13, -156), vec3(-3, 13.5, -163.5), vec3(3, 14, -171), vec3(0, 14.5, -178.5),
}) do
  parts.cloud(spot)
  if i % 2 == 0 then parts.star(spot) end
end
parts.island("grass", vec3(0, 15, -191), 16)
parts.checkpoint(vec3(0, 15, -185))
grumps.add({ vec3(-5, 15, -190), vec3(5, 15, -190) })
grumps.add({ vec3(4, 15, -194), vec3(-4, 15, -194) })

-- A balloon goes once round the lighthouse, past stars that take a jump.
local LIGHTHOUSE = vec3(0, 15, -216)
parts.island("grass", LIGHTHOUSE, 12)
platform("lighthouse", { shape = "models/lighthouse.glb", position = LIGHTHOUSE, blocks_camera = false })
local flight = { speed = 4.5, smooth = true, loop = "once" }
for i = 0, 8 do
  local angle = math.rad(45 * i)
  flight[i + 1] = LIGHTHOUSE + vec3(13 * math.sin(angle), 2 * i - 0.2, 13 * math.cos(angle))
  if i % 2 == 1 then parts.star(flight[i + 1] + vec3(0, 2, 0)) end
end
local basket = parts.shuttle("balloon", {
  rate = 0, shape = "cylinder", size = vec3(6, 0.4, 6), color = "#e2a566", position = motion.path(flight),
})
platform({ parent = basket, shape = "none", model = "models/balloon.glb" })
journey.gate("orrery", LIGHTHOUSE + vec3(0, 17.8, 0))
