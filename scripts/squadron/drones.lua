-- The enemy: drones that drift in from the rim, and knock the player back.
local drones = {}

local INTERVAL, SPEED = 0.35, 2.6

state.next_drone = state.next_drone or 0

---@param self Platform
---@param dt number
local function chase(self, dt)
  local way = (player.position - self.world_position) * vec3(1, 0, 1)
  self.position = self.world_position + way * (SPEED * dt / math.max(vector.magnitude(way), 0.1))
end

---@param self Platform
local function bump(self)
  player:launch((player.position - self.world_position) * vec3(3, 0, 3) + vec3(0, 3, 0))
  self:remove()
end

-- Every drone is a copy of this one, so a save changes those that are already in the air.
local drone = platform("drone", {
  shape = "cylinder", size = vec3(1.7, 0.3, 1.7), color = "#a48be0", solid = false, enabled = false, tags = { "drone" },
  rotation = function(t) return vec3(0, 200 * t, 0) end,
  scale = function(t) return math.min(1, 3 * t) end,
  update = chase, on_enter = bump,
})
platform("dome", { parent = drone, shape = "sphere", size = vec3(0.9, 0.9, 0.9), color = "#a8e6cf", solid = false })

---Sends the next drone in, when it is due.
---@param dt number
function drones.update(dt)
  state.next_drone = state.next_drone - dt
  if state.next_drone > 0 then return end
  state.next_drone = INTERVAL
  local angle = math.random() * 2 * math.pi
  drone:copy({ position = vec3(math.cos(angle) * 15, 0.9, math.sin(angle) * 15) })
end

---Pops the thing, if it is a drone.
---@param thing Thing
---@return boolean
function drones.hit(thing)
  if thing.removed or not table.find(thing.tags, "drone") then return false end
  platform({
    shape = "sphere", position = thing.world_position, color = "#ffd84d90", solid = false,
    scale = function(t) return 1 + 9 * t end,
    update = function(self) if self.time > 0.2 then self:remove() end end,
  })
  thing:remove()
  return true
end

return drones
