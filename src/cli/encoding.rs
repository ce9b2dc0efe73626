//! The text of a file that a person saved. Both programs use it.

/// Reads UTF-8, or the UTF-16 that Windows tools write, and drops the byte order mark. If the bytes are
/// neither, the error holds the text with replacement characters.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units))
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => {
            str::from_utf8(bytes).map(str::to_owned).map_err(|_| String::from_utf8_lossy(bytes).into_owned())
        }
    };
    let unmarked = |text: String| text.trim_start_matches('\u{feff}').to_owned();
    text.map(unmarked).map_err(unmarked)
}
