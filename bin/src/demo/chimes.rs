//! The demo's podcast episode: a wind chime, synthesised so that the binary need carry no audio.

use std::f32::consts::TAU;
use std::sync::LazyLock;

const SAMPLES_PER_SECOND: u32 = 16_000;
const SECONDS: u32 = 30;
const PENTATONIC_HERTZ: [f32; 6] = [369.99, 415.30, 466.16, 554.37, 622.25, 739.99];
/// The second mode of a free tube, as a multiple of the first.
const OVERTONE: f32 = 2.76;
const RING_SECONDS: f32 = 5.0;

const DATA_BYTES: u32 = 2 * SAMPLES_PER_SECOND * SECONDS;
const HEADER_BYTES: u32 = 44;
pub const WAV_BYTES: u32 = HEADER_BYTES + DATA_BYTES;

/// 16-bit mono.
pub static WAV: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let header: [&[u8]; 11] = [
        b"RIFF",
        &(WAV_BYTES - 8).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(), // the length of the next five fields
        &[1, 0],               // PCM
        &[1, 0],               // one channel
        &SAMPLES_PER_SECOND.to_le_bytes(),
        &(2 * SAMPLES_PER_SECOND).to_le_bytes(),
        &[2, 0, 16, 0], // a sample's bytes and bits
        b"data",
        &DATA_BYTES.to_le_bytes(),
    ];
    let samples = sound()
        .into_iter()
        .map(|level| (level * f32::from(i16::MAX)) as i16);
    header
        .concat()
        .into_iter()
        .chain(samples.flat_map(i16::to_le_bytes))
        .collect()
});

fn sound() -> Vec<f32> {
    let rate = SAMPLES_PER_SECOND as f32;
    let mut levels = vec![0.0; (SAMPLES_PER_SECOND * SECONDS) as usize];
    let mut wind = fastrand::Rng::with_seed(5);
    let mut strike = 0.2;
    while strike < SECONDS as f32 - RING_SECONDS {
        let pitch = PENTATONIC_HERTZ[wind.usize(..PENTATONIC_HERTZ.len())];
        let force = 0.08 + 0.1 * wind.f32();
        let ringing = levels[(strike * rate) as usize..].iter_mut();
        for (sample, level) in ringing.take((RING_SECONDS * rate) as usize).enumerate() {
            let time = sample as f32 / rate;
            let tone = |pitch: f32, decay: f32| (TAU * pitch * time).sin() * (-decay * time).exp();
            let attack = (time * 300.0).min(1.0);
            *level += force * attack * (tone(pitch, 1.2) + 0.3 * tone(pitch * OVERTONE, 3.0));
        }
        strike += 0.25 + 1.2 * wind.f32();
    }
    levels
}
