/** The cut faces of the cutaway: each tissue's outline on the middle plane, filled flat. */

import type { Lens } from "./lens";
import type { Scene } from "./pack";

export function drawSections(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  vertices: Float32Array,
  lens: Lens,
): void {
  pen.lineWidth = scene.edgeWidth * lens.pixelsPerMm;
  pen.lineJoin = "round";
  for (const { outline, fill, edge } of scene.sections) {
    pen.beginPath();
    for (const vertex of outline) {
      const { x, y } = lens.locate(vertices, vertex);
      pen.lineTo(x, y);
    }
    pen.closePath();
    pen.fillStyle = fill;
    pen.strokeStyle = edge;
    pen.fill("evenodd");
    pen.stroke();
  }
}
