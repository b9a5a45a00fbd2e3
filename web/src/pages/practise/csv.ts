/** A table for a spreadsheet. */

export type Cell = string | number;

/** A spreadsheet runs text that starts like this, in its Chinese full-width form too. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;
/** A spreadsheet in Hungary, Brazil or Ukraine splits at semicolons, inside our quotes too. */
const FORMULA_AFTER_BREAK = /([;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;
/** Without it, Excel does not take the file for UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

function quoted(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  const text = (FORMULA.test(cell) ? "'" : "") + cell.replace(FORMULA_AFTER_BREAK, "$1'");
  return `"${text.replaceAll('"', '""')}"`;
}

export function csv(header: readonly string[], rows: readonly Cell[][]): Blob {
  const lines = [header.join(), ...rows.map((row) => row.map(quoted).join())];
  return new Blob([BYTE_ORDER_MARK, lines.join("\r\n"), "\r\n"], { type: "text/csv" });
}
