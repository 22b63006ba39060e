local motion = require("base:motion")

player.spawn = vec3(0, 0, 4)

platform("start", { size = vec3(10, 1, 12), position = vec3(0, -0.5, 2), color = "#bfe3c0" })

platform("turntable", {
  shape = "cylinder", size = vec3(7, 0.6, 7), position = vec3(0, -0.3, -8.5), color = "#f7b2bd",
  rotation = motion.spin(30),
})

platform("ferry", {
  size = vec3(4, 0.5, 4), color = "#ffe29a",
  position = motion.path({ vec3(0, -0.25, -15), vec3(0, 1.75, -24), speed = 3, wait = 1.5, ease = "sine" }),
})

platform("goal", {
  shape = "cylinder", size = vec3(6, 1, 6), position = vec3(0, 1.5, -30), color = "#a9d6f5", label = "Goal",
  on_enter = function() world.enter("tower") end,
})

-- This is too far to jump to. Press Tab, and drag it nearer.
platform("ledge", { size = vec3(5, 1, 6), position = vec3(15, -0.5, 4), color = "#c9b6f2" })
