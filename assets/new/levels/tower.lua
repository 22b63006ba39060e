local motion = require("base:motion")

player.spawn = vec3(0, 0, 4)
world.sky = "#f2a48a"

platform("start", { size = vec3(10, 1, 12), position = vec3(0, -0.5, 2), color = "#bfe3c0" })

platform("lift", {
  size = vec3(4, 0.5, 4), color = "#ffe29a",
  position = motion.path({ vec3(0, -0.25, -6), vec3(0, 5.75, -6), speed = 2.5, wait = 2, ease = "sine" }),
})

local ending = panel("ending", { anchor = "top", text = "You made it!", size = 32, enabled = false })
panel("again", { parent = ending, text = "Play again", on_click = function() world.enter("title") end })

platform("top", {
  size = vec3(6, 12, 6), position = vec3(0, 0, -11), color = "#f7b2bd", label = "Top",
  on_enter = function()
    if ending.enabled then return end
    ending.enabled = true
    world.burst(player.position, { count = 200, speed = 9 })
    world.play("base:sounds/win.wav")
  end,
})
