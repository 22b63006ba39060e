use super::{SoundError, SoundFile};

/// One second of 16-bit stereo at 8 kHz, under a header that states these lengths.
fn wav(whole: u32, data: u32) -> Vec<u8> {
    let format = [1_u16, 2, 8000, 0, 32000, 0, 4, 16].map(u16::to_le_bytes);
    let parts: [&[u8]; 7] = [
        b"RIFF",
        &whole.to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        format.as_flattened(),
        b"junk\x03\0\0\0odd\0data",
        &data.to_le_bytes(),
        &[1; 32000],
    ];
    parts.concat()
}

fn frames_in(bytes: Vec<u8>) -> Result<usize, SoundError> {
    Ok(SoundFile::open(bytes.into())?.samples().frames.len())
}

#[test]
fn a_wav_from_a_pipe_ends_where_its_bytes_do() {
    for (whole, data) in [
        (32048, 32000),
        (u32::MAX, u32::MAX),
        (0x7fff_f024, 0x7fff_f000),
        (0x8000_0024, 0x8000_0000),
        (0x7fff_0024, 0x7fff_0000),
        (48, 0),
        (0, 0),
    ] {
        assert_eq!(frames_in(wav(whole, data)).unwrap(), 8000, "{data:x}");
    }
    let cut = frames_in(wav(96048, 96000));
    assert!(matches!(cut, Err(SoundError::CutShort)));
}

#[test]
fn an_mp3_is_as_long_with_any_cover_as_with_none() {
    let frame = [&[0xff, 0xfb, 0x90, 0x64][..], &[0; 413]].concat();
    let bare = frame.repeat(40);
    let tagged = |cover: &[u8]| {
        let size = [21, 14, 7, 0].map(|shift| (cover.len() >> shift & 0x7f) as u8);
        [&b"ID3\x03\0\0"[..], &size, cover, &bare].concat()
    };
    let mut rng = fastrand::Rng::with_seed(28);
    let noise: Vec<_> = (0..3 << 20).map(|_| rng.u8(..)).collect();
    let wanted = frames_in(bare.clone()).unwrap();
    for cover in [&noise, &frame.repeat(9), &Vec::new()] {
        assert_eq!(frames_in(tagged(cover)).unwrap(), wanted);
    }
    let cut = frames_in(tagged(&noise)[..2 << 20].into());
    assert!(matches!(cut, Err(SoundError::CutShort)));
}
