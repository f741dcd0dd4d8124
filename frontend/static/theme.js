// Runs before the first paint, so that a chosen theme never flashes the other.
try {
  document.documentElement.dataset.theme = localStorage.getItem("hangar-theme") ?? "system";
} catch {
  // Storage is blocked: the system's theme applies.
}
