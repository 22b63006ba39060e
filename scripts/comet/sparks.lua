-- The sparks circle the player. Each is one more jump in the air, and is dim until the next landing.
local motion = require("base:motion")
local orbit = require("base:orbit")

local sparks = {}

local COLOR, SPENT = "#8ff0ff", "#4a5878"

state.sparks = state.sparks or 0
state.spent = state.spent or 0

local options = {}
for i = 1, 3 do
  options[i] = option("spark " .. i, {
    size = 0.28, enabled = false, orbit = orbit.circle({ radius = 1, speed = 160, phase = i / 3 }),
  })
end

on("tick", function()
  if player.grounded then state.spent = 0 end
  if input.pressed("jump") and not player.can_jump and state.spent < state.sparks then
    input.consume("jump")
    state.spent = state.spent + 1
    local sideways = player.velocity - player.up * vector.dot(player.velocity, player.up)
    player:launch(sideways + player.up * player.jump_speed)
    world.play("sounds/spark.ogg", { pitch = 0.8 + 0.2 * state.spent })
  end
  for i, spark in ipairs(options) do
    spark.enabled = i <= state.sparks
    spark.color = i > state.spent and COLOR or SPENT
    spark.glow = i > state.spent and 3 or 0
  end
end)

---@return integer
function sparks.count()
  return state.sparks
end

---A spark that waits to be picked up.
---@param position vector
---@param when_taken? fun()
function sparks.place(position, when_taken)
  platform({
    shape = "sphere", size = vec3(0.9, 0.9, 0.9), color = COLOR, glow = 3, light = { color = COLOR }, solid = false,
    position = motion.wave({ center = position + vec3(0, 1.1, 0), amplitude = vec3(0, 0.25, 0), period = 2 }),
    on_enter = function(self)
      state.sparks = state.sparks + 1
      world.play("base:sounds/win.wav")
      print("Spark " .. state.sparks)
      if when_taken then when_taken() end
      self:remove()
    end,
  })
end

return sparks
