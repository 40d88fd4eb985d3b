//! Paints a stage with wgpu.

use crate::stage::{Corner, Stage};
use std::sync::LazyLock;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const SAMPLES: u32 = 4;
const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// One for each pass.
    pipelines: [wgpu::RenderPipeline; 3],
}

static ADAPTER: LazyLock<Result<wgpu::Adapter, String>> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
        .map_err(|error| error.to_string())
});

static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(|| {
    let adapter = ADAPTER.as_ref()?;
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(|error| error.to_string())?;
    let pipelines = checked(&device, || pipelines(&device))?;
    Ok(Gpu { device, queue, pipelines })
});

/// wgpu reports errors to the device, which panics unless they are asked for.
fn checked<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, String> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let (scopes, result) = ([Internal, OutOfMemory, Validation].map(|filter| device.push_error_scope(filter)), work());
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(result), |error| Err(error.to_string()))
}

fn pipelines(device: &wgpu::Device) -> [wgpu::RenderPipeline; 3] {
    let module = &device.create_shader_module(wgpu::include_wgsl!("stage.wgsl"));
    let attributes = &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4];
    let corners = wgpu::VertexBufferLayout {
        array_stride: size_of::<Corner>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    };
    let target = wgpu::ColorTargetState { blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..COLOR.into() };
    [("face", true), ("face", false), ("edge", false)].map(|(shader, hides)| {
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(corners.clone())],
            },
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(hides),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(shader),
                compilation_options: Default::default(),
                targets: &[Some(target.clone())],
            }),
            multiview_mask: None,
            cache: None,
        })
    })
}

impl Gpu {
    fn texture(&self, stage: &Stage, format: TextureFormat, sample_count: u32) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: stage.size[0] as u32,
                height: stage.size[1] as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT
                | if sample_count == 1 { TextureUsages::COPY_SRC } else { TextureUsages::empty() },
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    fn encode(&self, stage: &Stage, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture) {
        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let panel = buffer(
            bytemuck::cast_slice(&[stage.size[0] as f32, stage.size[1] as f32, stage.gloss, 0.0]),
            BufferUsages::UNIFORM,
        );
        let [samples, depths] =
            [COLOR, DEPTH].map(|format| self.texture(stage, format, SAMPLES).create_view(&Default::default()));
        let [r, g, b, a] = stage.background;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &samples,
                depth_slice: None,
                resolve_target: Some(&target.create_view(&Default::default())),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
                    store: wgpu::StoreOp::Discard,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depths,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for (pipeline, triangles) in self.pipelines.iter().zip(&stage.passes) {
            let entries = &[wgpu::BindGroupEntry { binding: 0, resource: panel.as_entire_binding() }];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                    label: None,
                    layout: &pipeline.get_bind_group_layout(0),
                    entries,
                }),
                &[],
            );
            // In batches that any device's buffers hold.
            for batch in triangles.chunks(1 << 20) {
                pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(batch), BufferUsages::VERTEX).slice(..));
                pass.draw(0..3 * batch.len() as u32, 0..1);
            }
        }
    }
}

/// The pixels, with their colours times their opacity. A driver that imitates a GPU is slower than our own painter, and
/// is used only if `any` will do.
pub fn paint(stage: &Stage, any: bool) -> Result<Vec<[u8; 4]>, String> {
    if !any && ADAPTER.as_ref()?.get_info().device_type == wgpu::DeviceType::Cpu {
        return Err("there is none".into());
    }
    let (gpu, [width, height]) = (GPU.as_ref()?, stage.size);
    let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let buffer = checked(&gpu.device, || {
        let (target, mut encoder) =
            (gpu.texture(stage, COLOR, 1), gpu.device.create_command_encoder(&Default::default()));
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * height) as u64,
            usage,
            mapped_at_creation: false,
        });
        gpu.encode(stage, &mut encoder, &target);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row as u32), ..Default::default() };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            target.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        buffer
    })?;
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| error.to_string())?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| error.to_string())?;
    Ok(bytes.chunks(row).flat_map(|line| line[..4 * width].as_chunks::<4>().0).copied().collect())
}
