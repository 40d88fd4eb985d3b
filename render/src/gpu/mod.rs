//! Paints a stage with wgpu.

#[cfg(not(target_family = "wasm"))]
pub mod offscreen;
pub mod screen;

use crate::stage::{Corner, Stage};
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

const SAMPLES: u32 = 4;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    format: TextureFormat,
    /// One for each pass of a stage.
    passes: [wgpu::RenderPipeline; 3],
    overlay: wgpu::RenderPipeline,
}

async fn connect(adapter: &wgpu::Adapter) -> Result<(wgpu::Device, wgpu::Queue), String> {
    let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    adapter.request_device(&wanted).await.map_err(|error| error.to_string())
}

impl Gpu {
    fn new(device: wgpu::Device, queue: wgpu::Queue, format: TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("stage.wgsl"));
        let corners = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Corner>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4],
        })];
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let pipeline = |[vertex, fragment]: [&str; 2], buffers, hides: bool| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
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
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let passes = [("face", true), ("face", false), ("edge", false)]
            .map(|(shader, hides)| pipeline(["corner", shader], &corners[..], hides));
        let overlay = pipeline(["cover", "overlay"], &[], false);
        Self { device, queue, format, passes, overlay }
    }

    fn texture(
        &self,
        size: [usize; 2],
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size[0] as u32, height: size[1] as u32, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    /// Makes a pipeline current, with the one resource that its shader reads.
    fn select(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, entry: wgpu::BindGroupEntry) {
        let layout = &pipeline.get_bind_group_layout(0);
        let group =
            self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &[entry] });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
    }

    /// Paints a stage, and over it the bytes of any picture of the same size, with its colours times its opacity.
    fn encode(
        &self,
        stage: &Stage,
        overlay: Option<&[u8]>,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) {
        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let panel = buffer(
            bytemuck::cast_slice(&[stage.size[0] as f32, stage.size[1] as f32, stage.gloss, 0.0]),
            BufferUsages::UNIFORM,
        );
        let [samples, depths] = [self.format, DEPTH].map(|format| {
            self.texture(stage.size, format, SAMPLES, TextureUsages::RENDER_ATTACHMENT).create_view(&Default::default())
        });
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
        for (pipeline, triangles) in self.passes.iter().zip(&stage.passes) {
            self.select(&mut pass, pipeline, wgpu::BindGroupEntry { binding: 0, resource: panel.as_entire_binding() });
            // In batches that any device's buffers hold.
            for batch in triangles.chunks(1 << 20) {
                pass.set_vertex_buffer(0, buffer(bytemuck::cast_slice(batch), BufferUsages::VERTEX).slice(..));
                pass.draw(0..3 * batch.len() as u32, 0..1);
            }
        }
        if let Some(bytes) = overlay {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = self.texture(stage.size, TextureFormat::Rgba8Unorm, 1, usage);
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * texture.width()), ..Default::default() };
            self.queue.write_texture(texture.as_image_copy(), bytes, layout, texture.size());
            let view = texture.create_view(&Default::default());
            let entry = wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::TextureView(&view) };
            self.select(&mut pass, &self.overlay, entry);
            pass.draw(0..3, 0..1);
        }
    }
}
