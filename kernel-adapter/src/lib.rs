//! Exact solids: building, booleans with history, blends, checking, measuring and meshing.
//!
//! Every operation gives a valid solid or an [`Error`] that says what went wrong and where. Lengths are millimetres and
//! angles radians. Files are the job of the `brep-io` crate.
//!
//! # Building
//!
//! A [`Shape`] is a value: operations give new ones, which share the faces that they did not touch. Its faces lie on
//! true surfaces, so its volume is exact.
//!
//! ```
//! use kernel_adapter::{Shape, Vec3};
//! use std::f64::consts::PI;
//!
//! let plate = Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), Vec3::new(40.0, 30.0, 5.0))?;
//! let pin = Shape::cylinder(Vec3::new(20.0, 15.0, 0.0), Vec3::unit_z(), 4.0, 5.0)?;
//! let part = plate.subtract(&pin)?;
//! assert_eq!(part.faces().len(), 7);
//! assert!((part.volume() - (6000.0 - 80.0 * PI)).abs() < 1e-9);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! [`Shape::boolean`] takes any number of tools in one pass. A [`Wire`] or a [`Region`] can be extruded, revolved, swept
//! or lofted.
//!
//! # Editing, and history
//!
//! Edits take faces and edges by index. Each gives a [`History`], which says what became of every index.
//!
//! ```
//! use kernel_adapter::{Entity, Shape, SurfaceType, Vec3};
//!
//! let block = Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), Vec3::new(20.0, 20.0, 10.0))?;
//! let on_top: Vec<usize> = (0..12).filter(|&edge| block.edges()[edge].center().z > 9.0).collect();
//! let (rounded, history) = block.fillet(&on_top, 2.0)?;
//! assert_eq!(rounded.faces().iter().filter(|face| face.surface_type() == SurfaceType::Cylinder).count(), 4);
//!
//! let top = block.faces().iter().position(|face| face.center().z > 9.0).unwrap();
//! let now = history.successors(0, Entity::Face)[top][0];
//! assert!((rounded.faces()[now].area() - 16.0 * 16.0).abs() < 1e-9);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! # Refusals
//!
//! An error has its kind, its place and the entities at fault as fields. If a size is too large, it has one that works.
//!
//! ```
//! use kernel_adapter::{ErrorKind, Shape, Vec3};
//!
//! let rail = Shape::cuboid(Vec3::new(0.0, 0.0, 0.0), Vec3::new(50.0, 12.0, 12.0))?;
//! let every_edge: Vec<usize> = (0..12).collect();
//! let (_, radius) = rail.fillet(&every_edge, 9.0).unwrap_err().works.unwrap();
//! assert!(radius <= 6.0 && rail.fillet(&every_edge, radius).is_ok());
//! assert_eq!(rail.subtract(&rail).unwrap_err().kind, ErrorKind::Empty);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! # Instances and mates
//!
//! A moved copy shares all with its original. [`Mate::solve`] finds the motion that puts faces against others, and a
//! [`Mechanism`] the poses that joints allow.
//!
//! ```
//! use kernel_adapter::{Datum, Mate, Shape, Vec3};
//!
//! let pin = Shape::cylinder(Vec3::new(0.0, 0.0, 0.0), Vec3::unit_z(), 2.0, 10.0)?;
//! let foot = Datum::Circle(Vec3::new(0.0, 0.0, 0.0), -Vec3::unit_z());
//! let (motion, freedom) = Mate::solve(&[Mate::new(foot, Datum::Circle(Vec3::new(5.0, 0.0, 0.0), Vec3::unit_x()))])?;
//! assert!((pin.transformed(&motion)?.bounds().max.x - 15.0).abs() < 1e-9);
//! assert_eq!((freedom.slides.len(), freedom.turns.len()), (0, 1));
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! # Meshes
//!
//! ```
//! use kernel_adapter::{MeshQuality, Shape, Vec3};
//!
//! let mesh = Shape::sphere(Vec3::new(0.0, 0.0, 0.0), 5.0)?.mesh(MeshQuality::new(0.01, 0.5))?;
//! assert_eq!(mesh.faces, [0..mesh.triangles.len()]);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! # From and to truck
//!
//! [`truck_modeling`] is re-exported, in the version that [`Shape::from_truck`] and [`Shape::to_truck`] work with.
//!
//! ```
//! use kernel_adapter::truck_modeling::{Point3, builder};
//! use kernel_adapter::{Shape, Vec3};
//!
//! let side = builder::tsweep(&builder::vertex(Point3::new(0.0, 0.0, 0.0)), Vec3::unit_x());
//! let cube = builder::tsweep(&builder::tsweep(&side, Vec3::unit_y()), Vec3::unit_z());
//! let bitten = Shape::from_truck(&cube)?.subtract(&Shape::sphere(Vec3::new(1.0, 1.0, 1.0), 0.5)?)?;
//! assert_eq!(bitten.to_truck()?[0].face_iter().count(), 7);
//! # Ok::<(), kernel_adapter::Error>(())
//! ```
//!
//! What this documentation shows is stable. The hidden modules serve the project's other crates, and may change.

mod arrange;
mod assemble;
mod cast;
#[doc(hidden)]
pub mod geometry;
#[doc(hidden)]
pub mod interop;
mod intersect;
#[doc(hidden)]
pub mod manufacture;
mod measure;
mod mechanism;
mod mesh;
#[doc(hidden)]
pub mod numeric;
mod ops;
#[doc(hidden)]
pub mod query;
mod sheet;
#[doc(hidden)]
pub mod topology;
mod validate;

#[doc(inline)]
pub use interop::{and, or};
pub use measure::Inertia;
#[doc(hidden)]
pub use measure::enclosed_volume;
#[doc(hidden)]
pub use mechanism::{Clearance, Encounter, Fastening, Member, Sweep, nearest_pairs};
pub use mechanism::{Datum, Freedom, Joint, Mate, Mechanism};
#[doc(hidden)]
pub use mesh::Goal;
pub use mesh::{Mesh, MeshQuality};
pub use numeric::error::{Defect, Error, ErrorKind, Result};
pub use numeric::plane::{grid, honeycomb};
pub use numeric::work::Cancel;
pub use numeric::{Bounds, Plane, Transform, Vec3};
pub use ops::blend::{Blend, Blended};
pub use ops::boolean::Boolean;
pub use ops::loft::Loft;
pub use ops::offset::{Join, Walls};
pub use ops::primitive::{Hole, Thread, ThreadForm, ThreadSpan};
pub use ops::sketch::figure::Figure;
pub use ops::sketch::pen::Pen;
pub use ops::sketch::region::Region;
pub use ops::sketch::wire::Wire;
pub use ops::sweep::extrusion::{Extent, Extruded, Extrusion};
pub use query::{Gauge, Hit, Spot};
pub use sheet::{Bend, Bending, Flange, FlangePosition, FlatPattern};
#[doc(hidden)]
pub use topology::Facets;
pub use topology::{Convexity, CurveType, Edge, Entity, Face, History, Shape, SurfaceType, Vertex};
pub use truck_modeling;
