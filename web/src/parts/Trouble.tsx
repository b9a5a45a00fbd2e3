/** Says that a request failed: in the user's language, and then in the server's own words. */

import type { ComponentChildren } from "preact";
import { Refusal } from "../api";
import { translated, useWords } from "../language";

const WORDS = translated(
  {
    failed: "That did not work.",
    gone: "Mimika does not answer. Is it still running?",
    401: "Open the link again, or scan the QR code.",
    413: "That file is too large.",
    429: "Mimika is busy. Try again in a moment.",
  },
  {
    "pt-BR": {
      failed: "Não deu certo.",
      gone: "O Mimika não responde. Ele ainda está em execução?",
      401: "Abra o link de novo ou leia o QR code.",
      413: "Esse arquivo é grande demais.",
      429: "O Mimika está ocupado. Tente de novo daqui a pouco.",
    },
    hu: {
      failed: "Ez nem sikerült.",
      gone: "A Mimika nem válaszol. Fut még?",
      401: "Nyisd meg újra a linket, vagy olvasd be a QR-kódot.",
      413: "Ez a fájl túl nagy.",
      429: "A Mimika most elfoglalt. Próbáld újra kicsit később.",
    },
    uk: {
      failed: "Не вдалося.",
      gone: "Mimika не відповідає. Чи вона ще працює?",
      401: "Відкрийте посилання ще раз або відскануйте QR-код.",
      413: "Цей файл завеликий.",
      429: "Mimika зайнята. Спробуйте трохи згодом.",
    },
    zh: {
      failed: "没有成功。",
      gone: "Mimika 没有响应。它还在运行吗？",
      401: "请重新打开链接，或扫描二维码。",
      413: "这个文件太大了。",
      429: "Mimika 正忙，请稍后再试。",
    },
  },
);

/** Keep it mounted, so that a screen reader hears it change. Children stand in for an error. */
export function Trouble({ error, children }: { error?: unknown; children?: ComponentChildren }) {
  const words = useWords(WORDS);
  const said =
    error instanceof Refusal ? (
      <>
        <strong>{words[error.status as keyof typeof words] ?? words.failed}</strong>{" "}
        <span lang="en">{error.message}</span>
      </>
    ) : (
      !!error && <strong>{words.gone}</strong>
    );
  return (
    <div class="problem trouble" role="alert">
      {children || said}
    </div>
  );
}
