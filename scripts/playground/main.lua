-- The fairground. Each attraction is a short file: open one, change a number, and save.
local fair = require("fair")

player.spawn = vec3(0, 0, 13)
camera.pitch = 14
camera.distance = 10
world.kill_height = -25
require("base:sounds").player()

require("scenery")
require("rides.teacups")
require("rides.ferris_wheel")
require("rides.pendulum")
require("rides.decks")
require("rides.shuttle")
require("rides.lift")
require("rides.conveyors")
require("rides.slopes")
require("rides.tunnel")
require("rides.cube")
require("rides.seesaw")
require("keeper")
require("options")

fair.show_tally()
