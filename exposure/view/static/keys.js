// A key presses the button that shows it. A key that is held down must not mark passages that nobody has read.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  [...document.querySelectorAll("button[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase())?.click();
});

// A second press before the next page has come would be refused as a conflict.
let isSent = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (isSent) event.preventDefault();
  isSent = true;
});
window.addEventListener("pageshow", () => { isSent = false; });
