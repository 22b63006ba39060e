local motion = require("base:motion")

return function(name, at, height)
  return platform(name, {
    size = vec3(4, 0.4, 4),
    position = motion.keyframes({ { 0, at }, { 2, at }, { 4, at + vec3(0, height, 0) }, loop = "once" }),
  })
end
