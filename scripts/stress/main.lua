-- Ten thousand platforms, each moved by its own two functions. The inspector shows what they cost.
local SIDE, SPACING = 100, 3
local COLORS = { "#f7a8b8", "#ffcfa3", "#ffe699", "#a8e6cf", "#a6d8f7", "#c9b6f2" }

player.spawn = vec3(0, 0.5, 0)
camera.pitch = 22
camera.distance = 15
world.hud = "Hop out to the gold post"
require("base:sounds").player()

for x = -SIDE / 2, SIDE / 2 - 1 do
  for z = -SIDE / 2, SIDE / 2 - 1 do
    local home = vec3(x, 0, z) * SPACING
    local ring = vector.magnitude(home) / 7
    platform(x .. " " .. z, {
      size = vec3(2.4, 0.5, 2.4), color = COLORS[math.floor(ring) % #COLORS + 1],
      shape = (x + z) % 2 == 0 and "box" or "cylinder",
      position = function(t) return home + vec3(0, 0.9 * math.sin(ring - t), 0) end,
      rotation = function(t) return vec3(0, 20 * t, 0) end,
    })
  end
end

platform("post", {
  shape = "cylinder", size = vec3(1.5, 12, 1.5), position = vec3(0, 4, -18), color = "#ffd84da0", solid = false,
  on_enter = function()
    world.hud = "You made it"
    print("Reached the post")
    world.play("base:sounds/win.wav")
  end,
})
