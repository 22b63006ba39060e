-- This runs for each of the levels that mod.toml lists. Change a number and save: the game keeps your place.
world.kill_height = -12
require("base:sounds").player()

require("levels." .. world.level)
