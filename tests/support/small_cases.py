"""Cases that several Python tests use."""

PIPE = """
grid.spacing = "0.5 mm"
geometry.unit = "mm"
geometry.tubes.pipe = { points = [[0, 0, 0], [0, 0, 8]], radius = "2 mm" }
inlets.pipe_start.flow = "0.2 mL/s"
outlets.pipe_end.pressure = "0 Pa"
"""
