-- Up the comet's tail, over drifting ice. The last leap takes all three sparks.
local grumps = require("grumps")
local motion = require("base:motion")
local parts = require("parts")
local sparks = require("sparks")

local function at(x, y, z) return vec3(x - 400, y, z) end

parts.island("ice", at(0, 0, 0), 12)
parts.hint(at(-4, -1, -5), "Ice: brake early")
for i = 1, 11 do
  local home = at(5 * math.sin(i), 1.4 * i, -4 - 12 * i)
  if i % 4 == 0 then
    parts.island("ice", home, 11)
    parts.checkpoint(home + vec3(0, 0, 3.5))
    grumps.add({ home + vec3(-3, 0, -2), home + vec3(3, 0, -2) })
  else
    local sway = vec3(2 + i / 4, i % 2, 0)
    local floe = parts.island("ice", motion.wave({ center = home, amplitude = sway, period = 7, phase = i / 5 }), 6.5)
    parts.star(vector.zero, floe)
  end
end

parts.island("ice", at(0, 17, -149), 10)
parts.checkpoint(at(0, 17, -146.5))
sparks.place(at(0, 17, -150))
parts.hint(at(-4, 15.5, -153), "Three sparks. Take a long run")

local head = platform("comet", {
  shape = "sphere", size = vec3(26, 26, 26), position = at(0, 24, -196), color = "#6674b8", solid = false,
  rotation = motion.spin(vec3(4, 9, 0)),
})
parts.island("ice", at(0, 17, -175), 14)

local firework = platform("firework", {
  shape = "sphere", size = vec3(0.6, 0.6, 0.6), glow = 3, solid = false, enabled = false, state = { way = vector.zero },
  update = function(self, dt)
    self.position = self.position + self.state.way * dt
    if self.enabled and self.time > 2.5 then self:remove() end
  end,
})

platform("heart", {
  position = at(0, 19, -177), size = vec3(1.2, 1.2, 1.2), scale = 2.5, solid = false, model = "models/star.glb",
  rotation = motion.spin(40), label = "The comet's heart",
  on_enter = function(self)
    if sparks.count() < 3 then return print("It needs all three sparks") end
    state.finished = true
    head.color, head.glow, head.light = "#bff4ff", 2, { color = "#bff4ff", range = 60, intensity = 3 }
    world.play("sounds/finale.ogg")
    world.emit("lit")
    self:remove()
  end,
})

local COLORS = { "#ffd84d", "#8ff0ff", "#ff7b9c", "#b79cf0" }
on("tick", function()
  if not state.finished then return end
  local way = vector.normalize(vec3(math.random() - 0.5, math.random() - 0.3, math.random() - 0.5))
  firework:copy({ position = head.position + way * 13, color = COLORS[math.random(4)], state = { way = way * 9 } })
end)

return {
  name = "The Comet's Tail", start = at(0, 0, 2), sky = "#101a3d", music = "sounds/night.ogg",
  sun = { direction = vec3(-0.3, -0.8, -0.5), color = "#cfe8ff", intensity = 0.9 },
}
