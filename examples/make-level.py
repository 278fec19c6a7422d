"""Writes level.glb, with a river, a wall and a hall, and river.wav. Run: blender -b -P examples/make-level.py"""

import math
import random
import struct
import wave
from pathlib import Path

import bpy

FOLDER = Path(__file__).resolve().parent


def add_box(name, location, size):
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    box = bpy.context.object
    box.name = name
    box.scale = size
    return box


def add_material(target, name, colour):
    material = bpy.data.materials.new(name)
    material.diffuse_color = (*colour, 1)
    target.data.materials.append(material)


def write_water(path, rate=12000, seconds=2):
    """Low-passed noise. The filter runs twice round, so that the loop has no seam."""
    source = random.Random(1)
    noise = [source.uniform(-1, 1) for _ in range(rate * seconds)]
    level, samples = 0, []
    for value in noise * 2:
        level += 0.3 * (value - level)
        samples.append(round(24000 * level))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(noise)}h", *samples[len(noise) :]))


bpy.ops.wm.read_factory_settings(use_empty=True)

# Setting an item of an object is what Object Properties > Custom Properties does.
bends = [(x, 12 + math.sin(x / 8), 0) for x in range(-40, 41, 4)]
course = bpy.data.meshes.new("Course")
course.from_pydata(bends, [(i, i + 1) for i in range(len(bends) - 1)], [])
river = bpy.data.objects.new("River", course)
bpy.context.collection.objects.link(river)
river["audio"] = "emitter"
river["audio_clip"] = "river.wav"
river["audio_radius"] = 2.0
river["audio_ref_distance"] = 2.0

wall = add_box("Wall", (20, 5, 3), (30, 0.4, 8))
add_material(wall, "Brick", (0.5, 0.2, 0.1))
add_material(wall, "Coping", (0.6, 0.6, 0.6))
max(wall.data.polygons, key=lambda face: face.normal.z).material_index = 1
wall["audio"] = "obstacle"
wall["audio_material"] = "brick"

hall = add_box("Hall", (-20, -2, 4), (12, 16, 8))
hall["audio"] = "room"
hall["audio_decay"] = 2.0
hall["audio_hidden"] = 1

bpy.ops.export_scene.gltf(filepath=str(FOLDER / "level.glb"), export_extras=True, use_mesh_edges=True)
write_water(FOLDER / "river.wav")
