//! The same plate by truck-shapeops, at a tolerance of 0.05 mm.

use crate::{RADIUS, THICKNESS, layout};
use truck_modeling::{EuclideanSpace, Point3, Rad, Solid, Vector3, builder};

/// The count of faces that it makes.
pub fn drill(count: usize) -> Option<usize> {
    let (size, places) = layout(count);
    let side = builder::tsweep(&builder::vertex(Point3::origin()), Vector3::unit_x() * size.x);
    let mut plate: Solid =
        builder::tsweep(&builder::tsweep(&side, Vector3::unit_y() * size.y), Vector3::unit_z() * size.z);
    for center in places.into_iter().map(Point3::from_vec) {
        let rim =
            builder::rsweep(&builder::vertex(center + Vector3::unit_x() * RADIUS), center, Vector3::unit_z(), Rad(7.0));
        let mut tool = builder::tsweep(&builder::try_attach_plane(&[rim]).ok()?, Vector3::unit_z() * (THICKNESS + 2.0));
        tool.not();
        plate = truck_shapeops::and(&plate, &tool, 0.05)?;
    }
    Some(plate.face_iter().count())
}
