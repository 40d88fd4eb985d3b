//! Paints into memory.

use super::{Gpu, connect};
use crate::stage::Stage;
use std::sync::LazyLock;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

static ADAPTER: LazyLock<Result<wgpu::Adapter, String>> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    pollster::block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default()))
        .map_err(|error| error.to_string())
});

static GPU: LazyLock<Result<Gpu, String>> = LazyLock::new(|| {
    let (device, queue) = pollster::block_on(connect(ADAPTER.as_ref()?))?;
    checked(&device.clone(), || Gpu::new(device, queue, TextureFormat::Rgba8Unorm))
});

/// wgpu reports errors to the device, which panics unless they are asked for.
fn checked<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, String> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let (scopes, result) = ([Internal, OutOfMemory, Validation].map(|filter| device.push_error_scope(filter)), work());
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(Ok(result), |error| Err(error.to_string()))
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
        let (target, mut encoder) = (
            gpu.texture(stage.size, gpu.format, 1, TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC),
            gpu.device.create_command_encoder(&Default::default()),
        );
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (row * height) as u64,
            usage,
            mapped_at_creation: false,
        });
        gpu.encode(stage, None, &mut encoder, &target);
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
