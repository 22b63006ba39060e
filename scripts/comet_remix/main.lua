-- An add-on changes the things of a mod that it depends on. Delete a line and save, and its change is gone.
local ferry = world.get("comet:ferry") --[[@as Platform]]
local king = world.get("comet:king") --[[@as Character]]

ferry.rate = ferry.rate * 1.5
ferry.particles = { rate = 40, color = "white", speed = 1.5 }
king.tint, king.label = "#ff7070", "The crimson king"

on("land", function() world.burst(player.position, { count = 16, speed = 3 }) end)
