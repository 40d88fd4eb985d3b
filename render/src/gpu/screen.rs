//! Paints into a window, or a page's canvas.

use super::{Gpu, connect};
use crate::Error;
use crate::viewport::Viewport;
use wgpu::CurrentSurfaceTexture::{Lost, Outdated, Suboptimal, Success};

/// Where a viewport is shown.
pub struct Screen {
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    setup: wgpu::SurfaceConfiguration,
    /// The name of the interface that paints it, such as `Vulkan`.
    pub backend: String,
}

fn failed(error: impl ToString) -> Error {
    Error::Gpu(error.to_string())
}

impl Screen {
    /// Finds a GPU that can paint on `target`. In a browser that is through WebGPU, or else WebGL 2.
    pub async fn open(target: impl Into<wgpu::SurfaceTarget<'static>>) -> Result<Self, Error> {
        let wanted = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let instance = wgpu::util::new_instance_with_webgpu_detection(wanted).await;
        let surface = instance.create_surface(target).map_err(failed)?;
        let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = instance.request_adapter(&options).await.map_err(failed)?;
        // A stage's colours are as the screen takes them, and must not be converted again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = surface.get_capabilities(&adapter).formats.into_iter().find(|format| plain.contains(format));
        let (format, usual) = format
            .zip(surface.get_default_config(&adapter, 1, 1))
            .ok_or_else(|| failed("the window has no format of 8 bits a colour"))?;
        let (device, queue) = connect(&adapter).await.map_err(failed)?;
        let setup =
            wgpu::SurfaceConfiguration { format, width: 0, present_mode: wgpu::PresentMode::AutoVsync, ..usual };
        Ok(Self {
            gpu: Gpu::new(device, queue, format),
            surface,
            setup,
            backend: format!("{:?}", adapter.get_info().backend),
        })
    }

    /// Paints a viewport, unless it has no area or is larger than the GPU allows.
    pub fn show(&mut self, viewport: &Viewport) {
        let (size, most) = (viewport.size().map(|side| side as u32), self.gpu.device.limits().max_texture_dimension_2d);
        if size.iter().any(|side| !(1..=most).contains(side)) {
            return;
        } else if size != [self.setup.width, self.setup.height] {
            [self.setup.width, self.setup.height] = size;
            self.surface.configure(&self.gpu.device, &self.setup);
        }
        let mut frame = self.surface.get_current_texture();
        if let Outdated | Lost = frame {
            self.surface.configure(&self.gpu.device, &self.setup);
            frame = self.surface.get_current_texture();
        }
        if let Success(frame) | Suboptimal(frame) = frame {
            let (stage, writing) = viewport.frame();
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            self.gpu.encode(&stage, Some(writing.bytes()), &mut encoder, &frame.texture);
            self.gpu.queue.submit([encoder.finish()]);
            self.gpu.queue.present(frame);
        }
    }
}
