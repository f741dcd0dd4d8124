//! Where things stand in each format. Its units are the pixels of a cut that is 1,080 on its short side.

use hangar_api::videos::VideoFormat;

use crate::page::Viewport;

const PHONE_WIDTH: u32 = 390;
/// Of a window's title bar, and a phone's rim.
pub const BAR: u32 = 48;
pub const RIM: u32 = 15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Layout {
    pub format: VideoFormat,
    /// Pixels for each unit.
    pub scale: f64,
    pub is_phone: bool,
}

impl Layout {
    pub fn units(self) -> (u32, u32) {
        match self.format {
            VideoFormat::V => (1080, 1920),
            VideoFormat::H => (1920, 1080),
            VideoFormat::S => (1080, 1080),
        }
    }

    pub fn pixels(self, units: u32) -> u32 {
        (f64::from(units) * self.scale).round() as u32
    }

    pub fn size(self) -> (u32, u32) {
        (self.pixels(self.units().0), self.pixels(self.units().1))
    }

    /// Where the page is shown. Each figure divides by three, so that a preview's falls on whole pixels.
    pub fn screen(self) -> Area {
        let (y, width, height) = match self.format {
            VideoFormat::V if self.is_phone => (492, 720, 1314),
            VideoFormat::V => (588, 984, 1092),
            VideoFormat::H => (258, 1500, 768),
            VideoFormat::S => (294, 972, 732),
        };
        Area { x: (self.units().0 - width) / 2, y, width, height }
    }

    pub fn radius(self) -> u32 {
        if self.is_phone { 54 } else { 18 }
    }

    pub fn viewport(self) -> Viewport {
        let screen = self.screen();
        let width = match self.format {
            _ if self.is_phone => PHONE_WIDTH,
            VideoFormat::H => 1280,
            VideoFormat::V | VideoFormat::S => 1080,
        };
        let scale = f64::from(self.pixels(screen.width)) / f64::from(width);
        Viewport {
            width,
            height: (f64::from(self.pixels(screen.height)) / scale).ceil() as u32,
            scale,
            is_phone: self.is_phone,
        }
    }

    pub fn stage(self) -> Viewport {
        let (width, height) = self.units();
        Viewport { width, height, scale: self.scale, is_phone: false }
    }
}
