-- Up the comet's tail, over drifting ice and on a sledge. The last leap takes all three sparks.
local grumps = require("grumps")
local motion = require("base:motion")
local parts = require("parts")
local sparks = require("sparks")

local function at(x, y, z) return vec3(x - 1500, y, z) end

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
parts.hint(at(-4, 15.5, -153), "Ride the sledge. Jump or dodge")

local SLEDGE_SPEEDS = { gentle = 4, normal = 5, fierce = 6.5 }
parts.shuttle({
  size = vec3(9, 0.4, 12), color = "#e2a566",
  position = motion.path({
    at(0, 16.8, -160.5), at(0, 16.8, -368.5), speed = SLEDGE_SPEEDS[world.settings.difficulty], loop = "once",
  }),
})

-- A shard in the sledge's way sweeps off a rider who does nothing. Each has its star on the way past.
local SHARDS = {
  low = { size = vec3(10, 0.7, 0.6), x = 0, star = vec3(0, 1.2, 0) },
  high = { size = vec3(10, 2.4, 0.6), x = 0, star = vec3(0, 2.9, 0) },
  left = { size = vec3(6, 7, 0.6), x = -2, star = vec3(3, 0, 0) },
  right = { size = vec3(6, 7, 0.6), x = 2, star = vec3(-3, 0, 0) },
}
for i, name in ipairs({ "low", "left", "right", "low", "high", "right", "left", "high", "low", "left", "high" }) do
  local shard, foot = SHARDS[name], at(0, 17, -165 - 17 * i)
  platform({
    size = shard.size, position = foot + vec3(shard.x, shard.size.y / 2, 0),
    color = "#8ff0ffb0", glow = 0.5, walkable = false, blocks_camera = false,
  })
  parts.star(foot + shard.star)
end

parts.island("ice", at(0, 17, -380), 10)
parts.checkpoint(at(0, 17, -377.5))
sparks.place(at(0, 17, -381))
parts.hint(at(-4, 15.5, -384), "Three sparks. Take a long run")

local head = platform("comet", {
  shape = "sphere", size = vec3(26, 26, 26), position = at(0, 24, -427), color = "#6674b8", solid = false,
  glow = 0.3, rotation = motion.spin(vec3(4, 9, 0)),
})
parts.island("ice", at(0, 17, -406), 14)

local firework = platform("firework", {
  shape = "sphere", size = vec3(0.6, 0.6, 0.6), glow = 3, solid = false, enabled = false, state = { way = vector.zero },
  update = function(self, dt)
    self.position = self.position + self.state.way * dt
    if self.enabled and self.time > 2.5 then self:remove() end
  end,
})

platform("heart", {
  position = at(0, 19, -408), size = vec3(1.2, 1.2, 1.2), scale = 2.5, solid = false, model = "models/star.glb",
  rotation = motion.spin(40), label = "The comet's heart",
  on_enter = function(self)
    if sparks.count() < 3 then return print("It needs all three sparks") end
    state.finished = true
    head.color, head.glow, head.light = "#7fdcff", 0.8, { color = "#bff4ff", range = 60 }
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
