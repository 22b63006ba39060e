-- The spot that `controls.tap()` shows where the player is going. It is not part of the API.
local motion = require("motion")

local marker = {}
local disc

---@param self Platform
local function follow(self)
  local spot = self.state
  -- A handle is not plain data, so the state holds the ground's id.
  local ground = world.get(spot.ground)
  spot.age = spot.age + world.dt
  self.enabled = player.route ~= nil and (spot.age < 0.8 or player.route == "walking" or player.route == "waiting")
  if not self.enabled then return end
  self.color = player.route == "blocked" and "#ff6b6b" or "#ffffff"
  self.scale = 1 + 0.8 * math.exp(-8 * spot.age)
  if ground and ground.kind == "platform" then
    ---@cast ground Platform
    self.position = ground:to_world(spot.point)
    local normal = vector.normalize(ground:to_world(spot.point + spot.normal) - self.position)
    self.rotation = motion.aim(vector.cross(normal, vec3(0.48, 0.6, 0.64)), normal)
  end
end

---Makes the disc, once for each mod.
function marker.make()
  disc = disc or platform("tap marker", {
    shape = "cylinder", size = vec3(0.6, 0.04, 0.6), solid = false, enabled = false, glow = 0.6, update = follow,
    state = { ground = "", age = 1 },
  })
end

---@param hit Hit
function marker.show(hit)
  local ground, spot = hit.thing, disc.state
  disc.position, disc.rotation = hit.position, vector.zero
  spot.ground, spot.age = "", 0
  if ground.kind == "platform" then
    spot.ground, spot.point = ground.id, ground:to_local(hit.position)
    spot.normal = ground:to_local(hit.position + hit.normal) - spot.point
  end
end

return marker
