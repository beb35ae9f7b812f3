//! The sets of stages that the table names, with a bit for each shader kind.

use crate::dx::ShaderKind;

pub const PIXEL: u16 = 1 << ShaderKind::Pixel.0;
pub const VERTEX: u16 = 1 << ShaderKind::Vertex.0;
pub const GEOMETRY: u16 = 1 << ShaderKind::Geometry.0;
pub const HULL: u16 = 1 << ShaderKind::Hull.0;
pub const DOMAIN: u16 = 1 << ShaderKind::Domain.0;
pub const COMPUTE: u16 = 1 << ShaderKind::Compute.0;
pub const RAY_GENERATION: u16 = 1 << ShaderKind::RayGeneration.0;
pub const INTERSECTION: u16 = 1 << ShaderKind::Intersection.0;
pub const ANY_HIT: u16 = 1 << ShaderKind::AnyHit.0;
pub const CLOSEST_HIT: u16 = 1 << ShaderKind::ClosestHit.0;
pub const MISS: u16 = 1 << ShaderKind::Miss.0;
pub const CALLABLE: u16 = 1 << ShaderKind::Callable.0;
pub const MESH: u16 = 1 << ShaderKind::Mesh.0;
pub const AMPLIFICATION: u16 = 1 << ShaderKind::Amplification.0;
pub const NODE: u16 = 1 << ShaderKind::Node.0;

/// The stages that run in thread groups.
pub const GROUPS: u16 = COMPUTE | MESH | AMPLIFICATION | NODE;
/// The stages that may trace a ray.
pub const TRACERS: u16 = RAY_GENERATION | CLOSEST_HIT | MISS;
/// The stages of a hit group.
pub const HITS: u16 = INTERSECTION | ANY_HIT | CLOSEST_HIT;
/// Every stage of ray tracing.
pub const RAYS: u16 = TRACERS | HITS | CALLABLE;
