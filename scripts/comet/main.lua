-- A comet has gone out, and shed its three sparks. Gather them, and carry them to its heart.
world.gravity, world.kill_height = vec3(0, -16, 0), -22
player.model, player.height = "models/hero.glb", 1.5
player.jump_speed, player.air_control = 7.5, 0.7
camera.pitch = 20
require("base:sounds").player()
on("land", function() world.burst(player.position, { count = 10, color = "white", spread = 180, speed = 2.5 }) end)

-- Every level starts dark, and clears.
panel("dawn", {
  width = "100%", height = "100%", background = "black", layer = 1, opacity = function(t) return 1 - 2 * t end,
  update = function(self) self.enabled = self.opacity > 0 end,
})

require("levels." .. world.level)
