-- Up is wherever your feet are. The switch on the ceiling turns the bridge, and the gems lie beyond it.
local mobius = require("mobius")
local motion = require("base:motion")

local SAND, ROSE, TEAL, GOLD = "#ffe8cc", "#f7b2b7", "#8fd6d0", "#ffd84d"

player.gravity_free = true
player.spawn = vec3(0, 0, 4)
camera.pitch = 18
camera.distance = 11
world.kill_height = -25
world.sky = "#c3b6f7"
require("base:sounds").player()

platform("court", { size = vec3(6, 1, 12), position = vec3(0, -0.5, 0), color = SAND })
platform("tower", { size = vec3(6, 23, 3), position = vec3(0, -0.5, -7.5), color = ROSE })
platform("roof", { size = vec3(6, 1, 9), position = vec3(0, 10.5, -1.5), color = SAND })
platform("landing", { size = vec3(4, 23, 4), position = vec3(0, -0.5, -25), color = ROSE })
platform("hint", { shape = "none", position = vec3(0, 2, -5.5), label = "Walk into the wall" })

-- With `rate = 0` its clock stands still, so the bridge waits for the switch.
local bridge = platform("bridge", {
  size = vec3(3, 0.6, 13.9), position = vec3(0, 10.7, -16), color = TEAL, rate = 0,
  rotation = motion.keyframes({ { 0, vec3(0, 90, 0) }, { 2.5, vec3(0, 0, 0) }, ease = "sine", loop = "once" }),
})
platform("bridge's pier", {
  shape = "cylinder", size = vec3(1.6, 22, 1.6), position = vec3(0, -0.6, -16), color = SAND, walkable = false,
})

platform("switch", {
  shape = "cylinder", size = vec3(2, 0.2, 2), position = vec3(0, 10, -1), color = TEAL, solid = false, label = "Switch",
  on_enter = function(self)
    if bridge.rate == 0 then world.play("base:sounds/switch.wav") end
    bridge.rate = 1
    self.color, self.label = GOLD, nil
  end,
})

local strip = mobius(8, 4.5)
local loop = platform("strip", { shape = strip.shape, position = vec3(0, 11, -37.2), color = TEAL })

-- The strip has one side, twice as long as it looks: a gem past 360 degrees is under the way you came.
local GEMS = { 130, 360, 590 }
state.gems = state.gems or 0
for i, degrees in ipairs(GEMS) do
  platform("gem " .. i, {
    parent = loop, size = vec3(0.7, 0.7, 0.7), position = strip.above(degrees, 1.2), color = GOLD, solid = false,
    rotation = function(t) return vec3(45, 90 * t, 35) end,
    on_enter = function(self)
      self:remove()
      state.gems = state.gems + 1
      world.play("base:sounds/coin.wav")
      if state.gems == #GEMS then
        print("The monument is solved")
        world.play("base:sounds/win.wav")
      end
    end,
  })
end

on("tick", function()
  local goal = bridge.rate == 0 and "Find the switch" or ("Gems %d of %d"):format(state.gems, #GEMS)
  world.hud = state.gems == #GEMS and "The monument is solved" or goal
end)

-- Far towers, to give the eye something that stays upright.
for i = 1, 14 do
  local angle, height = i * 0.45, 22 + math.random() * 22
  local foot = vec3(math.cos(angle) * (30 + i % 3 * 10), -22, -20 + math.sin(angle) * (44 + i % 2 * 10))
  local tower = platform({
    size = vec3(4, height, 4), position = foot + vec3(0, height / 2, 0), color = i % 2 == 0 and SAND or ROSE,
  })
  platform({ parent = tower, size = vec3(4.8, 0.5, 4.8), position = vec3(0, height / 2, 0), color = SAND })
  platform({
    parent = tower, shape = "sphere", size = vec3(3.6, 4.4, 3.6), position = vec3(0, height / 2 + 0.8, 0),
    color = TEAL,
  })
end
