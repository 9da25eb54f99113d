//! The demo's pictures and icons, drawn as SVG from a scene, a palette and a seed.

use std::f32::consts::TAU;

use fastrand::Rng;
use serde::Deserialize;

const WIDTH: f32 = 1200.0;
const HEIGHT: f32 = 675.0;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scene {
    Hills,
    Forest,
    Sea,
    Sky,
    City,
    Table,
    Tiles,
    Rings,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Emblem {
    Moon,
    Wave,
    Bowl,
    Blocks,
    Ring,
    Bars,
    Peak,
    Leaf,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Palette {
    Dawn,
    Dusk,
    Night,
    Lagoon,
    Moss,
    Clay,
    Slate,
    Plum,
}

/// The top of the sky, the horizon, the sun, and then the land from far to near.
type Colours = [&'static str; 7];

impl Palette {
    fn colours(self) -> Colours {
        match self {
            Palette::Dawn => [
                "f3c9b5", "fdf0d9", "fffaf0", "e8b3a2", "cf8c8a", "94657f", "4d4466",
            ],
            Palette::Dusk => [
                "2c3566", "f2a679", "fff1d6", "b9738a", "7d5580", "4a3c68", "252544",
            ],
            Palette::Night => [
                "0c1430", "35578a", "f6efd5", "2f4a78", "233a63", "172849", "0c162d",
            ],
            Palette::Lagoon => [
                "a9d8dc", "f7f1de", "fffdf4", "86c5c0", "4da3a6", "2a7a88", "17506a",
            ],
            Palette::Moss => [
                "c9dfd8", "f6f2da", "fffdf0", "a9c7b8", "79a58c", "4a7d63", "25503f",
            ],
            Palette::Clay => [
                "f0c48f", "fcecd0", "fff9ec", "e9b27c", "d6874f", "b05c38", "6f3528",
            ],
            Palette::Slate => [
                "b7c8de", "f1eee8", "fffaf0", "a3b4cd", "7a90b3", "526a92", "2c3d5e",
            ],
            Palette::Plum => [
                "3b2450", "e9b4b8", "fdeee2", "d98d9f", "ab5f88", "733f70", "38224a",
            ],
        }
    }
}

pub fn icon(emblem: Emblem, palette: Palette) -> String {
    let [_, _, light, _, _, ground, _] = palette.colours();
    let shape = match emblem {
        Emblem::Moon => "M15 7a9 9 0 1 0 10 11 7.5 7.5 0 0 1-10-11z",
        Emblem::Wave => {
            "M6 12q5-5 10 0t10 0v4q-5 5-10 0t-10 0zm0 8q5-5 10 0t10 0v3q-5 5-10 0t-10 0z"
        }
        Emblem::Bowl => "M6 15h20a10 10 0 0 1-20 0zm5-2a5 5 0 0 1 10 0z",
        Emblem::Blocks => "M8 8h7v7H8zm9 9h7v7h-7zm-9 0h7v7H8z",
        Emblem::Ring => "M16 7a9 9 0 1 0 .01 0zm0 2a4.5 7 0 1 1-.01 0z",
        Emblem::Bars => "M7 13h3v6H7zm5-5h3v16h-3zm5 3h3v10h-3zm5 3h3v4h-3z",
        Emblem::Peak => "M5 23 13 8l5 9 3-4 6 10z",
        Emblem::Leaf => "M8 24C7 13 13 8 24 8c0 11-5 17-16 16z",
    };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'>\
         <rect width='32' height='32' rx='7' fill='#{ground}'/>\
         <path d='{shape}' fill='#{light}' fill-rule='evenodd'/></svg>"
    )
}

pub fn picture(scene: Scene, palette: Palette, seed: u64) -> String {
    let colours @ [top, horizon, ..] = palette.colours();
    let mut canvas = Canvas {
        colours,
        random: Rng::with_seed(seed),
        shapes: String::new(),
    };
    match scene {
        Scene::Hills => canvas.hills(),
        Scene::Forest => canvas.forest(),
        Scene::Sea => canvas.sea(),
        Scene::Sky => canvas.sky(),
        Scene::City => canvas.city(),
        Scene::Table => canvas.table(),
        Scene::Tiles => canvas.tiles(),
        Scene::Rings => canvas.rings(),
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{HEIGHT}' \
         viewBox='0 0 {WIDTH} {HEIGHT}'><linearGradient id='sky' x2='0' y2='.8'>\
         <stop stop-color='#{top}'/><stop offset='1' stop-color='#{horizon}'/></linearGradient>\
         <rect width='100%' height='100%' fill='url(#sky)'/>{}</svg>",
        canvas.shapes
    )
}

struct Canvas {
    colours: Colours,
    random: Rng,
    shapes: String,
}

impl Canvas {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    fn light(&self) -> &'static str {
        self.colours[2]
    }

    /// The land's colours from far to near, each with its depth: 0, 1, 2, 3.
    fn layers(&self) -> impl Iterator<Item = (f32, &'static str)> + use<> {
        (0_u8..)
            .map(f32::from)
            .zip(self.colours.into_iter().skip(3))
    }

    fn path(&mut self, outline: &str, colour: &str) {
        self.shapes += &format!("<path d='{outline}' fill='#{colour}'/>");
    }

    fn disc(&mut self, x: f32, y: f32, radius: f32, colour: &str, opacity: f32) {
        self.shapes += &format!(
            "<circle cx='{x:.0}' cy='{y:.0}' r='{radius:.1}' fill='#{colour}' opacity='{opacity:.2}'/>"
        );
    }

    fn block(&mut self, x: f32, y: f32, width: f32, height: f32, colour: &str) {
        self.path(
            &format!("M{x:.0} {y:.0}h{width:.0}v{height:.0}h-{width:.0}z"),
            colour,
        );
    }

    /// Near the middle, where a square thumbnail keeps it.
    fn sun(&mut self, y: f32) {
        let x = self.between(430.0, 770.0);
        for (radius, opacity) in [(170.0, 0.12), (115.0, 0.2), (68.0, 1.0)] {
            self.disc(x, y, radius, self.light(), opacity);
        }
    }

    /// Fills everything below a rolling line, and returns the line.
    fn ridge(&mut self, level: f32, swell: f32, length: f32, colour: &str) -> Vec<(f32, f32)> {
        let waves = [1.0, 0.43, 0.19].map(|scale| (scale, self.between(0.0, TAU)));
        let point = |step: u8| {
            let x = f32::from(step) * WIDTH / 200.0;
            let wave =
                |(scale, phase): (f32, f32)| scale * (TAU * x / (length * scale) + phase).sin();
            (x, level + swell * waves.map(wave).iter().sum::<f32>())
        };
        let line: Vec<_> = (0..=200).map(point).collect();
        let edge: String = line
            .iter()
            .map(|(x, y)| format!("L{x:.0} {y:.1}"))
            .collect();
        self.path(&format!("M0 {HEIGHT}{edge}V{HEIGHT}z"), colour);
        line
    }

    fn hills(&mut self) {
        self.sun(225.0);
        for (depth, colour) in self.layers() {
            self.ridge(
                330.0 + 88.0 * depth,
                42.0 - 4.0 * depth,
                900.0 + 260.0 * depth,
                colour,
            );
        }
    }

    fn forest(&mut self) {
        self.sun(200.0);
        for (depth, colour) in self.layers() {
            let line = self.ridge(350.0 + 100.0 * depth, 22.0, 1400.0, colour);
            for (x, ground) in line.into_iter().step_by(4 + 4 * depth as usize) {
                let height = self.between(0.55, 1.2) * (60.0 + 42.0 * depth);
                let x = x + self.between(-12.0, 12.0);
                for (top, share) in [(1.0, 0.45), (0.78, 0.6), (0.55, 0.75)] {
                    let (y, tall) = (ground - height * top, height * share);
                    let (half, wide) = (tall * 0.36, tall * 0.72);
                    self.path(
                        &format!("M{x:.0} {y:.0}l{half:.0} {tall:.0}h-{wide:.0}z"),
                        colour,
                    );
                }
            }
        }
    }

    fn sea(&mut self) {
        self.sun(270.0);
        for (depth, colour) in self.layers() {
            let (level, swell) = (330.0 + 30.0 * depth + 18.0 * depth * depth, 7.0 * depth);
            let crest = self.random.clone();
            self.ridge(
                level - 2.0 * depth,
                swell,
                260.0 + 150.0 * depth,
                self.light(),
            );
            self.random = crest;
            self.ridge(level, swell, 260.0 + 150.0 * depth, colour);
        }
    }

    fn sky(&mut self) {
        for _ in 0..170 {
            let (x, y) = (self.between(0.0, WIDTH), self.between(0.0, 480.0));
            let radius = 1.0 + 2.6 * self.random.f32().powi(4);
            self.disc(x, y, radius, self.light(), 1.0 - y / 520.0);
        }
        let (x, y) = (self.between(520.0, 720.0), self.between(200.0, 260.0));
        self.disc(x, y, 92.0, self.colours[0], 1.0);
        self.disc(x, y, 92.0, self.light(), 0.2);
        let (x, y) = (x + 65.0, y - 65.0);
        let crescent = format!("M{x:.0} {y:.0}a92 92 0 0 1-130 130a92 58-45 0 0 130-130z");
        self.path(&crescent, self.light());
        for (depth, colour) in self.layers().skip(1) {
            self.ridge(465.0 + 52.0 * depth, 22.0, 800.0 + 200.0 * depth, colour);
        }
    }

    fn city(&mut self) {
        self.sun(200.0);
        for (depth, colour) in self.layers() {
            let mut x = -20.0;
            while x < WIDTH {
                let width = 24.0 * f32::from(self.random.u8(3..6));
                let roof = 95.0 * depth + self.between(220.0, 350.0);
                self.block(x, roof, width + 1.0, HEIGHT, colour);
                for _ in 0..3 * depth as usize {
                    let column = self.between(0.0, width / 24.0 - 1.0).floor();
                    let floor = self.between(0.0, 5.0).floor();
                    self.block(
                        x + 19.0 + 24.0 * column,
                        roof + 18.0 + 30.0 * floor,
                        10.0,
                        15.0,
                        self.light(),
                    );
                }
                x += width;
            }
        }
    }

    /// Bowls, seen from above on a striped cloth.
    fn table(&mut self) {
        let [cloth, stripe, china, pale, soup, deep, dark] = self.colours;
        self.block(0.0, 0.0, WIDTH, HEIGHT, cloth);
        for step in 0..20_u8 {
            self.block(f32::from(step) * 60.0 + 24.0, 0.0, 8.0, HEIGHT, stripe);
        }
        let bowls = [
            (590.0, 340.0, 245.0, soup),
            (180.0, 150.0, 125.0, deep),
            (1010.0, 510.0, 140.0, dark),
            (985.0, 135.0, 72.0, pale),
            (215.0, 540.0, 78.0, pale),
        ];
        for (x, y, radius, filling) in bowls {
            self.disc(x + 12.0, y + 16.0, radius, dark, 0.2);
            self.disc(x, y, radius, china, 1.0);
            self.disc(x, y, radius * 0.8, filling, 1.0);
            for _ in 0..radius as usize / 9 {
                let (angle, reach) = (
                    self.between(0.0, TAU),
                    0.66 * radius * self.random.f32().sqrt(),
                );
                let (size, colour) = (
                    self.between(4.0, 12.0),
                    [stripe, deep][self.random.usize(..2)],
                );
                self.disc(
                    x + reach * angle.cos(),
                    y + reach * angle.sin(),
                    size,
                    colour,
                    0.9,
                );
            }
        }
    }

    fn tiles(&mut self) {
        const SIDE: f32 = HEIGHT / 3.0;
        for tile in 0..18_u8 {
            let (x, y) = (
                f32::from(tile % 6) * SIDE - 75.0,
                f32::from(tile / 6) * SIDE,
            );
            let mut inks = [1, 2, 3, 4, 5, 6].map(|index| self.colours[index]);
            self.random.shuffle(&mut inks);
            self.block(x, y, SIDE + 1.0, SIDE + 1.0, inks[0]);
            let (right, bottom, half) = (x + SIDE, y + SIDE, SIDE / 2.0);
            match self.random.u8(..3) {
                0 => self.path(
                    &format!("M{x} {y}H{right}A{SIDE} {SIDE} 0 0 1 {x} {bottom}z"),
                    inks[1],
                ),
                1 => self.path(
                    &format!("M{right} {bottom}H{x}A{SIDE} {SIDE} 0 0 1 {right} {y}z"),
                    inks[1],
                ),
                _ => {
                    self.disc(x + half, y + half, half, inks[1], 1.0);
                    self.disc(x + half, y + half, half / 2.0, inks[0], 1.0);
                }
            }
        }
    }

    /// Ripples on a pond.
    fn rings(&mut self) {
        self.block(0.0, 0.0, WIDTH, HEIGHT, self.colours[6]);
        for (x, y, count) in [(190.0, 560.0, 7), (1030.0, 130.0, 8), (590.0, 330.0, 9_u8)] {
            for ring in (1..=count).rev() {
                let colour = self.colours[2 + usize::from(ring / 3)];
                let drift = self.between(-6.0, 6.0);
                self.disc(x + drift, y - drift, 36.0 * f32::from(ring), colour, 0.42);
            }
        }
    }
}
