# An involute spur gear with a pressure angle of 20 degrees, a hub and a keyway.
from occtmcp import *

module = param("module", 2, min=1.5, max=5)
teeth = param("teeth", 24, min=18, max=40)
face = param("face", 10, min=4, max=30)
bore = param("bore", 10, min=6, max=12)

pressure = math.radians(20)
pitch = module * teeth / 2
base, tip, root = pitch * math.cos(pressure), pitch + module, pitch - 1.25 * module

def polar(radius, angle):
    return (radius * math.cos(angle), radius * math.sin(angle))

def half_angle(radius):
    # Half of a tooth's width at a radius, as an angle.
    slope = math.acos(min(base / radius, 1))
    return math.pi / (2 * teeth) + math.tan(pressure) - pressure - (math.tan(slope) - slope)

radii = [base + (tip - base) * pow(i / 8, 2) for i in range(9)]
upper = [polar(radius, half_angle(radius)) for radius in radii]
lower = [(x, -y) for x, y in upper]
foot = Wire.polygon([upper[0], polar(root - module, half_angle(base)), polar(root - module, -half_angle(base)), lower[0]], closed=False)
outline = Wire.join([foot, Wire.interpolate(lower), Wire.arc(lower[-1], (tip, 0), upper[-1]), Wire.interpolate(upper)])

tooth = Shape.extrude(outline, (0, 0, 1), face)
wheel = Shape.cylinder(root, face)
hub = Shape.cylinder(bore / 2 + 4, face + 6)
keyway = Shape.box(bore / 4, bore / 2 + 1.4, face + 6, origin=(-bore / 8, 0, 0))
gear = wheel.union(hub, tooth.circular_pattern((0, 0, 0), (0, 0, 1), teeth))
gear = gear.drilled((0, 0, 0), (0, 0, 1), bore / 2, name="bore") - keyway

ctx = ScriptContext()
ctx.add(gear, id="gear", color=ScriptContext.Colors.brass, name="Spur gear")
ctx.emit(description="An involute spur gear")
