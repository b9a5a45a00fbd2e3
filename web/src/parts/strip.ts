/** What captions and the timeline share: a long row of buttons, of which one is current. */

import { useEffect, useRef } from "preact/hooks";

export interface Span {
  start: number;
  end: number;
}

/** The index of the span that holds a time, or -1. */
export function spanAt(spans: readonly Span[], time: number): number {
  return spans.findIndex(({ start, end }) => start <= time && time < end);
}

/**
 * The props of such a row. It scrolls to keep its current button in sight, and is one stop for
 * Tab, within which the arrow keys, Home and End move.
 */
export function useStrip(current: number, buttons: unknown) {
  const ref = useRef<HTMLDivElement>(null);

  const stopAt = (button: Element | null | undefined) => {
    if (!(button instanceof HTMLButtonElement)) return;
    ref.current?.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    button.tabIndex = 0;
  };

  useEffect(() => {
    ref.current?.scrollTo(0, 0);
    stopAt(ref.current?.firstElementChild);
  }, [buttons]);

  // The mark is moved by hand, so that a frame costs the same however many buttons there are.
  useEffect(() => {
    const strip = ref.current;
    const button = strip?.children[current] as HTMLElement | undefined;
    if (!strip || !button) return;
    button.setAttribute("aria-current", "true");
    const left = button.offsetLeft - strip.scrollLeft;
    const top = button.offsetTop - strip.scrollTop;
    if (left < 0 || left + button.offsetWidth > strip.clientWidth) {
      strip.scrollLeft = button.offsetLeft - button.offsetWidth;
    }
    if (top < 0 || top + button.offsetHeight > strip.clientHeight) {
      strip.scrollTop = button.offsetTop;
    }
    return () => button.removeAttribute("aria-current");
  }, [current, buttons]);

  const onFocusIn = (event: FocusEvent) => stopAt(event.target as Element);
  return { ref, onKeyDown: stepThrough, onFocusIn };
}

/** In a row of buttons, the arrow keys, Home and End go to another and press it. */
export function stepThrough(event: KeyboardEvent): void {
  const [strip, from] = [event.currentTarget as Element, event.target as Element];
  const sides = [from.previousElementSibling, from.nextElementSibling];
  if (strip.matches(":dir(rtl)")) sides.reverse();
  const to = {
    ArrowLeft: sides[0],
    ArrowRight: sides[1],
    Home: strip.firstElementChild,
    End: strip.lastElementChild,
  }[event.key];
  if (!(to instanceof HTMLElement) || event.altKey) return;
  event.preventDefault();
  to.focus();
  to.click();
}
