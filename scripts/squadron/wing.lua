-- The options, their patterns and their shots.
local drones, motion, orbit = require("drones"), require("base:motion"), require("base:orbit")

local COUNT, RELOAD_TIME, SHOT_SPEED = 3, 0.16, 20
local ARROW = { vec3(-0.6, 0, -1.5), vec3(0, 0, -2), vec3(0.6, 0, -1.5) }
local PATTERNS = {
  { name = "arrow", make = function(i) return orbit.formation({ offset = ARROW[i] }) end },
  { name = "ring", make = function(i) return orbit.circle({ radius = 1.8, speed = 130, phase = i / COUNT }) end },
  { name = "rearguard", make = function(i) return orbit.opposite({ radius = 0.8 * i, speed = 800 / i }) end },
  { name = "snake", make = function(i) return orbit.trail({ distance = 1.4 * i }) end },
}

local shot = platform("shot", {
  shape = "sphere", size = vec3(0.3, 0.3, 0.8), color = "#ff8a66", glow = 0.6, solid = false, enabled = false,
  update = function(self, dt)
    if not self.enabled then return end
    self.position = self:to_world(vec3(0, 0, -SHOT_SPEED * dt))
    for _, thing in ipairs(world.overlap(self.world_position, 0.3)) do
      if drones.hit(thing) then return self:remove() end
    end
    if self.time > 0.45 then self:remove() end
  end,
})

for i = 1, COUNT do
  local orbits = {}
  for which, pattern in ipairs(PATTERNS) do orbits[which] = pattern.make(i) end
  option("gun " .. i, {
    color = "#ffb347", size = 0.55, state = { offset = ARROW[i], reload = 0 },
    -- Easing toward the pattern's spot makes a change of pattern a swoop and not a jump.
    orbit = function(t, self)
      self.state.offset = vector.lerp(self.state.offset, orbits[state.pattern](t, self), 0.3)
      return self.state.offset
    end,
    update = function(self, dt)
      local own, outward = self.state, self.state.offset * vec3(1, 0, 1)
      own.reload = own.reload - dt
      if own.reload > 0 or state.hearts == 0 or not input.down("fire") or outward == vector.zero then return end
      own.reload = RELOAD_TIME
      shot:copy({ position = self.world_position, rotation = motion.aim(outward) })
    end,
  })
end

on("tick", function()
  if input.pressed("pattern") then state.pattern = state.pattern % #PATTERNS + 1 end
end)
panel("pattern", { anchor = "top_left", offset = vec3(12, 64, 0), text = function()
  return "Pattern: " .. PATTERNS[state.pattern].name
end })
