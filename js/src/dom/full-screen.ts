// Filling the screen with a board.

/** Not so on an iPhone, nor in a frame that does not allow it. */
export function canFillScreen(): boolean {
  return Boolean(document.fullscreenEnabled);
}

/** An export's boards replace each other in one holder, so it is the holder that fills the screen. */
export function toggleFullScreen(root: HTMLElement): void {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (canFillScreen()) (root.closest(".bw-holder") ?? root).requestFullscreen();
}
