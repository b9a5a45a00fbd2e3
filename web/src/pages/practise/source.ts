/** The lesson behind a level or a teacher's list. */

import { useLanguage, useWords } from "../../language";
import { LEVELS, type Level, loadLesson } from "../../lessons";
import { useLoaded } from "./hooks";
import type { List } from "./shelves";
import { WORDS } from "./words";

/** `wanted` is a level or a list's id. A list that is gone gives way to the first level. */
export function useSource(wanted: string, lists: readonly List[]) {
  const language = useLanguage();
  const { levels } = useWords(WORDS);
  const list = lists.find(({ id }) => id === wanted);
  const level = LEVELS.find((each) => each === wanted) ?? LEVELS[0];
  const id = list?.id ?? level;
  const kind: Level | "list" = list ? "list" : level;
  const load = async () => list?.lesson ?? loadLesson(language, level);
  const { value: lesson, error } = useLoaded(load, [id, language]);
  return { id, kind, name: list?.name ?? levels[level], lesson, error };
}
