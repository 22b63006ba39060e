local saved = world.saved
saved.runs = (saved.runs or 0) + 1
saved.entry = saved.entry or { at = vec3(4, 0.5, -6), words = { "café", "rain" }, [10] = false, best = -math.huge }
local entry = saved.entry
print(saved.runs, world.settings.pages, entry.at.y, entry.words[1], #entry.words, entry[10], entry.best)
