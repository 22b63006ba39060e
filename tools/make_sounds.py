#!/usr/bin/env python3
"""Makes the sounds of the `base` mod from sine waves and noise. The same script gives the same files."""

import math
import random
import struct
import wave
from pathlib import Path

RATE = 22050
FOLDER = Path(__file__).resolve().parent.parent / "scripts" / "base" / "sounds"


def shaped(samples, decay):
    """A quick attack, a decay to 1/e in `decay` seconds, and an end at zero so that nothing clicks."""
    count = len(samples)
    return [
        sample * min(1, i / (0.003 * RATE)) * math.exp(-i / (decay * RATE)) * min(1, (count - 1 - i) / (0.02 * RATE))
        for i, sample in enumerate(samples)
    ]


def tone(start, end, seconds, decay, overtones=()):
    """Glides from one frequency to another. `overtones` are the strengths of the second harmonic and up."""
    count = int(seconds * RATE)
    samples = []
    phase = 0
    for i in range(count):
        phase += math.tau * start * (end / start) ** (i / count) / RATE
        samples.append(sum(strength * math.sin(n * phase) for n, strength in enumerate((1, *overtones), 1)))
    return shaped(samples, decay)


def noise(cutoff, seconds, decay):
    """White noise through two low-pass filters."""
    source = random.Random(cutoff)
    share = 1 - math.exp(-math.tau * cutoff / RATE)
    samples = []
    once = twice = 0
    for _ in range(int(seconds * RATE)):
        once += share * (2 * source.random() - 1 - once)
        twice += share * (once - twice)
        samples.append(twice)
    return shaped(scaled(samples, 1), decay)


def bell(semitones, seconds, decay):
    """A note, counted from the C above middle C."""
    hertz = 523.25 * 2 ** (semitones / 12)
    return tone(hertz, hertz, seconds, decay, (0.3, 0.12))


def scaled(samples, peak):
    loudest = max(map(abs, samples))
    return [sample * peak / loudest for sample in samples]


def mixed(*parts):
    """Each part is its start in seconds, its gain and its samples."""
    mix = [0.0] * max(int(start * RATE) + len(samples) for start, _, samples in parts)
    for start, gain, samples in parts:
        for i, sample in enumerate(samples, int(start * RATE)):
            mix[i] += gain * sample
    return mix


# Each sound's peak, and its samples. What is heard often is kept quiet.
SOUNDS = {
    "step": (0.16, mixed((0, 1, noise(900, 0.09, 0.018)), (0, 0.6, tone(170, 110, 0.07, 0.02)))),
    "jump": (0.28, tone(260, 620, 0.18, 0.09, (0.25, 0.1))),
    "land": (0.36, mixed((0, 1, tone(150, 65, 0.16, 0.045)), (0, 0.7, noise(700, 0.14, 0.03)))),
    "coin": (0.32, mixed((0, 0.8, bell(14, 0.1, 0.07)), (0.07, 1, bell(21, 0.38, 0.11)))),
    "switch": (0.36, mixed(
        (0, 0.8, noise(4000, 0.04, 0.006)), (0, 0.6, tone(420, 380, 0.06, 0.02)),
        (0.08, 1, noise(2500, 0.05, 0.008)), (0.08, 0.8, tone(640, 640, 0.14, 0.04, (0.2,))),
    )),
    "thud": (0.6, mixed((0, 1, tone(120, 42, 0.4, 0.1, (0.35, 0.15))), (0, 0.6, noise(400, 0.3, 0.06)))),
    "win": (0.45, mixed(
        *((0.11 * i, 1, bell(note, 0.35, 0.13)) for i, note in enumerate((0, 4, 7, 9))),
        *((0.5, 0.7, bell(note, 1.0, 0.3)) for note in (4, 7, 12)),
    )),
}

if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (peak, samples) in SOUNDS.items():
        with wave.open(str(FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            file.writeframes(b"".join(struct.pack("<h", round(32767 * s)) for s in scaled(samples, peak)))
