-- The enemy: drones that drift in from the rim. Each is a copy of one of these two, so a save changes those in the air.
local motion = require("base:motion")

local drones = {}

---@param self Platform
---@param dt number
local function chase(self, dt)
  local way = (player.position - self.position) * vec3(1, 0, 1)
  local speed = self.state.speed * (1 + state.wave / 4)
  self.position = self.position + way * (speed * dt / math.max(vector.magnitude(way), 0.1))
end

---@param name string
---@param color string
---@param size number
---@param own { speed: number, health: integer, points: integer }
---@return Platform
local function declare(name, color, size, own)
  local drone = platform(name, {
    shape = "cylinder", size = vec3(1.7, 0.3, 1.7), color = color, solid = false, enabled = false, tags = { "drone" },
    rotation = motion.spin(200), scale = function(t) return size * math.min(1, 3 * t) end, state = own, update = chase,
    on_enter = function(self)
      state.hearts = math.max(0, state.hearts - 1)
      world.play("base:sounds/thud.wav")
      world.burst(player.position, { color = "crimson" })
      camera:shake(0.5, 0.4)
      self:remove()
    end,
  })
  platform({ parent = drone, shape = "sphere", size = vec3(0.9, 0.9, 0.9), color = "#a8e6cf", solid = false })
  return drone
end

local scout = declare("scout", "#a48be0", 1, { speed = 2.2, health = 1, points = 10 })
local heavy = declare("heavy", "#f0607c", 1.7, { speed = 1.3, health = 6, points = 100 })

---@param is_heavy boolean
function drones.send(is_heavy)
  local angle, kind = math.random() * 2 * math.pi, is_heavy and heavy or scout
  kind:copy({ position = vec3(math.cos(angle) * 15, 0.9, math.sin(angle) * 15) })
end

---Hurts the thing, and says whether it was a drone.
---@param thing Thing
---@return boolean
function drones.hit(thing)
  if thing.removed or not table.find(thing.tags, "drone") then return false end
  ---@cast thing Platform
  thing.state.health = thing.state.health - 1
  world.burst(thing.world_position, { count = thing.state.health > 0 and 6 or 40, color = thing.color, speed = 8 })
  if thing.state.health > 0 then return true end
  state.score = state.score + thing.state.points
  world.play("base:sounds/thud.wav", { volume = 0.5, pitch = 2 })
  thing:remove()
  return true
end

return drones
