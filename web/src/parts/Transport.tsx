/** The controls of a player: play, scrub, speed, loop and sound. */

import { useLanguage, useWords } from "../language";
import type { Player } from "../player";
import { useWatched } from "../watched";
import { IconButton } from "./Icon";
import { WORDS } from "./words";

const SPEEDS = [0.25, 0.5, 0.75, 1, 1.5, 2];
/** Seconds that an arrow key moves the slider. */
const STEP = 0.02;

export function Transport({ player }: { player: Player }) {
  const words = useWords(WORDS);
  const language = useLanguage();
  const clip = useWatched(player, () => player.clip);
  const playing = useWatched(player, () => player.playing);
  const speed = useWatched(player, () => player.speed);
  const loop = useWatched(player, () => player.loop);
  const muted = useWatched(player, () => player.audio.muted);

  return (
    <div class="transport">
      <IconButton
        class="primary"
        icon={playing ? "pause" : "play"}
        label={playing ? words.pause : words.play}
        disabled={!clip}
        onClick={() => (playing ? player.pause() : player.play())}
      />
      <Scrubber player={player} />
      <select
        aria-label={words.speed}
        title={words.speed}
        value={speed}
        onChange={(event) => player.set({ speed: Number(event.currentTarget.value) })}
      >
        {SPEEDS.map((each) => (
          <option key={each} value={each}>
            {each.toLocaleString(language)}×
          </option>
        ))}
      </select>
      <IconButton
        icon="loop"
        label={words.loop}
        aria-pressed={loop}
        onClick={() => player.set({ loop: !loop })}
      />
      {clip?.sound !== null && (
        <IconButton
          icon={muted ? "silent" : "sound"}
          label={muted ? words.unmute : words.mute}
          onClick={() => player.set({ muted: !muted })}
        />
      )}
    </div>
  );
}

/** Apart from the rest, since it is drawn again for every frame. */
function Scrubber({ player }: { player: Player }) {
  const words = useWords(WORDS);
  const steps = useWatched(player, () => Math.ceil(player.time / STEP - 1e-6));
  const last = useWatched(player, () => Math.ceil((player.clip?.duration ?? 0) / STEP - 1e-6));
  return (
    <input
      type="range"
      aria-label={words.position}
      aria-valuetext={words.seconds((steps * STEP).toFixed(2))}
      max={last}
      value={steps}
      disabled={!last}
      onInput={(event) => player.seek(event.currentTarget.valueAsNumber * STEP)}
    />
  );
}
