// What is wrong with a board as it stands, by measuring it. `placed` is the room just placed.
(board, placed) => {
  const faults = [];
  const all = (selector, root = board) => [...root.querySelectorAll(selector)];
  const rect = (el) => el.getBoundingClientRect();
  const shows = (el) => rect(el).width > 0 && el.checkVisibility({ visibilityProperty: true });
  const words = (el) => el.textContent.slice(0, 40);
  const within = (a, b) =>
    a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
  const pixels = (el) => {
    const { a, b } = el.getScreenCTM?.() ?? { a: 1, b: 0 };
    return parseFloat(getComputedStyle(el).fontSize) * Math.hypot(a, b);
  };

  const whole = rect(board);
  for (const el of all(".bw-steps button, .bw-talk, .bw-tabs, .bw-chip").filter(shows)) {
    if (!within(rect(el), whole)) faults.push(`off the board: ${el.className}`);
  }
  const walker = document.createTreeWalker(board, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const el = walker.currentNode.parentElement;
    if (walker.currentNode.data.trim() && shows(el) && pixels(el) < 10) {
      faults.push(`${pixels(el).toFixed(1)} px: ${words(el)}`);
    }
  }
  for (const el of all(".bw-said, .bw-prompt, .bw-heading, .bw-owner").filter(shows)) {
    const spills = el.scrollWidth > el.clientWidth + 1 || el.scrollHeight > el.clientHeight + 2;
    const frame = el.closest(".bw-sides, .bw-strip, .bw-talk") ?? board;
    if (spills || !within(rect(el), rect(frame))) faults.push(`cut off: ${words(el)}`);
  }

  const [subject] = all(".bw-main");
  const share = (rect(subject).width * rect(subject).height) / (whole.width * whole.height);
  if (whole.width >= 700 && share < 0.45) faults.push(`the subject has ${share.toFixed(3)}`);

  const canvas = rect(subject.querySelector(".bw-canvas"));
  const labels = all("text", subject).filter((el) => shows(el) && !el.closest(".bw-badge"));
  const signs = all("[data-detail] :is(path, rect, circle)", subject).filter(shows);
  const badges = all(".bw-badge", subject);
  for (const [index, badge] of badges.entries()) {
    const covered = [...labels, ...signs, ...badges.slice(0, index)].find((el) => overlap(rect(el), rect(badge)));
    if (covered) faults.push(`the mark ${words(badge)} covers ${words(covered)}`);
  }
  if (placed) {
    const letters = placed.name.replaceAll(" ", "");
    const name = labels.filter(
      (el) =>
        el.closest("[data-piece]")?.dataset.piece === placed.piece &&
        letters.includes(el.textContent.replaceAll(" ", "")),
    );
    const isWhole = name.map(words).join("").replaceAll(" ", "").includes(letters);
    if (!isWhole || !name.some((el) => pixels(el) >= 12)) faults.push(`${placed.name} is too small`);
    if (!name.every((el) => within(rect(el), canvas))) faults.push(`${placed.name} is out of view`);
    if (badges.length < placed.marks) faults.push(`${placed.name} lacks marks`);
  }
  return faults;
}
