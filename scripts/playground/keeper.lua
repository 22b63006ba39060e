-- A character that walks its rounds by the gate, and hops when you bump into it.
local fair = require("fair")
local patrol = require("base:patrol")

character("keeper", {
  spawn = vec3(-4, 0, 11), speed = 1.5, color = fair.plum,
  label = "Stand on the saucer, then change its spin\nin rides/teacups.lua, and save",
  update = patrol({ vec3(-4, 0, 11), vec3(-8, 0, 13), vec3(-4, 0, 15), wait = 3 }),
  on_touch = function(self, _, who)
    if who ~= player then return end
    self:jump()
    world.play("base:sounds/jump.wav", { at = self.position, pitch = 1.4 })
  end,
})
