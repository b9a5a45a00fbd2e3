/** All that this page keeps in the browser, apart from its settings. */

import * as v from "valibot";
import { type Lesson, makeLesson } from "../../lessons";
import { ITEM, TEST } from "./experiment";
import { newId } from "./random";
import { extended, ROUND } from "./rounds";
import { Shelf } from "./shelf";

export const VERSION = 1;

const RECORD = {
  version: v.literal(VERSION),
  id: v.string(),
  name: v.string(),
  language: v.string(),
};
const DIFFERENCES = v.array(v.custom<number[]>(Array.isArray));
const LESSON: v.GenericSchema<Lesson> = v.object({
  language: v.string(),
  items: v.array(ITEM),
  topics: v.record(v.string(), v.any()),
  pairs: v.array(v.tuple([v.number(), v.number()])),
  plain: DIFFERENCES,
  cued: DIFFERENCES,
});
const LIST = v.object({ ...RECORD, lesson: LESSON });
const VIDEO = v.object({ ...RECORD, file: v.blob() });

export type List = v.InferOutput<typeof LIST>;
export type Video = v.InferOutput<typeof VIDEO>;

export const ROUNDS = new Shelf("rounds", ROUND, extended);
export const TESTS = new Shelf("tests", TEST, extended);
export const LISTS = new Shelf("lists", LIST);
export const VIDEOS = new Shelf("videos", VIDEO);

/** Has the server measure a teacher's list, and keeps it. Returns its id. */
export async function addList(
  list: string | File,
  name: string,
  language: string,
): Promise<string> {
  const lesson = await makeLesson(list, language);
  const id = newId();
  const named = name.trim() || `${lesson.items[0].text}…`;
  await LISTS.put([{ version: VERSION, id, name: named, language, lesson }]);
  return id;
}
