-- Up the comet's tail, over drifting ice and on a sledge. The last leap takes all three sparks.
local grumps, journey, parts, sparks = require("grumps"), require("journey"), require("parts"), require("sparks")
local motion, sequence, story = require("base:motion"), require("base:sequence"), require("base:story")

journey.arrive(4)
player.spawn = vec3(0, 0, 2)
world.sky, world.music = "#101a3d", "sounds/night.ogg"
world.sun = { direction = vec3(-0.3, -0.8, -0.5), color = "#cfe8ff", intensity = 0.9 }

parts.island("ice", vec3(0, 0, 0), 12)
parts.hint(vec3(-4, -1, -5), "Ice: brake early")
for i, home in ipairs({
  vec3(4, 1.4, -16), vec3(4.5, 2.8, -28), vec3(0.5, 4.2, -40), vec3(-4, 5.6, -52), vec3(-5, 7, -64),
  vec3(-1.5, 8.4, -76), vec3(3.5, 9.8, -88), vec3(5, 11.2, -100), vec3(2, 12.6, -112), vec3(-2.5, 14, -124),
  vec3(-5, 15.4, -136),
}) do
  if i % 4 == 0 then
    parts.island("ice", home, 11)
    parts.checkpoint(home + vec3(0, 0, 3.5))
    grumps.add({ home + vec3(-3, 0, -2), home + vec3(3, 0, -2) })
  else
    local sway = vec3(2 + i / 4, i % 2, 0)
    local floe = parts.island("ice", motion.wave({ center = home, amplitude = sway, period = 7, phase = i / 5 }), 6.5)
    parts.star(vector.zero, floe)
  end
end

parts.island("ice", vec3(0, 17, -149), 10)
parts.checkpoint(vec3(0, 17, -146.5))
parts.hint(vec3(-4, 15.5, -153), "Ride the sledge. Jump or dodge")

local speed = ({ gentle = 4, normal = 5, fierce = 6.5 })[world.settings.difficulty]
parts.shuttle("sledge", {
  size = vec3(9, 0.4, 12), color = "#e2a566", rate = 0,
  position = motion.path({ vec3(0, 16.8, -160.5), vec3(0, 16.8, -368.5), speed = speed, loop = "once" }),
})

-- A shard in the sledge's way sweeps off a rider who does nothing. Each has its star on the way past.
local SHARDS = {
  low = { size = vec3(10, 0.7, 0.6), x = 0, star = vec3(0, 1.2, 0) },
  high = { size = vec3(10, 2.4, 0.6), x = 0, star = vec3(0, 2.9, 0) },
  left = { size = vec3(6, 7, 0.6), x = -2, star = vec3(3, 0, 0) },
  right = { size = vec3(6, 7, 0.6), x = 2, star = vec3(-3, 0, 0) },
}
for i, name in ipairs({ "low", "left", "right", "low", "high", "right", "left", "high", "low", "left", "high" }) do
  local shard, foot = SHARDS[name], vec3(0, 17, -165 - 17 * i)
  platform({
    size = shard.size, position = foot + vec3(shard.x, shard.size.y / 2, 0),
    color = "#8ff0ffb0", glow = 0.5, walkable = false, blocks_camera = false, tags = { "shard" },
  })
  parts.star(foot + shard.star)
end

parts.island("ice", vec3(0, 17, -380), 10)
parts.checkpoint(vec3(0, 17, -377.5))
sparks.place(vec3(0, 17, -381))
parts.hint(vec3(-4, 15.5, -384), "Three sparks. Take a long run")

parts.island("ice", vec3(0, 17, -406), 14)
local comet = parts.comet(vec3(0, 24, -427))
local finale = story("finale", {
  story.look(vec3(-14, 21, -380), comet.world_position, 1.5),
  sequence.call(function()
    comet.glow = 1.5
    camera:shake(0.5, 2)
    world.play("sounds/finale.ogg")
    world.burst(comet.world_position, { count = 1500, speed = 40, spread = 180, size = 0.9, life = 4, glow = 2 })
  end),
  sequence.wait(3),
  story.say("Keeper", "There it is! The comet shines again. Come home, the kettle is on."),
  story.fade("black", 1.5),
  sequence.call(function() world.enter("title", { last_time = state.is_whole and state.time }) end),
})
platform("heart", {
  position = vec3(0, 19, -408), size = vec3(1.2, 1.2, 1.2), scale = 2.5, solid = false, model = "models/star.glb",
  rotation = motion.spin(40), label = "The comet's heart",
  on_enter = function(self)
    if state.sparks < 3 then return print("It needs all three sparks") end
    journey.pass(true)
    world.emit("lit")
    finale:start()
    self:remove()
  end,
})
