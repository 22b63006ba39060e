-- The sparks circle the player. Each is one more jump in the air, and is dim until the next landing.
local motion, orbit = require("base:motion"), require("base:orbit")

local sparks = {}
local COLOR, SPENT = "#8ff0ff", "#4a5878"

state.spent = state.spent or 0
for i = 1, 3 do
  option("spark " .. i, {
    size = 0.28, enabled = false, orbit = orbit.circle({ radius = 1, speed = 160, phase = i / 3 }),
    update = function(self)
      local is_spent = i <= state.spent
      self.enabled, self.color, self.glow = i <= state.sparks, is_spent and SPENT or COLOR, is_spent and 0 or 3
    end,
  })
end
on("tick", function()
  if player.grounded then state.spent = 0 end
  if not input.pressed("jump") or player.can_jump or state.spent >= state.sparks then return end
  input.consume("jump")
  state.spent = state.spent + 1
  local sideways = player.velocity - player.up * vector.dot(player.velocity, player.up)
  player:launch(sideways + player.up * player.jump_speed)
  world.play("sounds/spark.ogg", { pitch = 0.8 + 0.2 * state.spent })
  world.burst(player.position, { count = 16, color = COLOR, glow = 2, direction = -player.up, spread = 70 })
end)

---A spark that waits to be picked up.
---@param position vector
---@param when_taken? fun()
function sparks.place(position, when_taken)
  platform("spark", {
    shape = "sphere", size = vec3(0.9, 0.9, 0.9), color = COLOR, glow = 3, light = { color = COLOR }, solid = false,
    position = motion.wave({ center = position + vec3(0, 1.1, 0), amplitude = vec3(0, 0.25, 0), period = 2 }),
    on_enter = function(self)
      state.sparks = state.sparks + 1
      world.play("base:sounds/win.wav")
      world.burst(self.world_position, { count = 120, color = COLOR, glow = 2, speed = 8, spread = 180 })
      if when_taken then when_taken() end
      self:remove()
    end,
  })
end

return sparks
