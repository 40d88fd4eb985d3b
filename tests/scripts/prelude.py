"""Goes before each case. The cases of a file start at its lines that begin with #---."""

from math import acos, asin, atan, cos, hypot, pi, radians, sin, sqrt, tan

X, Y, Z, O = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1), Vec(0, 0, 0)
# A plane that has nothing in common with the axes.
SKEW = Plane((3, -7, 11), (1, 2, 2), (2, -1, 0))


def near(found, wanted, within=1e-7):
    if isinstance(wanted, (int, float)):
        assert abs(found - wanted) <= within * max(1, abs(wanted)), f"{found} is not {wanted}"
    else:
        for own, other in zip(found, wanted, strict=True):
            near(own, other, within)


def refused(words, call, *arguments, **named):
    try:
        call(*arguments, **named)
    except (Refusal, TypeError) as error:
        assert words in str(error), str(error)
    else:
        raise AssertionError(f"it was not refused with {words!r}")


def kinds(shape):
    return sorted({face.surface_type for face in shape.faces()})


def integral(function, start, end, count=2000):
    step = (end - start) / count
    weights = (1 if i in (0, count) else 4 if i % 2 else 2 for i in range(count + 1))
    return sum(weight * function(start + i * step) for i, weight in enumerate(weights)) * step / 3


part = Shape.box(1, 1, 1)
