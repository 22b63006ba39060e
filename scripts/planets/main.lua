-- Small worlds. In the air you fall toward the nearest surface, so a high jump goes over to a neighbour.
local motion = require("base:motion")

player.gravity_free = true
player.attach_distance = 60
player.jump_speed = 8.5
player.spawn = vec3(0, 6, 0)
camera.distance = 13
camera.pitch = 22
world.kill_height = false
world.sky = "#262457"
require("base:sounds").player()

local WORLDS = {
  { name = "Clover", at = vec3(0, 0, 0), radius = 6, color = "#b5e6a8", trim = "#7cc9a0" },
  { name = "Peach", at = vec3(5, 3, -13), radius = 4, color = "#ffcfa3", trim = "#f4978e" },
  { name = "Bluebell", at = vec3(-4, 7, -21.5), radius = 5, color = "#a6d8f7", trim = "#fff6e5" },
  { name = "Rosehip", at = vec3(-15.5, 9, -18), radius = 3, color = "#f7a8b8", trim = "#ffe699" },
  { name = "Thistle", at = vec3(-20, 4, -7.5), radius = 5, color = "#c9b6f2", trim = "#f7a8b8" },
}

state.visited = state.visited or {}

local function visit(planet)
  if table.find(state.visited, planet.name) then return end
  table.insert(state.visited, planet.name)
  planet.label = nil
  world.play("base:sounds/coin.wav", { pitch = 0.7 + 0.1 * #state.visited })
  if #state.visited == #WORLDS then
    print("Every world visited")
    world.play("base:sounds/win.wav")
  end
end

for i, about in ipairs(WORLDS) do
  local planet = platform(about.name, {
    shape = "sphere", size = vector.one * (2 * about.radius), color = about.color, label = about.name, on_enter = visit,
    position = motion.circle({ center = about.at - vec3(0.5, 0, 0), radius = 0.5, period = 9 + 2 * i }),
    rotation = motion.spin(vec3(0, i % 2 == 0 and 8 or -6, 0)),
  })
  -- A turned pivot stands each tree on its own patch of ground.
  for _ = 1, about.radius * 2 do
    local patch = platform({
      parent = planet, shape = "none", rotation = vec3(30 + math.random() * 150, math.random() * 360, 0),
    })
    platform({
      parent = patch, shape = "cylinder", size = vec3(0.2, 1, 0.2), position = vec3(0, about.radius + 0.3, 0),
      color = "#fff6e5", solid = false,
    })
    platform({
      parent = patch, shape = "sphere", size = vec3(1, 0.8, 1), position = vec3(0, about.radius + 1, 0),
      color = about.trim, solid = false,
    })
  end
end

local giant = platform("giant", {
  shape = "sphere", size = vec3(34, 34, 34), position = vec3(48, -6, -62), rotation = vec3(22, 0, 18),
  color = "#ffe699", solid = false,
})
platform("giant's ring", {
  parent = giant, shape = "cylinder", size = vec3(64, 0.1, 64), color = "#f7a8b870", solid = false,
})

on("tick", function()
  local count = #state.visited
  world.hud = count == #WORLDS and "Every world visited" or ("Worlds visited: %d of %d"):format(count, #WORLDS)
end)
