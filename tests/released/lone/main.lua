world.saved.runs = (world.saved.runs or 0) + 1 print(world.saved.runs)
