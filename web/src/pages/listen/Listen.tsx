/** The head follows a microphone, or another tab, live. */

import "./listen.css";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useWords } from "../../language";
import { Icon } from "../../parts/Icon";
import { Check, HeadPicker, isHead, isView, Picker, ViewPicker } from "../../parts/pickers";
import { CueLegend } from "../../stage/CueLegend";
import type { HeadName, ViewName } from "../../stage/names";
import { Stage } from "../../stage/Stage";
import { useStored } from "../../stored";
import { useWatched } from "../../watched";
import { CAN_SHARE, microphones } from "./inputs";
import { Listener } from "./listener";
import { WORDS } from "./words";

const BARS = 20;

export function Listen() {
  const words = useWords(WORDS);
  const listener = useMemo(() => new Listener(), []);
  const status = useWatched(listener, () => listener.status);
  const problem = useWatched(listener, () => listener.problem);
  const input = useWatched(listener, () => listener.input);
  const [head, setHead] = useStored<HeadName>("listen.head", "woman", isHead);
  const [view, setView] = useStored<ViewName>("listen.view", "front", isView);
  const [cues, setCues] = useStored("listen.cues", true);
  const [device, setDevice] = useStored("listen.microphone", "");
  const main = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    const leave = () => listener.stop();
    addEventListener("pagehide", leave);
    return () => {
      removeEventListener("pagehide", leave);
      leave();
    };
  }, [listener]);

  const share = () => {
    main.current?.focus(); // the button that was pressed is about to go
    listener.start({ kind: "tab" });
  };
  const listenTo = (chosen: string) => {
    setDevice(chosen);
    listener.start({ kind: "microphone", device: chosen });
  };

  return (
    <div class="split listen">
      <div class="stack">
        <Stage source={listener} label={words.face} head={head} view={view} cues={cues} orbit />
        <div class="listen-state">
          <p role="status">{words[status]}</p>
          <Meter listener={listener} />
        </div>
      </div>

      <section class="card stack">
        <h2>{words.title}</h2>
        <button
          type="button"
          class="primary"
          ref={main}
          onClick={() => (input ? listener.stop() : listenTo(device))}
        >
          <Icon name={input ? "stop" : "microphone"} />
          {input ? words.stop : words.start}
        </button>
        <p class="problem" role="alert">
          {problem && words[problem]}
        </p>
        {CAN_SHARE && !input && (
          <button type="button" onClick={share}>
            <Icon name="tab" />
            {words.share}
          </button>
        )}
        <p class="listen-private">
          <Icon name="lock" />
          {words.private}
        </p>
        {input && <PassOn listener={listener} />}
        {input?.kind === "microphone" && <Microphones listener={listener} onChange={listenTo} />}
        <Check label={words.cues} value={cues} onChange={setCues} />
        {cues && <CueLegend />}
        <div class="listen-look">
          <HeadPicker value={head} onChange={setHead} />
          <ViewPicker value={view} onChange={setView} />
        </div>
        <p class="hint">{words.advice}</p>
      </section>
    </div>
  );
}

function Meter({ listener }: { listener: Listener }) {
  const bars = useWatched(listener, () => Math.round(listener.level * BARS));
  return <meter aria-label={useWords(WORDS).level} max={BARS} value={bars} />;
}

function PassOn({ listener }: { listener: Listener }) {
  const words = useWords(WORDS);
  const passing = useWatched(listener, () => listener.passing);
  return (
    <div>
      <label class="check">
        <input
          type="checkbox"
          aria-describedby="listen-pass"
          checked={passing}
          onChange={() => listener.passOn(!passing)}
        />
        {words.pass}
      </label>
      <p class="hint" id="listen-pass">
        {listener.input?.kind === "tab" ? words.tabMuted : words.headphones}
      </p>
    </div>
  );
}

/** A browser names its microphones only once one has been allowed. */
function Microphones(props: { listener: Listener; onChange: (device: string) => void }) {
  const words = useWords(WORDS);
  const device = useWatched(props.listener, () => props.listener.device);
  const [devices, setDevices] = useState<MediaDeviceInfo[]>([]);
  useEffect(() => {
    if (!device) return;
    const list = () => microphones().then(setDevices);
    list();
    navigator.mediaDevices.addEventListener("devicechange", list);
    return () => navigator.mediaDevices.removeEventListener("devicechange", list);
  }, [device]);

  if (!device || devices.length < 2) return null;
  return (
    <Picker label={words.microphone} value={device} onChange={props.onChange}>
      {devices.map(({ deviceId, label }) => (
        <option key={deviceId} value={deviceId}>
          {label}
        </option>
      ))}
    </Picker>
  );
}
