// Browser history. A URL holds only the view, so each history entry also has a snapshot of the page: its scroll
// positions, its focus, and the rows that are rendered and expanded. Back and Forward restore that snapshot.

const snapshots = new Map(); // by the id of the history entry
let currentEntryId;

function createEntryId() {
  return `${performance.timeOrigin}:${performance.now()}:${snapshots.size}`;
}

// Return the child indexes that lead from <body> to `element`. They stay valid when the same rows are rendered again.
function getElementPath(element) {
  return element === document.body ? [] : [...getElementPath(element.parentNode), getChildIndex(element)];
}

function takeSnapshot() {
  return {
    scrollY,
    boxOffsets: scrollBoxes.map((box) => [box.scrollLeft, box.scrollTop]),
    focusPath: getElementPath(document.activeElement),
    start: listing.start,
    end: listing.end,
    openIndexes: [...document.querySelectorAll("#results > [open]")].map((entry) => Number(entry.dataset.index)),
  };
}

function restoreSnapshot(snapshot) {
  showRows(snapshot.start, snapshot.end, new Set(snapshot.openIndexes.map((index) => results[index])));
  scrollBoxes.forEach((box, index) => box.scrollTo(...(snapshot.boxOffsets[index] ?? [0, 0])));
  scrollTo(0, snapshot.scrollY);
  const openSummary = snapshot.revealsOpenResult && findOpenSummary();
  if (openSummary) return scrollToElement(openSummary);
  const element = snapshot.focusPath.reduce((parent, index) => parent?.children[index], document.body);
  document.activeElement.blur();
  if (element?.matches("#grid :is(i, b)")) makeTabStop(element);
  element?.focus({ preventScroll: true });
}

// Write `changes` to the URL. Consecutive updates with the same `mergeKey`, such as keystrokes, share a history entry.
// With `revealsOpenResult`, Back scrolls to the result that was open, since the user has scrolled past it.
function updateView(changes, { mergeKey = null, revealsOpenResult = false } = {}) {
  const fragment = formatFragment({ ...getCurrentView(), ...changes });
  if (mergeKey && history.state?.mergeKey === mergeKey) {
    history.replaceState(history.state, "", fragment);
  } else if (fragment !== formatFragment(getCurrentView())) {
    snapshots.set(currentEntryId, { ...takeSnapshot(), revealsOpenResult });
    currentEntryId = createEntryId();
    history.pushState({ id: currentEntryId, mergeKey }, "", fragment);
  }
}

// Show the current history entry. An entry without a snapshot, such as a pasted URL, scrolls to its results.
function showHistoryEntry() {
  if (!history.state) history.replaceState({ id: createEntryId() }, "");
  currentEntryId = history.state.id;
  showView();
  const snapshot = snapshots.get(currentEntryId) ?? history.state.snapshot;
  if (snapshot) restoreSnapshot(snapshot);
  else if (formatFragment({ ...getCurrentView(), scoreboard: "" }) !== "#") scrollToResults();
}

function setUpHistory() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", () => {
    snapshots.set(currentEntryId, takeSnapshot());
    showHistoryEntry();
  });
  // `snapshots` is lost on a reload, and on a visit to a feedback page.
  addEventListener("beforeunload", () => history.replaceState({ ...history.state, snapshot: takeSnapshot() }, ""));
  showHistoryEntry();
}
