-- Click to walk, and click the crank to swing the bridge. The button mends the way up the tower's wall.
local controls = require("base:controls")
local motion = require("base:motion")
local stones = require("stones")

for _, action in ipairs({ "move", "jump", "look", "zoom", "pan" }) do input.bind(action) end
player.control = controls.tap()
player.gravity_free = true
require("base:sounds").player()
player.spawn, player.speed = vec3(0, 0, 7), 3.5
player.radius, player.height = 0.3, 1.3
camera.orthographic, camera.focus = 23, vec3(0, 1, 0)
camera.yaw, camera.pitch = 45, 32
world.sky = "#fde4e0"
world.fog = false
world.sun = { direction = vec3(-0.35, -1, -0.6) }

stones.lake()
stones.terrace("home", vec3(0, 0, 6.5), 3, stones.ROSE)
stones.terrace("islet", vec3(6.5, 0, 0), 3, stones.PLUM)
stones.terrace("garden", vec3(-6.5, 0, 0), 3, stones.PLUM)
stones.terrace("court", vec3(0, 0, -6.5), 3, stones.ROSE)
stones.terrace("summit", vec3(0, 6, -9.5), 3, stones.ROSE)
stones.cypress(vec3(-7.4, 0, -0.9), 2.6)
stones.cypress(vec3(-7.4, 0, 0.8), 1.8)
for _, top in ipairs({ vec3(-4.4, 1.5, -8.4), vec3(2.5, 1, -10.1) }) do
  stones.tower(top, 1.8, stones.PLUM)
  stones.dome(top, 1.8)
end

-- The bridge reaches one terrace at a time, so it has to be ridden.
state.turns, state.angle = state.turns or 0, state.angle or 0
stones.tower(vec3(0, -0.1, 0), 2, stones.ROSE)
local hub = stones.paving("hub", {
  shape = "cylinder", size = vec3(2, 0.3, 2), position = vec3(0, -0.15, 0), color = stones.TEAL,
  rotation = function() return vec3(0, state.angle, 0) end,
  update = function(_, dt)
    local left = state.turns * 90 - state.angle
    state.angle = state.angle + math.min(left, (10 + left * 3) * dt)
  end,
})
stones.paving("bridge", { parent = hub, size = vec3(4.4, 0.3, 1.3), position = vec3(-2.72, 0, 0), color = stones.TEAL })

local crank = platform("crank", {
  shape = "cylinder", size = vec3(2.6, 0.8, 2.6), position = vec3(0, -2.8, 1.4), rotation = vec3(90, 0, 0),
  walkable = false, visible = false,
  on_click = function() state.turns = state.turns + 1 end,
})
local wheel = stones.decor({
  parent = crank, shape = "cylinder", size = vec3(0.7, 0.8, 0.7), color = stones.GOLD, solid = false,
  rotation = function() return vec3(0, state.angle * 2, 0) end,
})
for _, way in ipairs({ vec3(1, 0, 0), vec3(-1, 0, 0), vec3(0, 0, 1), vec3(0, 0, -1) }) do
  local spoke = vector.abs(way) * 0.8 + vec3(0.16, 0.16, 0.16)
  stones.decor({ parent = wheel, size = spoke, position = way * 0.6, color = stones.GOLD, solid = false })
  stones.decor({
    parent = wheel, shape = "sphere", size = vec3(0.45, 0.45, 0.45), position = way * 1.1, color = stones.TEAL,
    solid = false,
  })
end

-- With `rate = 0` its clock stands still, so the middle of the way up stays in the wall until the button is pressed.
stones.paving("wall foot", { size = vec3(1.3, 1.5, 0.2), position = vec3(0, 0.75, -8) })
stones.paving("wall head", { size = vec3(1.3, 1.5, 0.2), position = vec3(0, 5.25, -8) })
local panel = stones.paving("wall panel", {
  size = vec3(1.3, 3, 0.2), position = vec3(0, 3, -8), color = stones.GOLD, rate = 0,
  scale = motion.keyframes({ { 0, vec3(0, 1, 1) }, { 1.2, vec3(1, 1, 1) }, ease = "out", loop = "once" }),
})
platform("button", {
  shape = "cylinder", size = vec3(1.2, 0.2, 1.2), position = vec3(6.7, 0, 0), color = stones.GOLD, texture = false,
  solid = false, glow = 0.3,
  on_enter = function(self)
    if panel.rate == 0 then world.play("base:sounds/switch.wav") end
    panel.rate = 1
    self.color, self.glow = stones.TEAL, 0
  end,
})

local star = platform("star", {
  shape = "sphere", size = vec3(0.5, 0.5, 0.5), color = stones.GOLD, texture = false, solid = false, glow = 0.8,
  position = motion.wave({ center = vec3(0, 7, -9.7), amplitude = vec3(0, 0.15, 0), period = 3 }),
  rotation = motion.spin(60),
  on_enter = function(self)
    self:remove()
    state.is_solved = true
    print("The star is yours")
    world.play("base:sounds/win.wav")
  end,
})
for _, ray in ipairs({ vec3(1.3, 0.2, 0.2), vec3(0.2, 1.5, 0.2), vec3(0.2, 0.2, 1.3) }) do
  stones.decor({ parent = star, shape = "sphere", size = ray, color = stones.GOLD, solid = false, glow = 0.8 })
end

on("tick", function()
  local hint = state.turns == 0 and "Click to walk. Click the crank to turn it." or ""
  world.hud = { { text = state.is_solved and "The star is yours" or hint, anchor = "top_left", color = stones.SHADE } }
end)
