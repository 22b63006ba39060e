#!/usr/bin/env python3
"""Makes the game's music and sounds from sine waves. It needs ffmpeg, which packs them as Ogg Vorbis."""

import array
import functools
import math
import subprocess
from pathlib import Path

RATE = 22050
FOLDER = Path(__file__).resolve().parent.parent / "sounds"

# An instrument is its harmonics' strengths, its attack and its decay, both in seconds.
BELL = ((1, 0.25, 0, 0.12), 0.004, 0.45)
PLUCK = ((1, 0.4, 0.15), 0.004, 0.16)
BASS = ((1, 0.35), 0.01, 0.5)
PAD = ((1, 0.15), 0.5, 1.6)


@functools.cache
def note(instrument, semitones, glide=0):
    """Counted from middle C. It bends by `glide` semitones as it fades."""
    harmonics, attack, decay = instrument
    count = int(4 * decay * RATE)
    samples, phase = [], 0
    for i in range(count):
        phase += math.tau * 261.63 * 2 ** ((semitones + glide * i / count) / 12) / RATE
        level = min(1, i / (attack * RATE)) * math.exp(-i / (decay * RATE)) * (1 - i / count)
        samples.append(level * sum(strength * math.sin(n * phase) for n, strength in enumerate(harmonics, 1)))
    return samples


def write(name, peak, notes, loop=None):
    """Each note is its start in seconds, its gain and its samples. In a loop, what runs past the end comes round."""
    length = int(loop * RATE) if loop else max(int(start * RATE) + len(samples) for start, _, samples in notes)
    mix = [0.0] * length
    for start, gain, samples in notes:
        for i, sample in enumerate(samples, int(start * RATE)):
            mix[i % length] += gain * sample
    scale = 32767 * peak / max(map(abs, mix))
    raw = array.array("h", (round(sample * scale) for sample in mix)).tobytes()
    command = f"ffmpeg -y -v error -f s16le -ar {RATE} -ac 1 -i - -c:a libvorbis -q:a 2 -fflags +bitexact".split()
    subprocess.run([*command, FOLDER / f"{name}.ogg"], input=raw, check=True)


def tune(name, beat, chords, melody, under):
    """A bar is eight half beats. A dot in the melody is a rest."""
    notes = []
    for bar, line in enumerate(melody):
        start, chord = bar * 4 * beat, chords[bar % len(chords)]
        notes += [(start + half * 2 * beat, 0.8, note(BASS, chord[0] - 12)) for half in (0, 1)]
        if under is PAD:
            notes += [(start, 0.3, note(PAD, pitch)) for pitch in chord]
        else:
            notes += [(start + i * beat / 2, 0.3, note(under, chord[(0, 1, 2, 1)[i % 4]])) for i in range(8)]
        for i, pitch in enumerate(line.split()):
            if pitch != ".":
                # The second, softer note is an echo.
                notes += [(start + (i / 2 + late) * beat, gain, note(BELL, int(pitch))) for late, gain in ((0, 0.7), (0.75, 0.2))]
    write(name, 0.22, notes, loop=len(melody) * 4 * beat)


def run(pitches, step, instrument=BELL):
    return [(i * step, 1, note(instrument, pitch)) for i, pitch in enumerate(pitches)]


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    call = ["16 . 19 . 21 19 16 .", "14 . 11 . 14 . . .", "12 . 16 . 21 . 19 16", "17 . . 16 12 . . ."]
    answer = ["16 . 19 . 24 . 21 19", "23 . 19 . 14 . 16 .", "21 . 16 . 12 14 16 .", "17 . 16 . 14 . 12 ."]
    rest = [". . . . . . . .", ". . . . 7 . 11 .", "12 . . . . . . .", ". . . . 9 . 14 ."]
    tune("day", 0.56, [(0, 4, 7), (-1, 2, 7), (-3, 0, 4), (-7, -3, 0)], call + answer + rest + answer, PLUCK)
    drift = ["21 . . . 16 . . .", "17 . . 21 . . 24 .", "19 . . . 16 . 12 .", "14 . . . . . . ."]
    rise = ["21 . 23 . 24 . . .", "29 . . 28 . . 24 .", "28 . . . 19 . . .", "23 . . . 19 . 14 ."]
    tune("night", 0.75, [(-3, 0, 4), (-7, -3, 0), (0, 4, 7), (-5, -1, 2)], drift + rise + drift, PAD)
    write("spark", 0.3, [(0, 1, note(PLUCK, 19, 14))])
    write("squash", 0.45, [(0, 1, note(PLUCK, 2, -30)), (0.1, 0.6, note(PLUCK, 19))])
    write("lantern", 0.35, run((12, 19), 0.12))
    write("gate", 0.4, run((0, 7, 12, 16, 19, 24, 28), 0.05))
    write("finale", 0.6, run((0, 4, 7, 12, 7, 12, 16, 19, 24), 0.16) + [(1.4, 0.8, note(PAD, p)) for p in (0, 7, 12, 16)])
