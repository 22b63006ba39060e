-- What every place is built from.
local motion = require("base:motion")

local parts = { stars = 0 }

local FLAME = { rate = 14, color = "#ffb040", size = 0.15, speed = 1, gravity = -1, life = 1.2, glow = 1 }
local TAIL = { rate = 400, color = "#8ff0ff40", size = 7, speed = 30, gravity = 0, life = 4, direction = vec3(5, 2, 0) }

---A floating island whose top is at `position`.
---@param kind "grass"|"brass"|"ice"
---@param position vector|fun(t: number): vector
---@param width number
---@return Platform
function parts.island(kind, position, width)
  return platform({
    shape = "models/" .. kind .. ".glb", position = position, size = vec3(width, 1 + width / 2, width),
    friction = kind == "ice" and 0.3 or 1, tags = { "island" },
  })
end

---@param position vector
function parts.tree(position)
  platform({ shape = "models/tree.glb", position = position, scale = 0.8 + math.random() / 2, blocks_camera = false })
end

---@param position vector
---@param text string
function parts.hint(position, text)
  platform({ shape = "none", position = position + vec3(0, 2.4, 0), label = text })
end

---@param position vector
---@param parent? Platform
function parts.star(position, parent)
  parts.stars = parts.stars + 1
  platform({
    parent = parent, position = position + vec3(0, 1, 0), size = vec3(1.2, 1.2, 1.2), solid = false,
    model = "models/star.glb", rotation = motion.spin(120), tags = { "star" },
    on_enter = function(self)
      state.stars = state.stars + 1
      world.play("base:sounds/coin.wav")
      world.burst(self.world_position, { count = 20, glow = 1 })
      self:remove()
    end,
  })
end

---A cloud that shrinks away under the player's feet, and grows back.
---@param position vector
function parts.cloud(position)
  local CYCLE = 4
  platform({
    shape = "cylinder", size = vec3(5, 0.5, 5), position = position - vec3(0, 0.25, 0), color = "white",
    texture = false, glow = 0.3, rate = 0, tags = { "cloud" },
    scale = motion.keyframes({ { 0, 1 }, { 0.5, 1 }, { 1.8, 0 }, { 3.3, 0 }, { CYCLE, 1 }, loop = "once" }),
    update = function(self)
      if self.time >= CYCLE then self.time, self.rate = 0, 0 end
      if self.occupied then self.rate = 1 end
    end,
  })
end

---A platform that sets off when it is boarded, and glides home once the player stands anywhere else.
---@param name string
---@param fields PlatformFields
---@return Platform
function parts.shuttle(name, fields)
  local shuttle = platform(name, fields)
  function shuttle.update(self)
    self.rate = self.occupied and 1 or player.grounded and 0 or self.rate
    if self.rate == 0 then self.time = self.time * 0.96 end
  end
  return shuttle
end

---A lantern that lights, once, when the player comes near.
---@param position vector
---@param when_lit fun()
---@param parent? Platform
function parts.lantern(position, when_lit, parent)
  local post = platform({ parent = parent, shape = "none", model = "models/lantern.glb", position = position })
  local flame = platform({ parent = post, shape = "sphere", size = vector.one / 2, position = vec3(0, 1.95, 0) })
  flame.color, flame.solid = "#7d86a8", false
  platform({
    parent = post, shape = "sphere", size = vec3(7, 7, 7), solid = false, visible = false,
    on_enter = function(self)
      flame.color, flame.glow, flame.light, flame.particles = "#ffd27a", 3, { color = "#ffc46b", range = 8 }, FLAME
      world.play("sounds/lantern.ogg")
      when_lit()
      self:remove()
    end,
  })
end

---After a fall, the player starts again from the last of these that was lit.
---@param position vector
function parts.checkpoint(position)
  parts.lantern(position + vec3(1.6, 0, 0), function() player.spawn = position end)
end

---It shines, and has a tail, while its `glow` is above 0.
---@param position vector
---@return Platform
function parts.comet(position)
  return platform("comet", {
    shape = "sphere", size = vec3(26, 26, 26), position = position, color = "#7fb4e8", texture = false, solid = false,
    update = function(self) self.particles, self.tint = self.glow > 0 and TAIL, self.glow == 0 and "gray" or nil end,
  })
end

return parts
