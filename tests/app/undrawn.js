// Without a GPU, a head that never stops would take every core. This leaves out its triangles, and
// most frames. The cues' signs are still drawn.

WebGL2RenderingContext.prototype.drawElements = () => {};
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
window.cancelAnimationFrame = clearTimeout;
