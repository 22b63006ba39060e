local motion = require("base:motion")

player.control = nil
platform("stage", { shape = "cylinder", size = vec3(6, 1, 6), position = vec3(0, -0.5, 0), rotation = motion.spin(30) })

local menu = panel("menu", { anchor = "left", offset = vec3(80, 0, 0) })
panel("title", { parent = menu, text = "My Game", size = 56 })
panel("play", { parent = menu, text = "Play", on_click = function() world.enter("meadow") end })
panel("options", { parent = menu, text = "Options", on_click = world.menu })
