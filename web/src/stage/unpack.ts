/** Reads what `server/parcel.py` writes. */

interface Stored {
  $at: number;
  length: number;
  /** The rest are absent for plain bytes. */
  rows: number;
  planes?: number;
  step: number | null;
}

export async function unpack<T>(file: Response): Promise<T> {
  const unzipped = file.body?.pipeThrough(new DecompressionStream("gzip"));
  const whole = await new Response(unzipped).arrayBuffer();
  const text = new Uint8Array(whole, 4, new DataView(whole).getUint32(0, true));
  const body = new Uint8Array(whole, text.byteOffset + text.length);
  return JSON.parse(new TextDecoder().decode(text), (_, value) =>
    value?.$at === undefined ? value : restore(value, body.subarray(value.$at)),
  );
}

function restore({ length, rows, planes, step }: Stored, bytes: Uint8Array<ArrayBuffer>) {
  if (planes === undefined) return new Blob([bytes.subarray(0, length)]);
  const values = step ? new Float32Array(length) : new Uint32Array(length);
  const columns = length / rows;
  const unit = step ?? 1;
  for (let column = 0, at = 0, count = 0; column < columns; column++) {
    for (let row = 0; row < rows; row++, at++) {
      let folded = 0;
      for (let plane = 0; plane < planes; plane++) {
        folded |= bytes[plane * length + at] << (8 * plane);
      }
      count += (folded >>> 1) ^ -(folded & 1);
      values[row * columns + column] = count * unit;
    }
  }
  return values;
}
