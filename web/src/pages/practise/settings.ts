/** The learner's choices, which outlast a reload. */

import * as v from "valibot";
import { HEADS, VIEWS } from "../../stage/names";
import { useStored } from "../../stored";

/** Decibels of voice over noise. */
export const SNR = { least: -20, most: 20 };

const SETTINGS = v.object({
  /** A level, or the id of a list. */
  drill: v.string(),
  /** Empty for all topics. */
  topic: v.string(),
  head: v.picklist(["varied", ...HEADS]),
  view: v.picklist(VIEWS),
  cues: v.boolean(),
  voice: v.picklist(["off", "clear", "noisy"]),
  snr: v.pipe(v.number(), v.minValue(SNR.least), v.maxValue(SNR.most)),
  keys: v.boolean(),
});

export type Settings = v.InferOutput<typeof SETTINGS>;
export type Change<T> = (some: Partial<T>) => void;

const FIRST: Settings = {
  drill: "syllables",
  topic: "",
  head: "varied",
  view: "front",
  cues: false,
  voice: "off",
  snr: 0,
  keys: true,
};

/** A stored object, and the function that changes some of it. */
export function useForm<T>(name: string, schema: v.GenericSchema<T>, first: T): [T, Change<T>] {
  const [form, set] = useStored(`practise.${name}`, first, (value) => v.is(schema, value));
  return [form, (some) => set({ ...form, ...some })];
}

export const useSettings = () => useForm("settings", SETTINGS, FIRST);
