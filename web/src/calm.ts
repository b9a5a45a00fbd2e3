/** It matches while the user asks for less motion. */
export const CALM = matchMedia("(prefers-reduced-motion: reduce)");
