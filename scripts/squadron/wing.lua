-- The options, their patterns and their shots.
local orbit = require("base:orbit")

local wing = {}

local COUNT, RELOAD_TIME, SHOT_SPEED = 3, 0.16, 20

local ARROW = { vec3(-0.6, 0, -1.5), vec3(0, 0, -2), vec3(0.6, 0, -1.5) }
local PATTERNS = {
  { name = "arrow", make = function(i) return orbit.formation({ offset = ARROW[i] }) end },
  { name = "ring", make = function(i) return orbit.circle({ radius = 1.8, speed = 130, phase = i / COUNT }) end },
  { name = "rearguard", make = function(i) return orbit.opposite({ radius = 0.8 * i, speed = 800 / i }) end },
  { name = "snake", make = function(i) return orbit.trail({ distance = 1.4 * i }) end },
}

state.pattern = state.pattern or 1
state.reload = state.reload or 0

local options = {}
for i = 1, COUNT do
  local orbits = {}
  for which, pattern in ipairs(PATTERNS) do orbits[which] = pattern.make(i) end
  options[i] = option("gun " .. i, {
    color = "#ffb347", size = 0.55,
    -- Easing toward the pattern's spot makes a change of pattern a swoop and not a jump.
    orbit = function(t, self)
      local goal = orbits[state.pattern](t, self)
      self.state.offset = vector.lerp(self.state.offset or goal, goal, 0.3)
      return self.state.offset
    end,
  })
end

function wing.next_pattern()
  state.pattern = state.pattern % #PATTERNS + 1
end

---@return string
function wing.pattern_name()
  return PATTERNS[state.pattern].name
end

---@param from vector
---@param direction vector
---@param strike fun(thing: Thing): boolean
local function shoot(from, direction, strike)
  platform({
    shape = "sphere", size = vec3(0.3, 0.3, 0.8), color = "#ff8a66", solid = false,
    position = function(t) return from + direction * (SHOT_SPEED * t) end,
    rotation = vec3(0, math.deg(math.atan(direction.x, direction.z)), 0),
    update = function(self)
      for _, thing in ipairs(world.overlap(self.world_position, 0.3)) do
        if strike(thing) then return self:remove() end
      end
      if self.time > 0.45 then self:remove() end
    end,
  })
end

---@param dt number
---@param is_firing boolean
---@param strike fun(thing: Thing): boolean Given what a shot meets, it says whether that stops it.
function wing.update(dt, is_firing, strike)
  state.reload = math.max(0, state.reload - dt)
  if not is_firing or state.reload > 0 then return end
  state.reload = RELOAD_TIME
  for _, gun in ipairs(options) do
    local outward = gun.state.offset * vec3(1, 0, 1)
    if vector.magnitude(outward) > 0.1 then shoot(gun.world_position, vector.normalize(outward), strike) end
  end
end

return wing
