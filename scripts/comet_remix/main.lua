-- An add-on changes the things of a mod that it depends on. Delete a line and save, and its change is gone.
player.particles = { rate = 30, size = 0.15, speed = 1, glow = 1 }

for _, grump in ipairs(world.find("grump")) do grump.tint = "#ff7070" end

-- This file runs for each of comet's levels, and a thing is found only in its own.
if world.level == "harbour" then
  local ferry = world.get("comet:ferry") --[[@as Platform]]
  ferry.rate = ferry.rate * 1.5
  ferry.particles = { rate = 40, color = "white", speed = 1.5 }
elseif world.level == "moons" then
  local king = world.get("comet:king") --[[@as Character]]
  king.tint, king.label = "#ff7070", "The crimson king"
end
