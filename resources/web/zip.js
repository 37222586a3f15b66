// A zip archive with no compression, as the parts of a Blob. Each file is { name, bytes }.
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, crc) => {
  for (let bit = 0; bit < 8; bit++)
    crc = crc >>> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function crc32(bytes) {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++)
    crc = crc >>> 8 ^ CRC_TABLE[(crc ^ bytes[i]) & 255];
  return ~crc;
}

// Every field is one or two little-endian 16-bit words.
const long = number => [number & 0xffff, number >>> 16];
const sizeOf = parts => parts.reduce((sum, part) => sum + part.byteLength, 0);

export function zip(files) {
  const VERSION = 10, NAMES_IN_UTF8 = 0x800, STORED = 0, now = new Date();
  const time = now.getHours() << 11 | now.getMinutes() << 5 | now.getSeconds() >> 1;
  const date = now.getFullYear() - 1980 << 9 | now.getMonth() + 1 << 5 | now.getDate();
  const entries = [], directory = [];
  let offset = 0;
  for (const file of files) {
    const name = new TextEncoder().encode(file.name), size = long(file.bytes.length);
    const common = [VERSION, NAMES_IN_UTF8, STORED, time, date, ...long(crc32(file.bytes)), ...size, ...size, name.length, 0];
    const entry = [Uint16Array.of(...long(0x04034b50), ...common), name, file.bytes];
    entries.push(...entry);
    directory.push(Uint16Array.of(...long(0x02014b50), VERSION, ...common, 0, 0, 0, ...long(0), ...long(offset)), name);
    offset += sizeOf(entry);
  }
  const end = Uint16Array.of(...long(0x06054b50), 0, 0, files.length, files.length, ...long(sizeOf(directory)), ...long(offset), 0);
  return [...entries, ...directory, end];
}
