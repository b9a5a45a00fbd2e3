import { translated } from "./language";

export const WORDS = translated(
  {
    speak: "Speak",
    sounds: "Sounds",
    practise: "Practise",
    listen: "Listen",
    edit: "Edit",
    pages: "Pages",
    language: "Language",
  },
  {
    "pt-BR": {
      speak: "Falar",
      sounds: "Sons",
      practise: "Praticar",
      listen: "Ouvir",
      edit: "Editar",
      pages: "Páginas",
      language: "Idioma",
    },
    hu: {
      speak: "Beszéd",
      sounds: "Hangok",
      practise: "Gyakorlás",
      listen: "Figyelés",
      edit: "Szerkesztés",
      pages: "Oldalak",
      language: "Nyelv",
    },
    uk: {
      speak: "Говорити",
      sounds: "Звуки",
      practise: "Вправи",
      listen: "Слухати",
      edit: "Редактор",
      pages: "Сторінки",
      language: "Мова",
    },
    zh: {
      speak: "说话",
      sounds: "语音",
      practise: "练习",
      listen: "聆听",
      edit: "编辑",
      pages: "页面",
      language: "语言",
    },
  },
);
