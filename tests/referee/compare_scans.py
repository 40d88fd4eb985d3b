"""Times aligning and deviation of two noisy scans beside Open3D, at 200,000 and 2 million triangles each.

Usage: python compare_scans.py BENCH, with a Python that has open3d. BENCH is the program of `cargo bench -p bench --bench scans`.
Both start from triangles in memory. Open3D is given the pose within 2°, since its ICP needs that; ours is not.
"""

import subprocess
import sys
import tempfile
import time

import numpy as np
import open3d as o3d


def scan(side, seed):
    """A lumpy ring of 2 side² triangles."""
    u, v = np.meshgrid(*[np.linspace(0, 2 * np.pi, side, endpoint=False)] * 2, indexing="ij")
    tube = 12 + 3 * np.sin(u + 1) + 1.5 * np.cos(2 * u + v) + np.random.default_rng(seed).normal(0, 0.005, u.shape)
    out = 40 + 6 * np.cos(2 * u) + tube * np.cos(v)
    points = np.stack([out * np.cos(u), out * np.sin(u), tube * np.sin(v)], -1).reshape(-1, 3)
    a = np.arange(side * side).reshape(side, side)
    b, d = np.roll(a, -1, 0), np.roll(a, -1, 1)
    triangles = np.stack([a, b, np.roll(b, -1, 1), a, np.roll(b, -1, 1), d], -1).reshape(-1, 3)
    return o3d.geometry.TriangleMesh(o3d.utility.Vector3dVector(points), o3d.utility.Vector3iVector(triangles))


def turned(mesh, angle):
    return o3d.geometry.TriangleMesh(mesh).rotate(o3d.geometry.get_rotation_matrix_from_axis_angle(np.array([1, 2, 2]) / 3 * angle), (0, 0, 0))


def align(moving, fixed):
    fixed.compute_vertex_normals()
    target = o3d.geometry.PointCloud(fixed.vertices)
    target.normals = fixed.vertex_normals
    registration = o3d.pipelines.registration
    registration.registration_icp(moving.sample_points_uniformly(2000), target, 20, np.eye(4), registration.TransformationEstimationPointToPlane())


def deviate(first, second):
    for source, target in [(first, second), (second, first)]:
        scene = o3d.t.geometry.RaycastingScene()
        scene.add_triangles(o3d.t.geometry.TriangleMesh.from_legacy(target))
        scene.compute_signed_distance(o3d.core.Tensor(np.asarray(source.sample_points_uniformly(20000).points, np.float32)))


def seconds(job, *meshes):
    def once():
        fresh = [o3d.geometry.TriangleMesh(mesh) for mesh in meshes]
        start = time.perf_counter()
        job(*fresh)
        return time.perf_counter() - start

    return min(once() for _ in range(3))


def main(bench):
    rows = []
    for side in (316, 1000):
        first, second = scan(side, 1), scan(side, 2)
        with tempfile.TemporaryDirectory() as folder:
            paths = [f"{folder}/{name}.ply" for name in "abc"]
            for path, mesh in zip(paths, [first, second, turned(second, 2.0)]):
                o3d.io.write_triangle_mesh(path, mesh)
            *ours, residual = map(float, subprocess.check_output([bench, *paths]).split())
        theirs = [seconds(align, turned(second, 0.035), first), seconds(deviate, first, second)]
        print(f"{2 * side * side} triangles: Open3D over ours, aligning {theirs[0] / ours[0]:.2f}, deviation {theirs[1] / ours[1]:.2f}; residual {residual:.4f}")
        rows.append(ours)
    print("Ten times the triangles: aligning {:.1f}, deviation {:.1f}, memory {:.1f}".format(*(b / a for a, b in zip(*rows))))


if __name__ == "__main__":
    main(sys.argv[1])
