// Paints a stage. raster.rs does the same on the processor.

// The panel's width and height, and the gloss.
@group(0) @binding(0) var<uniform> panel: vec4f;
// What is laid over the stage, pixel for pixel.
@group(0) @binding(1) var writing: texture_2d<f32>;

struct Corner {
    @builtin(position) place: vec4f,
    @location(0) normal: vec3f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn corner(@location(0) place: vec3f, @location(1) normal: vec3f, @location(2) color: vec4f) -> Corner {
    let across = 2.0 * place.xy / panel.xy - 1.0;
    return Corner(vec4f(across.x, -across.y, clamp(place.z, 0.0, 1.0), 1.0), normal, color);
}

fn lit_from(normal: vec3f, light: vec3f) -> f32 {
    return max(dot(normal, light), 0.0);
}

@fragment
fn face(at: Corner) -> @location(0) vec4f {
    let normal = at.normal / max(length(at.normal), 1e-9);
    let light = 0.42 + 0.5 * lit_from(normal, vec3f(-0.36, 0.72, 0.593)) + 0.12 * lit_from(normal, vec3f(0.8, -0.1, 0.592))
        + 0.28 * max(normal.z, 0.0);
    let highlight = panel.z * pow(max(lit_from(normal, vec3f(-0.202, 0.403, 0.893)), 0.5), 48.0);
    return vec4f(min(at.color.rgb * light + highlight, vec3f(1.0)), 1.0) * at.color.a;
}

@fragment
fn edge(at: Corner) -> @location(0) vec4f {
    return vec4f(at.color.rgb, 1.0) * at.color.a * clamp(at.normal.y - abs(at.normal.x), 0.0, 1.0);
}

// One triangle over the whole panel.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 1.0, 1.0);
}

@fragment
fn overlay(@builtin(position) place: vec4f) -> @location(0) vec4f {
    return textureLoad(writing, vec2i(place.xy), 0);
}
