/** What the timeline and the panels share. */

import type { Word } from "../../clip";
import type { Desk, Step } from "./desk";
import type { Draft, Place } from "./draft";
import type { Preview } from "./preview";

export interface Editor extends Step {
  desk: Desk;
  player: Preview;
  said: Word[];
  chosen: Place;
  /** Choose an item, and show the face in the middle of it. */
  choose(place: Place): void;
  /** Change the draft, and show the face at the item that was changed. */
  change(draft: Draft, place: Place, gesture?: string): void;
}
