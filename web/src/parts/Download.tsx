/** Downloads an animation in any format, with progress and a way to cancel. */

import { useState } from "preact/hooks";
import { translated, useWords } from "../language";
import { useWatched } from "../watched";
import { cancelExport, exporting, fileOf, startExport } from "./exporting";
import { Icon } from "./Icon";
import { options, Picker } from "./pickers";
import { Trouble } from "./Trouble";

const WORDS = translated(
  {
    format: "Format",
    others: "For other programs",
    download: "Download",
    cancel: "Cancel",
    waiting: "Waiting for its turn…",
    making: "Making the file…",
    done: "Ready:",
    formats: {
      mp4: "Video (MP4)",
      webm: "Video (WebM)",
      gif: "Silent loop (GIF)",
      png: "A picture of each sound (PNG)",
      wav: "Sound (WAV)",
      vtt: "Subtitles (WebVTT)",
      glb: "3D head (GLB)",
      mimika: "To edit later (.mimika)",
    },
  },
  {
    "pt-BR": {
      format: "Formato",
      others: "Para outros programas",
      download: "Baixar",
      cancel: "Cancelar",
      waiting: "Aguardando a vez…",
      making: "Criando o arquivo…",
      done: "Pronto:",
      formats: {
        mp4: "Vídeo (MP4)",
        webm: "Vídeo (WebM)",
        gif: "Animação sem som (GIF)",
        png: "Uma imagem de cada som (PNG)",
        wav: "Áudio (WAV)",
        vtt: "Legendas (WebVTT)",
        glb: "Cabeça em 3D (GLB)",
        mimika: "Para editar depois (.mimika)",
      },
    },
    hu: {
      format: "Formátum",
      others: "Más programokhoz",
      download: "Letöltés",
      cancel: "Mégse",
      waiting: "A sorára vár…",
      making: "Készül a fájl…",
      done: "Kész:",
      formats: {
        mp4: "Videó (MP4)",
        webm: "Videó (WebM)",
        gif: "Néma mozgókép (GIF)",
        png: "Kép minden hangról (PNG)",
        wav: "Hang (WAV)",
        vtt: "Felirat (WebVTT)",
        glb: "3D-s fej (GLB)",
        mimika: "Későbbi szerkesztéshez (.mimika)",
      },
    },
    uk: {
      format: "Формат",
      others: "Для інших програм",
      download: "Завантажити",
      cancel: "Скасувати",
      waiting: "Чекає на свою чергу…",
      making: "Створюємо файл…",
      done: "Готово:",
      formats: {
        mp4: "Відео (MP4)",
        webm: "Відео (WebM)",
        gif: "Анімація без звуку (GIF)",
        png: "Зображення кожного звука (PNG)",
        wav: "Звук (WAV)",
        vtt: "Субтитри (WebVTT)",
        glb: "3D-голова (GLB)",
        mimika: "Для редагування (.mimika)",
      },
    },
    zh: {
      format: "格式",
      others: "供其他软件使用",
      download: "下载",
      cancel: "取消",
      waiting: "正在排队…",
      making: "正在生成文件…",
      done: "已完成：",
      formats: {
        mp4: "视频（MP4）",
        webm: "视频（WebM）",
        gif: "无声动图（GIF）",
        png: "每个音一张图（PNG）",
        wav: "音频（WAV）",
        vtt: "字幕（WebVTT）",
        glb: "3D 头像（GLB）",
        mimika: "留待以后编辑（.mimika）",
      },
    },
  },
);

const OTHERS = {
  textgrid: "Praat (.TextGrid)",
  fap: "MPEG-4 (.fap)",
  macro: "MACRO (.macro)",
  "livelink.csv": "Live Link Face (.csv)",
  "audio2face.json": "Audio2Face (.json)",
  "oculus.csv": "Oculus (.csv)",
  "oculus.json": "Oculus (.json)",
  "vrm.csv": "VRM (.csv)",
  "vrm.json": "VRM (.json)",
  "rhubarb.tsv": "Rhubarb (.tsv)",
  "rhubarb.xml": "Rhubarb (.xml)",
  "rhubarb.json": "Rhubarb (.json)",
  "rhubarb.dat": "Rhubarb (.dat)",
  "preston-blair.dat": "Preston Blair (.dat)",
};

const LONGEST_NAME = 100;

const listed = (names: Record<string, string>) => options(Object.keys(names), names);

export interface DownloadProps {
  /** What follows `api/exports/`. */
  route: string;
  /** Gives that route's body. There is none while there is nothing to download. */
  body?: () => object | Promise<object>;
  /** A text whose first words name the file. */
  name: string;
  /** Such as view, speed, cues and captions. */
  options?: Record<string, string | number | boolean>;
}

export function Download({ route, body, name, options: more = {} }: DownloadProps) {
  const words = useWords(WORDS);
  const [format, setFormat] = useState("mp4");
  const { busy, job, error } = useWatched(exporting, () => exporting.status);

  const start = () => {
    const fields = Object.entries({ ...more, format, name: name.slice(0, LONGEST_NAME) });
    const query = new URLSearchParams(fields.map(([key, value]) => [key, String(value)]));
    if (body) startExport(`api/exports/${route}?${query}`, body);
  };

  return (
    <div class="download">
      <Picker label={words.format} value={format} onChange={setFormat}>
        {listed(words.formats)}
        <optgroup label={words.others}>{listed(OTHERS)}</optgroup>
      </Picker>
      <button type="button" disabled={!busy && !body} onClick={busy ? cancelExport : start}>
        <Icon name={busy ? "close" : "download"} />
        {busy ? words.cancel : words.download}
      </button>
      {busy && (
        <progress aria-label={words.making} {...(job?.progress ? { value: job.progress } : {})} />
      )}
      <p role="status" class="hint">
        {busy && (job?.state === "waiting" ? words.waiting : words.making)}
        {job?.state === "done" && (
          <>
            {words.done}{" "}
            <a href={fileOf(job)} download={job.name}>
              {job.name}
            </a>
          </>
        )}
      </p>
      <Trouble error={error} />
    </div>
  );
}
