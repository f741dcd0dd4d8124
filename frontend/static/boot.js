try {
  const app = await import("./app.js");
  await app.default();
} catch (error) {
  document.getElementById("boot-failure")?.removeAttribute("hidden");
  throw error;
}
